"""The main process's loop: it joins the session to the two children and to all the rest."""

import contextlib
import itertools
import logging
import queue
import select
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from appliance.actions import ActionRunner
from appliance.core import events
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.protocol import Input, Restored
from appliance.hardware import profile_for
from appliance.journal.writer import Journal
from appliance.service import memory
from appliance.service.audio_child import AudioChild
from appliance.service.browser_child import BrowserChild
from appliance.service.child import Death
from appliance.service.control.server import ControlServer
from appliance.service.disk import sole_use
from appliance.service.gpio.controls import Controls
from appliance.service.log import warnings_to
from appliance.service.metrics.exporter import Exporter
from appliance.service.microphone import Microphone
from appliance.service.monitor import Monitor
from appliance.service.reloading import Reloader
from appliance.service.requests import Requests
from appliance.service.screen_child import ScreenChild
from appliance.service.status import History, Status
from appliance.service.systemd import Systemd
from appliance.service.worker_child import WorkerChild
from appliance.session.ports import Ports
from appliance.session.session import Session
from appliance.settings import Settings
from appliance.turns.floor import FloorState

_TICK_SECONDS = 0.1
_IDLE_SECONDS = 0.05
# In ticks.
_LEVELS_EVERY, _MICROPHONE_EVERY, _SURROUNDINGS_EVERY, _TIDY_EVERY = 2, 10, 20, 600


