"""How often questions get the right answer, a wrong one, or none; and what 1,000 answers cost.

Usage: python -m scripts.bench.answers CORPUS [--half even|odd] [--misses] [--scale]
       python -m scripts.bench.answers CORPUS --other-topics | --kiosks WORDINGS

The last two ask agents whose sentences the verifier never saw: 24 answers of five wordings about
the home and cars, and small model-written kiosks with at most WORDINGS wordings an answer.
"""

import argparse
import itertools
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.protocol import Turn
from appliance.session.typed import TypedConversation
from appliance.settings import Settings
from scripts.train.verifier.answer_sets import (
    HELD_PLACES,
    Question,
    Trial,
    kiosks,
    other_topics,
    read,
)

HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


def agent(answers: Iterable[tuple[list[str], str]]) -> Settings:
    return Settings.model_validate({"answer": [{"ask": ask, "say": say} for ask, say in answers]})


def listed(rows: list[dict[str, str]], half: str) -> Trial:
    wordings = defaultdict(list)
    for row in rows:
        if row["use"] == "ask":
            wordings[row["answer"]].append(row["text"])
    numbers = {name: number for number, name in enumerate(wordings)}
    asked = [row for row in rows if row["use"] != "ask"][HALVES[half]]
    questions = [Question(row["use"], row["text"], numbers.get(row["answer"])) for row in asked]
    return Trial([(ask, name) for name, ask in wordings.items()], questions)


def accuracy(trials: Iterable[Trial], misses: bool) -> None:
    counts = defaultdict(Counter)
    for trial in trials:
        settings, replies = agent(trial.answers), [say for _, say in trial.answers]
        conversation = TypedConversation(settings, open_dialogue(settings))
        for question in trial.questions:
            conversation.next_visitor()
            said = conversation.turn(question.text).say
            right = None if question.answer is None else replies[question.answer]
            verdict = "right" if said == right else "wrong" if said in replies else "none"
            verdict = "asked which" if said.startswith("Do you mean") else verdict
            counts[question.use][verdict] += 1
            if misses and verdict != ("right" if right else "none"):
                print(f"{right or question.use}: {question.text} -> {said[:40]}")
    for use, count in counts.items():
        shares = ", ".join(f"{name} {n / count.total():.1%}" for name, n in count.most_common())
        print(f"{use} ({count.total()}): {shares}")


def scale(rows: list[dict[str, str]]) -> None:
    questions = [row["text"] for row in rows]
    for size in (10, 1000):
        settings = agent(([text], f"Answer {n}.") for n, text in enumerate(questions[:size]))
        open_dialogue(settings)
        began = time.perf_counter()
        dialogue = open_dialogue(settings)
        restart, times = time.perf_counter() - began, []
        for text in itertools.islice(reversed(questions), 200):
            began = time.perf_counter()
            dialogue.step(dialogue.start(), Turn(f"and also {text}", datetime.now()))
            times.append(1000 * (time.perf_counter() - began))
        print(f"{size} answers: turn {statistics.median(times):.1f} ms, restart {restart:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--other-topics", action="store_true")
    parser.add_argument("--kiosks", type=int, metavar="WORDINGS")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    rows = read(options.corpus / "text/questions.csv")
    if options.scale:
        scale(rows)
    elif options.other_topics:
        accuracy(other_topics(options.corpus), options.misses)
    elif options.kiosks:
        accuracy(kiosks(HELD_PLACES, options.kiosks), options.misses)
    else:
        accuracy([listed(rows, options.half)], options.misses)


if __name__ == "__main__":
    main()
