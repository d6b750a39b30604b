"""Reads a value as it is typed at a shell, going by the kind of value that its key holds."""

import re
import shlex
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from appliance.cli.config.keys import Key
from appliance.core.errors import ApplianceError

_SWITCHES = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(
    ("false", "no", "off"), False
)
# By the end of a key's name: the units that may be typed, and what one of each is worth.
_UNITS: dict[str, dict[str, float]] = {
    "ms": {"ms": 1, "s": 1000},
    "s": {"ms": 0.001, "s": 1, "min": 60},
    "db": {"db": 1},
    "mb": {"mb": 1, "gb": 1000},
    "days": {"d": 1, "day": 1, "days": 1},
}


def value_of(words: Sequence[str], key: Key) -> Any:
    """What does not fit the key is returned as it is, for validation to explain."""
    text = " ".join(words)
    if re.search("[\ud800-\udfff]", text):
        raise ApplianceError(f"{key.name}: the value is not UTF-8: set the terminal to UTF-8")
    written = _as_toml(text)
    if key.is_table and not isinstance(written, dict | list):
        raise ApplianceError(
            f"{key.name} is a table: name a key in it, as `appliance config show {key.name}` does"
        )
    if key.is_table:
        return written
    if lists := [kind for kind in key.types if get_origin(kind) is tuple]:
        if isinstance(written, list):
            return written
        item = Key(key.path, get_args(lists[0])[:1])
        is_plain = item.types[0] in (int, float) or get_origin(item.types[0]) is Literal
        return [value_of([one], item) if is_plain else one for one in _items(words, key)]
    return _single(text, written, key)


def _single(text: str, written: Any, key: Key) -> Any:
    for kind in key.types:
        for choice in get_args(kind) if get_origin(kind) is Literal else ():
            if str(choice).lower() == text.strip().lower():
                return choice
    if bool in key.types and text.strip().lower() in _SWITCHES:
        return _SWITCHES[text.strip().lower()]
    if bool in key.types and text in ("0", "1"):
        return text == "1"
    if (int in key.types or float in key.types) and (number := _number(text, key)) is not None:
        return number
    if isinstance(written, str):
        return written
    return text if written is None or str in key.types or Path in key.types else written


def _as_toml(text: str) -> Any:
    """The comma keeps a # in the text from passing for a comment."""
    try:
        (value, _) = tomllib.loads(f"value = [{text}, 0]")["value"]
    except (ValueError, RecursionError):
        return None
    return value


def _number(text: str, key: Key) -> float | None:
    typed = text.strip().lower().replace("\N{MINUS SIGN}", "-")
    if not (match := re.fullmatch(r"([-+]?(?:\d{1,15}(?:[.,]\d*)?|\.\d+)) ?([a-z]*)", typed)):
        return None
    figures, unit = match.groups()
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", figures):
        readings = f"{figures.replace(',', '')} or {figures.replace(',', '.')}"
        raise ApplianceError(f"{key.name}: {figures} can be read in two ways: write {readings}")
    units = {"": 1, **_UNITS.get(str(key.path[-1]).rpartition("_")[2], {})}
    if unit not in units:
        return None
    number = round(float(figures.replace(",", ".")) * units[unit], 9)
    return int(number) if number.is_integer() else number


def _items(words: Sequence[str], key: Key) -> list[str]:
    """`a, b c`, `"a, b c"` and `a "b c"` are all two items."""
    text = " ".join(words).strip()
    if key.path[-1] == "command":
        try:
            return list(words) if len(words) > 1 else shlex.split(text)
        except ValueError as error:
            raise ApplianceError(f"{key.name}: {error}: check its quotes") from None
    if text.startswith("[") and text.endswith("]"):  # the shell has taken the items' quotes
        text = text[1:-1]
    elif len(words) > 1 and not any("," in word and " " not in word for word in words):
        return list(words)
    if isinstance(written := _as_toml(f"[{text}]"), list) and text[:1] in "\"'":
        return written
    return [item.strip() for item in text.split(",") if item.strip()]
