"""A sound that may be a turn, kept in pieces so that its end costs the same however long it is.

Positions and lengths are in blocks of 10 ms.
"""

import enum
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from appliance.engines.protocols import Reading
from appliance.floor.direction import main_bearing
from appliance.floor.tape import Tape
from appliance.floor.verdict import Verdict
from appliance.floor.voices import Sample, Voices
from appliance.sound import BLOCK_SECONDS

LEAD_IN = 30  # kept from before the detection, which is always a little late
PIECE_GAP = 45  # a silence this long starts a new piece
LONGEST_PIECE = 500
_BREATH = 8  # after a silence this long, new sound may be something else altogether

# How long the silence must last before the verdict on a finished sound is acted on. Backchannels
# and noises are let go at once, so that the reply is hardly broken. The others can afford to
# wait and see whether this was only a gap between two words.
_SETTLES_AFTER = {
    Verdict.ECHO: 8,
    Verdict.BACKCHANNEL: 7,
    Verdict.NOISE: 12,
    Verdict.MUMBLE: 16,
    Verdict.STOP: 20,
    Verdict.WORDS: 22,
    Verdict.BYSTANDER: 35,
}
TAKES_FLOOR = (Verdict.WORDS, Verdict.STOP)


class Over(enum.Enum):
    """What the appliance was doing when the sound began."""

    SILENCE = "silence"
    REPLY = "reply"
    REPLY_START = "start of a reply"
    QUESTION = "end of a question"


@dataclass
class Piece:
    start: int
    onset: int
    last_voice: int
    resumed: int  # where the voice last came back
    end: int | None = None
    reading: Reading = field(default_factory=lambda: Reading(""))
    read_to: int = 0
    level_db: float = 0.0
    early: Verdict = Verdict.UNDECIDED  # supposing that it goes on
    final: Verdict | None = None  # supposing that it is over; None until all of it is read
    cut_as: Verdict | None = None  # what it was taken for when a reply was cut for it
    ends_sentence: bool = False
    bearings: list[float] = field(default_factory=list)
    pitches: tuple[float, ...] = ()
    trust: float = 0.0  # log-odds that it is the user's, from how they asked for the floor

    def verdict(self, now: int) -> Verdict:
        if self.final is None:
            return self.early
        settled = self.end is not None or now - self.last_voice >= _SETTLES_AFTER[self.final]
        return self.final if settled else self.early

    @property
    def sample(self) -> Sample:
        seconds = (self.last_voice - self.onset + 1) * BLOCK_SECONDS
        bearings = tuple(self.bearings)
        return Sample(self.reading, seconds, self.level_db, self.pitches, bearings, self.trust)

    def evidence(self) -> dict[str, Any]:
        bearing = main_bearing(self.bearings) if self.bearings else math.nan
        return ({} if math.isnan(bearing) else {"bearing": round(bearing)}) | {
            "level_db": round(self.level_db, 1),
            "speech": round(self.reading.speech, 2),
            "stop": round(self.reading.stop, 2),
            "backchannel": round(self.reading.backchannel, 2),
            "nearness": round(self.reading.nearness, 1),
        }


class Said(NamedTuple):
    """The user's part of an utterance, once all of it is read."""

    text: str
    verdict: Verdict
    confidence: float
    level_db: float
    last_voice: int
    other_voice: bool = False  # probably not from whoever has been talking, or no word at all


