"""Parakeet's part in the second pass."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats, Steps
from appliance.engines.stt.parakeet.lattice import FLOOR, Lattice, Prefix
from appliance.engines.stt.parakeet.model import Parakeet
from appliance.language.en.alphabets import DIGITS, Alphabet, CarrierPhrase


class _Pieces(NamedTuple):
    """An alphabet in terms of tokens."""

    spellings: list[list[list[int]]]  # the ways to write each symbol
    openers: Floats  # [token, symbol]: 1 where the token counts as the start of the symbol


@lru_cache(maxsize=2)
def _pieces(model: Parakeet, alphabet: Alphabet) -> _Pieces:
    """Spelling often draws it into another language, whose words still begin with the letter."""
    symbols = alphabet.symbols
    if alphabet is not DIGITS:
        initials = np.array([piece.strip()[:1].lower() for piece in model.pieces])
        openers = (initials[:, None] == np.array(symbols)).astype(np.float32)
        return _Pieces([[model.tokens(symbol.upper())] for symbol in symbols], openers)
    spellings = [
        [[model.ids[symbol]], *(model.tokens(w) for name in names for w in (name, name.title()))]
        for symbol, names in alphabet.names.items()
    ]
    openers = np.zeros((len(model.pieces), len(symbols)), np.float32)
    for at, ways in enumerate(spellings):
        openers[[tokens[0] for tokens in ways], at] = 1
    return _Pieces(spellings, openers)


def _spoken_tokens(model: Parakeet, text: str) -> list[int]:
    return [token for token in model.tokens(re.sub("-", " ", text)) if not model.silent[token]]


class ParakeetTurn:
    """Parakeet's `DecodedTurn`."""

    def __init__(self, model: Parakeet, lattice: Lattice, text: str) -> None:
        self._model, self._lattice, self.text = model, lattice, text

    def score(self, texts: Sequence[str]) -> Steps[np.ndarray]:
        spellings = [_spoken_tokens(self._model, text) for text in texts]
        starts = [self._lattice.start()] * len(texts)
        prefixes, scores = yield from self._lattice.follow(starts, spellings)
        return np.asarray(scores + np.log([prefix.end + FLOOR for prefix in prefixes]))

    def spellings(self, alphabet: Alphabet, value: str, carrier: CarrierPhrase) -> list[str]:
        if alphabet is not DIGITS:
            return [carrier.around(" ".join(value.upper()))]
        words = " ".join(alphabet.names[symbol][0] for symbol in value)
        return [
            carrier.around(form)
            for form in dict.fromkeys([value, words, words.replace("zero", "oh")])
        ]

    def symbols(self, alphabet: Alphabet, carrier: CarrierPhrase) -> "_ParakeetSymbols":
        lead, tail = (_spoken_tokens(self._model, words) for words in carrier)
        return _ParakeetSymbols(self._lattice, _pieces(self._model, alphabet), lead, tail[:1])


class _ParakeetSymbols:
    """A symbol is scored by its first token. The rest of its word is charged at the next step."""

    def __init__(self, lattice: Lattice, pieces: _Pieces, lead: list[int], ends: list[int]) -> None:
        self._lattice, self._pieces, self._lead, self._ends = lattice, pieces, lead, ends
        self._prefixes: list[Prefix] = []

    def start(self) -> Steps[np.ndarray]:
        self._prefixes, _ = yield from self._lattice.follow([self._lattice.start()], [self._lead])
        return self._next()

    def step(self, rows: Sequence[int], symbols: Sequence[int]) -> Steps[np.ndarray]:
        yield
        pairs = [(self._prefixes[row], symbol) for row, symbol in zip(rows, symbols, strict=True)]
        spellings = [self._likeliest_spelling(*pair) for pair in pairs]
        emitted = [prefix.emissions @ self._pieces.openers[:, symbol] for prefix, symbol in pairs]
        opened = self._lattice.extend([p for p, _ in pairs], [s[0] for s in spellings], emitted)
        self._prefixes, rests = yield from self._lattice.follow(opened, [s[1:] for s in spellings])
        return np.asarray(self._next() + rests[:, None])

    def _likeliest_spelling(self, prefix: Prefix, symbol: int) -> list[int]:
        ways = self._pieces.spellings[symbol]
        return max(ways, key=lambda tokens: prefix.emissions[:, tokens[0]].sum())

    def _next(self) -> np.ndarray:
        tokens = np.array([prefix.emissions.sum(axis=0) for prefix in self._prefixes])
        ends = tokens[:, self._ends].sum(axis=1) + [prefix.end for prefix in self._prefixes]
        odds = np.column_stack([tokens @ self._pieces.openers, ends])
        return np.asarray(np.log(odds + FLOOR))
