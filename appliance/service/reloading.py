"""Takes a changed settings file into use: all of it or none, and each part when that is safe."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from appliance.core.errors import ApplianceError
from appliance.core.events import Event, Reloaded, ReloadRefused
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.loading.opening import open_dialogue
from appliance.hardware import profile_for
from appliance.models import locate
from appliance.service import changes
from appliance.service.audio_child import AudioChild
from appliance.service.launch import summary
from appliance.service.worker_child import WorkerChild
from appliance.session.session import Session
from appliance.settings import Settings
from appliance.settings.load import load_settings
from appliance.settings.needs import for_now, needed, needed_extras, require_extra
from appliance.turns.floor import FloorState

Answer = dict[str, object]


@dataclass
class _Change:
    """Settings, with what was got ready for them and is not in use yet."""

    settings: Settings
    dialogue: Dialogue | None = None
    standby: WorkerChild | None = None

    def discard(self) -> None:
        if self.standby is not None:
            self.standby.close()


class Reloader:
    """Applies a changed settings file.

    A new worker warms up beside the old one, so a model that will not load changes nothing.
    """

    def __init__(
        self,
        path: Path | None,
        settings: Settings,
        parts: tuple[Session, AudioChild, WorkerChild],
        emit: Callable[[Event], object],
        on_change: Callable[[Settings], object],
    ) -> None:
        self.settings = settings  # those in force
        self._of_dialogue = settings  # those that the dialogue was built from
        self.refusal = ""  # of the file as it was last read
        self._path, self._emit, self._on_change = path, emit, on_change
        self._session, self._audio, self._worker = parts
        self._asking: list[Future[Answer]] = []  # requests that wait for the file to be read
        self._answering: list[Future[Answer]] = []
        self._loading: Future[_Change] | None = None
        self._proposed: _Change | None = None
        self._accepted: _Change | None = None

    def request(self) -> Future[Answer]:
        answer: Future[Answer] = Future()
        self._asking.append(answer)
        return answer

    def tick(self) -> None:
        # Not while the file is being read again, since that is compared with what is in force.
        if self._accepted is not None and not self._answering:
            self._apply(self._accepted)
        if self._asking and not self._answering:
            self._answering, self._asking = self._asking, []
            self._loading = Future()
            arguments = (self._loading, self._path, self._of_dialogue)
            threading.Thread(target=_load_into, args=arguments, daemon=True).start()
        try:
            if change := self._prepared():
                self._accept(change)
        except ApplianceError as error:
            if self._proposed is not None:
                self._proposed.discard()
            self.refusal = str(error)
            self._answer(ReloadRefused(self.refusal))

    def close(self) -> None:
        for change in (self._proposed, self._accepted):
            if change is not None:
                change.discard()

    def _prepared(self) -> _Change | None:
        if self._loading is not None and self._loading.done():
            self._proposed, self._loading = self._loading.result(), None
            if changes.needs_new_worker(self._worker.settings, self._proposed.settings):
                self._proposed.standby = WorkerChild(self._proposed.settings)
        if self._proposed is None or (standby := self._proposed.standby) is None:
            return self._proposed
        standby.tick()
        return self._proposed if standby.warm else None

    def _accept(self, change: _Change) -> None:
        keys = changes.changed_keys(self.settings, change.settings)
        if self._accepted is not None:
            self._accepted.discard()
        self._accepted, self.refusal = change, ""
        if self._audio.absence:  # the devices are chosen afresh
            self._audio.restart(change.settings)
        self._put_in_force(changes.with_dialogue_of(self.settings, change.settings))
        self._apply(change)
        waiting = changes.among(keys, changes.DIALOGUE) if change.dialogue else []
        taken = [key for key in keys if key not in waiting]
        self._answer(Reloaded(taken, waiting, restart=[]))

    def _apply(self, change: _Change) -> None:
        session, settings = self._session, change.settings
        if session.floor.state not in (FloorState.STARTING, FloorState.IDLE):
            return
        if change.dialogue is not None and session.between_forms:
            self._put_in_force(settings, change.dialogue)
            self._of_dialogue, change.dialogue = settings, None
        # The old dialogue may still need a language model that the new worker lacks.
        if change.standby is not None and self.settings.chats <= settings.chats:
            session.worker_lost()
            self._worker.take_over(change.standby)
            change.standby = None
        if changes.differ(self._audio.settings, settings, changes.AUDIO):
            self._audio.restart(settings)
        if change.dialogue is None and change.standby is None:
            self._accepted = None

    def _put_in_force(self, settings: Settings, dialogue: Dialogue | None = None) -> None:
        self.settings = settings
        self._session.reconfigure(settings, dialogue)
        self._on_change(settings)

    def _answer(self, answer: Reloaded | ReloadRefused) -> None:
        self._emit(answer)
        for asker in self._answering:
            asker.set_result(answer.as_dict())
        self._answering, self._loading, self._proposed = [], None, None


def _load_into(result: Future[_Change], path: Path | None, of_dialogue: Settings) -> None:
    try:
        result.set_result(_load(path, of_dialogue))
    except ApplianceError as error:
        result.set_exception(error)
    except Exception as error:  # the old settings still work
        result.set_exception(ApplianceError(f"{path} cannot be used: {summary(error)}"))


def _load(path: Path | None, of_dialogue: Settings) -> _Change:
    if path is None:
        raise ApplianceError("it runs with no settings file: start it with --config FILE")
    settings = load_settings(path)
    at_once = for_now(settings)
    for extra in needed_extras(at_once):
        require_extra(extra)
    for model in needed(at_once):
        locate(model)
    profile_for("", settings.audio.profile)
    is_new = changes.differ(of_dialogue, settings, changes.DIALOGUE)
    return _Change(settings, open_dialogue(settings) if is_new else None)
