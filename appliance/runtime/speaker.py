"""Gets a reply written and voiced, and alone writes the playout ring."""

from appliance.audio.messages import Flush, Frame, Hold, Resume, Stretch
from appliance.dialogue.protocol import Chat, Say
from appliance.engines.clauses import ClauseCutter, split_clauses
from appliance.engines.protocols import Speech
from appliance.floor.reply import Reply
from appliance.runtime.dispatch import Dispatch
from appliance.runtime.jobs import Generate, LaneName, Speak
from appliance.runtime.ports import Ports
from appliance.sound import RATE, Samples

_STRETCH = RATE // 10
_RING_AHEAD = 2 * RATE
# Enough to ride out a slow clause, and little enough that an interruption wastes little.
_SYNTHESIS_AHEAD = 6 * RATE


class Speaker:
    def __init__(self, ports: Ports, dispatch: Dispatch, sentence_pause: float) -> None:
        self.reply: Reply | None = None
        self.playing = False
        self.position = 0
        self._ports, self._dispatch, self._sentence_pause = ports, dispatch, sentence_pause
        self._replies = self._take = 0
        self._from_word: int | None = None  # the take waits for this word's sound
        self._began = self._queued = self._played = self._yielded_at = 0
        self._hold = Hold.NONE

    @property
    def audible(self) -> bool:
        return self.playing and self._from_word is None and self.position > self._began

    @property
    def finished(self) -> bool:
        if self.reply is None or not self.playing:
            return True
        return self.reply.complete and self._from_word is None and self._played >= self.reply.length

    def prepare(self, utterance: Say | Chat) -> None:
        """Make the text and the first sound, and hold them until `play`."""
        self.silence()
        self._replies += 1
        guarded = isinstance(utterance, Say) and utterance.guarded
        self.reply = reply = Reply(self._replies, self._sentence_pause, guarded)
        if isinstance(utterance, Say):
            reply.clauses, reply.written = split_clauses(utterance.text), True
        else:
            self._generate(reply, utterance)

    def play(self, reply: Reply | None = None, from_word: int = 0) -> None:
        """Play the prepared reply, or an earlier one."""
        if reply is not None and reply is not self.reply:
            self.silence()
            self.reply = reply
        self.playing, self._from_word = True, from_word

    def play_sound(self, sound: Samples) -> None:
        reply = Reply(0, 0.0)
        reply.add(Speech(sound))
        reply.written = True
        self.play(reply)

    def resume(self, overlap: int) -> None:
        """After a pause, go back to the start of the word that the duck spoilt."""
        if self.reply is not None and self._hold is Hold.PAUSED and self.audible:
            word = self.reply.word_at(self._yielded_at)
            if word < len(self.reply.words):
                self._start_take(self.reply.words[word].start)
        self._ports.command(Resume(overlap))

    def silence(self) -> None:
        """Nothing more of this reply will be heard, unless the user asks for it."""
        if self.reply is None:
            return
        if self.playing:
            self._start_take(0)
        self._dispatch.cancel(LaneName.MODEL, LaneName.VOICE)
        self.reply.drop_half_clause()
        self.reply.written = True
        self.reply, self.playing, self._from_word = None, False, None

    def track(self, frame: Frame) -> list[str]:
        """Follow playback; return the words that the loudspeaker has just begun."""
        self._hold = frame.hold
        reply = self.reply
        if reply is None or not self.playing or frame.take != self._take:
            return []
        if self._from_word is not None:
            return []
        if frame.hold is Hold.NONE:
            self._yielded_at = frame.sent
        # Whatever the device has been given will be heard, even if the reply is cut now.
        reply.reach(frame.sent)
        before, self.position, self._played = self._played, frame.sent, frame.played
        near = reply.words[reply.word_at(before) : reply.word_at(frame.played) + 1]
        return [word.text for word in near if before <= word.start < frame.played]

    def advance(self) -> None:
        if self.reply is not None:
            self._synthesise(self.reply)
            if self.playing:
                self._fill_ring(self.reply)

    def _generate(self, reply: Reply, chat: Chat) -> None:
        cutter = ClauseCutter()

        def add(clauses: list[str]) -> None:
            if clauses and not reply.clauses:
                self._ports.note("first text")
            reply.clauses += clauses

        def done(_: None) -> None:
            add(cutter.finish())
            reply.clauses = reply.clauses or split_clauses(chat.otherwise)
            reply.written = True

        def failed(cause: str) -> None:
            self._ports.note("fault", cause=cause)
            add(cutter.finish() + split_clauses(chat.otherwise))
            reply.written = True

        job = Generate(chat.messages)
        self._dispatch.start(LaneName.MODEL, job, done, lambda text: add(cutter.feed(text)), failed)

    def _synthesise(self, reply: Reply) -> None:
        clause = reply.next_clause
        if clause is None or isinstance(self._dispatch.job(LaneName.VOICE), Speak):
            return
        if self.playing:
            wanted = self._from_word is not None or reply.length - self.position < _SYNTHESIS_AHEAD
        else:
            wanted = reply.length < RATE

        def add(speech: Speech) -> None:
            if not reply.length:
                self._ports.note("first audio")
            reply.add(speech)

        if wanted:
            self._dispatch.start(LaneName.VOICE, Speak(clause), lambda _: reply.end_clause(), add)

    def _fill_ring(self, reply: Reply) -> None:
        if self._from_word is not None:
            if self._from_word < len(reply.words):
                self._start_take(reply.words[self._from_word].start if self._from_word else 0)
            elif reply.complete:
                self._start_take(reply.length if self._from_word else 0)
            else:
                return
        while self._queued < min(reply.length, self.position + _RING_AHEAD - _STRETCH):
            sound = reply.sound(self._queued, self._queued + _STRETCH)
            self._ports.play(Stretch(self._take, self._queued, sound))
            self._queued += len(sound)

    def _start_take(self, position: int) -> None:
        self._take += 1
        self._from_word = None
        self.position = self._began = self._queued = self._played = self._yielded_at = position
        self._ports.command(Flush(self._take, position))
