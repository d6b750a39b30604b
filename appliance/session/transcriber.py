"""Has each sound read while it is still going on, and keeps the verdict on it up to date."""

from collections.abc import Callable
from functools import partial

from appliance.audio.messages import Aim, Frame
from appliance.core.events import SoundDismissed, SoundTranscribed
from appliance.core.sound import BLOCK_SECONDS, blocks
from appliance.engines.overlap import Hypothesis
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine, Transcribe
from appliance.session.ports import Ports
from appliance.settings import Settings
from appliance.turns.audio_history import AudioHistory
from appliance.turns.background import Background
from appliance.turns.direction import Direction, main_bearing
from appliance.turns.hum import is_hummed
from appliance.turns.levels import UserLevels, speech_level
from appliance.turns.pitch import pitches
from appliance.turns.utterance import SEGMENT_GAP, TAKES_FLOOR, Over, Said, Segment, Utterance
from appliance.turns.verdict import CERTAIN, SoundEvidence, Verdict, judge
from appliance.turns.voices import Voices

# In blocks.
_FIRST_READING = 18
_URGENT_EVERY, _URGENT_FOR = 13, 100  # while a reply waits for the verdict
_CALM_EVERY = 40
_REAL_PAUSE = 15
# A last word may end too softly to count as voice. So a long wait is used to read again, with more
# of what followed; a short one is not, since a new text would start the reply afresh.
_TAIL, _SECOND_LOOK_AFTER = 30, 55
_ECHO_REACH = 100  # a word that began this long ago may still be in the air
_LONGEST_DISMISSED = 200  # then start afresh, or a user's words would drown in what came before

_FAINTER_DB = 7.0
# A turn's last words trail off. What follows it this soon has these log-odds of being its rest.
_SAME_BREATH, _STILL_THE_USER = 80, 2.5


