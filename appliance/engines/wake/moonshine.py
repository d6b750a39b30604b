"""Spots the wake phrase with Moonshine.

The encoder alone finds where the phrase's phones fit best. Only if they fit at all is the decoder
asked how likely the phrase is there. Then that part is cut out and transcribed, to see whether
other words fit it better.
"""

import math
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from appliance.core.sound import RATE, Samples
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
from appliance.engines.wake.phones import PhoneProbe, Phones, find, first_state, phones_of
from appliance.engines.wake.phrase import sayings
from appliance.language.en.wordlists import plain
from appliance.models import locate

# In states of 24 ms.
_LEAD, _TRAIL = 2, 6  # how far the phrase's sound reaches past its first and last phone
_MARGIN = 5  # kept on either side of it for the decoder
_UNFINISHED = 3  # a fit that ends so near the end may be the start of other words
_SEEN_TWICE = 25  # one that ends so long before the new sound has had its chances

_WORTH_DECODING = 2.5  # nats a phone
_WORST_MARGIN = 20.0
# For `WakeFeatures.inputs`, from `python -m scripts.bench.wake tune`.
WEIGHTS = (7.26, -0.55, 0.56, 0.55, -0.34, 0.12, -0.38, -0.71, -0.3)


class WakeFeatures(NamedTuple):
    phones: int
    wide: float  # nats that the phrase's phones cost, amid the sound around them
    odds: float  # the decoder's log-probability of the phrase there
    prior: float  # the same with no sound: a made-up word is unlikely however well it is said
    tight: float  # what the phones cost, cut out
    rival: float  # what the phones of the decoder's own text cost
    distance: int  # phones by which that text differs
    margin: float  # nats by which the decoder prefers it to the phrase
    doubt: float  # nats that the text itself costs

    @property
    def inputs(self) -> list[float]:
        root = math.sqrt(self.phones)
        nats = self.wide, self.odds, self.odds - self.prior, self.tight, self.rival, self.margin
        # A text that is close but fits better is a near miss. One that is far off just failed.
        close = 0 < self.distance <= self.phones / 2
        other_words = close * min(max(self.tight - self.rival, 0), 12) * math.exp(-self.doubt / 8)
        return [1.0, *(each / root for each in (*nats, self.distance)), other_words]

    @property
    def is_near_miss(self) -> bool:
        """Both the decoder and the phones clearly prefer words that differ in a sound or two."""
        close = 0 < self.distance <= self.phones / 4
        return close and self.tight - self.rival > 6 and self.margin > 0.5 and self.doubt < 3.5

    @property
    def chance(self) -> float:
        chance = 0.5 + math.tanh(float(np.dot(WEIGHTS, self.inputs)) / 2) / 2
        return chance / 10 if self.is_near_miss else chance


class WakeCandidate(NamedTuple):
    phones: Phones
    cost: float
    start: int  # samples
    end: int


class MoonshineSpotter:
    """Finds the phrase's phones in the encoder's states, and has the decoder confirm them."""

    def __init__(self, model: Moonshine) -> None:
        self._model = model
        self._no_bias = Bias(model.vocabulary, ())
        self._prior = lru_cache(32)(partial(self._odds, states=np.zeros((4, WIDTH), np.float32)))

    @cached_property
    def _probe(self) -> PhoneProbe:
        """Only wake mode needs it, and a reload can turn that on."""
        return PhoneProbe(locate("wake-phones"))

    def spot(self, audio: Samples, phrase: str, new: int) -> Steps[Detection | None]:
        states = yield from self._model.encode(levelled(audio))
        if (suspect := suspected(self._probe(states), phrase, new)) is None:
            return None
        yield
        evidence, words = yield from self.examine(audio, states, phrase, suspect)
        return Detection(evidence.chance, suspect.start, suspect.end, words)

    def examine(
        self, audio: Samples, states: Floats, phrase: str, suspect: WakeCandidate
    ) -> Steps[tuple[WakeFeatures, str]]:
        """Also gives the words that the decoder writes in the phrase's place."""
        phones, wide, start, end = suspect
        around = states[max(0, start // STATE_SAMPLES - 2) : end // STATE_SAMPLES + 3]
        odds = self._odds(phrase, around)
        yield
        margin = _MARGIN * STATE_SAMPLES
        cut = np.pad(audio[max(0, start - margin) : end + margin], RATE // 10)
        states = yield from self._model.encode(levelled(cut))
        yield
        decoding, vocabulary = Decoding(self._model, states), self._model.vocabulary
        free = TextSearch(vocabulary, self._no_bias, len(phones) + 4)
        yield from search(decoding, free, [], [])
        words = vocabulary.text(free.best.tokens).split()
        distance, first, last = _nearest(words, phones)
        heard, preferred = " ".join(words[first:last]), 0.0
        if phones_of(heard) == phones[1:]:
            distance = 0  # a soft first sound is easily lost: "a low computer"
        if distance:
            yield
            preferred = self._preference(decoding, words, first, last, phrase)
        costs = self._probe(states)
        tight, rival = (find(run, costs).cost for run in (phones, phones_of(heard) or phones))
        fits = len(phones), wide, odds, self._prior(phrase), tight, rival
        return WakeFeatures(*fits, distance, preferred, -free.best.score), heard

    def _odds(self, phrase: str, states: Floats) -> float:
        """Of its likeliest written form, whatever follows."""
        rows = [self._model.vocabulary.tokens(written) for written in _as_written(phrase)]
        longest = max(map(len, rows))
        padded = [[START, *row[:-1]] + [END] * (longest - len(row)) for row in rows]
        odds = Decoding(self._model, states).feed(padded)
        return max(float(odds[at, range(len(row)), row].sum()) for at, row in enumerate(rows))

    def _preference(
        self, decoding: Decoding, words: list[str], first: int, last: int, phrase: str
    ) -> float:
        """Nats by which the decoder prefers its own text to the same with the phrase put in."""
        ending = words[last - 1][len(words[last - 1].rstrip(".,?!")) :] if words else "."
        texts = [words] + [
            [*words[:first], written + ending, *words[last:]] for written in _as_written(phrase)
        ]
        tokens = self._model.vocabulary.tokens
        own, *others = decoding.score([[*tokens(" ".join(text) or "."), END] for text in texts])
        return min(max(own - max(others), 0.0), _WORST_MARGIN)


def suspected(costs: Floats, phrase: str, new: int) -> WakeCandidate | None:
    """The best fit of any way to say the phrase, if it is worth decoding."""
    earliest = costs.shape[1] - new // STATE_SAMPLES - _SEEN_TWICE
    fits = {phones: find(phones, costs, earliest) for phones in _pronounced(phrase)}
    phones = min(fits, key=lambda phones: fits[phones].cost / len(phones))
    cost, last = fits[phones]
    if cost > _WORTH_DECODING * len(phones) or last >= costs.shape[1] - _UNFINISHED:
        return None
    start, end = (
        max(0, first_state(phones, costs, last) - _LEAD),
        min(costs.shape[1], last + _TRAIL),
    )
    return WakeCandidate(phones, cost, start * STATE_SAMPLES, end * STATE_SAMPLES)


@lru_cache(maxsize=32)
def _pronounced(phrase: str) -> tuple[Phones, ...]:
    return tuple(dict.fromkeys(map(phones_of, sayings(phrase))))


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
