"""Splits a turn into clauses and gives each its act, from a tagger's scores for its words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from appliance.language.en.fainting import tells_of_fainting
from appliance.language.en.patterns import HARM, LONG_AGO, OF_ANOTHER
from appliance.language.en.phrases import ALARMING, EVERYDAY, PEOPLE, PRIVATE, RESTRICTING
from appliance.language.en.text import LONGEST_TURN, search
from appliance.language.parse import Act, Clause, Parse, Scope, Stance

Floats = NDArray[np.float32]

TAGGER_FILE = Path(__file__).with_name("tagger.onnx")  # made by scripts/train/tagger

_WORD = re.compile(r"[^\W_]+(?:['\u2019:][^\W_]+)*")
# A recogniser cannot tell the two apart in a turn of two words.
_MISSPELLED_WAIT = r"(?i)^(\W*no\W+)weight(?=\W*$)"
_MARKS = (",;\u2013\u2014", ".!", "?", "!")
_ACTS, _SCOPES = tuple(Act), tuple(Scope)
# To miss an emergency costs far more than to suspect one.
_LEAST_EMERGENCY = 0.4
_STRANGE = 0.45  # no act is this likely in a clause that is like none that it was taught
_LEAST_WITH = ((ALARMING, 0.18), (EVERYDAY, 0.85))
# In a trade that the tagger has not met, "I need a full service" may sound like one of these.
_ONLY_WITH = ((Act.PERSON, PEOPLE, Act.WISH), (Act.RESTRICTION, RESTRICTING, Act.REPORT))
# A clause's words all lean the same way, so their scores add up to more than they are worth.
_WORD_WEIGHT = 0.6


class Tags(NamedTuple):
    """A row for each word."""

    acts: Floats  # log probabilities
    scopes: Floats  # likewise
    stances: Floats  # likewise
    starts: Floats  # log-odds that a clause begins here


class Tagger(Protocol):
    def tag(self, words: Sequence[str], marks: Floats) -> Tags: ...


class Tokens(NamedTuple):
    words: list[str]
    marks: Floats  # for each word: each kind of `_MARKS` after it, and whether it has a capital
    starts: list[int]


def tokenise(text: str) -> Tokens:
    """The marks are kept apart from the words, since a transcript's cannot be relied on."""
    found = list(_WORD.finditer(text))
    starts = [word.start() for word in found]
    marks = np.zeros((len(found), len(_MARKS) + 1), np.float32)
    for index, (word, end) in enumerate(zip(found, [*starts[1:], len(text)], strict=False)):
        gap = text[word.end() : end]
        marks[index, :-1] = [bool(set(gap) & set(kind)) for kind in _MARKS]
        marks[index, -1] = index > 0 and word[0].istitle() and not marks[index - 1, 1:-1].any()
    return Tokens([word[0].lower().replace("\u2019", "'") for word in found], marks, starts)


class Parser:
    """Turns a transcript into a `Parse`."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        # The floor, the end of the turn and the dialogue all ask, and get the one reading.
        self.parse = lru_cache(maxsize=8)(self._parse)

    def _parse(self, text: str) -> Parse:
        text = re.sub(_MISSPELLED_WAIT, r"\1wait", text[:LONGEST_TURN])
        tokens = tokenise(text)
        if not tokens.words:
            return Parse(text, ())
        tags = self._tagger.tag(tokens.words, tokens.marks)
        edges = [0, *tokens.starts[1:], len(text)]
        clauses = (
            self._clause(text[edges[first] : edges[end]], tags, slice(first, end))
            for first, end in pairwise([*_clause_starts(tags), len(tokens.words)])
        )
        return Parse(text, tuple(clauses))

    def _clause(self, text: str, tags: Tags, span: slice) -> Clause:
        chances = dict(zip(_ACTS, np.exp(tags.acts[span]).mean(axis=0).tolist(), strict=True))
        for act, telling, otherwise in _ONLY_WITH:
            if not telling.found_in(text):
                chances |= {otherwise: chances[otherwise] + chances[act], act: 0.0}
        calm = max((act for act in _ACTS if act is not Act.EMERGENCY), key=chances.__getitem__)
        act = Act.EMERGENCY if _is_emergency(text, chances[Act.EMERGENCY], chances[calm]) else calm
        scopes = dict(zip(_SCOPES, np.exp(tags.scopes[span]).mean(axis=0).tolist(), strict=True))
        if not PRIVATE.found_in(text):
            del scopes[Scope.PRIVACY]
        is_general = scopes.pop(Scope.GENERAL) >= 0.5
        scope = Scope.GENERAL if is_general else max(scopes, key=scopes.__getitem__)
        stances = [dict(zip(Stance, w, strict=True)) for w in np.exp(tags.stances[span]).tolist()]
        return Clause(text, act, chances, scope, tuple(stances))


def _is_emergency(text: str, chance: float, chance_of_the_next: float) -> bool:
    if text.lower().strip().startswith("help!"):  # the tagger sets little store by marks
        return True
    # The tagger takes these for news about a booking as soon as one is mentioned.
    if tells_of_fainting(text):
        return True
    # "He was stabbed" reads like the dictionary's examples, from which the tagger learns calm.
    harms = ALARMING.found_in(text) or search(HARM, text)
    recounts = search(OF_ANOTHER, text) and not search(LONG_AGO, text)
    if harms and recounts and chance_of_the_next < _STRANGE:
        return True
    least = next((at for words, at in _LEAST_WITH if words.found_in(text)), _LEAST_EMERGENCY)
    return chance >= least


def _clause_starts(tags: Tags) -> list[int]:
    """The likeliest split, where the act can change only from one clause to the next (Viterbi)."""
    acts = _WORD_WEIGHT * tags.acts
    best, splits = acts[0], [[0] for _ in _ACTS]
    for index in range(1, len(acts)):
        leader = int(best.argmax())
        anew, begun = best[leader] + tags.starts[index], [*splits[leader], index]
        splits = [begun if better else own for better, own in zip(anew > best, splits, strict=True)]
        best = np.maximum(best, anew) + acts[index]
    return splits[int(best.argmax())]
