import time
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from appliance.core import clock, events
from appliance.core.errors import ApplianceError
from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.protocol import Erased, Restored, Tick, Timer
from appliance.dialogue.skills.agenda import Agenda, Alarm
from appliance.service import disk
from appliance.service.monitor import Monitor
from appliance.session.conversation import Conversation
from appliance.session.ports import Ports
from appliance.settings import Settings
from appliance.turns.floor import FloorState

DAY = 86400


class Kitchen:
    """A timer in the real dialogue, under a clock that can be set."""

    def __init__(self, folder, monkeypatch):
        self.emitted, self._monkeypatch = [], monkeypatch
        self.monitor = Monitor(folder, 0, lambda event: self.emitted.append(type(event)))
        ports = Ports(*[lambda *_: None] * 5, time.monotonic, datetime.now)
        self.conversation = Conversation(open_dialogue(Settings()), ports, lambda: None)
        self.floor = SimpleNamespace(state=FloorState.IDLE)

    def set_clock(self, seconds):
        real = time.time
        self._monkeypatch.setattr(time, "time", lambda: real() + seconds)

    def left(self):
        """The timer's seconds; None once it has rung."""
        self.monitor.follow_the_clock(self)
        now = self.monitor.calendar.now()
        self.conversation.tell(Tick(now, 0))
        return next((round(t.due - now.timestamp()) for t in self.conversation.state.timers), None)


@pytest.fixture
def kitchen(tmp_path, monkeypatch):
    return Kitchen(tmp_path, monkeypatch)


@pytest.mark.parametrize("jump", [3 * DAY, -3 * DAY, 90])
def test_a_timer_keeps_its_time_through_a_jump(kitchen, jump):
    kitchen.conversation.tell(Restored((Timer("tea", 300, time.time() + 200),)))
    kitchen.floor.state = FloorState.LISTENING
    kitchen.set_clock(jump)
    assert (kitchen.left(), kitchen.emitted) == (pytest.approx(200, abs=20), [])
    kitchen.floor.state = FloorState.IDLE
    assert kitchen.left() == pytest.approx(200, abs=20)
    assert kitchen.emitted[0] is events.ClockJumped
    assert kitchen.monitor.calendar.now().timestamp() == pytest.approx(time.time(), abs=20)


@pytest.mark.parametrize(("due_in", "jump", "left"), [(250, 100, 150), (3 * DAY, 0, 300)])
def test_scene_37_a_boot_with_the_clock_behind(kitchen, monkeypatch, due_in, jump, left):
    monkeypatch.setattr(clock, "trust", lambda _: events.ClockTrust(False, "not set"))
    kitchen.monitor.look()
    assert events.ClockTrust in kitchen.emitted
    stored = Restored((Timer("tea", 300, time.time() + due_in),))
    kitchen.conversation.tell(kitchen.monitor.take_up(stored))
    kitchen.set_clock(jump)
    assert kitchen.left() == pytest.approx(left, abs=20)


def test_an_alarm_keeps_its_time_of_day_and_a_snooze_its_length(kitchen):
    by_clock = Alarm("alarms", at=datetime.now().replace(microsecond=0) + timedelta(2))
    snoozed = Alarm("alarms", due=time.time() + 200)
    kitchen.conversation.tell(Restored(agenda=Agenda((snoozed, by_clock))))
    kitchen.set_clock(DAY)
    kitchen.left()
    moved, unmoved = kitchen.conversation.state.agenda.alarms
    assert (moved.due, unmoved) == (pytest.approx(snoozed.due + DAY, abs=20), by_clock)
    kitchen.conversation.tell(Erased(("alarms",)))
    assert kitchen.conversation.state.agenda == Agenda()


def test_a_folder_is_for_one_appliance_at_a_time(tmp_path):
    refused = pytest.raises(ApplianceError, match="already running")
    with disk.sole_use(tmp_path / "data"), refused, disk.sole_use(tmp_path / "data"):
        pass
    with disk.sole_use(tmp_path / "data"):
        assert (tmp_path / "data").stat().st_mode & 0o077 == 0


def test_a_folder_that_cannot_be_made_is_reported_and_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    with disk.sole_use(folder := tmp_path / "file/data"):
        assert "cannot be written" in disk.complaint(disk.examine(folder), folder)


def test_the_dialogue_learns_whether_the_clock_is_trusted(kitchen, monkeypatch):
    for trusted in (False, True):
        monkeypatch.setattr(clock, "trust", lambda _, so=trusted: events.ClockTrust(so, ""))
        kitchen.monitor.look()
        kitchen.left()
        assert kitchen.conversation.state.clock_trusted == trusted


@pytest.mark.parametrize(("jump", "due"), [(0, True), (400 * DAY, False)])
def test_pruning_is_hourly_and_waits_after_a_great_jump(kitchen, monkeypatch, jump, due):
    assert not kitchen.monitor.is_time_to_prune()
    kitchen.set_clock(jump)
    kitchen.left()
    later = time.monotonic() + 3700
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert [kitchen.monitor.is_time_to_prune() for _ in range(2)] == [due, False]
