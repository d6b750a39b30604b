"""Reads tables from .xlsx files, and from CSV files as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from pydantic import ValidationError

from appliance.core.errors import ApplianceError
from appliance.core.files import read_bytes, text_of
from appliance.dialogue.loading import workbooks
from appliance.dialogue.loading.spills import Holds, Row, Spills
from appliance.settings.agent import Answer

LARGEST_MB = 2
MOST_ROWS = 5000
TOTALS = r"(?i)(grand |sub-?)?totals?:?"  # a spreadsheet's sum under the prices
_TITLE_ROWS = 20
_FORMULA_FAULT = re.compile(r"#(?:REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")


class Column(NamedTuple):
    headings: Sequence[str]
    holds: Holds
    needed: bool = True
    at: int | None = None  # its place, where that is known already


ANSWER_COLUMNS = Column(("ask", "question"), "questions"), Column(("say", "answer"), "sentences")


class _Table(NamedTuple):
    """One way to read the file: a sheet, or the text with one of the delimiters."""

    rows: Iterator[Row]
    delimiter: str = ""
    sheet: str = ""  # its name, in a workbook that has several


def read_answers(path: Path, warn: Callable[[str], object] = lambda _: None) -> list[Answer]:
    """Rows with the same `say` are one answer. A cell may hold several wordings."""
    doubts: list[str] = []
    wordings: dict[str, list[str]] = {}
    places: dict[str, str] = {}
    for place, (ask, say) in read_rows(path, ANSWER_COLUMNS, doubt=doubts.append):
        if not (_parts(ask) and say):
            empty = "say" if _parts(ask) else "ask"
            raise ApplianceError(f"{place}: `{empty}` is empty: fill it or drop the row")
        say = " ".join(say.split())
        wordings.setdefault(say, []).extend(_parts(ask))
        places.setdefault(say, place)
    if doubts:
        warn(doubts[0] + f" ({len(doubts)} rows are like this)" * (len(doubts) > 1))
    return [_answer(places[say], ask, say) for say, ask in wordings.items()]


def _answer(place: str, ask: list[str], say: str) -> Answer:
    try:
        return Answer(ask=tuple(dict.fromkeys(ask)), say=say)
    except ValidationError as invalid:
        raise ApplianceError(f"{place}: {invalid.errors()[0]['msg']}") from None


def read_choices(path: Path, column: str) -> dict[str, list[str]]:
    """Each choice with its synonyms."""
    choices: dict[str, list[str]] = {}
    columns = Column((column,), "names"), Column(("synonyms",), "names", needed=False)
    for _, (value, synonyms) in read_rows(path, columns):
        if value:
            others = _parts(re.sub("[,;]", "|", synonyms))
            choices.setdefault(" ".join(value.split()), []).extend(others)
    last = next(reversed(choices), "")
    if re.fullmatch(TOTALS, last) and not choices[last]:
        del choices[last]
    return choices


def _parts(cell: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"[|\n\r]", cell) if part.strip()]


def _cleaned(text: str) -> str:
    return re.sub("[\u200b\ufeff\x1a]", "", unicodedata.normalize("NFC", text))


def heading_key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold()).removesuffix("s")


def column_of(row: Sequence[str], names: Sequence[str]) -> int | None:
    """The earlier of the names goes first."""
    keys = [heading_key(cell) for cell in row]
    return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)


def readings(path: Path) -> Iterator[_Table]:
    content = read_bytes(path, LARGEST_MB, "leave out what is not needed")
    if workbooks.is_workbook(content):
        for name, sheet in workbooks.sheets(path, content):
            rows = (Row(n, [_cleaned(cell).strip() for cell in row]) for n, row in sheet)
            yield _Table(rows, sheet=name)
    else:
        text = _cleaned(text_of(content, path))
        yield from (_Table(_records(path, text, delimiter), delimiter) for delimiter in ",;\t|")


def _records(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line, unpaired = 1, text.count('"') % 2
    try:
        for row in reader:
            if unpaired and line < reader.line_num == len(lines):
                raise csv.Error("a quote is never closed")
            source = "".join(lines[line - 1 : reader.line_num])
            yield Row(line, [cell.strip() for cell in row], source)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ApplianceError(f"{path}, line {line}: {error}: check its quotes") from None


def read_rows(
    path: Path,
    columns: Sequence[Column],
    choose: Callable[[Sequence[str]], Sequence[Column]] | None = None,
    unless: Sequence[str] = (),
    doubt: Callable[[str], object] = lambda _: None,
) -> Iterator[tuple[str, list[str]]]:
    """Where each row below the headings is, and its wanted cells.

    `choose` may pick those from the headings. A sheet with a heading of `unless` is another table.
    `doubt` hears of each row that a comma may have split, where that cannot be told.
    """
    needed = [column for column in columns if column.needed]
    sheets = []
    for table in readings(path):
        sheets += [f'"{table.sheet}"'] * bool(table.sheet)
        for header in islice(table.rows, _TITLE_ROWS):
            if column_of(header.cells, unless) is not None:
                break
            if all(column_of(header.cells, column.headings) is not None for column in needed):
                chosen = choose(header.cells) if choose else columns
                return _body(path, table, header, chosen, doubt)
    wanted = " and ".join(f"`{column.headings[0]}`" for column in needed)
    where = f" in the sheet {' or '.join(sheets)}" * bool(sheets)
    cure = "add one at the top, or rename a heading"
    raise ApplianceError(f"{path} has no row of headings with {wanted}{where}: {cure}")


def _has_words(row: Row) -> bool:
    return any(letter.isalnum() for cell in row.cells for letter in cell)


def _body(
    path: Path,
    table: _Table,
    header: Row,
    columns: Sequence[Column],
    doubt: Callable[[str], object],
) -> Iterator[tuple[str, list[str]]]:
    filled = (row for row in table.rows if _has_words(row) and row.cells != header.cells)
    if len(rows := list(islice(filled, MOST_ROWS + 1))) > MOST_ROWS:
        raise ApplianceError(f"{path} is over the limit of {MOST_ROWS} rows: shorten it")
    indexes = [column_of(header.cells, c.headings) if c.at is None else c.at for c in columns]
    read = {n: column.holds for n, column in zip(indexes, columns, strict=True) if n is not None}
    read = {n: holds for n, holds in read.items() if holds != "notes"}  # which may hold anything
    spills = Spills(header, rows, table.delimiter, read) if table.delimiter in (",", ";") else None
    letters, where = 0, f"{path}" + f', sheet "{table.sheet}"' * bool(table.sheet)
    for row in rows:
        place = f"{where}, {'line' if table.delimiter else 'row'} {row.number}"
        cells = [row.cell(index) for index in indexes]
        cells = [
            "" if index not in read and _FORMULA_FAULT.fullmatch(cell) else cell
            for index, cell in zip(indexes, cells, strict=True)
        ]
        if table.delimiter and (fault := _misfit(row, header, table.delimiter, spills)):
            raise ApplianceError(f"{place}: {fault}")
        if spills and (column := spills.doubted_column(row)) is not None:
            left, right = _halves(row, column)
            cure = "put quotes around the whole cell, wherever it ends"
            doubt(f'{place}: `{header.cells[column]}` is "{left}", without "{right}": {cure}')
        if fault := next(filter(_FORMULA_FAULT.fullmatch, cells), ""):
            raise ApplianceError(f"{place}: a formula gives {fault}: mend it or drop the row")
        if workbooks.UNSAVED in cells:
            heading = header.cell(indexes[cells.index(workbooks.UNSAVED)])
            cure = "open the file in a spreadsheet program, and save it"
            raise ApplianceError(f"{place}: the formula in `{heading}` has no saved value: {cure}")
        if (letters := letters + sum(map(len, cells))) > LARGEST_MB * 1_000_000:
            raise ApplianceError(f"{path} is over the limit of {LARGEST_MB} MB of text: shorten it")
        yield place, cells


def _halves(row: Row, column: int) -> list[str]:
    return [shorten(cell, 60, placeholder="...") for cell in row.cells[column : column + 2]]


def _misfit(row: Row, header: Row, delimiter: str, spills: Spills | None) -> str:
    mark = "semicolon" if delimiter == ";" else "comma"
    if any(row.cells[len(header.cells) :]):
        return f"more cells than headings: put quotes around a cell that holds a {mark}"
    if spills is None or (column := spills.split_column(row)) is None:
        return ""
    left, right = _halves(row, column)
    return (
        f'a {mark} cuts `{header.cells[column]}` short at "{left}", before "{right}": '
        "put quotes around the whole cell, wherever it ends"
    )
