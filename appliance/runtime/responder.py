"""Turns what the user said into a reply, which it starts on before the turn is over."""

from typing import NamedTuple

from appliance.dialogue.protocol import Cut, Played, Turn
from appliance.engines.protocols import Message
from appliance.floor.reply import Reply
from appliance.floor.requests import GO_ON, asks_to_go_on, asks_to_repeat, says_no
from appliance.floor.utterance import Over, Said
from appliance.floor.verdict import Verdict
from appliance.runtime.conversation import Conversation, Step
from appliance.runtime.dispatch import Dispatch
from appliance.runtime.jobs import LaneName, Prepare
from appliance.runtime.ports import Ports
from appliance.runtime.speaker import Speaker


class _Replay(NamedTuple):
    reply: Reply
    from_word: int


class Responder:
    def __init__(
        self, conversation: Conversation, speaker: Speaker, dispatch: Dispatch, ports: Ports
    ) -> None:
        self._last_reply: Reply | None = None
        self._farewell: Reply | None = None
        self._conversation, self._speaker = conversation, speaker
        self._dispatch, self._ports = dispatch, ports
        self._draft: tuple[Said, Step] | None = None
        self._read_ahead: tuple[object, str] = (None, "")

    @property
    def listening_for(self) -> tuple[str, ...]:
        phrases = self._conversation.expectation.phrases
        left_over = self._last_reply is not None and self._last_reply.has_more
        return (*phrases, *GO_ON) if left_over and not self._speaker.playing else phrases

    def draft(self, said: Said, over: Over) -> Step | None:
        """Start on the reply to these words, in case they are the whole turn."""
        if self._replay(said) is not None:
            self.discard()
            return None
        drafted, earlier = self._draft or (None, None)
        if drafted == said and earlier is not None and earlier.before is self._conversation.state:
            return earlier
        over_reply, hush = over is not Over.SILENCE, self._wants_silence(said)
        turn = Turn(said.text, self._ports.calendar(), said.confidence, over_reply, hush)
        step = self._conversation.attempt(turn)
        # A second reading often changes nothing that the reply depends on.
        if earlier is None or earlier.speech != step.speech:
            self.discard()
            self._ports.note("draft")
            if step.speech is not None:
                self._speaker.prepare(step.speech)
        self._draft = (said, step)
        return step

    def discard(self) -> None:
        self._draft = None
        self._speaker.silence()

    def answer(self, said: Said, over: Over) -> bool:
        """The turn is over. Returns whether it went to the dialogue."""
        step = self.draft(said, over)
        self._draft = None
        if step is not None:
            self._conversation.adopt(step)
            if step.speech is not None:
                self._speaker.play()
        elif replay := self._replay(said):
            self._speaker.play(*replay)
        return step is not None

    def announce(self) -> None:
        self._speaker.prepare(self._conversation.announcements.popleft())
        self._speaker.play()

    def record(self, reply: Reply, cut: Cut | None) -> None:
        self._last_reply = None if reply is self._farewell else reply
        self._ports.note("reply", reply.heard, number=reply.number, cut=cut)
        now = self._ports.calendar()
        self._conversation.tell(Played(reply.number, reply.heard, reply.unheard, now, cut))

    def new_visit(self) -> None:
        """The next visitor can have nothing repeated, not even a goodbye still to come."""
        self._last_reply, self._farewell = None, self._speaker.reply

    def read_ahead(self, words: str = "") -> None:
        """Keep the language model's cache level with the history and the turn so far."""
        state = self._conversation.state
        settled = words.rpartition(" ")[0]  # the last word is often cut short
        if self._dispatch.job(LaneName.MODEL) is not None:
            return
        if self._read_ahead[0] is state and self._read_ahead[1] == settled:
            return
        self._read_ahead = (state, settled)
        if context := self._conversation.dialogue.chat_context(state):
            job = Prepare((*context, Message("user", settled)))
            self._dispatch.start(LaneName.MODEL, job, failed=lambda _cause: None)

    def _replay(self, said: Said) -> _Replay | None:
        reply = self._last_reply
        if reply is not None and reply.has_more and asks_to_go_on(said.text):
            return _Replay(reply, reply.next_word)
        if reply is not None and asks_to_repeat(said.text):
            return _Replay(reply, 0)
        return None

    def _wants_silence(self, said: Said) -> bool:
        if said.verdict is not Verdict.STOP:
            return False
        reply = self._last_reply
        asked = reply is not None and reply.is_ending_a_question(reply.position)
        expecting = self._conversation.expectation.kind != "anything"
        return not (says_no(said.text) and (asked or expecting))
