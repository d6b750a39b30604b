"""How the service is: for `appliance status`, systemd and the fault light."""

import os
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from appliance.actions import ActionRunner
from appliance.actions.damage import set_aside_in
from appliance.core import events
from appliance.core.release import release
from appliance.journal.writer import Journal
from appliance.service.audio_child import AudioChild
from appliance.service.disk import complaint
from appliance.service.gpio.controls import Controls
from appliance.service.metrics.exporter import Exporter
from appliance.service.microphone import Microphone
from appliance.service.monitor import Monitor
from appliance.service.reloading import Reloader
from appliance.service.screen_child import ScreenChild
from appliance.service.worker_child import WorkerChild
from appliance.session import late_echo
from appliance.session.session import Session
from appliance.settings.needs import awaited_chat, in_use
from appliance.turns.floor import FloorState

_BAD = {"zeros", "hum", "full", "read-only"}
_UNRECORDED = "the records cannot be written: check `dmesg` for a failing SD card"
_DAMAGED = (
    "the records were damaged, and some may be missing: the old file is kept as {}; "
    "move it out of that folder once you have dealt with it"
)
_CHAT_SOON = "chat is being set up, and should work in about {} min"
_DEMOTED = "the audio thread overran and has lost real-time priority: raise [audio] latency_ms"


class History:
    """Counts faults and keeps their causes, for the status."""

    def __init__(self) -> None:
        self.began = time.monotonic()
        self.announced = False
        self.counts: Counter[type[events.Event]] = Counter()
        self.causes: dict[type[events.Problem], str] = {}
        self._last_fault: tuple[str, str, float] | None = None

    def observe(self, event: events.Event) -> None:
        match event:
            case events.ServiceReady():
                self.announced = True
            case events.DevicesOpened():
                self.causes.pop(events.AudioLost, None)
            case events.Xrun():
                self.counts[events.Xrun] += event.count
            case events.Problem():
                self.counts[type(event)] += 1
                self.causes[type(event)] = event.cause
                self._last_fault = (event.kind, event.cause, event.time)
            case events.MicrophoneChanged() | events.DiskState() if event.condition in _BAD:
                self._last_fault = (event.kind, event.condition, event.time)

    def last_fault(self) -> dict[str, object] | None:
        if self._last_fault is None:
            return None
        kind, cause, moment = self._last_fault
        ago = time.monotonic() - moment
        return {"kind": kind, "cause": cause, "at": time.time() - ago, "seconds_ago": round(ago)}


@dataclass(kw_only=True)
class Status:
    """Works out the service's state, problems and warnings from its parts."""

    config: Path | None
    history: History
    session: Session
    audio: AudioChild
    worker: WorkerChild
    runner: ActionRunner
    journal: Journal
    controls: Controls
    microphone: Microphone
    monitor: Monitor
    metrics: Exporter
    reloader: Reloader
    screen: ScreenChild
    # Read at the start, since an upgrade may replace the files under a running service.
    version: str = field(default_factory=release)

    @property
    def listens(self) -> bool:
        settled = self.session.floor.state is not FloorState.STARTING
        return (settled or self.audio.awaits_caller) and self.audio.working and self.worker.warm

    @property
    def state(self) -> events.ServiceState:
        if self.audio.lent:
            return "card lent"
        # The installer takes this state for success, so it must wait until the models are loaded.
        if self.audio.absence and (self.history.announced or self.worker.warm):
            return "waiting for a device"
        greets_a_caller = self.audio.browser and self.audio.working and self.worker.warm
        if not self.history.announced or (greets_a_caller and not self.listens):
            return "starting"
        return "listening" if self.listens else "recovering"

    @property
    def deaf(self) -> bool:
        return self.microphone.broken and self.audio.working and not self.session.muted

    def problems(self) -> list[tuple[str, str]]:
        """What keeps it from its job."""
        found, causes = [("device", self.audio.absence)], self.history.causes
        if self.history.announced and not self.worker.warm:
            found.append(("worker", f"the worker is restarting: {causes.get(events.WorkerLost)}"))
        if self.state == "recovering" and not self.audio.working and events.AudioLost in causes:
            found.append(("audio", f"the audio process is restarting: {causes[events.AudioLost]}"))
        if self.deaf:
            found.append(("microphone", self.microphone.complaint))
        if (disk := self.monitor.disk).condition in ("full", "read-only"):
            found.append(("disk", complaint(disk, self.monitor.folder)))
        elif self.runner.behind:
            found.append(("disk", _UNRECORDED))
        found.append(("disk", self.monitor.overlay))
        found += [("records", _DAMAGED.format(f)) for f in set_aside_in(self.monitor.folder)]
        found += [("board", problem) for problem in self.controls.problems]
        found.append(("screen", self.screen.problem))
        return [(kind, text) for kind, text in found if text]

    def warnings(self) -> list[tuple[str, str]]:
        clock, disk = self.monitor.clock, self.monitor.disk
        found = [("clock", "" if clock.trusted else clock.why), ("journal", self.journal.problem)]
        found += [("records", self.runner.loss), ("metrics", self.metrics.problem)]
        if disk.condition == "low":
            found.append(("disk", complaint(disk, self.monitor.folder)))
        if self._microphone_condition in ("zeros", "hum") and not self.deaf:
            found.append(("microphone", self.microphone.complaint))
        found.append(
            ("audio", late_echo.complaint(self.session.transcriber.talkers.room.late_echo))
        )
        if self.audio.demoted:
            found.append(("audio", _DEMOTED))
        if setup := awaited_chat(self.reloader.settings):
            found.append(("chat", setup.fault or _CHAT_SOON.format(setup.minutes_left)))
        if self.reloader.refusal:
            found.append(("settings", f"the last reload was refused: {self.reloader.refusal}"))
        return [(kind, text) for kind, text in found if text]

    def headline(self) -> str:
        state = self.state + (", muted" if self.session.muted else "")
        return ": ".join([state, *(text for _, text in self.problems()[:1])])

    def report(self) -> dict[str, Any]:
        settings, counts, opened = self.reloader.settings, self.history.counts, self.audio.opened
        return {
            "version": self.version,
            "pid": os.getpid(),
            "uptime_s": round(time.monotonic() - self.history.began),
            "config": self.config and str(self.config),
            "state": self.state,
            "problems": [{"kind": kind, "text": text} for kind, text in self.problems()],
            "warnings": [{"kind": kind, "text": text} for kind, text in self.warnings()],
            "floor": self.session.floor.state.value,
            "mode": settings.listening.mode,
            "muted": self.session.muted,
            "volume_db": self.session.volume_db,
            "devices": opened and opened.as_dict(),
            "browser": self.audio.browser,
            "levels": (levels := self.microphone.levels()) and levels.as_dict(),
            "microphone": self._microphone_condition,
            "models": in_use(settings),
            "board": self.controls.status(),
            "screen": self.screen.report(),
            "clock": self.monitor.clock.as_dict(),
            "disk": {"folder": str(self.monitor.folder), **self.monitor.disk.as_dict()},
            "last_fault": self.history.last_fault(),
            "counts": {
                "xruns": counts[events.Xrun],
                "audio_restarts": counts[events.AudioLost],
                "worker_restarts": counts[events.WorkerLost],
            },
        }

    @property
    def _microphone_condition(self) -> str:
        if self.session.muted:
            return "muted"
        return self.microphone.condition if self.audio.working else "unknown"