class Utterance:
    def __init__(self, now: int, over: Over, voices: Voices | None = None) -> None:
        self.over = over
        self.voices = voices or Voices()  # of the visit's earlier turns
        self.onset = now
        self.pieces = [Piece(max(0, now - LEAD_IN), now, now, now)]
        self.pauses: list[int] = []
        self.joined = False

    @property
    def latest(self) -> Piece:
        return self.pieces[-1]

    @property
    def seconds(self) -> float:
        return round((self.latest.last_voice - self.onset + 1) * BLOCK_SECONDS, 2)

    @property
    def sounds_like_stop(self) -> bool:
        return self.latest.reading.stop >= 0.5

    @property
    def sample(self) -> Sample:
        """The longest stretch of words tells most about who spoke."""
        spoken = [piece for piece in self.pieces if piece.final in _SPOKEN] or [self.latest]
        return max(spoken, key=lambda piece: piece.last_voice - piece.onset).sample

    def voiced(self, now: int) -> None:
        piece = self.latest
        gap = now - piece.last_voice
        if gap >= PIECE_GAP:
            piece.end = piece.last_voice + PIECE_GAP - LEAD_IN // 2
            self.pieces.append(Piece(max(piece.end, now - LEAD_IN), now, now, now))
            self.pauses.append(gap)
            return
        if gap >= _BREATH:
            piece.resumed = now
            if piece.early not in TAKES_FLOOR:
                piece.early = Verdict.UNDECIDED
        piece.last_voice, piece.final = now, None

    def split_if_long(self, tape: Tape) -> None:
        piece = self.latest
        if piece.last_voice - piece.onset < LONGEST_PIECE:
            return
        cut = tape.quietest(piece.onset + LONGEST_PIECE // 2, piece.last_voice - 50)
        self.pieces.append(Piece(cut, cut, piece.last_voice, cut, trust=piece.trust))
        piece.end = piece.last_voice = cut
        piece.final, piece.read_to = None, 0

    def follow(self, earlier: "Utterance") -> None:
        """Become the rest of a turn that was ended too soon."""
        last = earlier.latest
        last.end, last.ends_sentence = last.read_to, True
        self.pauses = [*earlier.pauses, self.onset - last.last_voice, *self.pauses]
        self.pieces = earlier.pieces + self.pieces
        self.over, self.onset, self.joined = earlier.over, earlier.onset, True
        self.voices = earlier.voices

    def claim(self, now: int) -> None:
        """A reply was cut for this sound, so it stays the user's whatever later readings say."""
        for piece in self.pieces:
            if piece.verdict(now) in TAKES_FLOOR:
                piece.cut_as = piece.verdict(now)

    def verdict(self, now: int) -> Verdict:
        verdicts = [piece.verdict(now) for piece in self.pieces]
        by_weight = (*TAKES_FLOOR, Verdict.UNDECIDED, Verdict.BACKCHANNEL)
        return next((verdict for verdict in by_weight if verdict in verdicts), verdicts[-1])

    def said(self) -> Said | None:
        if any(piece.final is None for piece in self.pieces):
            return None
        spoken = [piece for piece in self.pieces if piece.final in _SPOKEN]
        sample = self.sample
        level_db, other_voice = sample.level_db, self.voices.doubts(sample)
        if not spoken:
            verdict = self.latest.final or Verdict.NOISE
            return Said("", verdict, 0.0, level_db, self.latest.last_voice, other_voice)
        finals = {piece.final for piece in spoken}
        # Whatever followed the words unread may have taken them back.
        last = [piece for piece in self.pieces if piece.final in (*_SPOKEN, Verdict.MUMBLE)][-1]
        return Said(
            _joined(spoken),
            next(verdict for verdict in _SPOKEN if verdict in finals),
            min(piece.reading.confidence for piece in spoken) if last is spoken[-1] else 0.0,
            level_db,
            last.last_voice,
            other_voice,
        )

    def text_so_far(self) -> str:
        return _joined([piece for piece in self.pieces if (piece.final or piece.early) in _SPOKEN])


_SPOKEN = (Verdict.WORDS, Verdict.STOP, Verdict.BACKCHANNEL)


def _joined(pieces: list[Piece]) -> str:
    """The recogniser ends every piece with a full stop, though the speaker only paused."""
    texts = [
        piece.reading.text
        if piece.ends_sentence or piece is pieces[-1]
        else piece.reading.text.rstrip(".")
        for piece in pieces
    ]
    return " ".join(filter(None, texts))
