"""The device's SQLite file: a row for each draft, and the timers."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from appliance.actions import agenda_rows, diaries
from appliance.core import record_format
from appliance.core.databases import create_private
from appliance.core.errors import ApplianceError
from appliance.core.order_keys import ORDER_NUMBER
from appliance.dialogue.bookings.diary import Booking, DiaryQuery
from appliance.dialogue.protocol import Outcome, Persist, Record, Restored

_COLUMNS = (
    *("id", "at", "form", "action", "status", "arguments", "visitor_said", "visitor_heard"),
    *("reply_number", "cut", "confirmation", "confirmation_heard", "live", "idempotency_key"),
)
# Once a row has a key its action has begun, and nothing may turn it back into a draft.
_SAVE = (
    f"INSERT INTO records ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))}) "
    f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in _COLUMNS)} "
    "WHERE idempotency_key IS NULL OR idempotency_key = excluded.idempotency_key"
)


class Records:
    """One connection to the records' file, with the SQL that reads and writes it."""

    def __init__(self, path: Path | None) -> None:
        """With no path, nothing is stored. Raises OSError or sqlite3.Error."""
        self.inode = _create(path) if path else None  # taken first, as it may go at any moment
        self._database = sqlite3.connect(path or ":memory:", check_same_thread=False)
        try:
            self._prepare(path)
        except BaseException:
            self.close()
            raise

    def _prepare(self, path: Path | None) -> None:
        if record_format.format_of(self._database) > record_format.FORMAT:
            raise ApplianceError(f"{path} was written by a later release: upgrade the appliance")
        # With a write-ahead log, an operator's query never holds up a commit.
        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.execute("PRAGMA synchronous = FULL")
        self._database.execute("PRAGMA secure_delete = ON")
        record_format.migrate(self._database)
        self._database.execute("SELECT * FROM timers").fetchall()  # the first read makes the log

    def recover(self) -> Restored:
        """Close what the last run left open. An action that had begun is never run again."""
        with self._database as database:
            (since,) = database.execute(
                "SELECT max(at) FROM records "
                "WHERE live AND status = 'running' AND confirmation_heard"
            ).fetchone()
            database.execute(
                "UPDATE records SET live = 0, detail = 'the appliance stopped', status = CASE "
                "status WHEN 'running' THEN 'unknown' WHEN 'open' THEN 'abandoned' ELSE status END "
                "WHERE live"
            )
            timers, agenda = agenda_rows.read_timers(database), agenda_rows.read_agenda(database)
            misses = diaries.read_misses(database)
        unknown_at = datetime.fromisoformat(since) if since else None
        return Restored(timers, unknown_at, self._last_order(), agenda, misses)

    def _last_order(self) -> tuple[date, int]:
        """The numbers of a day go on after a restart."""
        query = (
            f"SELECT date(at), json_extract(arguments, '$.{ORDER_NUMBER}') AS number FROM "
            "(SELECT * FROM records ORDER BY rowid DESC LIMIT 1000) WHERE json_valid(arguments) "
            "AND typeof(number) = 'integer' AND date(at) IS NOT NULL ORDER BY 1 DESC, 2 DESC"
        )
        last = self._database.execute(query).fetchone()
        return (date.fromisoformat(last[0]), last[1]) if last else Restored().last_order

    def keep(self, keep: Persist) -> None:
        with self._database as database:
            # A live draft that is no longer named belongs to a turn that was undone.
            named = [record.id for record in (*keep.open, *keep.closed)]
            database.execute(
                "DELETE FROM records WHERE live AND idempotency_key IS NULL "
                "AND id NOT IN (SELECT value FROM json_each(?))",
                [json.dumps(named)],
            )
            database.executemany(_SAVE, [_row(record, live=False) for record in keep.closed])
            database.executemany(_SAVE, [_row(record, live=True) for record in keep.open])
            agenda_rows.write(database, keep.timers, keep.agenda)
            diaries.write_misses(database, keep.misses)

    def begin(self, record: Record, is_the_action: bool, key: str) -> bool:
        """Put it on the disk before anything is done. False if it has begun under another key.

        Raises ConflictError, and then stores nothing.
        """
        if is_the_action:
            row = _row(replace(record, status="done", secrets=()), live=False, key=key)
        else:
            row = _row(record, live=True, key=key)
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")  # nothing comes between the check and the change
            query = "SELECT 1 FROM records WHERE id = ? AND idempotency_key IS NOT NULL"
            has_begun = database.execute(query, [record.id]).fetchone()
            is_saved = bool(database.execute(_SAVE, row).rowcount)
            if record.change and not has_begun:
                diaries.apply(database, record.id, record.change)
            return is_saved

    def consult(self, query: DiaryQuery, facts: Mapping[str, object]) -> tuple[Booking, ...]:
        """Of other people's bookings, only the times leave the records."""
        bookings = diaries.in_force(self._database, query.diary, query.since)
        if query.facts:
            return tuple(diaries.owned(bookings, query, facts))
        return tuple(Booking("", booking.stay, {}) for booking in bookings)

    def finish(self, record: Record, key: str, outcome: Outcome, detail: str) -> None:
        with self._database as database:
            database.execute(_SAVE, _row(record, live=False, key=key))  # the file may be a new one
            database.execute(
                "UPDATE records SET status = ?, detail = ?, live = 0 WHERE id = ?",
                (outcome, detail, record.id),
            )

    def forget_drafts(self, before: datetime) -> None:
        """Delete those that never led to anything. Whatever was begun has a key, and stays."""
        with self._database as database:
            deleted = database.execute(
                "DELETE FROM records WHERE NOT live AND idempotency_key IS NULL AND at < ? "
                "AND status IN ('abandoned', 'frozen', 'cancelled', 'handed over')",
                [before.isoformat(" ", "seconds")],
            ).rowcount
        if deleted:  # the log has their earlier pages. This waits for no reader
            (patience,) = self._database.execute("PRAGMA busy_timeout").fetchone()
            self._database.execute("PRAGMA busy_timeout = 0")
            self.empty_the_log()
            self._database.execute(f"PRAGMA busy_timeout = {patience}")

    def outcome(self, record: Record) -> Outcome:
        query = "SELECT status FROM records WHERE id = ?"
        (status,) = self._database.execute(query, [record.id]).fetchone()
        return "done" if status == "done" else "failed" if status == "failed" else "unknown"

    def adopt(self, rows_of: Callable[[str], Iterable[Mapping[str, object]]]) -> None:
        """Take in the rows of each table of another file, which may be of an earlier format."""
        with self._database as database:
            for table, columns in record_format.tables().items():
                for row in rows_of(table):
                    known = [column for column in columns if column in row]
                    names, places = ", ".join(map(repr, known)), ", ".join("?" * len(known))
                    query = f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({places})"
                    if known:
                        database.execute(query, [row[column] for column in known])

    def empty_the_log(self) -> bool:
        """Returns whether every row is now in the main file. A reader can prevent that."""
        _, logged, moved = self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return bool(logged == moved)

    def copy_to(self, path: Path) -> None:
        _create(path)
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)

    def close(self) -> None:
        self._database.close()


def _create(path: Path) -> int:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    create_private(path.resolve())
    return path.stat().st_ino


def _row(record: Record, live: bool, key: str | None = None) -> tuple[object, ...]:
    arguments = {k: "[secret]" if k in record.secrets else v for k, v in record.arguments.items()}
    texts = [json.dumps(part) for part in (arguments, record.visitor_said, record.visitor_heard)]
    return (
        *(record.id, record.at.isoformat(" ", "seconds"), record.form, record.action),
        *(record.status, *texts, record.reply_number, record.cut, record.confirmation),
        *(record.confirmation_heard, live, key),
    )
