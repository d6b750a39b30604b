"""How often questions get the right answer, a wrong one, or none; and what 1,000 answers cost.

Usage: python scripts/bench_answers.py CORPUS [--half even|odd] [--misses] [--scale]
"""

import argparse
import csv
import itertools
import statistics
import time
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

from appliance.actions.typed import TypedConversation
from appliance.dialogue.opening import open_dialogue
from appliance.dialogue.protocol import Turn
from appliance.settings import Settings

HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


def agent(wordings: dict[str, list[str]]) -> Settings:
    answers = [{"ask": ask, "say": name} for name, ask in wordings.items()]
    return Settings.model_validate({"answer": answers})


def accuracy(rows: list[dict[str, str]], half: str, misses: bool) -> None:
    wordings = defaultdict(list)
    for row in rows:
        if row["use"] == "ask":
            wordings[row["answer"]].append(row["text"])
    settings = agent(wordings)
    conversation = TypedConversation(settings, open_dialogue(settings))
    counts = defaultdict(Counter)
    for row in [row for row in rows if row["use"] != "ask"][HALVES[half]]:
        conversation.next_visitor()
        said = conversation.turn(row["text"]).say
        verdict = "right" if said == row["answer"] else "wrong" if said in wordings else "none"
        verdict = "asked which" if said.startswith("Do you mean") else verdict
        counts[row["use"]][verdict] += 1
        if misses and verdict != ("right" if row["answer"] else "none"):
            print(f"{row['answer'] or row['use']}: {row['text']} -> {said[:40]}")
    for use, count in counts.items():
        shares = ", ".join(f"{name} {n / count.total():.1%}" for name, n in count.most_common())
        print(f"{use} ({count.total()}): {shares}")


def scale(rows: list[dict[str, str]]) -> None:
    questions = [row["text"] for row in rows]
    for size in (10, 1000):
        settings = agent({f"Answer {n}.": [text] for n, text in enumerate(questions[:size])})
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
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    with (options.corpus / "text/questions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    if options.scale:
        scale(rows)
    else:
        accuracy(rows, options.half, options.misses)


if __name__ == "__main__":
    main()
