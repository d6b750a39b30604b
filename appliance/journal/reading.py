"""Finds things in the journal. It imports nothing heavy, and never holds up the service."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.core.period import TimeRange
from appliance.journal.entries import FAULTS, Entry, searchable
from appliance.journal.file import FILE, opened_to_read

_LONGEST_VISIT = 3600  # seconds before a period in which to look for one that runs into it


class Summary(NamedTuple):
    """A visit without its entries."""

    id: int
    time: float
    trusted: bool  # whether the clock was
    settings: int
    seconds: float
    turns: int
    outcomes: list[str]
    opening: str
    live: bool


class News(NamedTuple):
    """A stored event of the appliance itself, such as a fault or a start."""

    id: int
    time: float
    kind: str
    fields: dict[str, Any]


class SettingsChange(NamedTuple):
    """Settings coming into force."""

    id: int
    time: float
    changed: dict[str, tuple[Any, Any]]  # from, to


class Search(NamedTuple):
    period: TimeRange = TimeRange()
    text: str = ""  # words that must all occur
    outcomes: Sequence[str] = ()  # any of them
    noise: bool = True  # whether visits that were nothing else count


class JournalReader:
    """The queries that `logs`, `report` and `status` make of the journal."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def latest(self) -> float:
        """The time of what was stored last, or 0."""
        queries = ("SELECT time + seconds FROM visits", "SELECT time FROM news")
        return float(max(self._one(f"{query} ORDER BY id DESC LIMIT 1") or 0 for query in queries))

    def last_visit_time(self) -> float:
        return float(self._one("SELECT time FROM visits ORDER BY id DESC LIMIT 1") or 0)

    def visit(self, visit: int | None) -> Summary:
        """With None, the last that was more than noise."""
        which = "id = :id" if visit is not None else "outcomes != 'noise' ORDER BY id DESC"
        for summary in self._summaries(f"WHERE {which} LIMIT 1", {"id": visit}):
            return summary
        named = "yet" if visit is None else str(visit)
        raise ApplianceError(f"there is no visit {named}: `appliance logs` lists them")

    def newest(self, search: Search, most: int) -> list[Summary]:
        """Oldest first. A visit counts if any of it lies in the period."""
        since, until = search.period
        clauses, values = ["1"], []
        if search.period != TimeRange():
            clauses.append("time >= ? AND time < ? AND time + seconds >= ?")
            values = [since - _LONGEST_VISIT, until, since]
        if search.outcomes:
            clauses.append(" OR ".join(["instr(' ' || outcomes, ?)"] * len(search.outcomes)))
        elif not search.noise:
            clauses.append("outcomes != 'noise'")
        words = searchable(search.text).split() or [search.text] * bool(search.text)
        clauses += ["instr(words, ?)"] * len(words)
        joined = "JOIN texts ON visit = id" if words else ""
        order = "id" if search.period == TimeRange() else "time"
        query = f"{joined} WHERE ({') AND ('.join(clauses)}) ORDER BY {order} DESC LIMIT ?"
        wanted = [f" {outcome}" for outcome in search.outcomes]
        return list(self._summaries(query, [*values, *wanted, *words, most]))[::-1]

    def begun_in(self, period: TimeRange) -> Iterator[Summary]:
        return self._summaries("WHERE time >= ? AND time < ? ORDER BY time", period)

    def from_id(self, first: int) -> list[Summary]:
        return list(self._summaries("WHERE id >= ? ORDER BY id", [first]))

    def entries(self, visit: int, kinds: Sequence[str] = ()) -> list[Entry]:
        """In the order in which they were reported, which for a sound is at its end."""
        only = f"AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        query = (
            f"SELECT at, kind, facts, words, unheard, number FROM entries WHERE visit = ? {only}"
        )
        rows = self._database.execute(query, [visit, *kinds])
        return [Entry(at, kind, json.loads(fields), *rest) for at, kind, fields, *rest in rows]

    def sounds(self, visit: int) -> dict[int, tuple[float, bytes]]:
        """By the number of its entry: when each begins, and its samples."""
        rows = self._database.execute("SELECT number, at, pcm FROM sounds WHERE visit = ?", [visit])
        return {number: (at, pcm) for number, at, pcm in rows}

    def has_sound(self, visit: int) -> bool:
        return bool(self._one("SELECT 1 FROM sounds WHERE visit = ?", visit))

    def news(self, period: TimeRange, kinds: Sequence[str], most: int = -1) -> list[News]:
        """The newest of each kind, oldest first."""
        query = "SELECT id, time, kind, facts FROM news WHERE kind = ? AND time >= ? AND time < ?"
        rows = (
            row
            for kind in kinds
            for row in self._database.execute(
                f"{query} ORDER BY time DESC LIMIT ?", (kind, *period, most)
            )
        )
        return sorted(News(n, time, kind, json.loads(fields)) for n, time, kind, fields in rows)

    def count_news(self, period: TimeRange, kind: str) -> int:
        """Where one stands for several, as an xrun may, they all count."""
        query = (
            "SELECT sum(coalesce(json_extract(facts, '$.count'), 1)) FROM news "
            "WHERE kind = ? AND time >= ? AND time < ?"
        )
        return int(self._one(query, kind, *period) or 0)

    def settings(self, number: int | None = None) -> dict[str, Any]:
        """By dotted key. With no number, the latest."""
        query = "SELECT in_force FROM settings WHERE id <= coalesce(?, id) ORDER BY id DESC LIMIT 1"
        return dict(json.loads(self._one(query, number) or "{}"))

    def changes(self, period: TimeRange) -> list[SettingsChange]:
        query = "SELECT id FROM settings WHERE time >= ? AND time < ? ORDER BY id"
        changes = [self.change(n - 1, n) for (n,) in self._database.execute(query, period)]
        return [change for change in changes if change.changed]

    def change(self, before: int, after: int) -> SettingsChange:
        old, new = self.settings(before), self.settings(after)
        changed = {key: (old[key], new[key]) for key in new if old.get(key, new[key]) != new[key]}
        return SettingsChange(
            after, self._one("SELECT time FROM settings WHERE id = ?", after), changed
        )

    def _summaries(self, tail: str, values: Any) -> Iterator[Summary]:
        query = f"SELECT {', '.join(Summary._fields)} FROM visits {tail}"
        for row in map(Summary._make, self._database.execute(query, values)):
            outcomes = str(row.outcomes).split()
            yield row._replace(trusted=bool(row.trusted), outcomes=outcomes, live=bool(row.live))

    def _one(self, query: str, *values: object) -> Any:
        return next(iter(self._database.execute(query, values).fetchone() or ()), None)


@contextlib.contextmanager
def reader(folder: Path | None = None) -> Iterator[JournalReader]:
    with opened_to_read((folder or data_folder()) / FILE) as database:
        yield JournalReader(database)


def latest_stored(folder: Path) -> float:
    with contextlib.suppress(ApplianceError, OSError), reader(folder) as journal:
        return journal.latest()
    return 0.0


def last_fault() -> dict[str, Any] | None:
    """For `status`. A journal that cannot be read is for `logs` to explain."""
    with contextlib.suppress(ApplianceError, OSError), reader() as journal:
        for fault in journal.news(TimeRange(), FAULTS, 1)[-1:]:
            cause = fault.fields.get("cause", "a power cut, a crash or a kill")
            return {"kind": fault.kind, "cause": cause, "at": fault.time}
    return None
