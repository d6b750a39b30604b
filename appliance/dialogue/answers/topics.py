"""Ranks the answers and forms by how well they fit a sentence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

import numpy as np

from appliance.dialogue.answers.alignment import Query, Subject, WordAlignment
from appliance.dialogue.answers.meanings import Embed, Meanings, Vectors
from appliance.dialogue.answers.phrasing import Phrasing
from appliance.dialogue.answers.verifier import either, log_odds
from appliance.dialogue.answers.vocabulary import AnswerVocabulary
from appliance.language.en.specifics import Specifics, specifics, subject_of
from appliance.language.en.text import words
from appliance.settings.agent import Answer
from appliance.settings.forms import Form

Topic = Answer | Form

_CLOSE = 0.025
_SAME_BUT_FOR_SUBJECT = 0.12
_SUBJECT_NAMED = 0.08
_TWINS = 0.93
_MOST_BONUS = 0.25
_PHRASING = 0.2
_LENGTH = 0.04
_WORTH_CHECKING = 0.25
_SHORTLIST = 3
_CLEAR_LEAD = 0.15
_LIKE_ODDS = 2
_AT_EVEN_ODDS = 0.485
_PER_LOG_ODDS = 0.06


@dataclass(frozen=True)
class Candidate:
    """An answer or form that may fit a sentence."""

    index: int
    topic: Topic
    score: float


@dataclass(frozen=True)
class _Reading:
    question: Query
    fit: Vectors  # whether the sentence is on each topic at all
    score: Vectors  # to rank those that it is on
    ruled_out: set[int] = field(default_factory=set)  # it names another day, number or name
    evidence: dict[int, WordAlignment] = field(default_factory=dict)  # the shortlist, best first


class Topics:
    """The index in which a sentence is looked up among the agent's answers and forms."""

    def __init__(
        self, topics: Sequence[Topic], threshold: float, learn: Embed, embed: Embed
    ) -> None:
        """`learn` embeds the operator's words, and may store them. `embed` gets the visitor's."""
        self.all = tuple(topics)
        self._threshold = threshold
        self._embed = lru_cache(maxsize=512)(embed)  # a turn is read several times, word by word
        self._vocabulary = AnswerVocabulary([topic.ask for topic in topics])
        self._meanings = Meanings([topic.ask for topic in topics], learn)
        self._phrasing = Phrasing([topic.ask for topic in topics])
        self._subjects = [subject_of(t.ask, t.say) if isinstance(t, Answer) else {} for t in topics]
        self._replies = {index: t.say for index, t in enumerate(topics) if isinstance(t, Answer)}
        self._answers = {
            index: Subject(topics[index].ask, reply, self._vocabulary, learn)
            for index, reply in self._replies.items()
        }
        self._forms = {t.name: index for index, t in enumerate(topics) if isinstance(t, Form)}
        self._verbatim: dict[str, list[int]] = defaultdict(list)
        for index, topic in enumerate(topics):
            for wording in {" ".join(words(wording)) for wording in topic.ask}:
                self._verbatim[wording].append(index)

    def is_verbatim(self, text: str) -> bool:
        return " ".join(words(text)) in self._verbatim

    def rank(
        self, text: str, today: date, bonus: Mapping[str, float] | None = None
    ) -> list[Candidate]:
        """All that fit, best first. `bonus` favours the forms for which the text has values."""
        if exact := self._verbatim.get(" ".join(words(text))):
            return [Candidate(index, self.all[index], 2.0) for index in exact]
        reading = self._read(text, today)
        fit, score = self._verified(reading), reading.score
        for name, amount in (bonus or {}).items():
            fit[self._forms[name]] += amount
            score[self._forms[name]] += min(amount, _MOST_BONUS)
        # With Saturday's hours ruled out for Sunday, something far less like it is no better.
        least = max((score[index] for index in reading.ruled_out), default=-1) - 0.2
        fitting = np.flatnonzero((fit >= self._threshold) & (score > least))
        ranked = [
            Candidate(index, self.all[index], float(score[index]))
            for index in map(int, fitting)
            if index not in reading.ruled_out
        ]
        return sorted(ranked, key=lambda candidate: -candidate.score)

    def nearest(self, text: str) -> Candidate:
        """Whether it fits or not. Its score is the one that the threshold applies to."""
        reading = self._read(text, None)
        fit = self._verified(reading)
        index = int(fit.argmax() if fit.max() >= self._threshold else reading.fit.argmax())
        return Candidate(index, self.all[index], float(fit[index]))

    def evidence(self, text: str) -> dict[int, WordAlignment]:
        """What the verifier is shown for each answer on the shortlist."""
        return self._read(text, None).evidence

    def _read(self, text: str, today: date | None) -> _Reading:
        question = self._question(text)
        fit, score = self._meanings.scores(question.vector)
        phrasing = _PHRASING * self._phrasing.scores(question.text)
        # Every further detail in a sentence takes it a little further from any wording.
        fit += phrasing + _LENGTH * np.log(np.clip(len(words(text)), 5, 20) / 9)
        score += phrasing
        asked, said = specifics(text, today), frozenset(words(text))
        near, reading = [], _Reading(question, fit, score)
        for index in map(int, np.flatnonzero(fit >= min(_WORTH_CHECKING, self._threshold))):
            if (named := _agreement(self._subjects[index], asked, said)) is None:
                reading.ruled_out.add(index)
            elif index in self._answers:
                score[index] += _SUBJECT_NAMED * named
                near.append(index)
        near.sort(key=lambda index: -score[index])
        for index in near[:_SHORTLIST]:
            rival = next((score[other] for other in near if self._compete(index, other)), -1)
            if (lead := min(score[index] - rival, _CLEAR_LEAD)) > -_CLEAR_LEAD:
                scores = [fit[index], score[index], lead, phrasing[index]]
                reading.evidence[index] = self._answers[index].evidence(question, scores)
        return reading

    def _question(self, text: str) -> Query:
        return Query(self._vocabulary.reword(text), self._embed)

    def _narrower(self, question: Query, *indices: int) -> bool:
        """Whether the question leaves out what tells these answers apart."""
        return all(
            index in self._answers and self._answers[index].is_narrower_than(question)
            for index in indices
        )

    def _compete(self, first: int, second: int) -> bool:
        """Answers that say the same do not, nor Saturday's and Sunday's."""
        return self._replies[first] != self._replies[second] and not self._differ(first, second)

    def _verified(self, reading: _Reading) -> Vectors:
        """The verifier's odds, put on the scale of the threshold. Forms keep their fit."""
        fit = reading.fit.copy()
        fit[list(self._answers)] = np.minimum(fit[list(self._answers)], _WORTH_CHECKING)
        odds = {index: log_odds(evidence) for index, evidence in reading.evidence.items()}
        if len(odds) > 1:
            (first, one), (second, other), *_ = odds.items()
            if self._undecided(reading, first, second, abs(one - other)):
                # Each casts doubt on the other. If it is one of them, the visitor is asked which.
                odds[first] = odds[second] = either(one, other)
        for index, amount in odds.items():
            fit[index] = np.clip(_AT_EVEN_ODDS + _PER_LOG_ODDS * amount, 0, 1)
        return fit

    def _undecided(self, reading: _Reading, first: int, second: int, odds_apart: float) -> bool:
        """Whether the sentence fits two answers alike, or names neither subject, or names both."""
        gap = reading.score[first] - reading.score[second]
        if gap >= _SAME_BUT_FOR_SUBJECT or not self._compete(first, second):
            return False
        one, other = (self._answers[index].named_in(reading.question) for index in (first, second))
        return bool(
            (gap < _CLOSE and odds_apart < _LIKE_ODDS)
            or self._narrower(reading.question, first, second)
            or (one - other and other - one)
        )

    def best(self, ranked: Sequence[Candidate], text: str, today: date) -> list[Candidate]:
        """None, the one, or two that are too close to call."""
        if len(ranked) < 2:
            return list(ranked)
        first, second = ranked[:2]
        if isinstance(first.topic, Answer) and first.topic.say == getattr(second.topic, "say", ""):
            return [first]
        one, other = self._subjects[first.index], self._subjects[second.index]
        asked, said = specifics(text, today), frozenset(words(text))
        # "At the weekend" names Saturday and Sunday both, and "when" names neither.
        unnamed = any(
            one[kind] != other[kind]
            and bool(one[kind] & asked.get(kind, said)) == bool(other[kind] & asked.get(kind, said))
            for kind in one.keys() & other.keys()
        )
        unnamed = unnamed or self._narrower(self._question(text), first.index, second.index)
        margin = _SAME_BUT_FOR_SUBJECT if unnamed else _CLOSE
        return [first, second] if first.score - second.score < margin else [first]

    def twins(self) -> list[tuple[Topic, Topic]]:
        """Pairs that cannot be told apart."""
        pairs = {(a, b) for a, b in self._meanings.twins(_TWINS) if not self._differ(a, b)}
        pairs |= {(same[0], same[1]) for same in self._verbatim.values() if len(same) > 1}
        return [(self.all[first], self.all[second]) for first, second in sorted(pairs)]

    def _differ(self, first: int, second: int) -> bool:
        one, other = self._subjects[first], self._subjects[second]
        return any(one[kind] != other[kind] for kind in one.keys() & other.keys())


def _agreement(subject: Specifics, asked: Specifics, said: frozenset[str]) -> int | None:
    """How many parts of an answer's subject the question names, or None if it names another."""
    named = 0
    for kind, values in subject.items():
        if kind == "name":
            # A recogniser may leave out the capitals, and "Dr Lee" is not "Dr Shah".
            if values <= said:
                named += 1
            elif asked.get(kind, values) - values:
                return None
        elif values & asked.get(kind, frozenset()):
            named += 1
        elif kind in asked or (kind == "when" and "day" in asked):
            return None
    return named
