"""A second pass over a finished turn, for the values that the first pass most often mishears."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np

from appliance.engines import Steps
from appliance.language.en.alphabets import Alphabet, CarrierPhrase

_ALTERNATIVES = 3


class Sought(NamedTuple):
    """What a turn may hold."""

    kind: Literal["digits", "name", "words"]
    listed: tuple[str, ...] = ()  # the names, or for "words" the phrases, that are expected
    length: int | None = None  # how many digits would make the number whole


class Alternative(NamedTuple):
    """The whole turn again, with another value in it."""

    text: str
    chance: float


class Revision(NamedTuple):
    """A text to use in place of the first pass's."""

    text: str
    alternatives: tuple[Alternative, ...] = ()  # the likeliest first


def ranked(scores: Mapping[str, float]) -> Revision:
    """From the log-odds of each text."""
    total = np.logaddexp.reduce(list(scores.values()))
    best, *others = sorted(scores, key=lambda text: -scores[text])[: _ALTERNATIVES + 1]
    return Revision(best, tuple(Alternative(t, float(np.exp(scores[t] - total))) for t in others))


class SymbolScorer(Protocol):
    """Scores the next symbol of a batch of values that grow side by side.

    Each result is [row, symbol] log-probabilities, with a last column for the value's end.
    """

    def start(self) -> Steps[np.ndarray]: ...

    def step(self, rows: Sequence[int], symbols: Sequence[int]) -> Steps[np.ndarray]:
        """Each new row is one of the last rows and a symbol more."""


class DecodedTurn(Protocol):
    """A sound that one recogniser has encoded and transcribed, and can be asked more about."""

    text: str

    def score(self, texts: Sequence[str]) -> Steps[np.ndarray]:
        """The log-probability of each."""

    def spellings(self, alphabet: Alphabet, value: str, carrier: CarrierPhrase) -> list[str]:
        """The texts that this recogniser might write for a dictated value."""

    def symbols(self, alphabet: Alphabet, carrier: CarrierPhrase) -> SymbolScorer: ...


Votes = list[tuple[float, DecodedTurn]]  # each with its weight, the best recogniser first
