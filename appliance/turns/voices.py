"""Who has been talking in this visit, and whether a new turn is theirs.

It identifies nobody, and is dropped with the visit. All evidence is in log-odds. A doubt costs one
more question, so it takes far less evidence than calling a sound a bystander's.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, median

import numpy as np

from appliance.engines import Floats, speaker
from appliance.engines.overlap import Hypothesis
from appliance.turns.direction import Direction

REMEMBERED = 5  # turns of each voice
MOST_VOICES = 3

_SAME_SPEAKER = 2.0  # before the voice is weighed: most turns follow the same person's
_FAR_ENOUGH = -3.0  # the overlap model's odds of a bystander, above which a turn is doubted
_USUAL_DROP_DB, _PER_DB = 3.0, 0.5  # one word shows little of the room, so its level counts more
_LOUDER_DB, _ASKED_AGAIN = 2.0, 2.0  # for somebody who was doubted, and speaks up
_MOST_FAMILIAR = 3.0

# A logistic regression on pairs of recordings. Embeddings of short sounds, and of sounds of unlike
# length, are further apart whoever made them.
_PER_COSINE, _PER_LOG_SECONDS, _PER_LOG_RATIO, _BIAS = 25.4, 2.95, 4.89, -17.1
_PER_SEMITONE, _MOST_SEMITONES = -0.52, 8  # counted from the edge of the voice's usual range
_FEWEST_PITCHES, _ENOUGH_PITCHES = 3, 8
_USUAL_RANGE = (20, 80)  # percentiles

# Whether it is a word at all. A miaow that passes for a sure "yeah" is left to its voice.
_SURELY_WORDS, _SURELY_WORDS_WITHOUT_PITCH = 0.9, 0.98
_SENTENCE_WORDS, _SENTENCE_SECONDS = 3, 0.7


@dataclass(frozen=True, eq=False)
class Sample:
    """How one turn sounded."""

    hypothesis: Hypothesis
    seconds: float
    level_db: float
    embedding: Floats | None = None
    pitches: tuple[float, ...] = ()
    bearings: tuple[float, ...] = ()
    far: float = -math.inf  # that it came from across the room, less a button's or a phrase's word

    @property
    def pitch(self) -> float | None:
        return median(self.pitches) if len(self.pitches) >= _FEWEST_PITCHES else None

    @property
    def is_speech(self) -> bool:
        least = _SURELY_WORDS_WITHOUT_PITCH if self.pitch is None else _SURELY_WORDS
        return self.hypothesis.speech >= least

    @property
    def is_sentence(self) -> bool:
        words = len(self.hypothesis.text.split())
        return words >= _SENTENCE_WORDS and self.seconds >= _SENTENCE_SECONDS

    def likeness(self, other: "Sample") -> float:
        if self.embedding is None or other.embedding is None:
            return 0.0
        short, long = sorted(np.log(np.clip([self.seconds, other.seconds], 0.3, speaker.SECONDS)))
        lengths = _PER_LOG_SECONDS * short + _PER_LOG_RATIO * (long - short)
        return float(_PER_COSINE * (self.embedding @ other.embedding) + lengths + _BIAS)


@dataclass(frozen=True)
class Talker:
    turns: tuple[Sample, ...] = ()  # the latest, oldest first
    direction: Direction = Direction()  # noqa: RUF009 (it is frozen)

    def learn(self, sample: Sample) -> "Talker":
        return Talker((*self.turns, sample)[-REMEMBERED:], self.direction.learn(sample.bearings))

    def likeness(self, sample: Sample) -> float:
        """That it is their voice."""
        return fmean(map(sample.likeness, self.turns)) + _PER_SEMITONE * self._off_pitch(sample)

    def against(self, sample: Sample, louder: bool = False) -> float:
        """That the turn is not theirs: by the voice alone, or by that and its distance."""
        # A whole queue shares the visitor's direction, so that clears nobody.
        other = max(-self.direction.odds(sample.bearings), 0) - self.likeness(sample)
        drop = median(turn.level_db for turn in self.turns) - sample.level_db
        softer = _PER_DB * max(drop - _USUAL_DROP_DB, 0)
        further = sample.far + softer - _FAR_ENOUGH - _ASKED_AGAIN * louder
        return max(other - _SAME_SPEAKER, further + max(other, -_MOST_FAMILIAR) / 2)

    def _off_pitch(self, sample: Sample) -> float:
        if sample.pitch is None or self._range is None:
            return 0.0
        low, high = self._range
        semitones = min(max(low - sample.pitch, sample.pitch - high, 0), _MOST_SEMITONES)
        return semitones * min(len(sample.pitches) / _ENOUGH_PITCHES, 1)

    @cached_property
    def _range(self) -> tuple[float, float] | None:
        heard = [pitch for turn in self.turns for pitch in turn.pitches]
        if len(heard) < _ENOUGH_PITCHES:
            return None
        low, high = np.percentile(heard, _USUAL_RANGE)
        return float(low), float(high)


@dataclass(frozen=True)
class Voices:
    """A new visit gets a new one."""

    talkers: tuple[Talker, ...] = ()
    newcomer: Talker | None = None  # has said one sentence, which was doubted
    doubted_db: float | None = None  # the level of the last turn, if it was doubted

    def doubts(self, sample: Sample) -> bool:
        return bool(self.talkers) and self._whose(sample) is None

    def familiarity(self, sample: Sample) -> float:
        """Never against a voice, since a companion may say "stop" too."""
        best = max((talker.likeness(sample) for talker in self.talkers), default=0.0)
        return min(max(best, 0.0), _MOST_FAMILIAR)

    def learn(self, sample: Sample, worded: bool) -> "Voices":
        """A turn was accepted. A lone yes or no is not `worded`, and teaches nothing."""
        if self.doubts(sample):
            voices = replace(self, doubted_db=sample.level_db)
            return voices._meet(sample) if worded and sample.is_sentence else voices
        if not worded or not sample.is_speech:
            return replace(self, doubted_db=None)
        talker = self._whose(sample) or Talker()
        others = (other for other in self.talkers if other is not talker)
        return Voices((*others, talker.learn(sample)), self.newcomer)

    def _meet(self, sample: Sample) -> "Voices":
        """Two people may book together, so a second sentence at the device joins the visit."""
        if sample.far > _FAR_ENOUGH or not sample.is_speech:
            return self
        if self.newcomer is None or self.newcomer.against(sample) > 0:
            return replace(self, newcomer=Talker().learn(sample))
        return Voices((*self.talkers, self.newcomer.learn(sample))[-MOST_VOICES:])

    def _whose(self, sample: Sample) -> Talker | None:
        if not sample.is_speech or not self.talkers:
            return None
        louder = self.doubted_db is not None and sample.level_db >= self.doubted_db + _LOUDER_DB
        odds = [talker.against(sample, louder) for talker in self.talkers]
        return self.talkers[odds.index(min(odds))] if min(odds) <= 0 else None
