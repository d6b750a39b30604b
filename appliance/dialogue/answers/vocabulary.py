"""The words of an agent's answers, and a visitor's words put into them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from appliance.dialogue.answers.meanings import plain
from appliance.language.en.text import FUNCTION_WORDS, normalise, words
from appliance.language.en.wordnet import Lemma, look_up

_RARE = 3  # uses in WordNet's counts
# How far up a rare word may be taken: any spaniel is a dog. A brownie's allergens are not a cake's.
_STEPS = {"animal": 4, "made": 1}


def tokens(text: str) -> list[str]:
    return [word.removesuffix("'s") for word in words(normalise(plain(text)))]


class AnswerVocabulary:
    def __init__(self, groups: Sequence[Iterable[str]]) -> None:
        own = [[w for text in group for w in tokens(text)] for group in groups]
        self._groups_with = Counter(
            base for group in own for base in {b for word in group for b in look_up(word).bases}
        )
        counts = Counter(word for group in own for word in group if word not in FUNCTION_WORDS)
        # Where two words have one sense, the commoner is written last and so is kept.
        nouns = [word for word, _ in reversed(counts.most_common()) if look_up(word).mostly_noun]
        self._meaning = {sense: word for word in nouns for sense in look_up(word).nouns[:2]}
        self._covering = {look_up(word).nouns[0]: word for word in nouns}

    def groups_with(self, entry: Lemma) -> int:
        return max(self._groups_with[base] for base in entry.bases)

    def reword(self, text: str) -> str:
        """Put the operator's "toilets" for "loo", which the encoder hardly knows."""
        return re.sub(r"[\w']+", lambda word: self._own(word[0]), plain(text))

    def _own(self, word: str) -> str:
        entry = look_up(word)
        if word in FUNCTION_WORDS or not entry.mostly_noun or self.groups_with(entry):
            return word
        steps = _STEPS.get(entry.kind, 0) if sum(entry.uses) <= _RARE else 0
        wider = (self._covering[s] for s in entry.lineage[:steps] if s in self._covering)
        return self._meaning.get(entry.nouns[0]) or next(wider, word)
