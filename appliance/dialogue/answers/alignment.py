"""Lines a question's words up with an answer's, to show which of them have no counterpart.

The verifier is fitted to these columns: after any change, run scripts/train/verifier.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from appliance.dialogue.answers.meanings import Embed, Vectors, plain
from appliance.dialogue.answers.vocabulary import AnswerVocabulary, tokens
from appliance.language.en import aspects
from appliance.language.en.specifics import is_calendar_word
from appliance.language.en.text import FUNCTION_WORDS
from appliance.language.en.wordnet import KINDS, Lemma, look_up

_MOST_ASKED = 12  # each may have to be embedded during the turn
_MOST_OWN = 30
_NO_CONTENT = FUNCTION_WORDS | {""}
_RELATIONS = 10


@dataclass(frozen=True)
class QueryWord:
    entry: Lemma
    bases: frozenset[str]
    vector: Vectors
    before: frozenset[str]
    after: frozenset[str]
    traits: tuple[float, ...]


def _bases(word: str) -> frozenset[str]:
    """Days and months are all one here, since `specifics` knows that tomorrow is Saturday."""
    return frozenset({"a day"}) if is_calendar_word(word) else look_up(word).bases


def _words(sentences: Sequence[Sequence[str]], embed: Embed, most: int) -> dict[str, QueryWord]:
    """The first content words, each with all its neighbours."""
    neighbours = defaultdict(list)
    for said in sentences:
        for left, word, right in zip(["", *said], said, [*said[1:], ""], strict=False):
            if word not in _NO_CONTENT:
                neighbours[word].append((left, right))
    found = {}
    for word in list(neighbours)[:most]:
        before, after = map(frozenset, zip(*neighbours[word], strict=True))
        traits = _traits(word, before, after)
        found[word] = QueryWord(look_up(word), _bases(word), embed(word), before, after, traits)
    return found


def _traits(word: str, before: frozenset[str], after: frozenset[str]) -> tuple[float, ...]:
    entry = look_up(word)
    total = sum(entry.uses)
    leads = (aspects.ARTICLES, aspects.POSSESSIVES, aspects.PREPOSITIONS)
    return (
        *(count / max(total, 1) for count in entry.uses[:3]),
        *(math.log1p(total) / 5, total == 0, word.isdigit()),
        *(entry.kind == kind for kind in KINDS),
        *(bool(before & group) for group in leads),
        *(bool(side - _NO_CONTENT) for side in (before, after)),
    )


_TRAITS = len(_traits("", frozenset(), frozenset()))


class Query:
    def __init__(self, text: str, embed: Embed) -> None:
        said = tokens(text)
        span = aspects.question_span(said)
        # If there are too many words, the chatter that leads up to the question is left out.
        turned = [said[span.start :], said[: span.start]]
        found = _words(turned, embed, _MOST_ASKED)
        self.words = list(found.values())
        self.aside = [word not in said[span.start : span.stop] for word in found]
        self.aspects = np.array(aspects.aspects_asked(said), np.float32)
        self.length = len(said)
        self.text = text
        self.vector = embed(text)


@dataclass(frozen=True)
class WordAlignment:
    asked: Vectors  # a row for each content word of the question
    own: Vectors  # and for each of the wordings
    whole: Vectors


class Subject:
    """What one answer is about, as far as its wordings and its reply show."""

    def __init__(
        self, wordings: Sequence[str], reply: str, vocabulary: AnswerVocabulary, learn: Embed
    ) -> None:
        said = [tokens(wording) for wording in wordings]
        self._vocabulary = vocabulary
        self._own = list(_words(said, learn, _MOST_OWN).values())
        self._reply = list(_words([tokens(reply)], learn, _MOST_OWN).values())
        self._wordings = [learn(plain(wording)) for wording in wordings]
        self._asks = np.mean([aspects.aspects_asked(wording) for wording in said], axis=0)
        self._tells = np.array(aspects.aspects_told(tokens(reply)))
        self._length = float(np.mean([len(wording) for wording in said]))
        bases = [{base for word in wording for base in _bases(word)} for wording in said]
        within = [[bool(word.bases & wording) for wording in bases] for word in self._own]
        self._within = np.array(within, bool).reshape(-1, len(said))

    def is_narrower_than(self, question: Query) -> bool:
        """Whether it has all the question's words, and one more in each wording: "falafel wrap"."""
        shared = _relations(question.words, self._own)[..., 0] > 0
        covered = shared.any(axis=1) | np.array(question.aside, bool)
        return bool(covered.all() and (self._within.all(axis=1) & ~shared.any(axis=0)).any())

    def named_in(self, question: Query) -> set[int]:
        """Which of the question's words name it, if it has all that every wording has."""
        shared = _relations(question.words, self._own)[:, self._within.all(axis=1), 0] > 0
        return set(np.flatnonzero(shared.any(axis=1))) if shared.any(axis=0).all() else set()

    def evidence(self, question: Query, scores: Sequence[float]) -> WordAlignment:
        """`scores` say how the sentence fits as a whole, and are passed through."""
        wordings = np.array(self._wordings)
        likeness, mean = wordings @ question.vector, wordings.mean(axis=0)
        tightness = float(np.linalg.norm(mean))
        # What is left of the question when the wordings have explained all that they can.
        mix = np.linalg.solve(wordings @ wordings.T + 0.3 * np.eye(len(wordings)), likeness)
        rest = question.vector - mix @ wordings
        asked, own = self._aligned(question, np.array([question.vector, mean / tightness, rest]))
        unmet = question.aspects * (self._asks == 0)
        whole = [
            *(*scores, likeness.max(), likeness.min(), mean @ question.vector / tightness),
            *(tightness, rest @ rest, 1 / len(wordings)),
            *(math.log1p(question.length), math.log1p(self._length)),
            *(*question.aspects * self._asks, *unmet, *(1 - question.aspects) * self._asks),
            *(unmet[: len(self._tells)] * ~self._tells),
            unmet[:4].max() * ((1 - question.aspects) * self._asks)[:4].max(),
        ]
        return WordAlignment(asked, own, np.array(whole, np.float32))

    def _aligned(self, question: Query, directions: Vectors) -> tuple[Vectors, Vectors]:
        """`directions` are the question, the answer, and what the answer leaves of the question."""
        asked, own, size = question.words, self._own, directions.shape[1]
        theirs, ours = (np.reshape([w.vector for w in some], (-1, size)) for some in (asked, own))
        pairs, replied = _relations(asked, own), _relations(asked, self._reply)
        novel, missing = (1 - pairs[..., 0].max(axis=axis, initial=0) for axis in (1, 0))
        # A word is the answer's subject if the wordings keep coming back to it, or to its like.
        steady = ((ours @ ours.T)[..., None] * self._within).max(axis=1, initial=0).mean(axis=1)
        central = np.maximum(ours @ directions[1], 0) * steady
        telling = np.maximum(theirs @ directions[0], 0)
        # A new word that stands where a missing one did is the mark of another subject.
        swaps = 2 * pairs[..., 1:] * np.outer(novel, missing)[..., None]
        elsewhere = np.array([self._vocabulary.groups_with(word.entry) > 0 for word in asked])
        asked_columns = [
            *(novel, novel * elsewhere, question.aside, theirs @ directions.T),
            *(pairs[..., 1:6].max(axis=1, initial=0), replied[..., :5].max(axis=1, initial=0)),
            (swaps * central[:, None]).max(axis=1, initial=0),
            np.reshape([word.traits for word in asked], (-1, _TRAITS)),
        ]
        echoed = [any(word.bases & said.bases for said in self._reply) for word in own]
        own_columns = [
            *(missing, self._within.mean(axis=1), steady, echoed, ours @ directions.T),
            [1 / max(self._vocabulary.groups_with(word.entry), 1) for word in own],
            pairs[..., 1:6].max(axis=0, initial=0),
            (swaps * telling[:, None, None]).max(axis=0, initial=0),
            np.reshape([word.traits for word in own], (-1, _TRAITS)),
        ]
        return (
            np.column_stack(asked_columns).astype(np.float32),
            np.column_stack(own_columns).astype(np.float32),
        )


def _relations(asked: Sequence[QueryWord], own: Sequence[QueryWord]) -> Vectors:
    found = [[_relation(word, other) for other in own] for word in asked]
    return np.array(found, np.float32).reshape(len(asked), len(own), _RELATIONS)


def _relation(word: QueryWord, other: QueryWord) -> tuple[float, ...]:
    """Whether they are the same word, how alike, and in what way: by meaning and by place."""
    if word.bases & other.bases:
        return (1, 1) + (0,) * (_RELATIONS - 2)
    alike, one, two = float(word.vector @ other.vector), word.entry, other.entry
    before, after = word.before & other.before, word.after & other.after
    return (
        *(0, alike, bool(one.senses & two.senses)),
        alike * bool(one.ancestors & two.senses),
        alike * bool(one.senses & two.ancestors),
        alike * bool(one.parents & two.parents),
        bool(one.kind) and one.kind == two.kind,
        *(bool(before), bool(after), bool((before | after) - _NO_CONTENT)),
    )
