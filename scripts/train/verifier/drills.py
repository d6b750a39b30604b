"""Many agents from few sentences, for the verifier to learn from."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from scripts.train.verifier.answer_sets import Question, Texts, Trial, intent_trial

CHATTER = (
    "hi there, {}", "excuse me, {}", "{} please", "{}, thanks", "sorry to be a pain but {}",
    "good morning, {}", "quick question, {}", "um, I was just wondering, {}", "{} by any chance",
    "my wife wants to know, {}", "we've just arrived from Bristol, {}",
    "{}, I'm in a bit of a rush",
    "it's my first time here, {}", "lovely weather today, {}", "{}, my friend was asking",
    "I couldn't find it on the website, {}", "one more thing before I go, {}", "{} mate",
    "the lady outside told me to ask you, {}", "{} at the moment", "{}, do you happen to know",
    "I forgot my glasses and can't read the sign, {}", "right, so, {}", "{} these days",
    "my phone has died so I can't look it up, {}", "we're here with the whole family, {}",
    "hello, I hope you can help, {}", "{}, it's for my brother", "what a long day, anyway, {}",
    "this might be a silly question, but {}", "{}, I've been driving for hours", "{} love",
)  # fmt: skip
PLACE_DRILLS = 20
PATTERN_DRILLS = 900
INTENT_DRILLS = 400

Asking = tuple[dict[str, str], str, str]  # a question, a kind of thing, and the thing


def _chatty(question: Question, random: Random) -> Question:
    frame = random.choice(CHATTER) if random.random() < 0.3 else "{}"
    return Question(question.use, frame.format(question.text.rstrip("?")), question.answer)


def place_drills(answers: list[Texts], random: Random) -> Iterator[Trial]:
    """Any sentence that asks for an answer can serve as its wording, or as a question."""
    for _ in range(PLACE_DRILLS):
        trial = Trial([], [])
        size = random.randint(1, len(answers))
        for index, answer in enumerate(random.sample(answers, len(answers))):
            same = answer["ask"] + answer["reworded"]
            if index >= size:
                trial.questions.extend(Question("uncovered", t) for t in random.sample(same, 2))
                continue
            first = random.choice(answer["ask"])
            rest = [text for text in random.sample(same, len(same)) if text != first]
            more = min(random.choice((0, 0, 1, 2, 3, 4)), len(rest) - 2)
            reply = answer["say"][0] if random.random() < 0.8 else "Yes."
            trial.answers.append(([first, *rest[:more]], reply))
            trial.questions.extend(Question("reworded", text, index) for text in rest[more:])
            trial.questions.extend(Question("near miss", text) for text in answer["near miss"])
        yield Trial(trial.answers, [_chatty(question, random) for question in trial.questions])


class Patterns:
    """Fills in patterns.toml."""

    def __init__(self, random: Random) -> None:
        tables = tomllib.loads(Path(__file__).with_name("patterns.toml").read_text())
        self._random = random
        self._details = {name: text.split(", ") for name, text in tables["details"].items()}
        self._things = {name: text.split(", ") for name, text in tables["things"].items()}
        self._questions: list[dict[str, str]] = tables["question"]
        self._common = [question for question in self._questions if "bare" in question]

    def drills(self) -> Iterator[Trial]:
        for _ in range(PATTERN_DRILLS):
            trial, covered = Trial([], []), []
            for _ in range(self._random.choice((1, 1, 2, 3, 5, 8))):
                if (subject := self._subject(covered)) not in covered:
                    covered.append(subject)
            for subject in covered:
                self._add(trial, *subject)
                for _ in range(3):
                    if (other := self._neighbour(*subject)) not in covered:
                        trial.questions.append(Question("near miss", self._asked(*other)))
            yield Trial(trial.answers, [_chatty(q, self._random) for q in trial.questions])

    def _subject(self, earlier: list[Asking]) -> Asking:
        random = self._random
        if earlier and random.random() < 0.3:
            return self._neighbour(*random.choice(earlier))
        question = random.choice(self._questions + self._common)
        kind = random.choice(question["things"].split())
        bare = "bare" in question and random.random() < 0.6
        return question, kind, "" if bare else random.choice(self._things[kind])

    def _neighbour(self, question: dict[str, str], kind: str, thing: str) -> Asking:
        """The same question about another thing, or another question about the same thing."""
        random, things = self._random, self._things[kind]
        others = [other for other in self._questions if kind in other["things"].split()]
        if thing and random.random() < 0.25:
            return random.choice(others), kind, thing
        alike = [
            other for other in things if other != thing and {*other.split()} & {*thing.split()}
        ]
        return question, kind, random.choice(alike if alike and random.random() < 0.6 else things)

    def _add(self, trial: Trial, question: dict[str, str], kind: str, thing: str) -> None:
        random, index = self._random, len(trial.answers)
        patterns = question["ask" if thing else "bare"].split("|")
        patterns = [pattern for pattern in patterns if not re.search("{who}|{make}", pattern)]
        names = thing.split("/")
        name = random.choice(names[:2])
        chosen = random.sample(patterns, min(random.randint(1, 5), len(patterns)))
        wordings = [self._fill(chosen[0], name)]
        for pattern in chosen[1:]:
            wordings.append(self._fill(pattern, random.choice([name, name, random.choice(names)])))
        reply = random.choice(question["say" if thing else "bare_say"].split("/"))
        trial.answers.append((wordings, reply.format(name)))
        for _ in range(3):
            trial.questions.append(Question("reworded", self._asked(question, kind, thing), index))

    def _asked(self, question: dict[str, str], kind: str, thing: str) -> str:
        random = self._random
        pattern = random.choice(question["ask" if thing else "bare"].split("|"))
        frame = "{why}, " if random.random() < 0.12 else ""
        return self._fill(frame + pattern, random.choice(thing.split("/")))

    def _fill(self, pattern: str, name: str) -> str:
        details = {key: self._random.choice(values) for key, values in self._details.items()}
        return pattern.format(name, **details)


def intent_drills(domains: dict[str, Texts], random: Random) -> Iterator[Trial]:
    names = sorted(domains.keys() - {"none"})
    for _ in range(INTENT_DRILLS):
        intents = {i: texts for d in random.sample(names, 2) for i, texts in domains[d].items()}
        size, wordings = (
            random.choice((5, 10, 15, 20, 24, 27)),
            random.choice((2, 3, 4, 5, 5, 5, 8)),
        )
        trial = intent_trial(intents, size, wordings, 4, random)
        # The intents have no replies, and the verifier must not learn to know them by that.
        answers = [
            (ask, random.choice([name, f"Answer {number}.", random.choice(intents[name])]))
            for number, (ask, name) in enumerate(trial.answers)
        ]
        yield Trial(answers, trial.questions)
