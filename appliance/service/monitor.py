"""Looks now and then at the disk and the clock, and reports what has changed."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from appliance.core import clock
from appliance.core.events import ClockJumped, ClockTrust, DiskState, Event
from appliance.dialogue.protocol import ClockJudged, Restored
from appliance.service import disk
from appliance.session.session import Session
from appliance.turns.floor import FloorState

_HOUR, _DAY, _WEEK = 3600, 86_400, 604_800


class Monitor:
    """Watches the disk and the wall clock, and keeps timers right when the clock is set."""

    def __init__(self, folder: Path, latest_stored: float, emit: Callable[[Event], object]) -> None:
        self.folder = folder
        self.overlay = disk.overlay_complaint(folder)  # only a boot changes it
        self.calendar = clock.Calendar()
        self.disk = DiskState("ok", 0)
        self.clock = ClockTrust(True, "")
        self._latest_stored, self._emit = latest_stored, emit
        self._of_last_run: tuple[object, ...] = ()
        self._prune_at = time.monotonic() + _HOUR  # by when a network will have set the clock

    def is_time_to_prune(self) -> bool:
        """True once an hour. A clock that is merely behind makes nothing older than it is."""
        if is_due := time.monotonic() >= self._prune_at:
            self._prune_at = time.monotonic() + _HOUR
        return is_due

    def look(self) -> None:
        before, self.disk = self.disk, disk.examine(self.folder)
        if self.disk.condition != before.condition:
            self._emit(self.disk)
        trusted, self.clock = self.clock.trusted, clock.trust(self._latest_stored)
        if self.clock.trusted != trusted:
            self._emit(self.clock)

    def take_up(self, restored: Restored) -> Restored:
        """After a boot with the clock behind, no timer is to wait for longer than it was set to."""
        now = self.calendar.now().timestamp()
        self._of_last_run = (*restored.timers, *restored.agenda.alarms)
        timers = (replace(t, due=min(t.due, now + t.seconds)) for t in restored.timers)
        return replace(restored, timers=tuple(timers))

    def follow_the_clock(self, session: Session) -> None:
        """Timers move with a jump and so keep the time left. The dialogue learns of any doubt."""
        if session.floor.state not in (FloorState.STARTING, FloorState.IDLE):
            return  # a turn that is being drafted has read the old time
        if jump := self.calendar.catch_up():
            self._move_timers(session, jump)
        if session.conversation.state.clock_trusted != self.clock.trusted:
            session.conversation.tell(ClockJudged(self.clock.trusted))

    def _move_timers(self, session: Session, jump: float) -> None:
        self._emit(ClockJumped(round(jump)))
        if jump > _WEEK:  # it may be a mistake, and yet be put right
            self._prune_at = time.monotonic() + _DAY
        # If the jump corrects a clock that was behind at boot, the last run's timers do not move.
        unmoved = self._of_last_run if jump > 0 and not self.clock.trusted else ()
        state = session.conversation.state
        timers = (t if t in unmoved else replace(t, due=t.due + jump) for t in state.timers)
        alarms = (a if a in unmoved else a.delayed(jump) for a in state.agenda.alarms)
        agenda = replace(state.agenda, alarms=tuple(alarms))
        session.conversation.tell(Restored(tuple(timers), state.unknown_at, agenda=agenda))
        self._of_last_run = ()
        self.look()
