"""The journal's file: its tables, and opening it. docs/journal.md describes the format."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from appliance.core.databases import create_private, is_damage, read_only_address
from appliance.core.errors import ApplianceError

FILE = "journal.sqlite"
DAMAGED = "journal.damaged"
FORMAT = 1

# Ids give the order of things, since the clock may not. None is ever used twice.
_SCHEMA = f"""
BEGIN;
CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    trusted INTEGER NOT NULL,
    settings INTEGER NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    turns INTEGER NOT NULL DEFAULT 0,
    outcomes TEXT NOT NULL DEFAULT '',
    opening TEXT NOT NULL DEFAULT '',
    live INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX visits_by_time ON visits (time);
CREATE INDEX live_visits ON visits (live) WHERE live;
CREATE TABLE entries (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    facts TEXT NOT NULL,
    words TEXT NOT NULL,
    unheard TEXT NOT NULL,
    PRIMARY KEY (visit, number)
) WITHOUT ROWID;
CREATE TABLE texts (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    words TEXT NOT NULL
);
CREATE TABLE sounds (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    pcm BLOB NOT NULL,
    UNIQUE (visit, number)
);
CREATE TABLE actions (record TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE news (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    trusted INTEGER NOT NULL,
    kind TEXT NOT NULL,
    facts TEXT NOT NULL
);
CREATE INDEX news_by_time ON news (time);
CREATE INDEX news_by_kind ON news (kind, time);
CREATE TABLE settings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    trusted INTEGER NOT NULL,
    in_force TEXT NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def open_to_write(path: Path, patience: float) -> sqlite3.Connection:
    """`patience` is how many seconds to wait for another writer."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    create_private(path)
    database = sqlite3.connect(path, patience)
    try:
        version = _version(database, path)
        path.chmod(0o600)  # a copy that was put back may be open to all
        if not version:
            database.execute("PRAGMA auto_vacuum = INCREMENTAL")
        for pragma in (
            *("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"),
            *("secure_delete = ON", "wal_autocheckpoint = 250", "journal_size_limit = 1000000"),
        ):
            database.execute(f"PRAGMA {pragma}")
        if not version:
            database.executescript(_SCHEMA)
    except BaseException:
        database.close()
        raise
    return database


@contextlib.contextmanager
def opened_to_read(path: Path) -> Iterator[sqlite3.Connection]:
    """A journal that is not there yet reads as an empty one."""
    with explained(path), contextlib.ExitStack() as stack:
        database = None
        if path.exists():
            database = sqlite3.connect(read_only_address(path), uri=True)
            stack.callback(database.close)
        if database is None or not _version(database, path):
            database = sqlite3.connect(":memory:")
            stack.callback(database.close)
            database.executescript(_SCHEMA)
        yield database


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if is_damage(error):
            cure = "move it away, and the service will begin a new one"
        else:
            cure = "check the disk" if os.access(path, os.R_OK) else "run this with sudo"
        raise ApplianceError(f"cannot use the journal {path} ({error}): {cure}") from None


def _version(database: sqlite3.Connection, path: Path) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise ApplianceError(
            f"{path} was written by a later release: upgrade the appliance, or move the file away"
        )
    return int(version)
