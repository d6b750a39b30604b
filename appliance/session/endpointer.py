"""Decides when the user's turn is over."""

from appliance.core.sound import BLOCK_SECONDS, blocks
from appliance.dialogue.protocol import Expectation
from appliance.language.parse import Parse
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import DetectEnd, Engine
from appliance.session.transcriber import Transcriber
from appliance.settings.turns import TurnSettings
from appliance.turns.endpointing import wait_after
from appliance.turns.utterance import Said, Utterance

_HEARS_BACK = 800  # blocks: all that the detector takes
_SENTENCE = 100  # blocks
_REMEMBERED_PAUSES = 12
# The front end needs about this long to be sure that a voice has stopped.
_ALREADY_SILENT = 0.05
# Taken as the prosody model's answer until that comes, so that a slow board goes by the words.
_IN_DOUBT = 0.4


class Endpointer:
    """Has the prosody judged at each silence, and times the silence against `wait_after`."""

    def __init__(
        self, settings: TurnSettings, transcriber: Transcriber, dispatch: Dispatch
    ) -> None:
        self.wait = 0.0
        self.settings, self._transcriber, self._dispatch = settings, transcriber, dispatch
        self._pauses: tuple[float, ...] = ()
        self._asked_at = self._learned_from = -1
        self._finished: float | None = None

    def listen(self, utterance: Utterance) -> None:
        """Start the prosody model, which runs while the words are being transcribed."""
        last_voice, history = utterance.latest.last_voice, self._transcriber.history
        early = blocks(self.settings.early_ms / 1000)
        if last_voice == self._asked_at or self._transcriber.silent < early:
            return
        self._asked_at, self._finished = last_voice, None
        end = min(history.now, last_voice + 20)
        sound = history.sound(max(utterance.segments[0].start, end - _HEARS_BACK), end)
        self._dispatch.start(Engine.TURN, DetectEnd(sound), self._take_probability)

    def is_over(self, said: Said, parse: Parse, expectation: Expectation, commits: bool) -> bool:
        if self._transcriber.exhausted:
            return True
        finished = _IN_DOUBT if self._finished is None else self._finished
        self.wait = wait_after(parse, finished, expectation, self._pauses, self.settings)
        if commits:
            self.wait = max(self.wait, self.settings.commit_ms / 1000)
        silent = self._transcriber.history.now - said.last_voice
        return silent * BLOCK_SECONDS + _ALREADY_SILENT >= self.wait

    def learn(self, utterance: Utterance) -> None:
        """Remember this visitor's pauses, and a zero for a sentence said without one."""
        if utterance.onset == self._learned_from and self._pauses[-1:] == (0.0,):
            self._pauses = self._pauses[:-1]  # it was cut in on, and not fluent after all
        self._learned_from = utterance.onset
        fluent = [0] if utterance.latest.last_voice - utterance.onset >= _SENTENCE else []
        pauses = (pause * BLOCK_SECONDS for pause in utterance.pauses or fluent)
        self._pauses = (*self._pauses, *pauses)[-_REMEMBERED_PAUSES:]
        utterance.pauses = []

    def new_visit(self) -> None:
        self._pauses = ()

    def _take_probability(self, finished: float) -> None:
        self._finished = finished
