"""Changes one key in the text of a TOML file, and leaves every other line as it is."""

import contextlib
import tomllib
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, Comment, InlineTable, Item, Table, Trivia

from appliance.cli.config.keys import dotted, value_at
from appliance.core.errors import ApplianceError
from appliance.core.terminal import COLUMNS
from appliance.settings.lines import Keys


def with_value(text: str, path: Keys, value: Any) -> str:
    """A value of None removes the key."""
    expected = tomllib.loads(text)
    if value is None and value_at(expected, path) is None:
        return text
    with contextlib.suppress(TOMLKitError, TypeError, AttributeError, tomllib.TOMLDecodeError):
        _set_plainly(expected, path, value)
        document = tomlkit.parse(text if text.endswith("\n") or not text else f"{text}\n")
        if value is None:
            _remove(document, path)
        else:
            _set(document, path, value)
        changed = tomlkit.dumps(document)
        # Among dotted keys and scattered tables, a new line can land in the wrong table.
        if _without_empty_tables(tomllib.loads(changed)) == _without_empty_tables(expected):
            return changed
    raise ApplianceError(
        f"cannot change {dotted(path)} in a file laid out like this: use `appliance config edit`"
    )


def item_of(value: Any, key: object = "") -> Item:
    """A list that is too long for a line gets a line for each item."""
    item: Item = tomlkit.item(value)
    if isinstance(item, Array) and len(f"{key} = {item.as_string()}") > COLUMNS:
        item.multiline(True)
    return item


def _set_plainly(table: Any, path: Keys, value: Any) -> None:
    for part in path[:-1]:
        table = table[part] if isinstance(part, int) else table.setdefault(part, {})
    if value is None:
        del table[path[-1]]
    else:
        table[path[-1]] = value


def _without_empty_tables(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    inner = {key: _without_empty_tables(item) for key, item in value.items()}
    return {key: item for key, item in inner.items() if item != {}}


def _set(table: Any, path: Keys, value: Any) -> None:
    key, *rest = path
    is_there = isinstance(key, int) or key in table
    if is_there and rest:
        _set(table[key], rest, value)
    elif is_there:
        table[key] = item_of(value, key)
    else:
        for part in reversed(rest):
            value = {part: value}
        _add(table, key, value)


def _add(table: Any, key: str | int, value: Any) -> None:
    """Comments after a table's last blank line are about the next table, and stay beside it."""
    body = table.value.body if isinstance(table, Table) else []
    start = len(body)
    while start and body[start - 1][0] is None:
        start -= 1
    blank = next((n for n in range(start, len(body)) if body[n][1].as_string().isspace()), None)
    trailing = body[blank:] if blank is not None else []
    del body[len(body) - len(trailing) :]
    table[key] = value if isinstance(table, InlineTable) else item_of(value, key)
    if trailing:
        last = table[key]
        while isinstance(last, Table) and last.is_super_table():
            (last,) = last.values()
        (last.value.body if isinstance(last, Table) else body).extend(trailing)


def _remove(table: Any, path: Keys) -> None:
    """The comment at the end of its line stays."""
    *tables, key = path
    for name in tables:
        table = table[name]
    container = table.value if isinstance(table, Table) else table
    body = container.body if isinstance(container, Container) else []
    places = [n for n, (name, _) in enumerate(body) if name is not None and name.key == key]
    comment = body[places[0]][1].trivia.comment if places else ""
    del table[key]
    if comment:
        body[places[0]] = (None, Comment(Trivia(comment=comment)))