class Transcriber:
    def __init__(
        self,
        settings: Settings,
        ports: Ports,
        dispatch: Dispatch,
        context: Callable[[], Over],
        expected: Callable[[], tuple[str, ...]],
    ) -> None:
        self.history = AudioHistory()
        self.users = UserLevels()
        self.background = Background()
        self.utterance: Utterance | None = None
        self.settings, self._ports, self._dispatch = settings, ports, dispatch
        self._context, self._expected = context, expected
        self._direction, self._voices = Direction(), Voices()
        self._reading_to, self._turn_ended = 0, -_SAME_BREATH

    @property
    def verdict(self) -> Verdict | None:
        return None if self.utterance is None else self.utterance.verdict(self.history.now)

    @property
    def silent(self) -> int:
        return self.history.now - self.utterance.latest.last_voice if self.utterance else 0

    @property
    def exhausted(self) -> bool:
        """The turn has gone on for so long that further talk is no longer added to it."""
        longest = blocks(self.settings.turns.longest_turn_s)
        return self.utterance is not None and self.history.now - self.utterance.onset > longest

    @property
    def _early(self) -> int:
        return blocks(self.settings.turns.early_ms / 1000)

    def hear(self, frame: Frame, trust: float) -> None:
        self.history.append(frame.heard)
        self.background.hear(frame.heard.speaking)
        if not frame.voice or self.exhausted:
            return
        if self.utterance is None:
            self.utterance = Utterance(self.history.now, self._context(), self._voices)
        self.utterance.voiced(self.history.now)
        if self.utterance.latest.onset - self._turn_ended < _SAME_BREATH:
            trust = max(trust, _STILL_THE_USER)
        self.utterance.latest.trust = max(self.utterance.latest.trust, trust)

    def go_back_to(self, start: int, end: int, talk_db: float | None = None) -> None:
        """The user surely spoke from `start` to `end`, over others' talk at `talk_db`."""
        self.forget()
        self.background.forget()
        if talk_db is not None:
            self.background.talk(talk_db)
        self.utterance = Utterance(start, Over.SILENCE, self._voices)
        self.utterance.latest.trust = CERTAIN
        since = (
            self.history.spoken(end, self.history.now),
            self.history.voice_levels(end, self.history.now),
        )
        loud = [at for at, level in zip(*since, strict=True) if level > self.background.gate_db]
        for position in (*range(start, end), *loud):
            self.utterance.voiced(position)

    def advance(self) -> None:
        if self.utterance is None:
            return
        self.utterance.split_if_long(self.history)
        unread = (segment for segment in self.utterance.segments if segment.final is None)
        segment = next(unread, self.utterance.latest)
        if self._is_due(self.utterance, segment):
            self._read(self.utterance, segment)

    def accept(self, utterance: Utterance, said: Said) -> None:
        """It was a turn: learn its voice."""
        self.forget()
        self._turn_ended = said.last_voice
        self._voices = utterance.voices.learn(utterance.sample, said.verdict is Verdict.WORDS)
        if said.verdict is Verdict.WORDS:
            self.users = self.users.learn(said.level_db, said.text)
            words = (segment for segment in utterance.segments if segment.final is Verdict.WORDS)
            self._face(self._direction.learn([at for segment in words for at in segment.bearings]))

    def new_visit(self) -> None:
        self.users = self.users.new_visit()
        self._face(Direction())
        self._voices = Voices()
        if self.utterance is not None:
            self.utterance.voices = self._voices

    def false_alarm(self) -> None:
        if self.utterance is not None and self.verdict is not Verdict.BACKCHANNEL:
            levels = self.history.voice_levels(self.utterance.latest.onset - 1, self.history.now)
            if levels:
                self.background.false_alarm(max(levels), self.utterance.latest.final is None)

    def let_go(self) -> Utterance | None:
        """It is no turn. Keep it for a moment all the same: "okay" may become "okay, but".

        Returns it once it is dropped.
        """
        if (utterance := self.utterance) is None:
            return None
        segment = utterance.latest
        if self.silent < SEGMENT_GAP - 5 and segment.read_to - utterance.onset < _LONGEST_DISMISSED:
            return None
        if self.verdict is Verdict.BYSTANDER:
            self.background.talk(segment.level_db, main_bearing(segment.bearings))
            self.users = self.users.ignore(segment.reading.text)
        dismissed = SoundDismissed(
            words=segment.reading.text,
            verdict=segment.verdict(self.history.now).value,
            over=utterance.over.value,
            seconds=utterance.seconds,
            **segment.evidence(),
        )
        self._ports.emit(dismissed)
        self.forget()
        return utterance

    def forget(self) -> None:
        self.utterance = None
        self._dispatch.cancel(Engine.RECOGNIZER)

    def _face(self, direction: Direction) -> None:
        if direction != self._direction:
            self._direction = direction
            self._ports.command(Aim(direction.bearing))

    def _is_due(self, utterance: Utterance, segment: Segment) -> bool:
        busy = self._dispatch.job(Engine.RECOGNIZER) is not None
        if segment.end is not None:
            return not busy
        now, silent = self.history.now, self.silent
        if silent >= self._early and segment.final is None:
            stale = self._reading_to < segment.last_voice + self._early
            # A first reading gives way only to a real pause, or on a slow board none would end.
            return not busy or (stale and (segment.read_to > 0 or silent >= _REAL_PAUSE))
        if busy:
            return False
        if segment.final is not None:
            if segment.final is Verdict.BACKCHANNEL and utterance.over is not Over.SILENCE:
                return False  # the reply has resumed, and its echo would be read too
            second_look = _SECOND_LOOK_AFTER if segment.final is Verdict.WORDS else _TAIL
            return segment.read_to - segment.last_voice < _TAIL and silent >= second_look
        urgent = utterance.over is not Over.SILENCE and now - segment.onset < _URGENT_FOR
        if not segment.read_to:
            return now - segment.onset >= (_FIRST_READING if urgent else _CALM_EVERY)
        return now - segment.read_to >= (_URGENT_EVERY if urgent else _CALM_EVERY)

    def _read(self, utterance: Utterance, segment: Segment) -> None:
        end = segment.end or min(self.history.now, segment.last_voice + _TAIL)
        self._reading_to = end
        job = Transcribe(
            self.history.sound(segment.start, end), segment.reading.text, self._expected()
        )
        done = partial(self._take_reading, utterance, segment, end)
        self._dispatch.start(Engine.RECOGNIZER, job, done)

    def _take_reading(
        self, utterance: Utterance, segment: Segment, end: int, reading: Hypothesis
    ) -> None:
        if segment.end is not None and end > segment.end:
            return  # the piece was cut shorter meanwhile
        whole = end == segment.end or end >= segment.last_voice + self._early
        if reading.speech < 0.5 and segment.early is Verdict.WORDS and segment.reading.speech > 0.9:
            reading = segment.reading  # a sentence does not turn into a noise: this reading failed
        segment.reading, segment.read_to = reading, end
        segment.level_db = speech_level(self.history.voice_levels(segment.start, end) or [-100.0])
        segment.bearings = self.history.voice_bearings(segment.start, end)
        if end > segment.resumed:
            segment.early = self._judge(utterance, segment, ended=False)
        if whole:
            segment.pitches = pitches(self.history.sound(segment.onset - 5, segment.last_voice))
            segment.final = self._judge(utterance, segment, ended=True)
        verdict = segment.final or segment.early
        self._ports.emit(
            SoundTranscribed(whole, verdict.value, words=reading.text, **segment.evidence())
        )

    def _judge(self, utterance: Utterance, segment: Segment, ended: bool) -> Verdict:
        evidence = SoundEvidence(
            reading=segment.reading,
            seconds=(min(segment.last_voice, segment.read_to) - segment.onset + 1) * BLOCK_SECONDS,
            ended=ended,
            level_db=segment.level_db,
            playing=self.history.words(segment.onset - _ECHO_REACH, segment.read_to),
            over_reply=utterance.over is not Over.SILENCE and segment is utterance.segments[0],
            trust=segment.trust + self._direction.odds(segment.bearings),
            hummed=ended and is_hummed(self.history.sound(segment.onset - 5, segment.last_voice)),
        )
        verdict = judge(evidence, self.users, self.settings.interruption)
        if segment.cut_as is not None:
            return verdict if verdict in TAKES_FLOOR else segment.cut_as
        if verdict is Verdict.BYSTANDER and self._same_voice(utterance, segment):
            return Verdict.WORDS
        insists = segment.trust >= CERTAIN or self.users.is_repeat(segment.reading.text)
        covered = self.background.covers(segment.level_db, main_bearing(segment.bearings))
        if verdict is not Verdict.NOISE and covered and not insists:
            return Verdict.BYSTANDER
        return verdict

    @staticmethod
    def _same_voice(utterance: Utterance, segment: Segment) -> bool:
        """Words that follow the user's own, at much the same level, are the rest of the turn."""
        return any(
            other.final is Verdict.WORDS and segment.level_db > other.level_db - _FAINTER_DB
            for other in utterance.segments
            if other is not segment
        )
