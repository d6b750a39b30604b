"""Spots the wake phrase with Moonshine, in two passes.

The encoder and the phone probe find where the phrase fits best. Only if it fits at all is that
stretch cut out and given to the decoder, and the verifier asked about the evidence of both.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from appliance.core.sound import RATE, Samples, decibels
from appliance.engines import Floats, Steps
from appliance.engines.stt.moonshine.bias import Bias
from appliance.engines.stt.moonshine.graphs import WIDTH
from appliance.engines.stt.moonshine.model import (
    END,
    START,
    STATE_SAMPLES,
    Decoding,
    Moonshine,
    levelled,
)
from appliance.engines.stt.moonshine.search import TextSearch, search
from appliance.engines.wake import Detection
from appliance.engines.wake.alignment import PhoneAlignment, Trellis
from appliance.engines.wake.phones import BLANK, Phones, phones_of, pronunciations
from appliance.engines.wake.probe import WORST, PhoneProbe
from appliance.engines.wake.verifier import (
    Rival,
    Surroundings,
    TextCost,
    WakeEvidence,
    WakeVerifier,
)
from appliance.language.en.wordlists import plain

# In states of 24 ms.
_LEAD, _TRAIL = 2, 5  # how far the phrase's sound reaches past its first and last phone
_MARGIN = 5  # kept on either side of it for the second pass
_UNFINISHED = 5  # a fit that ends so near the end may be the start of other words
_SEEN_TWICE = 25  # one that ends so long before the new sound has had its chances
_LONGEST_PHONE = 20  # a fit whose last phone lags by more has been stretched into new sound
_BEFORE = 12  # in which other talk counts as leading up to it

_WORTH_VERIFYING = 3.0  # nats a phone
_WORST_MARGIN = 20.0


class EncodedSound(NamedTuple):
    """All that is worked out of a sound before the phrase is considered."""

    audio: Samples
    states: Floats
    trellis: Trellis


class WakeCandidate(NamedTuple):
    phones: Phones
    alignment: PhoneAlignment

    @property
    def start(self) -> int:
        """In samples, as is the end."""
        return max(0, self.alignment.starts[0] - _LEAD) * STATE_SAMPLES

    @property
    def end(self) -> int:
        return (self.alignment.end + _TRAIL) * STATE_SAMPLES


class MoonshineSpotter:
    """Finds any typed phrase, with the recogniser's own networks and two small ones."""

    def __init__(self, model: Moonshine) -> None:
        self._model, self._probe = model, PhoneProbe()
        self._no_bias = Bias(model.vocabulary, ())
        self._prior = lru_cache(32)(partial(self._cost, states=np.zeros((4, WIDTH), np.float32)))

    @cached_property
    def _verifier(self) -> WakeVerifier:
        """Opened late, since the evidence that trains it is gathered with this class."""
        return WakeVerifier()

    def spot(self, audio: Samples, phrase: str, new: int) -> Steps[Detection | None]:
        sound = yield from self.encode(audio)
        return (yield from self.detect(sound, phrase, new))

    def encode(self, audio: Samples) -> Steps[EncodedSound]:
        stages = yield from self._model.encode_by_stage(levelled(audio))
        return EncodedSound(audio, stages[-1], Trellis(self._probe(stages)))

    def detect(self, sound: EncodedSound, phrase: str, new: int) -> Steps[Detection | None]:
        if (candidate := best_candidate(sound.trellis, pronunciations(phrase), new)) is None:
            return None
        yield
        evidence = yield from self.examine(sound, phrase, candidate)
        chance = self._verifier.chance(evidence)
        return Detection(chance, candidate.start, candidate.end, evidence.rival.words)

    def examine(
        self, sound: EncodedSound, phrase: str, candidate: WakeCandidate
    ) -> Steps[WakeEvidence]:
        start, end = candidate.start, candidate.end
        around = sound.states[max(0, start // STATE_SAMPLES - 2) : end // STATE_SAMPLES + 3]
        wide_text = self._cost(phrase, around)
        yield
        margin = _MARGIN * STATE_SAMPLES
        stretch = sound.audio[max(0, start - margin) : end + margin]
        cut = yield from self.encode(np.pad(stretch, RATE // 10))
        yield
        tight_text = self._cost(phrase, cut.states)
        yield
        return WakeEvidence(
            phones=candidate.phones,
            wide=candidate.alignment,
            tight=cut.trellis.align(candidate.phones),
            wide_text=wide_text,
            tight_text=tight_text,
            prior=self._prior(phrase).total,
            rival=(yield from self._rival(cut, phrase, candidate.phones)),
            surroundings=_surroundings(sound, candidate),
        )

    def _cost(self, phrase: str, states: Floats) -> TextCost:
        """Of its likeliest written form, whatever follows."""
        rows = [self._model.vocabulary.tokens(written) for written in _as_written(phrase)]
        longest = max(map(len, rows))
        padded = [[START, *row[:-1]] + [END] * (longest - len(row)) for row in rows]
        odds = Decoding(self._model, states).feed(padded)
        costs = min((-odds[at, range(len(row)), row] for at, row in enumerate(rows)), key=np.sum)
        # On a short sound the decoder often ends at once, which says nothing of the words.
        costs[0] += np.log(np.exp(np.delete(odds[0, 0], END)).sum())
        return TextCost(float(costs.sum()), float(costs.max()), float(costs[-1]))

    def _rival(self, cut: EncodedSound, phrase: str, phones: Phones) -> Steps[Rival]:
        decoding, vocabulary = Decoding(self._model, cut.states), self._model.vocabulary
        reading = TextSearch(vocabulary, self._no_bias, len(phones) + 4)
        yield from search(decoding, reading, [], [])
        words = vocabulary.text(reading.best.tokens).split()
        distance, first, last = _nearest(words, phones)
        heard, margin = " ".join(words[first:last]), 0.0
        if phones_of(heard) == phones[1:]:
            distance = 0  # a soft first sound is easily lost: "a low computer"
        if distance:
            yield
            margin = self._preference(decoding, words, first, last, phrase)
        phone_cost = min(cut.trellis.least_cost(phones_of(heard) or phones), WORST * len(phones))
        return Rival(heard, distance, phone_cost, -reading.best.score, margin)

    def _preference(
        self, decoding: Decoding, words: list[str], first: int, last: int, phrase: str
    ) -> float:
        """For the reading, over the same with the phrase put in."""
        ending = words[last - 1][len(words[last - 1].rstrip(".,?!")) :] if words else "."
        texts = [words] + [
            [*words[:first], written + ending, *words[last:]] for written in _as_written(phrase)
        ]
        tokens = self._model.vocabulary.tokens
        own, *others = decoding.score([[*tokens(" ".join(text) or "."), END] for text in texts])
        return min(max(own - max(others), 0.0), _WORST_MARGIN)


def best_candidate(trellis: Trellis, ways: Iterable[Phones], new: int) -> WakeCandidate | None:
    """The best fit of any way to say the phrase, if it is worth the second pass."""
    earliest = trellis.length - new // STATE_SAMPLES - _SEEN_TWICE
    cost, phones = min((trellis.least_cost(way, earliest) / len(way), way) for way in ways)
    if cost > _WORTH_VERIFYING:
        return None
    alignment = trellis.align(phones, earliest)
    finished = alignment.end + _UNFINISHED <= trellis.length
    stretched = alignment.starts[-1] - alignment.starts[-2:][0] > _LONGEST_PHONE
    return WakeCandidate(phones, alignment) if finished and not stretched else None


def _surroundings(sound: EncodedSound, candidate: WakeCandidate) -> Surroundings:
    first, end = candidate.start // STATE_SAMPLES, candidate.alignment.end
    earlier = max(0, first - _BEFORE)
    spoken = np.minimum(sound.trellis.costs[BLANK], 1)  # 0 where no phone is likeliest
    lead_in = sound.audio[earlier * STATE_SAMPLES : candidate.start + 1]
    own = sound.audio[candidate.start : candidate.end]
    return Surroundings(
        phones_before=float(spoken[earlier:first].sum()),
        phones_after=float(spoken[end + 1 : end + _UNFINISHED].sum()),
        db_before=decibels(float(lead_in.var())) - decibels(float(own.var())),
    )


@lru_cache(maxsize=32)
def _as_written(phrase: str) -> tuple[str, ...]:
    """As Moonshine might write it, whatever capitals and marks the operator typed."""
    text = plain(phrase).strip()
    typed = phrase.strip(" .,?!")
    forms = text.capitalize(), text.title(), text.title().replace(" ", ", ", 1)
    return tuple(dict.fromkeys((*forms, typed[:1].upper() + typed[1:])))


def _nearest(words: list[str], phones: Phones) -> tuple[int, int, int]:
    """The distance in phones of the run of words that sounds most like these, and its range."""
    runs = [(first, last) for last in range(len(words) + 1) for first in range(min(last, 4))]
    found = (
        (Levenshtein.distance(phones_of(" ".join(words[first:last])), phones), first, last)
        for first, last in runs
    )
    return min(found, key=lambda run: (run[0], run[1] - run[2]), default=(len(phones), 0, 0))
