"""Writes batches to the file, each as one transaction."""

import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from appliance.core.events import Event
from appliance.core.terminal import json_line
from appliance.journal.entries import SOUNDS, opening, outcomes, searchable
from appliance.journal.file import open_to_write
from appliance.journal.recorder import VisitLog
from appliance.journal.recovery import recover

_PATIENCE_SECONDS = 1.0
_DATED = ("visits", "news", "settings")
_LONGEST_OPENING = 80


class Dating(NamedTuple):
    offset: float  # from monotonic to Unix time
    trusted: bool


class Store:
    """The journal's file, open for writing."""

    def __init__(self, path: Path) -> None:
        self.database = open_to_write(path, _PATIENCE_SECONDS)
        self._path, self._inode = path, path.stat().st_ino

    @property
    def is_gone(self) -> bool:
        """The operator has moved or deleted the file."""
        return not self._path.exists() or self._path.stat().st_ino != self._inode

    def close(self) -> None:
        self.database.close()

    def last_ids(self) -> dict[str, int]:
        found = dict(self.database.execute("SELECT name, seq FROM sqlite_sequence"))
        return {table: found.get(table, 0) for table in _DATED}

    def recover(self) -> None:
        with self.database:
            recover(self.database, self._path.parent)

    def redate(self, after: dict[str, int], by: float, trusted: bool) -> None:
        """Put right what was stored, after these ids, by a clock that has now been set."""
        with self.database as database:
            for table, last in after.items():
                query = f"UPDATE {table} SET time = time + ?, trusted = ? WHERE id > ?"
                database.execute(query, (by, trusted, last))

    def save_settings(self, time: float, values: dict[str, Any], dating: Dating) -> None:
        query = "SELECT in_force FROM settings ORDER BY id DESC LIMIT 1"
        if self.database.execute(query).fetchone() != (text := json.dumps(values),):
            with self.database as database:
                row = (time + dating.offset, dating.trusted, text)
                database.execute("INSERT INTO settings VALUES (NULL, ?, ?, ?)", row)

    def write(self, visits: Sequence[VisitLog], news: Sequence[Event], dating: Dating) -> None:
        with self.database as database:
            rows = [
                (n.time + dating.offset, dating.trusted, n.kind, json_line(n.as_dict()))
                for n in news
            ]
            database.executemany("INSERT INTO news VALUES (NULL, ?, ?, ?, ?)", rows)
            ids = [_save(database, visit, dating) for visit in visits]
        for visit, visit_id in zip(visits, ids, strict=True):
            visit.id, visit.unsaved, visit.clips = visit_id, set(), {}


def _save(database: sqlite3.Connection, visit: VisitLog, dating: Dating) -> int | None:
    visit_id, entries = visit.id, visit.entries
    if visit_id is None:
        visit_id = database.execute(
            "INSERT INTO visits (time, trusted, settings) SELECT ?, ?, max(id) FROM settings",
            (visit.start + dating.offset, dating.trusted),
        ).lastrowid
    lasts = max(
        e.end for e in entries if e.kind in (*SOUNDS, "reply", "floor", "attention", "tool")
    )
    summary = (lasts, sum(entry.is_turn for entry in entries), " ".join(outcomes(entries)))
    still_there = database.execute(
        "UPDATE visits SET (seconds, turns, outcomes, opening, live) = (?,?,?,?,?) WHERE id = ?",
        (*summary, opening(entries)[:_LONGEST_OPENING], visit.live, visit_id),
    ).rowcount
    if still_there:  # or else it was erased while it went on, and the rest of it goes too
        _save_entries(database, visit, visit_id)
    return visit_id


def _save_entries(database: sqlite3.Connection, visit: VisitLog, visit_id: int | None) -> None:
    fresh = [visit.entries[number] for number in sorted(visit.unsaved)]
    database.executemany(
        "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (visit_id, e.number, e.at, e.kind, json_line(e.fields), e.words, e.unheard)
            for e in fresh
        ],
    )
    database.executemany(
        "REPLACE INTO sounds VALUES (?, ?, ?, ?)",
        ((visit_id, n, clip.time - visit.start, clip.pcm()) for n, clip in visit.clips.items()),
    )
    if any(entry.words for entry in fresh):
        said = "\n".join(searchable(entry.words) for entry in visit.entries if entry.words)
        database.execute("REPLACE INTO texts VALUES (?, ?)", (visit_id, said))
    for fields in (entry.fields for entry in fresh if entry.kind == "tool"):
        if "confirmed" in fields:
            database.execute("REPLACE INTO actions VALUES (?, ?)", (fields["id"], fields["state"]))
