"""Finds damage in the records' file, and reads what is left of it."""

import itertools
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from appliance.core.databases import error_code, is_damage
from appliance.core.record_format import FORMAT, SET_ASIDE, format_of, tables

_HIGHEST_LIKELY_FORMAT = 1000
_MOST_SKIPPED = 10_000  # rows in a run that cannot be read
# SQLite checks its own structures, and not the text within them.
_WHOLE = {
    "records": "json_valid(arguments) AND json_valid(visitor_said) AND json_valid(visitor_heard) "
    "AND datetime(at) IS NOT NULL",
    "timers": "typeof(due) = 'real' AND typeof(seconds) = 'integer'",
    "alarms": "(at IS NULL OR datetime(at) IS NOT NULL) AND (repeat IS NULL OR json_valid(repeat)) "
    "AND typeof(due) IN ('real', 'null')",
    "misses": "datetime(at) IS NOT NULL AND json_valid(marks)",
}


class DamagedError(sqlite3.DatabaseError):
    sqlite_errorcode = sqlite3.SQLITE_CORRUPT  # so it is handled as damage that SQLite found


def check(path: Path, was_open: bool) -> None:
    """Reads all of the file, and writes nothing to it. Raises DamagedError."""
    log = Path(f"{path}-wal")
    if _is_empty(path) and (was_open or (log.exists() and log.stat().st_size)):
        raise DamagedError("it was emptied")
    try:
        with closing(_reader(path)) as database:
            fault = _fault(database)
    except UnicodeDecodeError:  # SQLite's message quotes the garbled schema
        fault = "its schema is garbled"
    except sqlite3.Error as error:
        # SQLITE_ERROR is a missing table or an unknown layout. The rest are faults of the disk.
        fault = str(error) if is_damage(error) or error_code(error) == sqlite3.SQLITE_ERROR else ""
    if fault:
        raise DamagedError(fault)


def free_name(path: Path) -> Path:
    now = time.strftime("%Y%m%d-%H%M%S")
    marks = (f"{now}-{number}" if number else now for number in itertools.count())
    names = (path.with_name(SET_ASIDE.replace("*", mark)) for mark in marks)
    return next(name for name in names if not name.exists())


def set_aside_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob(SET_ASIDE))
    return []


def readable(path: Path, table: str) -> Iterator[dict[str, object]]:
    """The rows before, between and after the damaged pages."""
    query = f"SELECT rowid, * FROM {table} WHERE rowid > ? AND {_WHOLE.get(table, 1)} LIMIT 1"
    last = skipped = 0
    if _is_empty(path):
        return
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(_reader(path)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a file cut short is refused whole
        # With no schema, nothing can be read.
        columns = [c[0] for c in database.execute(f"SELECT * FROM {table} LIMIT 0").description]
        while skipped < _MOST_SKIPPED:
            try:
                row = database.execute(query, [last]).fetchone()
            except sqlite3.Error:
                last, skipped = last + 1, skipped + 1
                continue
            if row is None:
                return
            last, skipped = max(row[0], last + 1), 0
            yield dict(zip(columns, row[1:], strict=True))


def _fault(database: sqlite3.Connection) -> str:
    version = format_of(database)
    (parts,) = database.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if FORMAT < version <= _HIGHEST_LIKELY_FORMAT or not (version or parts):
        return ""  # a later release's, or one that was only just made
    if not 0 < version <= FORMAT:
        return "its header is garbled"
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        return "a page is garbled"
    for table in tables(version):
        whole = _WHOLE.get(table, 1)
        if database.execute(f"SELECT 1 FROM {table} WHERE ({whole}) IS NOT TRUE").fetchone():
            return "a row is garbled"
    return ""


def _is_empty(path: Path) -> bool:
    """SQLite takes such a file for a new one, and deletes the log beside it."""
    return path.stat().st_size <= 1


def _reader(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
