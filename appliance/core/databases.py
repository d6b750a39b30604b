"""What the two SQLite files, the journal and the records, have in common."""

import contextlib
import os
import sqlite3
from pathlib import Path


def create_private(path: Path) -> None:
    """A file that exists is not opened: closing it would drop the locks that SQLite holds on it."""
    with contextlib.suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))


def error_code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error that is not SQLite's."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: Exception) -> bool:
    return error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def free_bytes(path: Path) -> int:
    disk = os.statvfs(path)
    return disk.f_bavail * disk.f_frsize


def read_only_address(path: Path) -> str:
    # To read, SQLite makes an index beside the file, unless told that nobody writes to it.
    has_room = os.access(path.parent, os.W_OK) and free_bytes(path) > 1 << 20
    access = "mode=ro" if has_room or Path(f"{path}-wal").exists() else "immutable=1"
    return f"{path.absolute().as_uri()}?{access}"
