"""The main process's loop: it joins the conductor to the two children and the clerk."""

import contextlib
import gc
import queue
import select
import time
from collections.abc import Callable
from datetime import datetime

from appliance.actions import Clerk
from appliance.audio.core import Command
from appliance.audio.health import Opened
from appliance.audio.messages import Stretch
from appliance.dialogue.opening import open_dialogue
from appliance.dialogue.protocol import Event
from appliance.floor.machine import State
from appliance.runtime.conductor import Conductor
from appliance.runtime.ports import Note, Ports
from appliance.service.child import Death
from appliance.service.links import AudioLink, WorkerLink
from appliance.service.supervisor import Supervisor
from appliance.settings import Settings

_TICK_SECONDS = 0.1
_IDLE_SECONDS = 0.05
# Counted in ticks and not by the clock, so that a suspend or a Ctrl-Z is not taken for a stall.
_STALL_TICKS, _AUDIO_START_TICKS = 20, 600


class Service:
    """Notes "listening" once, when the worker is warm and the start sound has been played."""

    def __init__(self, settings: Settings, observe: Callable[[Note], object]) -> None:
        self._settings, self._observer = settings, observe
        self._stopping = self._settled = self._announced = False
        self._silent_ticks = 0
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._audio: Supervisor[AudioLink]
        self._worker: Supervisor[WorkerLink]
        self._conductor: Conductor

    def stop(self) -> None:
        """May be called from a signal handler or another thread."""
        self._stopping = True

    def run(self) -> None:
        settings = self._settings
        with contextlib.ExitStack() as stack:
            clerk = Clerk(settings, self._events.put, rehearse=False)
            stack.callback(clerk.close)  # last, since it may wait for an action to finish
            self._worker = Supervisor(WorkerLink, settings, self._worker_died)
            stack.callback(self._worker.close)
            self._audio = Supervisor(AudioLink, settings, self._audio_died)
            stack.callback(self._audio.close)
            self._supervise()  # the children load while the dialogue does
            ports = Ports(
                self._command,
                self._play,
                lambda lane, order: self._worker.link.orders[lane].send(order),
                clerk.carry_out,
                self._observe,
                time.monotonic,
                datetime.now,
            )
            self._conductor = Conductor(settings, open_dialogue(settings), ports)
            for event in clerk.resume():
                self._conductor.tell(event)
            gc.freeze()
            self._loop()

    def _loop(self) -> None:
        next_tick = 0.0
        while not self._stopping:
            if time.monotonic() >= next_tick:
                self._supervise()
                next_tick = time.monotonic() + _TICK_SECONDS
            self._sleep(max(0, next_tick - time.monotonic()))
            self._step()

    def _sleep(self, seconds: float) -> None:
        wakers = self._worker.link.wakers
        if self._conductor.floor.state is State.IDLE:
            # Waking costs more than the work. A voice's first reading is not due for longer.
            select.select(wakers, (), (), min(seconds, _IDLE_SECONDS))
        else:
            select.select(wakers + self._audio.link.wakers, (), (), seconds)

    def _step(self) -> None:
        conductor = self._conductor
        for frame in self._audio.link.frames.drain():
            if not self._audio.working:
                self._audio.mark_working()
                conductor.audio_started()
            self._silent_ticks = 0
            conductor.hear(frame)
        for result in self._worker.link.results():
            conductor.receive(result)
        while not self._events.empty():
            conductor.tell(self._events.get())
        conductor.advance()

    def _supervise(self) -> None:
        audio, worker = self._audio, self._worker
        for supervisor in (worker, audio):
            supervisor.check()
            supervisor.link.flush()
        self._read_audio_reports()
        self._silent_ticks += 1
        if self._silent_ticks > (_STALL_TICKS if audio.working else _AUDIO_START_TICKS):
            audio.replace(Death("no sound comes from the device"))
        if worker.link.warm.poll():
            worker.mark_working()
            self._note("worker warm")
        if worker.working and self._settled and not self._announced:
            self._announced = True
            self._note("listening")

    def _read_audio_reports(self) -> None:
        for report in self._audio.link.reports.drain():
            if isinstance(report, Opened):
                self._note("devices", **report._asdict())
                continue
            self._note("audio health", **report._asdict())
            if report.xruns:
                self._note("xrun", count=report.xruns, gap_ms=round(1000 * report.longest_gap))
            if report.dropped_frames:
                self._note("frames dropped", count=report.dropped_frames)

    def _audio_died(self, death: Death) -> None:
        self._silent_ticks, self._settled = 0, False
        self._note_death("audio lost", death)
        self._conductor.audio_lost()

    def _worker_died(self, death: Death) -> None:
        self._note_death("worker lost", death)
        self._conductor.worker_lost()

    def _command(self, command: Command) -> None:
        if self._audio.working:  # a new stream is not to obey what was meant for the old one
            self._audio.link.commands.send(command)

    def _play(self, stretch: Stretch) -> None:
        if self._audio.working:
            self._audio.link.playout.send(stretch)

    def _observe(self, note: Note) -> None:
        if note.kind == "ready":
            self._settled = True
        self._observer(note)

    def _note_death(self, kind: str, death: Death) -> None:
        self._note(kind, cause=death.cause)
        for line in death.output.splitlines():
            self._note("child output", line=line)

    def _note(self, kind: str, **facts: object) -> None:
        self._observe(Note(time.monotonic(), kind, facts))
