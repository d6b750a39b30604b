"""The tables of the records' file, and how a file of an earlier format gets them."""

import sqlite3
from contextlib import closing
from datetime import datetime
from functools import cache

FILE = "records.sqlite"
SET_ASIDE = "records.damaged-*.sqlite"
# Of a booking or a sign-in that holds its time.
IN_FORCE = ("booked", "checked in", "signed in")

# Each format is the statements that make it from the one before. A released one never changes.
_FORMAT_1 = (
    """CREATE TABLE records (
    id TEXT PRIMARY KEY,
    at TEXT NOT NULL,
    form TEXT NOT NULL,
    action TEXT NOT NULL,
    status TEXT NOT NULL,
    arguments TEXT NOT NULL,
    visitor_said TEXT NOT NULL,
    visitor_heard TEXT NOT NULL,
    reply_number INTEGER,
    cut TEXT,
    confirmation TEXT NOT NULL,
    confirmation_heard INTEGER NOT NULL,
    live INTEGER NOT NULL,
    idempotency_key TEXT,
    detail TEXT NOT NULL DEFAULT ''
)""",
    "CREATE INDEX live_records ON records (live) WHERE live",
    "CREATE TABLE timers (name TEXT NOT NULL, seconds INTEGER NOT NULL, due REAL NOT NULL)",
)
_FORMAT_2 = (
    "ALTER TABLE records ADD COLUMN done_at TEXT",
    # A record that is a booking or a sign-in has these too.
    "ALTER TABLE records ADD COLUMN diary TEXT",
    "ALTER TABLE records ADD COLUMN state TEXT",
    "ALTER TABLE records ADD COLUMN starts TEXT",
    "ALTER TABLE records ADD COLUMN ends TEXT",
    "ALTER TABLE records ADD COLUMN resource TEXT",
    "ALTER TABLE records ADD COLUMN party INTEGER",
    "CREATE INDEX diaries ON records (diary, ends) WHERE diary IS NOT NULL",
    "ALTER TABLE timers ADD COLUMN paused_with REAL",
    """CREATE TABLE alarms (
    kind TEXT NOT NULL,
    words TEXT NOT NULL,
    at TEXT,
    due REAL,
    repeat TEXT,
    planned REAL NOT NULL,
    unanswered INTEGER NOT NULL
)""",
    "CREATE TABLE list_items (list TEXT NOT NULL, words TEXT NOT NULL)",
)
# Searches that found no booking, so that pulling the plug buys no more guesses.
_FORMAT_3 = ("CREATE TABLE misses (at TEXT NOT NULL, marks TEXT NOT NULL)",)
_FORMATS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
FORMAT = len(_FORMATS)


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: sqlite3.Connection, to: int = FORMAT) -> None:
    """In one transaction, so that a power cut leaves the old format or the new one."""
    if format_of(database) >= to:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statements in _FORMATS[format_of(database) : to]:  # another process may have been first
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {to}")


@cache
def tables(version: int = FORMAT) -> dict[str, tuple[str, ...]]:
    """Those of a format, each with its columns."""
    with closing(sqlite3.connect(":memory:")) as database:
        migrate(database, version)
        names = database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        ).fetchall()
        query = "SELECT name FROM pragma_table_info(?)"
        return {name: tuple(c for (c,) in database.execute(query, [name])) for (name,) in names}


def view_as_newest(database: sqlite3.Connection) -> None:
    """Lets a reader query a file of an earlier format: what that lacks is empty."""
    stored = tables(format_of(database))
    for name, columns in tables().items():
        if (had := stored.get(name, ())) != columns:
            cells = ", ".join(f'"{c}"' if c in had else f'NULL AS "{c}"' for c in columns)
            rows = f"rowid AS rowid, {cells} FROM main.{name}" if had else f"{cells} WHERE 0"
            database.execute(f"CREATE TEMP VIEW {name} AS SELECT {rows}")


def mark_done(database: sqlite3.Connection, record_id: str, at: datetime | None) -> bool:
    """Staff have dealt with a record or, with no time, have not. Returns whether there is one."""
    with database:
        values = (at and at.isoformat(" ", "seconds"), record_id)
        return bool(
            database.execute("UPDATE records SET done_at = ? WHERE id = ?", values).rowcount
        )
