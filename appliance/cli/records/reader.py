"""The operator's view of the records. Reading them never holds up the service."""

import contextlib
import json
import math
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from appliance.core.databases import is_damage, read_only_address
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.core.period import TimeRange
from appliance.core.record_format import FILE, FORMAT, IN_FORCE, format_of, migrate, view_as_newest
from appliance.core.terminal import moment, short_id
from appliance.service.control.client import is_running

Row = dict[str, Any]

STATUSES = (
    *("committed", "frozen", "abandoned", "unknown", "failed"),
    *("cancelled", "handed over", "open", "running"),
)
# Many are deleted in batches, and between two a visitor's commit gets its turn.
_BATCH, _TURN_SECONDS = 2000, 0.1

# What a stopped service left open is shown as its next start will close it.
_STATUS = """CASE WHEN status = 'done' THEN 'committed'
    WHEN status = 'running' AND NOT :running THEN 'unknown'
    WHEN status = 'open' AND NOT :running THEN 'abandoned' ELSE status END"""
_LIVE = "(live AND :running)"
# A booking is dated when it is made, so a clean-up by age would take those that are still to come.
_IN_USE = f"({_LIVE} OR (:spare_bookings AND ifnull(state IN {IN_FORCE} AND ends > :now, 0)))"
_COLUMNS = f"""id, at, {_STATUS} AS status, form, action, arguments, detail, {_LIVE} AS live,
    idempotency_key, confirmation, confirmation_heard, reply_number, cut,
    visitor_said, visitor_heard, done_at, diary, state, starts, ends, resource"""
_CHOSEN = f"""at >= :since AND at < :until AND (:form IS NULL OR form = :form COLLATE NOCASE)
    AND (:statuses = '[]' OR {_STATUS} IN (SELECT value FROM json_each(:statuses)))
    AND (:ids = '[]' OR id IN (SELECT value FROM json_each(:ids)))
    AND NOT (:waiting AND (form = '' OR done_at IS NOT NULL))"""


class RecordFilter(NamedTuple):
    period: TimeRange = TimeRange()
    statuses: Sequence[str] = ()
    form: str | None = None
    ids: Sequence[str] = ()
    waiting: bool = False
    spare_bookings: bool = True  # from deletion, if they have not ended


