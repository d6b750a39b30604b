"""Moonshine's part in the second pass.

It has many ways to write a dictated value, and they would crowd each other out of a beam. So it
is held to one, "four, one, five" or "L-E-E", and whatever token sounds like a symbol counts for it.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats, Steps
from appliance.engines.stt.moonshine.model import END, START, Decoding, Moonshine, Vocabulary
from appliance.engines.stt.moonshine.recognizer import Decoded
from appliance.language.en.alphabets import DIGITS, Alphabet, CarrierPhrase

_FLOOR = 1e-7


class _Style(NamedTuple):
    """An alphabet in terms of tokens."""

    first: list[int]  # each symbol's token where it opens the text,
    led: list[int]  # after other words,
    later: list[int]  # and after the separator
    separator: int
    alike: np.ndarray  # the tokens that count for the symbols, one symbol after another
    edges: np.ndarray  # where each symbol's begin among those


@lru_cache(maxsize=2)
def _style(vocabulary: Vocabulary, alphabet: Alphabet) -> _Style:
    words = [names[0] for names in alphabet.names.values()]
    titled = [vocabulary.tokens(word.title()) for word in words]
    if alphabet is DIGITS:
        led = later = [vocabulary.token(f" {word}") for word in words]
    else:
        led, later = [t[0] for t in titled], [vocabulary.token(word.upper()) for word in words]
    first = [own[0] if len(own) == 1 else other for own, other in zip(titled, led, strict=True)]
    alike = [
        [
            token
            for word in sorted(alphabet.words_for(symbol))
            for token in vocabulary.spelling.get(word, ())
        ]
        for symbol in alphabet.symbols
    ]
    separator = vocabulary.token(alphabet.joiner or ",")
    edges = np.cumsum([0, *map(len, alike[:-1])])
    return _Style(first, led, later, separator, np.concatenate(alike), edges)


class MoonshineTurn:
    """Moonshine's `DecodedTurn`."""

    def __init__(self, model: Moonshine, decoded: Decoded) -> None:
        self.text = decoded.text
        self._vocabulary, self._decoding = (
            model.vocabulary,
            Decoding(model, decoded.decoding.states),
        )
        self._decoding.feed([[START]])

    def score(self, texts: Sequence[str]) -> Steps[np.ndarray]:
        """With a full stop or without."""
        scores = []
        for text in texts:
            yield
            tokens = self._vocabulary.tokens(text.rstrip(".?!"))
            stops = [self._vocabulary.token(mark) for mark in ".?!"]
            self._decoding.keep([0], 0)
            odds = self._decoding.feed([[START, *tokens, stops[0]]])[0]
            end = np.logaddexp(odds[-2, END], np.logaddexp.reduce(odds[-2, stops]) + odds[-1, END])
            scores.append(odds[range(len(tokens)), tokens].sum() + end)
        return np.array(scores)

    def spellings(self, alphabet: Alphabet, value: str, carrier: CarrierPhrase) -> list[str]:
        if alphabet is DIGITS:
            forms = [value, ", ".join(alphabet.names[symbol][0] for symbol in value)]
        else:
            forms = ["-".join(value), "-".join(value.upper()), " ".join(value.upper())]
        return [carrier.around(form) for form in forms]

    def symbols(self, alphabet: Alphabet, carrier: CarrierPhrase) -> "_MoonshineSymbols":
        return _MoonshineSymbols(self._decoding, self._vocabulary, alphabet, carrier)


class _MoonshineSymbols:
    def __init__(
        self, decoding: Decoding, vocabulary: Vocabulary, alphabet: Alphabet, carrier: CarrierPhrase
    ) -> None:
        self._decoding, self._style = decoding, _style(vocabulary, alphabet)
        self._lead = [START, *vocabulary.tokens(carrier.lead)]
        self._length = len(self._lead)
        self._tokens = self._style.led if carrier.lead else self._style.first
        self._space = vocabulary.token(" ")  # figures have theirs apart
        self._pauses = [self._space, vocabulary.token(","), vocabulary.token("-")]
        self._stop = vocabulary.token(".")
        self._ends = [END, *vocabulary.tokens(carrier.tail.lstrip(",.?!"))[:1]]

    def start(self) -> Steps[np.ndarray]:
        yield
        self._decoding.keep([0], 0)
        now, spaced = np.exp(self._decoding.feed([[*self._lead, self._space]])[0, -2:])
        return self._scores((now + now[self._space] * spaced)[None], np.zeros(1))

    def step(self, rows: Sequence[int], symbols: Sequence[int]) -> Steps[np.ndarray]:
        """A full stop may end the value or only a letter, so what follows one is looked at too."""
        yield
        self._decoding.keep(list(rows), self._length)
        odds = np.exp(self._decoding.feed([[self._tokens[at], self._stop] for at in symbols]))
        yield
        self._decoding.keep(list(range(len(rows))), self._length + 1)
        paused = np.exp(self._decoding.feed([[self._style.separator]] * len(rows))[:, 0])
        self._length, self._tokens = self._length + 2, self._style.later
        now, stopped = odds[:, 0], odds[:, 1]
        pause = now[:, self._pauses].sum(axis=1, keepdims=True)
        following = now + pause * paused + now[:, [self._stop]] * stopped
        return self._scores(following, following[:, self._ends].sum(axis=1))

    def _scores(self, following: Floats, end: np.ndarray) -> np.ndarray:
        """From the probability of each token, with or without a mark before it."""
        symbols = np.add.reduceat(following[:, self._style.alike], self._style.edges, axis=1) + 1e-9
        end = np.clip(end, _FLOOR, 1 - 10 * _FLOOR)[:, None]
        symbols *= (1 - end) / symbols.sum(axis=1, keepdims=True)
        return np.asarray(np.log(np.hstack([symbols, end])))
