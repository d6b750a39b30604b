"""How likely each letter is to come next in a spelled name.

A word is one of the operator's list, a known name, an English word, or none of these, which a
Witten-Bell n-gram model stands for. Words may run on, as in "M A R Y J O".
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from string import ascii_lowercase

import numpy as np

from appliance.engines import Steps
from appliance.language.en.values.lexicon import Lexicon, letters

_ORDER = 4
_EDGE, _BASE = 26, 27  # the symbol before and after a word, and how many there are with it
_PLACES = _BASE ** np.arange(_ORDER, dtype=np.int32)
_DOUBT = 4  # how much more than usual is left for the shorter context
_LISTED, _NAME, _WORD, _UNKNOWN = 4.0, 0.45, 0.15, 0.4  # the odds of each kind of word
_RUNS_ON = 0.1
_NEGLIGIBLE = 1e-4


def _sorted(words: Iterable[str]) -> np.ndarray:
    """As an array of bytes, which takes a third of the memory that a list would."""
    return np.array(sorted({word for word in words if re.fullmatch("[a-z]+", word)}), "S")


def _next_in(words: np.ndarray, start: str) -> np.ndarray:
    """The share of the words that begin so and go on with each letter, or end there."""
    edges = words.searchsorted([(start + after).encode() for after in ("", *ascii_lowercase, "~")])
    return np.asarray(np.roll(np.diff(edges), -1) / max(1, len(words)))


class _KnownWords:
    def __init__(self) -> None:
        lexicon = Lexicon()  # not the shared one, which the worker would keep for nothing
        self.names, self.words = _sorted(lexicon.names), _sorted(lexicon.words())
        gap = bytes([ord("a") + _EDGE]) * (_ORDER - 1)
        text = gap + gap.join(self.names.tolist() * 3 + self.words.tolist()) + gap
        symbols = np.frombuffer(text, np.uint8) - ord("a")
        windows = np.lib.stride_tricks.sliding_window_view(symbols, _ORDER)[:, ::-1]
        codes = windows[(windows[:, :2] != _EDGE).any(axis=1)] @ _PLACES
        # For each length of context, the sorted codes of the n-grams, and how often each occurs.
        self._counts = [
            np.unique(codes % _BASE**n, return_counts=True) for n in range(1, _ORDER + 1)
        ]

    def next_in_unknown(self, start: str) -> np.ndarray:
        latest = [*(ord(letter) - ord("a") for letter in reversed(start)), *[_EDGE] * _ORDER]
        odds, context = np.full(_BASE, 1 / _BASE), 0
        for length, (codes, counts) in enumerate(self._counts):
            first, last = np.searchsorted(codes, [context, context + _BASE])
            if first == last:
                break
            odds *= _DOUBT * (last - first)
            odds[codes[first:last] - context] += counts[first:last]
            odds /= odds.sum()
            context += latest[length] * _BASE ** (length + 1)
        return odds


known_words = cache(_KnownWords)


class LetterModel:
    """The model as a `SymbolScorer` for `LETTERS`."""

    def __init__(self, listed: Sequence[str] = ()) -> None:
        known = known_words()
        own = _sorted(letters(part) for name in listed for part in (name, *name.split()))
        self._lists = (_LISTED, own), (_NAME, known.names), (_WORD, known.words)
        self._unknown = {"": _UNKNOWN}  # the odds of an unknown word that begins so
        self._next: dict[str, np.ndarray] = {}
        # For each row, the probability of each way in which its last word may have begun.
        self._rows: list[dict[str, float]] = [{"": 1.0}]

    def start(self) -> Steps[np.ndarray]:
        yield from ()
        return self._scores()

    def step(self, rows: Sequence[int], symbols: Sequence[int]) -> Steps[np.ndarray]:
        yield
        self._rows = [self._grown(self._rows[r], s) for r, s in zip(rows, symbols, strict=True)]
        return self._scores()

    def _scores(self) -> np.ndarray:
        odds = np.array([self._following(row) for row in self._rows])
        odds[:, :_EDGE] += odds[:, _EDGE:] * _RUNS_ON * self._in_word("")[:_EDGE]
        odds[:, _EDGE] *= 1 - _RUNS_ON
        return np.asarray(np.log(odds))

    def _following(self, row: dict[str, float]) -> np.ndarray:
        return np.asarray(sum(share * self._in_word(start) for start, share in row.items()))

    def _grown(self, row: dict[str, float], symbol: int) -> dict[str, float]:
        grown = {start: share * self._in_word(start)[symbol] for start, share in row.items()}
        anew = self._following(row)[_EDGE] * _RUNS_ON * self._in_word("")[symbol]
        grown[""] = grown.get("", 0.0) + anew
        total, letter = sum(grown.values()), ascii_lowercase[symbol]
        return {s + letter: odds / total for s, odds in grown.items() if odds > _NEGLIGIBLE * total}

    def _in_word(self, start: str) -> np.ndarray:
        """The probability of each letter after the start of one word, and of its end."""
        if start not in self._next:
            unknown = self._unknown[start] * known_words().next_in_unknown(start)
            self._unknown |= zip(
                (start + letter for letter in ascii_lowercase), unknown, strict=False
            )
            odds = unknown + sum(weight * _next_in(words, start) for weight, words in self._lists)
            self._next[start] = odds / odds.sum()
        return self._next[start]
