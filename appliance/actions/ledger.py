"""The records on a disk that may be full or read-only, now or from the start."""

import contextlib
import logging
import os
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from appliance.actions.record_file import RecordFile
from appliance.actions.records import Records
from appliance.core.errors import ApplianceError
from appliance.dialogue.bookings.diary import Booking, DiaryQuery
from appliance.dialogue.protocol import Outcome, Persist, Record, Restored

log = logging.getLogger(__name__)

T = TypeVar("T")

RESERVE_BYTES = 4 << 20
_PORTION_BYTES = 128 << 10  # more than a commit takes, even with the file to be opened again
_MOST_HELD = 1000  # closed drafts


class UnrecordedError(Exception):
    pass


class Ledger:
    """Writes the records, and holds what the disk refuses in memory until `catch_up`.

    The start of an action is never held: it must be on the disk or not happen, so it alone may
    draw on a reserve of space. A ledger is for one thread at a time.
    """

    def __init__(self, path: Path | None, on_late_resume: Callable[[Restored], object]) -> None:
        self.behind = False
        self._on_late_resume = on_late_resume
        self._reserve = path and path.with_name("reserve")
        self.file = RecordFile(path, self._keep_again)
        self._resumed = False
        self._kept: Persist | None = None
        self._unkept: Persist | None = None
        self._unbegun: list[tuple[Record, str]] = []
        self._unfinished: list[tuple[Record, str, Outcome, str]] = []

    def resume(self) -> Restored:
        """What the last run left. If that cannot be had yet, it goes to `on_late_resume`."""
        try:
            restored = self.file.use(Records.recover)
        except (OSError, sqlite3.Error) as error:
            self._fall_behind(error)
            return Restored()
        self._resumed = True
        self._fill_reserve()
        return restored

    def keep(self, keep: Persist) -> None:
        held = self._unkept.closed if self._unkept else ()
        self._unkept = replace(keep, closed=(*held, *keep.closed)[-_MOST_HELD:])
        self.catch_up()

    def begin(self, record: Record, is_the_action: bool, key: str) -> bool:
        """As `Records.begin`. Raises UnrecordedError."""
        with contextlib.suppress(UnrecordedError):
            return self._use(lambda records: records.begin(record, is_the_action, key))
        self._draw_on_reserve()
        try:
            return self._use(lambda records: records.begin(record, is_the_action, key))
        except UnrecordedError:
            log.error("action %s: not done, since it cannot be recorded", record.action or "row")
            raise

    def outcome(self, record: Record) -> Outcome:
        return self._use(lambda records: records.outcome(record))

    def consult(self, query: DiaryQuery, facts: Mapping[str, object]) -> tuple[Booking, ...]:
        return self._use(lambda records: records.consult(query, facts))

    def begun(self, record: Record, key: str) -> None:
        """For a call for help, which does not wait for the disk."""
        self._unbegun.append((record, key))
        self.catch_up()

    def finish(self, record: Record, key: str, outcome: Outcome, detail: str) -> None:
        self._unfinished.append((record, key, outcome, detail))
        self.catch_up()

    def forget_drafts(self, before: datetime) -> None:
        with contextlib.suppress(UnrecordedError):
            self._use(lambda records: records.forget_drafts(before))

    def catch_up(self) -> None:
        """With nothing held it writes nothing, and only sees that the file is still whole."""
        with contextlib.suppress(UnrecordedError):
            self._use(self._write_what_is_held)
            self._kept = self._unkept or self._kept
            self._unkept, self._unbegun, self._unfinished = None, [], []
            if self.behind:
                self.behind = False
                self._fill_reserve()

    def close(self) -> None:
        self.file.close()

    def _write_what_is_held(self, records: Records) -> None:
        for record, key in self._unbegun:
            records.begin(record, False, key)
        for unfinished in self._unfinished:
            records.finish(*unfinished)
        if self._unkept is not None:
            records.keep(self._unkept)

    def _keep_again(self) -> None:
        """A new file needs the open drafts and the timers."""
        if self._unkept is None and self._kept is not None:
            self._unkept = replace(self._kept, closed=())

    def _use(self, work: Callable[[Records], T]) -> T:
        try:
            if not self._resumed:
                self._resume_late()
            return self.file.use(work)
        except (OSError, sqlite3.Error, ApplianceError) as error:
            self._fall_behind(error)
            raise UnrecordedError from error

    def _resume_late(self) -> None:
        restored, self._resumed = self.file.use(Records.recover), True
        if restored != Restored():
            since = self._unkept or Restored()
            timers, agenda = restored.timers + since.timers, restored.agenda + since.agenda
            self._on_late_resume(replace(restored, timers=timers, agenda=agenda))

    def _fall_behind(self, error: Exception) -> None:
        if not self.behind:
            log.error("cannot keep records: %s", error)
        self.behind = True
        self.close()  # a file that was opened while the disk was read-only stays so

    def _fill_reserve(self) -> None:
        if self._reserve is None:
            return
        with contextlib.suppress(OSError), self._reserve.open("ab") as file:
            disk = os.fstatvfs(file.fileno())
            if disk.f_bavail * disk.f_frsize > 2 * RESERVE_BYTES:
                os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)

    def _draw_on_reserve(self) -> None:
        if self._reserve is not None:
            with contextlib.suppress(OSError):
                os.truncate(self._reserve, max(0, self._reserve.stat().st_size - _PORTION_BYTES))
