"""Writes docs/settings.md from the settings' own classes."""

import json
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from appliance.settings import Settings
from appliance.settings.faults import fields_of, tables_in

TARGET = Path(__file__).resolve().parents[2] / "docs" / "settings.md"
INTRODUCTION = """\
# Settings

<!-- Written by scripts/ci/write_settings_doc.py. To change a row, edit appliance/settings/. -->

Settings are one TOML file, given with `--config FILE`: UTF-8, at most 1 MB. Every table is
optional, and an empty file is a chat assistant. A relative path starts at the file's own folder.

`appliance config check --config FILE` finds what would stop `run`, without starting it: faulty
settings, missing or damaged models, missing extras and missing devices. It exits with 1 on a fault.
A machine with no sound card gets only a warning, unless the file names a device.

```
Error: shop.toml, line 2: agent.falback: unknown key: did you mean 'fallback'?
```
"""
COLUMNS = "| Key | Takes | Default | Meaning |\n|---|---|---|---|"
TYPE_NAMES = {str: "text", bool: "true or false", int: "whole number", float: "number"}
BOUNDS = {"ge": "from", "gt": "over", "le": "to", "lt": "under"}


def type_name(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return type_name(arguments[0])
    if origin is Literal:
        return ", ".join(map(code, arguments))
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(type_name(a) for a in arguments if a is not NoneType))
    if origin in (tuple, list):
        return f"list of {type_name(arguments[0])}"
    if origin is dict:
        return "table"
    return TYPE_NAMES.get(annotation) or annotation.__name__.lower()


def code(value: object) -> str:
    return f"`{json.dumps(to_jsonable_python(value), ensure_ascii=False)}`"


def row(key: str, field: FieldInfo) -> str:
    bounds = [
        f"{word} {getattr(rule, name):g}"
        for name, word in BOUNDS.items()
        for rule in field.metadata
        if hasattr(rule, name)
    ]
    default = field.get_default(call_default_factory=True)
    shown = "required" if field.is_required() else "" if default is None else code(default)
    cells = f"`{key}`", " ".join([type_name(field.annotation), *bounds]), shown, field.description
    return "| " + " | ".join(" ".join((c or "").split()).replace("|", r"\|") for c in cells) + " |"


def sections(table: type[BaseModel], path: str = "") -> Iterator[str]:
    for key, field in fields_of(table).items():
        origin = get_origin(field.annotation)
        name = path + key + (".NAME" if origin is dict else "")
        for inner in tables_in(field.annotation):
            heading = f"[[{name}]]" if origin is tuple else f"[{name}]"
            keys = [(k, f) for k, f in fields_of(inner).items() if not any(tables_in(f.annotation))]
            rows = "\n".join(row(*entry) for entry in keys)
            yield f"## `{heading}`\n\n{COLUMNS}\n{rows}\n"
            yield from sections(inner, f"{name}.")


def page() -> str:
    return "\n".join([INTRODUCTION, *sections(Settings)])


if __name__ == "__main__":
    TARGET.write_text(page(), encoding="utf-8")
