"""Agents to train and test matching on, each with questions that it should and should not answer.

They are drawn from CLINC150's intents, and from the model-written places in kiosks.csv.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

# Set aside before any tuning: nothing is trained on these.
HELD_DOMAINS = ("home", "auto_and_commute")
HELD_PLACES = ("clinic", "museum", "office", "townhall", "vet", "garage")

Texts = dict[str, list[str]]


@dataclass(frozen=True)
class Question:
    use: str  # "reworded", "near miss" or "uncovered"
    text: str
    answer: int | None = None


@dataclass(frozen=True)
class Trial:
    answers: list[tuple[list[str], str]]  # the wordings, and what is said
    questions: list[Question]


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def domains(corpus: Path) -> dict[str, Texts]:
    """Each domain's intents, less every sentence that questions.csv has."""
    taken = {row["text"] for row in read(corpus / "text/questions.csv")}
    found: dict[str, Texts] = defaultdict(lambda: defaultdict(list))
    for row in read(corpus / "text/intents.csv"):
        if row["text"] not in taken:
            found[row["domain"]][row["intent"]].append(row["text"])
    return found


def places() -> dict[str, list[Texts]]:
    """Each place's answers, with their sentences by use."""
    found: dict[str, dict[str, Texts]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for row in read(Path(__file__).with_name("kiosks.csv")):
        found[row["place"]][row["answer"]][row["use"]].append(row["text"])
    return {place: list(answers.values()) for place, answers in found.items()}


def intent_trial(intents: Texts, size: int, wordings: int, each: int, random: Random) -> Trial:
    """`size` of the intents get an answer, and the rest are near misses."""
    trial = Trial([], [])
    for index, name in enumerate(random.sample(sorted(intents), len(intents))):
        texts = random.sample(intents[name], wordings + each)
        if index < size:
            trial.answers.append((texts[:wordings], name))
        use, answer = ("reworded", index) if index < size else ("near miss", None)
        trial.questions.extend(Question(use, text, answer) for text in texts[wordings:])
    return trial


def kiosk_trial(answers: Iterable[Texts], wordings: int) -> Trial:
    trial = Trial([], [])
    for index, answer in enumerate(answers):
        trial.answers.append((answer["ask"][:wordings], answer["say"][0]))
        trial.questions.extend(Question("reworded", text, index) for text in answer["reworded"])
        trial.questions.extend(Question("near miss", text) for text in answer["near miss"])
    return trial


def other_topics(corpus: Path) -> Iterator[Trial]:
    """Ten agents that answer 24 of the 30 intents that are set aside."""
    found = domains(corpus)
    intents = {name: texts for domain in HELD_DOMAINS for name, texts in found[domain].items()}
    return (intent_trial(intents, 24, 5, 10, Random(seed)) for seed in range(10))


def kiosks(names: Iterable[str], wordings: int) -> Iterator[Trial]:
    """Each place whole, and each of its answers alone."""
    for answers in map(places().__getitem__, names):
        yield kiosk_trial(answers, wordings)
        yield from (kiosk_trial([answer], wordings) for answer in answers)
