"""What WordNet knows of a word. Embeddings cannot tell "dog, puppy" from "dog, cat"; it can.

scripts/train/wordnet.py makes the table. Its licence is in wordnet.NOTICE.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).with_suffix(".npz")
LONGEST_WORD = 16

_ENDINGS = (
    *(("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ied", "y")),
    *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
)
_STEPS_UP = 4  # from "spaniel" to "dog", and one more
# WordNet's lexicographer files for nouns, gathered into the kinds that questions treat alike.
_NOUNS = range(3, 29)
KINDS = {
    "animal": (5,),
    "made": (6,),
    "food": (13, 20, 27),
    "person": (14, 18),
    "place": (15, 17),
    "amount": (21, 23),
    "time": (28,),
    "event": (4, 11),
}


@dataclass(frozen=True)
class Lemma:
    bases: frozenset[str]  # "parking" is itself, and a form of "park"
    senses: frozenset[int] = frozenset()
    parents: frozenset[int] = frozenset()
    ancestors: frozenset[int] = frozenset()
    nouns: tuple[int, ...] = ()  # its senses as a noun, the commonest first
    lineage: tuple[int, ...] = ()  # what the first of those is a kind of, the nearest first
    kind: str = ""  # of its commonest sense as a noun
    uses: tuple[int, ...] = (0, 0, 0, 0)  # as a noun, a verb, an adjective and an adverb

    @property
    def mostly_noun(self) -> bool:
        return bool(self.nouns) and self.uses[0] == max(self.uses)


@cache
def _table() -> dict[str, NDArray[Any]]:
    with np.load(FILE) as file:
        return dict(file)


def _find(column: NDArray[np.bytes_], word: str) -> int | None:
    key = word.encode()
    row = int(np.searchsorted(column, key[: column.itemsize]))
    return row if row < len(column) and column[row] == key else None


def _bases(word: str) -> dict[str, int]:
    """The listed words that this may be a form of, with their rows."""
    table = _table()
    stems = [word.removesuffix(end) + new for end, new in _ENDINGS if word.endswith(end)]
    stems += [stem[:-1] for stem in stems[1:] if stem[-1:] == stem[-2:-1]]
    stems = [stem for stem in stems if len(stem) > 2 or stem == word]
    if (row := _find(table["irregular"][:, 0], word)) is not None:
        stems.append(table["irregular"][row, 1].decode())
    return {stem: row for stem in stems if (row := _find(table["words"], stem)) is not None}


@lru_cache(maxsize=2048)
def look_up(word: str) -> Lemma:
    table, bases = _table(), _bases(word)
    if not bases:
        return Lemma(frozenset({word, word.removesuffix("s")}))
    rows = sorted(bases.values(), key=lambda row: -table["uses"][row].sum())[:2]
    levels = [table["senses"][rows].ravel()]
    for _ in range(_STEPS_UP):
        levels.append(table["parents"][levels[-1]])
    category = table["categories"][levels[0][0]]
    senses, *above = (frozenset(level.tolist()) - {0} for level in levels)
    nouns = tuple(int(s) for s in table["senses"][rows[0]] if table["categories"][s] in _NOUNS)
    return Lemma(
        bases=frozenset({word, *(base for base, row in bases.items() if row in rows)}),
        senses=senses,
        parents=above[0],
        ancestors=frozenset().union(*above),
        nouns=nouns if word in bases or word.endswith(("s", "en")) else (),  # not "spotted"
        lineage=tuple(int(level[0]) for level in levels[1:]),
        kind=next((kind for kind, files in KINDS.items() if category in files), ""),
        uses=tuple(table["uses"][rows].sum(axis=0).tolist()),
    )
