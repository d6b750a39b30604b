"""Who has been talking in this visit, and whether a new turn is theirs.

It identifies nobody, and is dropped with the visit. Evidence is in log-odds against the visitor.
A doubt costs one more question, so it takes far less of it than calling a sound a bystander's.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from appliance.engines.overlap import Hypothesis
from appliance.turns.direction import Direction

REMEMBERED = 5  # turns of each voice
MOST_VOICES = 3

# Whether it came from further off. One word shows little of the room, so its level counts most.
EVEN_DROP_DB, NATS_PER_DB = 5.2, 1.1
NATS_PER_NEARNESS = 0.55
OWN_NEARNESS = 0.5  # some voices always sound nearer than others: this share of that is expected
LOUDER_DB, ASKED_AGAIN = 2.0, 2.0  # for somebody who was doubted, and speaks up

# Whether it is another throat. Semitones are counted from the edge of the voice's usual range.
FEWEST_PITCHES, ENOUGH_PITCHES = 3, 8
USUAL_RANGE = (20, 80)  # percentiles
SEMITONES, PITCH_ODDS = (1.0, 4.0, 8.0), (-1.5, 0.0, 4.0)
NO_PITCH = -1.0

# Whether it is a word at all. A miaow that passes for a sure "yeah" is left to its pitch.
SURELY_WORDS, SURELY_WORDS_WITHOUT_PITCH = 0.9, 0.98

SENTENCE_WORDS, SENTENCE_SECONDS = 3, 0.7


@dataclass(frozen=True)
class Sample:
    """How one turn sounded."""

    hypothesis: Hypothesis
    seconds: float
    level_db: float
    pitches: tuple[float, ...] = ()
    bearings: tuple[float, ...] = ()
    trust: float = 0.0  # log-odds that it was said at the device, from the button or the phrase

    @property
    def pitch(self) -> float | None:
        return median(self.pitches) if len(self.pitches) >= FEWEST_PITCHES else None

    @property
    def is_speech(self) -> bool:
        least = SURELY_WORDS_WITHOUT_PITCH if self.pitch is None else SURELY_WORDS
        return self.hypothesis.speech >= least

    @property
    def is_sentence(self) -> bool:
        words = len(self.hypothesis.text.split())
        return words >= SENTENCE_WORDS and self.seconds >= SENTENCE_SECONDS


@dataclass(frozen=True)
class Talker:
    turns: tuple[Sample, ...] = ()  # the latest, oldest first
    direction: Direction = Direction()  # noqa: RUF009 (it is frozen)

    def learn(self, sample: Sample) -> "Talker":
        return Talker((*self.turns, sample)[-REMEMBERED:], self.direction.learn(sample.bearings))

    def against(self, sample: Sample, louder: bool = False) -> float:
        """Log-odds that it is not theirs: by the voice alone, or by that and its distance."""
        pitch, elsewhere = self._other_pitch(sample), -self.direction.odds(sample.bearings)
        # A whole queue shares the visitor's direction, so that clears nobody.
        other = pitch + max(elsewhere, 0.0)
        return max(other, self._further(sample, louder) + other / 2)

    def _further(self, sample: Sample, louder: bool) -> float:
        drop = median(turn.level_db for turn in self.turns) - sample.level_db
        usual = median(turn.hypothesis.nearness for turn in self.turns)
        nearness = sample.hypothesis.nearness - OWN_NEARNESS * usual
        softer = NATS_PER_DB * (max(drop, 0.0) - EVEN_DROP_DB)
        benefit = ASKED_AGAIN if louder and drop < EVEN_DROP_DB else 0.0
        return softer - NATS_PER_NEARNESS * nearness - sample.trust - benefit

    def _other_pitch(self, sample: Sample) -> float:
        if sample.pitch is None or self._range is None:
            return NO_PITCH
        low, high = self._range
        odds = np.interp(max(low - sample.pitch, sample.pitch - high), SEMITONES, PITCH_ODDS)
        sure = min(len(sample.pitches) / ENOUGH_PITCHES, 1)
        return float(sure * odds + (1 - sure) * NO_PITCH)

    @cached_property
    def _range(self) -> tuple[float, float] | None:
        heard = [pitch for turn in self.turns for pitch in turn.pitches]
        if len(heard) < ENOUGH_PITCHES:
            return None
        low, high = np.percentile(heard, USUAL_RANGE)
        return float(low), float(high)


@dataclass(frozen=True)
class Voices:
    """A new visit gets a new one."""

    talkers: tuple[Talker, ...] = ()
    newcomer: Talker | None = None  # has said one sentence, which was doubted
    doubted_db: float | None = None  # the level of the last turn, if it was doubted

    def doubts(self, sample: Sample) -> bool:
        return bool(self.talkers) and self._whose(sample) is None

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
        if sample.hypothesis.nearness + sample.trust < 0 or not sample.is_speech:
            return self
        if self.newcomer is None or self.newcomer.against(sample) > 0:
            return replace(self, newcomer=Talker().learn(sample))
        return Voices((*self.talkers, self.newcomer.learn(sample))[-MOST_VOICES:])

    def _whose(self, sample: Sample) -> Talker | None:
        if not sample.is_speech or not self.talkers:
            return None
        louder = self.doubted_db is not None and sample.level_db >= self.doubted_db + LOUDER_DB
        odds = [talker.against(sample, louder) for talker in self.talkers]
        return self.talkers[odds.index(min(odds))] if min(odds) <= 0 else None
