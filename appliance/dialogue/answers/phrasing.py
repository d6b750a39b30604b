"""Scores a sentence against groups of wordings by the words and word pairs that they share.

An embedding blurs "when do I pay" into "I want to pay"; their phrasing tells them apart.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from appliance.dialogue.answers.meanings import Vectors
from appliance.language.en.text import words

_USUAL = 0.1
_ENOUGH_GROUPS = 20  # with fewer, "the" may be as rare as "parking"


def _terms(text: str) -> set[str]:
    said = words(text)
    return {*said, *map(" ".join, pairwise(said))}


class Phrasing:
    def __init__(self, groups: Sequence[Sequence[str]]) -> None:
        counts = [Counter(term for text in group for term in _terms(text)) for group in groups]
        self._size = len(groups)
        self._groups_with = Counter(term for count in counts for term in count)
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        for index, count in enumerate(counts):
            length = math.hypot(*(n * self._rarity(term) for term, n in count.items()))
            for term, n in count.items():
                self._weights[term][index] = n * self._rarity(term) / length

    def _rarity(self, term: str) -> float:
        return math.log((self._size + 1) / self._groups_with.get(term, 1))

    def scores(self, text: str) -> Vectors:
        """TF-IDF cosines, about zero for a usual match."""
        rarities = {term: self._rarity(term) for term in _terms(text)}
        length = math.hypot(*rarities.values())
        cosines = np.zeros(self._size, np.float32)
        for term, rarity in rarities.items():
            if weights := self._weights.get(term):
                cosines[list(weights)] += np.array(list(weights.values())) * (rarity / length)
        return np.asarray((cosines - _USUAL) * min(1, self._size / _ENOUGH_GROUPS), np.float32)