class Service:
    """The live appliance: it feeds the session, and passes each event to all the observers."""

    def __init__(
        self,
        settings: Settings,
        observe: Callable[[events.Event], object],
        config: Path | None = None,
        browser: bool = False,  # takes the sound card's place
    ) -> None:
        self._browser = browser
        self._settings, self._config = settings, config and config.absolute()
        self._history = History()
        self._log, self._observers = observe, [observe, self._history.observe]
        self._publish: Callable[[events.Event], object] = self._observe
        self._stopping = self._reload_asked = False
        self._inbox: queue.SimpleQueue[Input | logging.LogRecord] = queue.SimpleQueue()
        self._systemd = Systemd()
        self._microphone = Microphone()
        self._shown = ("starting", "")
        self._was_deaf = False

    def stop(self) -> None:
        """May be called from a signal handler or another thread, as may `reload`."""
        self._stopping = True

    def reload(self) -> None:
        self._reload_asked = True

    def run(self) -> None:
        memory.keep_heap_small()
        with sole_use(data_folder()), contextlib.ExitStack() as stack:
            stack.enter_context(warnings_to(self._inbox.put))
            self._start_children(stack)
            self._open_the_rest(stack)
            memory.finish_loading()
            self._loop()
            self._systemd.stopping()
            self._emit(events.ServiceStopping())

    def _start_children(self, stack: contextlib.ExitStack) -> None:
        """They start first, so that they load while the dialogue does."""
        settings = self._settings
        self._runner = ActionRunner(settings, self._inbox.put, rehearse=False)
        stack.callback(self._runner.close)  # last, since it may wait for an action to finish
        self._worker = WorkerChild(settings, self._worker_warm, self._worker_died)
        stack.callback(self._worker.close)
        child = BrowserChild if self._browser else AudioChild
        self._audio = child(settings, self._emit, self._audio_started, self._audio_stopped)
        stack.callback(self._audio.close)
        self._worker.tick()
        self._audio.tick()

    def _open_the_rest(self, stack: contextlib.ExitStack) -> None:
        settings, audio, worker = self._settings, self._audio, self._worker
        self._metrics = metrics = Exporter(settings)
        stack.callback(metrics.close)
        self._journal = journal = Journal(settings, on_visit=metrics.count)
        stack.callback(journal.close)
        self._controls = controls = Controls(settings)
        stack.callback(controls.close)
        self._monitor = monitor = Monitor(data_folder(), journal.latest, self._emit)
        ports = Ports(
            command=audio.command,
            play=audio.play,
            submit=worker.submit,
            carry_out=self._runner.carry_out,
            observe=self._observe,
            monotonic=time.monotonic,
            calendar=monitor.calendar.now,
            keep_sound=journal.keep_sound,
        )
        if settings.agent.documents:
            self._systemd.allow_for_documents()
        self._session = session = Session(settings, open_dialogue(settings), ports)
        self._publish = session.conversation.ports.observe  # which masks secrets
        if isinstance(audio, BrowserChild):
            audio.session = session
        for event in self._runner.resume():  # before there is any way for a turn to come in
            self._take(event)
        parts = (session, audio, worker)
        self._reloader = Reloader(self._config, settings, parts, self._emit, self._reconfigure)
        stack.callback(self._reloader.close)
        self._screen = screen = ScreenChild(
            settings, self._config, session, self._emit, self._browser
        )
        stack.callback(screen.close)
        self._status = Status(
            config=self._config,
            history=self._history,
            session=session,
            audio=audio,
            worker=worker,
            runner=self._runner,
            journal=journal,
            controls=controls,
            microphone=self._microphone,
            monitor=monitor,
            metrics=metrics,
            reloader=self._reloader,
            screen=screen,
        )
        requests = Requests(self._status)
        self._control = ControlServer(requests.handlers | screen.handlers)
        stack.callback(self._control.close)
        self._observers += [
            journal.observe,
            controls.observe,
            requests.observe,
            screen.observe,
            self._control.observe,
        ]
        controls.serve(session)  # so that a stored mute applies before the first frame

    def _loop(self) -> None:
        for count in itertools.count():
            if self._stopping:
                return
            self._tick(count)
            next_tick = time.monotonic() + _TICK_SECONDS
            while (left := next_tick - time.monotonic()) > 0 and not self._stopping:
                if self._control.fileno() in self._sleep(left):
                    self._control.serve()
                self._step()

    def _sleep(self, seconds: float) -> list[int]:
        wakers = [self._controls.fileno(), self._control.fileno(), *self._worker.link.wakers]
        if self._session.floor.state is FloorState.IDLE:
            # Waking for each frame costs more than its work, and a new voice can wait this long.
            return select.select(wakers, (), (), min(seconds, _IDLE_SECONDS))[0]
        return select.select(wakers + self._audio.link.wakers, (), (), seconds)[0]

    def _step(self) -> None:
        session, frames = self._session, self._audio.frames()
        for frame in frames:
            session.hear(frame)
        self._controls.serve(session)
        if session.muted:
            self._microphone.forget()
        else:
            self._microphone.recent += frames
        for result in self._worker.link.results():
            session.receive(result)
        while not self._inbox.empty():
            self._take(self._inbox.get())
        session.advance()
        self._screen.show(self._control)

    def _take(self, message: Input | logging.LogRecord) -> None:
        if isinstance(message, logging.LogRecord):
            self._emit(events.WarningLogged(message.getMessage()))
        elif isinstance(message, Restored):
            self._session.tell(self._monitor.take_up(message))
        else:
            self._session.tell(message)

    def _tick(self, count: int) -> None:
        audio = self._audio
        if audio.flowing or audio.absence or audio.lent:
            self._systemd.feed()
        self._control.serve()
        if not self._control.lent:
            audio.take_back()
        self._worker.tick()
        audio.tick()
        self._screen.tick()
        if self._reload_asked:
            self._reload_asked = False
            self._reloader.request()
        self._reloader.tick()
        self._monitor.follow_the_clock(self._session)
        self._do_rounds(count)
        self._show_state(afresh=count % _MICROPHONE_EVERY == 0)

    def _do_rounds(self, count: int) -> None:
        wanted = count % _LEVELS_EVERY == 0 and self._control.watched
        if wanted and (levels := self._microphone.levels(_LEVELS_EVERY * _TICK_SECONDS)):
            self._control.observe(replace(levels, time=time.monotonic()))
        if count % _MICROPHONE_EVERY == 0 and not self._browser:  # a caller's is not ours to mend
            self._microphone.examine()
            if self._status.deaf != self._was_deaf:
                self._was_deaf = self._status.deaf
                self._emit(events.MicrophoneChanged(self._microphone.condition))
        if count % _SURROUNDINGS_EVERY == 0:
            self._monitor.look()
            self._runner.retry()
            if self._monitor.is_time_to_prune():
                self._runner.forget_drafts(self._monitor.calendar.now())
            self._metrics.show(self._status.report)
        if (count + 1) % _TIDY_EVERY == 0 and self._session.floor.state is FloorState.IDLE:
            memory.tidy()

    def _show_state(self, afresh: bool) -> None:
        status = self._status
        if status.listens and not self._history.announced:
            by_browser = f"open {self._screen.address} and press Call" * self._browser
            self._emit(events.ServiceReady(by_browser or self._controls.hint))
            self._systemd.ready()
        state = status.state
        if afresh or state != self._shown[0]:
            self._systemd.show(status.headline())
            self._controls.out_of_order = status.deaf or state not in ("starting", "listening")
            cause = "; ".join(text for _, text in status.problems()) or self._control.problem
            if (state, cause) != self._shown:
                self._shown = (state, cause)
                self._emit(events.ServiceChanged(state, cause))

    def _reconfigure(self, settings: Settings) -> None:
        self._runner.reconfigure(settings)
        self._journal.reconfigure(settings)
        self._metrics.reconfigure(settings)
        self._controls.reconfigure(settings)
        self._screen.reconfigure(settings)

    def _audio_started(self, opened: events.DevicesOpened) -> None:
        with contextlib.suppress(ApplianceError):  # a profile file may have become invalid
            self._controls.use_profile(
                profile_for(opened.input, self._audio.settings.audio.profile)
            )
        self._session.audio_started((opened.input_latency_ms + opened.output_latency_ms) / 1000)

    def _audio_stopped(self, death: Death | None) -> None:
        if death is not None:
            self._report_death(events.AudioLost, death)
        self._microphone.forget()
        self._session.audio_lost()

    def _worker_warm(self) -> None:
        self._emit(events.WorkerWarm())
        self._session.worker_ready()

    def _worker_died(self, death: Death) -> None:
        self._report_death(events.WorkerLost, death)
        self._session.worker_lost()

    def _report_death(self, lost: type[events.Problem], death: Death) -> None:
        self._emit(lost(death.cause))
        for line in death.output.splitlines():
            self._log(events.ChildOutput(line, time=time.monotonic()))

    def _emit(self, event: events.Event) -> None:
        self._publish(replace(event, time=time.monotonic()))

    def _observe(self, event: events.Event) -> None:
        for observer in self._observers:
            observer(event)