class RecordReader:
    """The queries and deletions that `records` makes."""

    def __init__(self, database: sqlite3.Connection | None) -> None:
        self._database = database
        self._running = is_running()

    def count(self, choice: RecordFilter, only_closed: bool = False) -> int:
        closed = f"AND NOT {_IN_USE}" if only_closed else ""
        query = f"SELECT count(*) FROM records WHERE {_CHOSEN} {closed}"
        return sum(row[0] for row in self._query(query, choice))

    def rows(self, choice: RecordFilter, last: int | None = None) -> Iterator[Row]:
        """Oldest first."""
        newest = f"SELECT rowid FROM records WHERE {_CHOSEN} ORDER BY at DESC, rowid DESC"
        query = (
            f"SELECT {_COLUMNS} FROM records WHERE rowid IN ({newest} LIMIT :last) "
            "ORDER BY at, rowid"
        )
        yield from map(_decoded, self._query(query, choice, last=-1 if last is None else last))

    def in_diary(self, states: Sequence[str], first: date, end: date | None = None) -> list[Row]:
        """Bookings and sign-ins, by the time at which they start."""
        query = (
            f"SELECT {_COLUMNS} FROM records WHERE state IN (SELECT value FROM json_each(:states)) "
            "AND starts >= :first AND starts < :end ORDER BY starts, resource"
        )
        more = {"states": json.dumps(states), "first": str(first), "end": str(end or date.max)}
        return list(map(_decoded, self._query(query, RecordFilter(), **more)))

    def change_state(self, row: Row, state: str) -> bool:
        """Returns False if it is no longer as it was read."""
        query = "UPDATE records SET state = :new WHERE id = :id AND state = :old RETURNING id"
        more = {"new": state, "id": row["id"], "old": row["state"]}
        return bool(list(self._query(query, RecordFilter(), **more)))

    def whole_id(self, typed: str) -> str:
        query = "SELECT id FROM records WHERE :typed IN (id, short_id(id))"
        found = [row[0] for row in self._query(query, RecordFilter(), typed=typed.lower())]
        if not found:
            raise ApplianceError(f"there is no record {typed!r}: `appliance records` lists them")
        if len(found) > 1:
            raise ApplianceError(f"{typed} stands for several records: give {' or '.join(found)}")
        return str(found[0])

    def delete(self, choice: RecordFilter) -> tuple[int, bool]:
        """Those that are not in use. Gives how many, and whether no trace of them is left."""
        if self._database is None:
            return 0, True
        self._database.execute("PRAGMA secure_delete = ON")
        some = f"SELECT rowid FROM records WHERE {_CHOSEN} AND NOT {_IN_USE} LIMIT {_BATCH}"
        query, count = f"DELETE FROM records WHERE rowid IN ({some})", 0
        while deleted := self._database.execute(query, self._values(choice)).rowcount:
            count += deleted
            if deleted == _BATCH:
                time.sleep(_TURN_SECONDS)
        return count, wipe_log(self._database)

    def _query(self, query: str, choice: RecordFilter, **more: object) -> Iterator[sqlite3.Row]:
        if self._database is not None:
            yield from self._database.execute(query, self._values(choice) | more)

    def _values(self, choice: RecordFilter) -> dict[str, object]:
        since, until = choice.period
        return {
            "running": self._running,
            "since": moment(since) if since else "",
            "until": moment(math.ceil(until)) if math.isfinite(until) else "~",
            "form": choice.form,
            "statuses": json.dumps(list(choice.statuses)),
            "ids": json.dumps(list(choice.ids)),
            "waiting": choice.waiting,
            "spare_bookings": choice.spare_bookings,
            "now": moment(time.time()),
        }


def wipe_log(database: sqlite3.Connection) -> bool:
    """It holds the earlier pages of deleted rows. The service's writes wait, so this is brief."""
    database.execute("PRAGMA busy_timeout = 500")
    return not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _decoded(found: sqlite3.Row) -> Row:
    row = dict(found)
    lists = {k: json.loads(row[k]) for k in ("arguments", "visitor_said", "visitor_heard")}
    return row | lists | {k: bool(row[k]) for k in ("live", "confirmation_heard")}


@contextlib.contextmanager
def record_book(writable: bool = False) -> Iterator[RecordReader]:
    with record_database(writable) as database:
        yield RecordReader(database)


@contextlib.contextmanager
def record_database(writable: bool = False) -> Iterator[sqlite3.Connection | None]:
    """A reader sees the records as they were when it opened them."""
    path = data_folder().absolute() / FILE
    if not path.exists():
        yield None
        return
    try:
        address = f"{path.as_uri()}?mode=rw" if writable else read_only_address(path)
        with contextlib.closing(
            sqlite3.connect(address, uri=True, isolation_level=None)
        ) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda text: text.decode(errors="replace")
            database.create_function("short_id", 1, short_id)
            database.execute("PRAGMA temp_store = MEMORY")  # the disk may be full
            if not writable:
                database.execute("BEGIN")
            version = format_of(database)
            if version > FORMAT:
                raise ApplianceError(
                    f"{path} was written by a later release: upgrade the appliance"
                )
            if version:
                (migrate if writable else view_as_newest)(database)
            yield database if version else None
    except (sqlite3.Error, json.JSONDecodeError) as error:
        cure = "check the disk" if os.access(path, os.R_OK) else "run this with sudo"
        if isinstance(error, json.JSONDecodeError) or is_damage(error):
            cure = "restart the service, which sets a damaged file aside and keeps what it can read"
        raise ApplianceError(f"cannot use the records in {path} ({error}): {cure}") from None
