"""Finds a cell that a comma with no quotes around it has split in two.

Where a column such as `notes` takes in the second half, the row has the right number of cells.
The way it is written gives it away: a space after one comma and not after the others, or a
sentence whose full stop is in the next cell. A cell in quotes is never doubted.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Holds = Literal["questions", "sentences", "names", "lists", "prices", "notes"]

_ENDED = re.compile(r"""[.!?…]["'\u201d\u2019)]*$""")
_ABBREVIATED = re.compile(r"\b(?:(?:\w\.){2}|(?:etc|St|Rd|Ave|Mon|Fri|Sat|Sun)\.)$")
_CONTINUES = re.compile(r"(?:but|and|or|except|unless|although|though|because|which|plus) ")
_SPLIT_NUMBER = re.compile(r"[$£€]\d{1,3},\d{3}(?: .*)?|[$£€]?\d{1,3},\d{2,3}(?: .*)?[.!]")


class Row(NamedTuple):
    number: int
    cells: list[str]
    source: str = ""  # as a CSV file has it

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Spills:
    def __init__(
        self, header: Row, rows: Sequence[Row], delimiter: str, read: Mapping[int, Holds]
    ) -> None:
        self._delimiter, self._read, self._width = delimiter, read, len(header.cells)
        self._counts = Counter((n + 1, row.cell(n + 1)) for n in read for row in rows)
        half = len(rows) / 2
        spaced = sum(self._gap(row, 0) == " " for row in rows)
        self._all_spaced = f"{delimiter} " in header.source or spaced > max(1, half)
        # A missing full stop counts for nothing in a file whose writer puts quotes where needed.
        quotes = any(delimiter in cell for row in rows for cell in row.cells)
        self._full_stops = {
            column: not quotes and sum(bool(_ENDED.search(r.cell(column))) for r in rows) >= half
            for column in read
        }
        self._all_too_long = len(rows) > 1 and all(len(row.cells) > self._width for row in rows)
        self._last_is_required = len(rows) > 1 and all(row.cell(self._width - 1) for row in rows)

    def split_column(self, row: Row) -> int | None:
        """The column whose cell seems to go on in the next."""
        ignored = [n for n, cell in enumerate(row.cells) if cell and n not in self._read]
        tests = {"questions": self._question, "sentences": self._sentence, "names": self._name}
        tests |= {"lists": self._list, "prices": self._price}
        for column, holds in self._read.items():
            # In a menu, what spills into a column that is read does harm too.
            pushed_out = holds in ("lists", "prices") or (ignored and ignored[-1] > column)
            if pushed_out and self._gap(row, column) is not None and tests[holds](row, column):
                return column
        return None

    def doubted_column(self, row: Row) -> int | None:
        """A sentence with no end, before a column that is not read. It may well be whole."""
        for column, holds in self._read.items():
            left, right = row.cell(column), row.cell(column + 1)
            if holds != "sentences" or column + 1 in self._read or self._gap(row, column) is None:
                continue
            is_label = self._counts[column + 1, right] > 1  # such as a category
            if not is_label and (not _ENDED.search(left) or _ABBREVIATED.search(left)):
                return column
        return None

    def _sentence(self, row: Row, column: int) -> bool:
        left, right = row.cells[column : column + 2]
        continues, ends_there = bool(_CONTINUES.match(right)), bool(_ENDED.search(right))
        odd, spaced = self._has_odd_space(row, column), self._gap(row, column) == " "
        if _ENDED.search(left):
            return odd and (continues or (ends_there and bool(_ABBREVIATED.search(left))))
        if odd or continues or _SPLIT_NUMBER.fullmatch(f"{left.split()[-1]},{' ' * spaced}{right}"):
            return True
        signs = spaced, right[0].islower(), self._full_stops[column], len(row.cells) > self._width
        return ends_there and sum(signs) >= 2

    def _question(self, row: Row, column: int) -> bool:
        right = row.cells[column + 1]
        goes_on = right[0].islower() or right.endswith("?") or "|" in right
        return goes_on and not row.cells[column].endswith("?") and self._has_odd_space(row, column)

    def _name(self, row: Row, column: int) -> bool:
        # Where every row fills the last column, a spill would have made this one too long.
        fits = self._last_is_required and len(row.cells) == self._width
        has_words = row.cells[column + 1][0].isalpha()
        return has_words and not fits and self._has_odd_space(row, column)

    def _list(self, row: Row, column: int) -> bool:
        too_long = len(row.cells) > self._width and not self._all_too_long
        return too_long or (row.cells[column + 1][0].isalpha() and self._has_odd_space(row, column))

    def _price(self, row: Row, column: int) -> bool:
        """As in 3,50."""
        split = re.fullmatch(r"\D*\d+,\d\d\D{0,4}", ",".join(row.cells[column : column + 2]))
        beside_a_price = self._read.get(column + 1) == "prices" and len(row.cells) <= self._width
        return (
            self._delimiter == ","
            and bool(split)
            and column + 1 in self._read
            and not beside_a_price
        )

    def _has_odd_space(self, row: Row, column: int) -> bool:
        if self._gap(row, column) != " ":
            return False
        if column:
            return f"{self._delimiter}{row.cells[column]}{self._delimiter}" in row.source
        is_mixed = any(self._gap(row, later) == "" for later in range(1, len(row.cells)))
        return is_mixed or not self._all_spaced

    def _gap(self, row: Row, column: int) -> str | None:
        """What follows the delimiter after this cell. None if either side is empty or in quotes."""
        left, right = row.cell(column), row.cell(column + 1)
        _, found, after = row.source.partition(left + self._delimiter)
        if not (left and right and found) or after.lstrip().startswith(f'"{right}"'):
            return None
        return " " * after.startswith(" ")
