"""Finds the setting that a typed key means, such as turns.join_ms or form.booking.slot.day.min."""

import difflib
import re
from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from appliance.core.errors import ApplianceError
from appliance.settings import Settings
from appliance.settings.faults import advice, fields_of, tables_in
from appliance.settings.lines import Keys, present

_PART = r'"([^"]+)"|([^."]+)'


class Key(NamedTuple):
    path: tuple[str | int, ...]  # into the document
    types: tuple[Any, ...]  # those that its value may have

    @property
    def name(self) -> str:
        return dotted(self.path)

    @property
    def is_table(self) -> bool:
        return any(next(tables_in(kind), None) or get_origin(kind) is dict for kind in self.types)


def dotted(path: Keys) -> str:
    """As it is typed: the items of a list count from 1."""
    parts = (str(part + 1) if isinstance(part, int) else part for part in path)
    return ".".join(f'"{part}"' if "." in part else part for part in parts)


def value_at(document: Any, path: Keys) -> Any:
    """None if the document does not have it. TOML has no such value."""
    if present(document, path) != list(path):
        return None
    for part in path:
        document = document[part]
    return document


def find(typed: str, document: Mapping[str, Any], even_unknown: bool = False) -> Key:
    """With `even_unknown`, a key that is no setting is found too, if the document has it."""
    if not re.fullmatch(rf"({_PART})(\.({_PART}))*", typed):
        raise ApplianceError(f"{typed!r} is not a key: write TABLE.KEY, such as turns.join_ms")
    parts = [quoted or bare for quoted, bare in re.findall(_PART, typed)]
    key = Key((), (Settings,))
    for part in parts if even_unknown and parts[0] in document else _with_table(parts):
        try:
            key = _inside(key, part, document)
        except ApplianceError:
            if not (even_unknown and value_at(document, (*key.path, part)) is not None):
                raise
            key = Key((*key.path, part), ())
    return key


def _with_table(parts: list[str]) -> list[str]:
    """A key that only one table has needs no table before it."""
    if parts[0] in fields_of(Settings) or len(parts) > 1:
        return parts
    homes = [name for name in _plain_keys() if name.partition(".")[2] == parts[0]]
    if len(homes) > 1:
        raise ApplianceError(f"several tables have {parts[0]}: write {' or '.join(homes)}")
    return homes[0].split(".") if homes else parts


def _plain_keys() -> list[str]:
    return [
        f"{table}.{name}"
        for table, field in fields_of(Settings).items()
        if isinstance(field.default, BaseModel)
        for name in fields_of(type(field.default))
    ]


def _inside(key: Key, part: str, document: Mapping[str, Any]) -> Key:
    for kind in key.types:
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            if part not in fields_of(kind):
                raise _unknown(key, part)
            return Key((*key.path, part), _alternatives(fields_of(kind)[part].annotation))
        if get_origin(kind) is dict:
            return Key((*key.path, part), _alternatives(get_args(kind)[1]))
        if get_origin(kind) is tuple and key.is_table:
            index = _index(key, part, value_at(document, key.path))
            return Key((*key.path, index), _alternatives(get_args(kind)[0]))
    raise ApplianceError(f"{key.name} has no keys inside it: leave out .{part}")


def _unknown(key: Key, part: str) -> ApplianceError:
    cure = advice((*key.path, part), Settings)
    everywhere = {name: name.partition(".")[2] for name in _plain_keys()}
    # The right key may be in another table, or have been typed without its table.
    if not cure.startswith("did you mean"):
        close = difflib.get_close_matches(part.lower(), everywhere.values(), n=1, cutoff=0.7)
        if meant := [name for name, last in everywhere.items() if last in close]:
            cure = f"did you mean {' or '.join(meant)}?"
    return ApplianceError(f"{dotted((*key.path, part))}: unknown key: {cure}")


def _index(key: Key, part: str, tables: Any) -> int:
    tables = tables if isinstance(tables, list) else []
    names = [table.get("name") if isinstance(table, dict) else None for table in tables]
    if part in names:
        return names.index(part)
    if part.isdecimal() and 1 <= int(part) <= len(names):
        return int(part) - 1
    if not names:
        raise ApplianceError(f"the file has no {key.name}: add one with `appliance config edit`")
    choices = [*(repr(name) for name in names if name), f"a number from 1 to {len(names)}"]
    raise ApplianceError(f"there is no {key.name} {part!r}: give {' or '.join(choices)}")


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return tuple(kind for part in get_args(annotation) for kind in _alternatives(part))
    return () if annotation is type(None) else (annotation,)
