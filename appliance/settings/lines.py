"""Finds the line of a key in a valid TOML document, which tomllib does not record."""

import bisect
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

# Strings and comments are matched only so that the brackets and line ends in them are passed over.
_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"|'''
    r"""'''.*?'{3,5}|'[^']*'|#[^\n]*|[][{}\n]""",
    re.DOTALL,
)


class _Cut(NamedTuple):
    """A line's end. The document up to here is valid once `closers` are added."""

    line: int
    offset: int
    closers: str


def present(document: Any, keys: Keys) -> list[str | int]:
    """Those of the keys that lead into the document. pydantic adds others, for unions."""
    found = []
    for key in keys:
        places = range(len(document)) if isinstance(document, list) else document
        if isinstance(places, dict | range) and key in places:
            document = document[key]
            found.append(key)
    return found


def line_of(text: str, keys: Keys) -> int:
    """The first line at which the document, read only that far, holds the keys."""
    text += "\n"

    def holds(cut: _Cut) -> bool:
        return present(tomllib.loads(text[: cut.offset] + cut.closers), keys) == list(keys)

    cuts = list(_cuts(text))
    return cuts[bisect.bisect_left(cuts, True, key=holds)].line


def _cuts(text: str) -> Iterator[_Cut]:
    closers, start, line = "", 0, 1
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            closers = {"[": "]", "{": "}"}[token[0]] + closers
        elif token[0] in ("]", "}"):
            closers = closers[1:]
        elif token[0] == "\n":
            yield _Cut(line, token.end(), closers)
            line += text.count("\n", start, token.end())
            start = token.end()
