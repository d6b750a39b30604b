"""Ranks the answers and forms by how well they fit a sentence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from appliance.dialogue.matching.meanings import Embed, Meanings, Vectors, plain
from appliance.dialogue.matching.phrasing import Phrasing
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


@dataclass(frozen=True)
class Candidate:
    index: int
    topic: Topic
    score: float


class Topics:
    def __init__(
        self, topics: Sequence[Topic], threshold: float, learn: Embed, embed: Embed
    ) -> None:
        """`learn` embeds the operator's words, and may store them. `embed` gets the visitor's."""
        self.all = tuple(topics)
        self._threshold = threshold
        self._embed = embed
        self._meanings = Meanings([topic.ask for topic in topics], learn)
        self._phrasing = Phrasing([topic.ask for topic in topics])
        self._subjects = [subject_of(t.ask, t.say) if isinstance(t, Answer) else {} for t in topics]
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
        fit, score = self._scores(text)
        for name, amount in (bonus or {}).items():
            fit[self._forms[name]] += amount
            score[self._forms[name]] += min(amount, _MOST_BONUS)
        asked, said = specifics(text, today), frozenset(words(text))
        ranked, excluded = [], -1.0
        for index in map(int, np.flatnonzero(fit >= self._threshold - _SUBJECT_NAMED)):
            named = _agreement(self._subjects[index], asked, said)
            if named is None:
                excluded = max(excluded, float(score[index]))
            elif fit[index] + _SUBJECT_NAMED * bool(named) >= self._threshold:
                total = float(score[index]) + _SUBJECT_NAMED * named
                ranked.append(Candidate(index, self.all[index], total))
        # With Saturday's hours ruled out for Sunday, something far less like it is no better.
        ranked = [candidate for candidate in ranked if candidate.score > excluded - 0.2]
        return sorted(ranked, key=lambda candidate: -candidate.score)

    def nearest(self, text: str) -> Candidate:
        """Whether it fits or not. Its score is the one that the threshold applies to."""
        fit, _ = self._scores(text)
        index = int(fit.argmax())
        return Candidate(index, self.all[index], float(fit[index]))

    def _scores(self, text: str) -> tuple[Vectors, Vectors]:
        fit, score = self._meanings.scores(self._embed(plain(text)))
        phrasing = _PHRASING * self._phrasing.scores(text)
        # Every further detail in a sentence takes it a little further from any wording.
        fit += phrasing + _LENGTH * np.log(np.clip(len(words(text)), 5, 20) / 9)
        score += phrasing
        return fit, score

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
