"""Reads the settings file. Any fault becomes one line: file, line, key, cause and cure."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from appliance.core.errors import ApplianceError
from appliance.core.files import read_bytes, text_of
from appliance.settings import Settings
from appliance.settings.faults import explain
from appliance.settings.lines import Keys, line_of, present

LARGEST_MB = 1

Table = TypeVar("Table", bound=BaseModel)


def load_settings(path: Path | None) -> Settings:
    return Settings() if path is None else load_table(path, Settings)


def load_table(path: Path, model: type[Table]) -> Table:
    return table_in(text_of(content_of(path), path), path, model)


def content_of(path: Path) -> bytes:
    return read_bytes(path, LARGEST_MB, "move long lists to CSV files")


def table_in(text: str, path: Path, model: type[Table]) -> Table:
    """What the file would give if it held this text."""
    document = parse(path, text)
    try:
        settings = model.model_validate(document, context={"folder": path.absolute().parent})
    except ValidationError as invalid:
        # A mistyped key also leaves the right one missing, and is the fault to name.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        # A validator of a whole table can point inside it with "at" in its error's context.
        keys = present(document, (*error["loc"], *error.get("ctx", {}).get("at", ())))
        raise _fault(path, text, keys, explain(error, model)) from None
    if misread := next(_switches_read_as_numbers(document, settings), None):
        raise _fault(path, text, misread, "should be a number, not true or false")
    return settings


def parse(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        lines = text.rstrip("\r\n").split("\n")
        stated = re.match(r"line (\d+)", place)
        number = min(int(stated[1]), len(lines)) if stated else len(lines)
        cure = _syntax_cure(cause, lines[number - 1], at_end=not stated)
        raise ApplianceError(f"{path}, line {number}: not valid TOML ({cause}): {cure}") from None


def _syntax_cure(cause: str, line: str, at_end: bool) -> str:
    if re.search("twice|overwrite|redefine", cause):
        return "give each key and each [table] once"
    if re.search(r"[=,[]\s*[\u2018\u201c\u201e]|[\u2019\u201d]\s*$", line):
        return 'use straight quotes ("), not curly ones'
    if re.search(r"[\xa0\u200b\ufeff]", line):
        return "retype the line, which holds an invisible character"
    if re.search("\r", line.rstrip()):
        return "save the file with Unix or Windows line ends"
    if line.startswith("```"):
        return "remove the lines of backticks that were copied with the text"
    if "\\" in line:
        return "double each backslash, or put the text in 'single quotes'"
    if at_end:
        return "finish the last value, or close a quote or bracket left open above"
    return 'write key = value, with text in "quotes", true or false, and commas in lists'


def _switches_read_as_numbers(given: Any, read: Any, keys: Keys = ()) -> Iterator[Keys]:
    """pydantic would take `duck_db = true` for 1 dB."""
    if isinstance(given, bool) and type(read) in (int, float):
        yield keys
    elif isinstance(given, dict) and isinstance(read, BaseModel):
        for key, value in given.items():
            yield from _switches_read_as_numbers(value, getattr(read, key, None), (*keys, key))
    elif isinstance(given, list) and isinstance(read, tuple):
        for index, (value, item) in enumerate(zip(given, read, strict=False)):
            yield from _switches_read_as_numbers(value, item, (*keys, index))


def _fault(path: Path, text: str, keys: Keys, message: str) -> ApplianceError:
    if not keys:
        return ApplianceError(f"{path}: {message}")
    name = ".".join(key for key in keys if isinstance(key, str))
    return ApplianceError(f"{path}, line {line_of(text, keys)}: {name}: {message}")
