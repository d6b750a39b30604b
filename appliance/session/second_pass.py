"""Has a turn recognised again during the pause after it, and holds its end back for the result."""

from functools import partial
from itertools import dropwhile

import numpy as np

from appliance.core.events import TurnRevised
from appliance.core.sound import BLOCK, Samples
from appliance.engines.stt.second_pass import Revision, Sought
from appliance.session.conversation import Conversation
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine, Revise
from appliance.session.transcriber import Transcriber
from appliance.turns.audio_history import AudioHistory
from appliance.turns.utterance import Said, Segment, Utterance
from appliance.turns.verdict import Verdict

# In blocks.
_TAIL = 25  # of the pause, which may hold the soft end of the last word
_BESIDE_A_PAUSE = 40  # kept on either side of one within the turn, for words that were too soft
_LONGEST = 2000


class SecondPass:
    """Sees each turn's words on their way from the transcriber to the dialogue."""

    def __init__(
        self, transcriber: Transcriber, conversation: Conversation, dispatch: Dispatch
    ) -> None:
        self._transcriber, self._conversation, self._dispatch = transcriber, conversation, dispatch
        self._ports = conversation.ports
        self._turn: object = None  # what the rest of the state is about
        self._sought: Sought | None = None  # until the work is done or given up
        self._revision: Revision | None = None
        self._held_since: float | None = None

    def revised(self, utterance: Utterance, said: Said) -> Said:
        """The best words so far. It starts the work for better ones, once it can."""
        own = _own_segments(utterance) or utterance.segments
        if (turn := (utterance.onset, own[-1].last_voice)) != self._turn:
            self.cancel()
            self._turn, self._sought, self._revision = turn, self._seek(said), None
        history = self._transcriber.history
        has_tail = history.now - own[-1].last_voice >= _TAIL
        if self._sought and has_tail and not self._dispatch.job(Engine.SECOND_PASS):
            job = Revise(_speech(history, own), said.text, self._sought)
            if len(job.audio) > _LONGEST * BLOCK:
                self._sought = None
            else:
                self._dispatch.start(Engine.SECOND_PASS, job, partial(self._take, said.text))
        return said._replace(**self._revision._asdict()) if self._revision else said

    def holds_back(self) -> bool:
        """Ask once the turn is over in every other way."""
        if self._sought is None:
            return False
        if self._held_since is None:
            self._held_since = self._ports.monotonic()
        if self._held_ms < self._transcriber.settings.recognition.second_wait_ms:
            return True
        self._ports.emit(TurnRevised("late", self._held_ms))
        self.cancel()
        self._sought = None
        return False

    def cancel(self) -> None:
        """A finished revision is kept, since what broke the pause may be only a noise."""
        self._dispatch.cancel(Engine.SECOND_PASS)
        self._held_since = None

    @property
    def _held_ms(self) -> int:
        since = self._held_since
        return 0 if since is None else round(1000 * (self._ports.monotonic() - since))

    def _seek(self, said: Said) -> Sought | None:
        turns = self._transcriber.settings.recognition.second_pass
        if turns == "off" or said.verdict is not Verdict.WORDS:
            return None
        conversation = self._conversation
        return conversation.dialogue.seeks(conversation.state, said.text, turns == "all")

    def _take(self, first: str, revision: Revision | None) -> None:
        self._sought, self._revision = None, revision
        changed = revision is not None and revision.text != first
        self._ports.emit(TurnRevised("rewritten" if changed else "kept", self._held_ms))


def _own_segments(utterance: Utterance) -> list[Segment]:
    """What the first pass took for a noise after a word is kept: a lone "eight" often is."""
    own = [s for s in utterance.segments if s.final not in (Verdict.BYSTANDER, Verdict.ECHO)]
    return list(dropwhile(lambda segment: segment.final is Verdict.NOISE, own))


def _speech(history: AudioHistory, own: list[Segment]) -> Samples:
    """With its long pauses shortened."""
    spans = [[own[0].start, own[0].last_voice]]
    for segment in own[1:]:
        if segment.onset - spans[-1][1] > 2 * _BESIDE_A_PAUSE:
            spans[-1][1] += _BESIDE_A_PAUSE
            spans.append([segment.onset - _BESIDE_A_PAUSE, 0])
        spans[-1][1] = segment.last_voice
    spans[-1][1] += _TAIL
    return np.concatenate([history.sound(start, end) for start, end in spans])
