"""How the commands print: safe text, plain tables, times and sizes."""

import json
import math
import os
import sys
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from numbers import Real

COLUMNS = 80
_GAP = "  "
_NARROWEST = 20  # a column that is wrapped tighter than this cannot be read
_UNITS = (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1))


def printable(text: str) -> str:
    """One line that cannot drive a terminal.

    Each control, line end, bidirectional override and other format character becomes a space.
    """
    return "".join(c if c.isprintable() else " " for c in text)


def short_id(whole: str) -> str:
    """A record's id, to be typed. A row's number would pass to another once it is deleted."""
    return f"{zlib.crc32(whole.encode()):08x}"


def json_line(value: object) -> str:
    """It is all ASCII, so it is as safe at a terminal as `printable` text."""
    return json.dumps(_plain(value), default=str)


def _plain(value: object) -> object:
    """JSON has no NaN or infinity, and a strict reader would stop at one."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, Real) and not isinstance(value, int):
        return float(value) if math.isfinite(value) else None
    return value


def columns() -> int:
    """The terminal's width. A pipe usually ends at one too, and gets 80."""
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or COLUMNS
    except (OSError, ValueError):
        return COLUMNS


def cells(text: str) -> int:
    """The columns that printable text takes."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def wrap(text: str, width: int) -> list[str]:
    """Printable lines. A word that is too long stays whole, since it may be a path to copy."""
    lines: list[str] = []
    for word in printable(text).split():
        if lines and cells(lines[-1]) + 1 + cells(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines or [""]


def hanging(label: str, text: str) -> str:
    """The label, then the text wrapped in a column of its own."""
    lines = wrap(text, max(columns() - cells(label), _NARROWEST))
    return (printable(label) + ("\n" + " " * cells(label)).join(lines)).rstrip()


def table(
    rows: Iterable[Sequence[object]], headings: Sequence[str] = (), right: Sequence[int] = ()
) -> Iterator[str]:
    """Aligned, printable lines. The widest columns wrap until it fits; nothing is cut off.

    `right` gives the indexes of the columns to align on the right.
    """
    texts = [[printable(str(cell)) for cell in row] for row in (headings, *rows) if row]
    widths = [max(map(cells, column)) for column in zip_longest(*texts, fillvalue="")]
    room = columns() - len(_GAP) * (len(widths) - 1)
    while sum(widths) > room and (widest := max(widths)) > _NARROWEST:
        widths[widths.index(widest)] = min(widest - 1, max(room, _NARROWEST))
    for row in texts:
        sized = zip(row, widths, strict=False)
        parts = [[text] if cells(text) <= width else wrap(text, width) for text, width in sized]
        for line in zip_longest(*parts, fillvalue=""):
            padded = (_pad(text, widths[n], n in right) for n, text in enumerate(line))
            yield _GAP.join(padded).rstrip()


def _pad(text: str, width: int, right: bool) -> str:
    padding = " " * (width - cells(text))
    return padding + text if right else text + padding


def moment(unix_time: float) -> str:
    """In local time, and in a form that `--since` takes back."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(unix_time))


def time_of_day(unix_time: float) -> str:
    return time.strftime("%H:%M:%S", time.localtime(unix_time))


def span(seconds: float) -> str:
    """Its two largest units: "3 d 4 h", "2 min 5 s"."""
    left = max(round(seconds), 0)
    counts: list[tuple[int, str]] = []
    for unit, length in _UNITS:
        count, left = divmod(left, length)
        if count or counts:
            counts.append((count, unit))
    return " ".join(f"{count} {unit}" for count, unit in counts[:2] if count) or "0 s"


def size(byte_count: float) -> str:
    if byte_count >= 999.5e6:
        return f"{byte_count / 1e9:.1f} GB"
    return f"{byte_count / 1e6:.0f} MB" if byte_count >= 999.5e3 else f"{byte_count / 1e3:.0f} kB"
