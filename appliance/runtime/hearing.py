"""Has each sound read while it is still going on, and keeps the verdict on it up to date."""

from collections.abc import Callable
from functools import partial

from appliance.audio.messages import Aim, Frame
from appliance.engines.protocols import Reading
from appliance.floor.background import Background
from appliance.floor.bystanders import Users, speech_level
from appliance.floor.direction import Direction, main_bearing
from appliance.floor.hum import is_hummed
from appliance.floor.pitch import pitches
from appliance.floor.tape import Tape
from appliance.floor.utterance import PIECE_GAP, TAKES_FLOOR, Over, Piece, Said, Utterance
from appliance.floor.verdict import CERTAIN, Evidence, Verdict, judge
from appliance.floor.voices import Voices
from appliance.runtime.dispatch import Dispatch
from appliance.runtime.jobs import LaneName, Read
from appliance.runtime.ports import Ports
from appliance.settings import Settings
from appliance.sound import BLOCK_SECONDS, blocks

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


class Hearing:
    def __init__(
        self,
        settings: Settings,
        ports: Ports,
        dispatch: Dispatch,
        context: Callable[[], Over],
        expected: Callable[[], tuple[str, ...]],
    ) -> None:
        self.tape = Tape()
        self.users = Users()
        self.background = Background()
        self.utterance: Utterance | None = None
        self.settings, self._ports, self._dispatch = settings, ports, dispatch
        self._context, self._expected = context, expected
        self._direction, self._voices = Direction(), Voices()
        self._reading_to, self._turn_ended = 0, -_SAME_BREATH

    @property
    def verdict(self) -> Verdict | None:
        return None if self.utterance is None else self.utterance.verdict(self.tape.now)

    @property
    def silent(self) -> int:
        return self.tape.now - self.utterance.latest.last_voice if self.utterance else 0

    @property
    def exhausted(self) -> bool:
        """The turn has gone on for so long that further talk is no longer added to it."""
        longest = blocks(self.settings.turns.longest_turn_s)
        return self.utterance is not None and self.tape.now - self.utterance.onset > longest

    @property
    def _early(self) -> int:
        return blocks(self.settings.turns.early_ms / 1000)

    def hear(self, frame: Frame, trust: float) -> None:
        self.tape.append(frame.heard)
        self.background.hear(frame.heard.speaking)
        if not frame.voice or self.exhausted:
            return
        if self.utterance is None:
            self.utterance = Utterance(self.tape.now, self._context(), self._voices)
        self.utterance.voiced(self.tape.now)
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
        since = self.tape.spoken(end, self.tape.now), self.tape.voice_levels(end, self.tape.now)
        loud = [at for at, level in zip(*since, strict=True) if level > self.background.gate_db]
        for position in (*range(start, end), *loud):
            self.utterance.voiced(position)

    def advance(self) -> None:
        if self.utterance is None:
            return
        self.utterance.split_if_long(self.tape)
        unread = (piece for piece in self.utterance.pieces if piece.final is None)
        piece = next(unread, self.utterance.latest)
        if self._is_due(self.utterance, piece):
            self._read(self.utterance, piece)

    def accept(self, utterance: Utterance, said: Said) -> None:
        """It was a turn: learn its voice."""
        self.forget()
        self._turn_ended = said.last_voice
        self._voices = utterance.voices.learn(utterance.sample, said.verdict is Verdict.WORDS)
        if said.verdict is Verdict.WORDS:
            self.users = self.users.learn(said.level_db, said.text)
            words = (piece for piece in utterance.pieces if piece.final is Verdict.WORDS)
            self._face(self._direction.learn([at for piece in words for at in piece.bearings]))

    def new_visit(self) -> None:
        self.users = self.users.new_visit()
        self._face(Direction())
        self._voices = Voices()
        if self.utterance is not None:
            self.utterance.voices = self._voices

    def false_alarm(self) -> None:
        if self.utterance is not None and self.verdict is not Verdict.BACKCHANNEL:
            levels = self.tape.voice_levels(self.utterance.latest.onset - 1, self.tape.now)
            if levels:
                self.background.false_alarm(max(levels), self.utterance.latest.final is None)

    def let_go(self) -> Utterance | None:
        """It is no turn. Keep it for a moment all the same: "okay" may become "okay, but".

        Returns it once it is dropped.
        """
        if (utterance := self.utterance) is None:
            return None
        piece = utterance.latest
        if self.silent < PIECE_GAP - 5 and piece.read_to - utterance.onset < _LONGEST_DISMISSED:
            return None
        if self.verdict is Verdict.BYSTANDER:
            self.background.talk(piece.level_db, main_bearing(piece.bearings))
            self.users = self.users.ignore(piece.reading.text)
        self._ports.note(
            "dismissed",
            piece.reading.text,
            verdict=piece.verdict(self.tape.now).name.lower(),
            over=utterance.over.value,
            seconds=utterance.seconds,
            **piece.evidence(),
        )
        self.forget()
        return utterance

    def forget(self) -> None:
        self.utterance = None
        self._dispatch.cancel(LaneName.LISTENER)

    def _face(self, direction: Direction) -> None:
        if direction != self._direction:
            self._direction = direction
            self._ports.command(Aim(direction.bearing))

    def _is_due(self, utterance: Utterance, piece: Piece) -> bool:
        busy = self._dispatch.job(LaneName.LISTENER) is not None
        if piece.end is not None:
            return not busy
        now, silent = self.tape.now, self.silent
        if silent >= self._early and piece.final is None:
            stale = self._reading_to < piece.last_voice + self._early
            # A first reading gives way only to a real pause, or on a slow board none would end.
            return not busy or (stale and (piece.read_to > 0 or silent >= _REAL_PAUSE))
        if busy:
            return False
        if piece.final is not None:
            if piece.final is Verdict.BACKCHANNEL and utterance.over is not Over.SILENCE:
                return False  # the reply has resumed, and its echo would be read too
            second_look = _SECOND_LOOK_AFTER if piece.final is Verdict.WORDS else _TAIL
            return piece.read_to - piece.last_voice < _TAIL and silent >= second_look
        urgent = utterance.over is not Over.SILENCE and now - piece.onset < _URGENT_FOR
        if not piece.read_to:
            return now - piece.onset >= (_FIRST_READING if urgent else _CALM_EVERY)
        return now - piece.read_to >= (_URGENT_EVERY if urgent else _CALM_EVERY)

    def _read(self, utterance: Utterance, piece: Piece) -> None:
        end = piece.end or min(self.tape.now, piece.last_voice + _TAIL)
        self._reading_to = end
        job = Read(self.tape.sound(piece.start, end), piece.reading.text, self._expected())
        done = partial(self._take_reading, utterance, piece, end)
        self._dispatch.start(LaneName.LISTENER, job, done)

    def _take_reading(self, utterance: Utterance, piece: Piece, end: int, reading: Reading) -> None:
        if piece.end is not None and end > piece.end:
            return  # the piece was cut shorter meanwhile
        whole = end == piece.end or end >= piece.last_voice + self._early
        if reading.speech < 0.5 and piece.early is Verdict.WORDS and piece.reading.speech > 0.9:
            reading = piece.reading  # a sentence does not turn into a noise: this reading failed
        piece.reading, piece.read_to = reading, end
        piece.level_db = speech_level(self.tape.voice_levels(piece.start, end) or [-100.0])
        piece.bearings = self.tape.voice_bearings(piece.start, end)
        if end > piece.resumed:
            piece.early = self._judge(utterance, piece, ended=False)
        if whole:
            piece.pitches = pitches(self.tape.sound(piece.onset - 5, piece.last_voice))
            piece.final = self._judge(utterance, piece, ended=True)
        verdict = (piece.final or piece.early).name.lower()
        self._ports.note("reading", reading.text, whole=whole, verdict=verdict, **piece.evidence())

    def _judge(self, utterance: Utterance, piece: Piece, ended: bool) -> Verdict:
        evidence = Evidence(
            reading=piece.reading,
            seconds=(min(piece.last_voice, piece.read_to) - piece.onset + 1) * BLOCK_SECONDS,
            ended=ended,
            level_db=piece.level_db,
            playing=self.tape.words(piece.onset - _ECHO_REACH, piece.read_to),
            over_reply=utterance.over is not Over.SILENCE and piece is utterance.pieces[0],
            trust=piece.trust + self._direction.odds(piece.bearings),
            hummed=ended and is_hummed(self.tape.sound(piece.onset - 5, piece.last_voice)),
        )
        verdict = judge(evidence, self.users, self.settings.interruption)
        if piece.cut_as is not None:
            return verdict if verdict in TAKES_FLOOR else piece.cut_as
        if verdict is Verdict.BYSTANDER and self._same_voice(utterance, piece):
            return Verdict.WORDS
        insists = piece.trust >= CERTAIN or self.users.is_repeat(piece.reading.text)
        covered = self.background.covers(piece.level_db, main_bearing(piece.bearings))
        if verdict is not Verdict.NOISE and covered and not insists:
            return Verdict.BYSTANDER
        return verdict

    @staticmethod
    def _same_voice(utterance: Utterance, piece: Piece) -> bool:
        """Words that follow the user's own, at much the same level, are the rest of the turn."""
        return any(
            other.final is Verdict.WORDS and piece.level_db > other.level_db - _FAINTER_DB
            for other in utterance.pieces
            if other is not piece
        )
