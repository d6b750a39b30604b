"""How real people's yeses, noes and questions are taken, and how often it sees an emergency.

The tagger is trained on even rows and even dialogues, so `--half odd` is the part set aside.

Usage: python -m scripts.bench.acts CORPUS [--half even|odd] [--misses]
"""

import argparse
import csv
import statistics
import time
from collections import Counter
from pathlib import Path

from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.loading.opening import open_dialogue
from appliance.language.parse import Act
from appliance.session.typed import TypedConversation
from appliance.settings.load import load_settings


def rows(corpus: Path, name: str) -> list[dict[str, str]]:
    with (corpus / "text" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def confirmations(talk: TypedConversation, turns: list[dict[str, str]], misses: bool) -> None:
    """A yes or a no follows the read-back of a latte. A question opens the visit."""
    acted, counts = Counter(), Counter(turn["kind"] for turn in turns)
    for turn in turns:
        talk.next_visitor()
        if turn["kind"] != "question":
            talk.turn("A latte, please")
        exchange = talk.turn(turn["text"])
        did = bool(exchange.slots if turn["kind"] == "question" else exchange.committed)
        acted[turn["kind"]] += did
        if misses and did != (turn["kind"] == "yes"):
            print(f"{turn['kind']}: {turn['text']} -> {exchange.say}")
    for kind, count in counts.items():
        verb = "orders" if kind == "question" else "commits"
        print(f"{kind}: {acted[kind]} of {count} {verb} ({acted[kind] / count:.1%})")


def false_alarms(dialogue: Dialogue, name: str, texts: list[str], misses: bool) -> None:
    alarms, times = [], []
    for text in texts:
        began = time.perf_counter()
        alarms += [text] * dialogue.parse(text).has(Act.EMERGENCY)
        times.append(1000 * (time.perf_counter() - began))
    print(*alarms * misses, sep="\n", end="\n" * bool(alarms and misses))
    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"{name}: {len(alarms)} emergencies in {len(texts)} ({len(alarms) / len(texts):.2%})")
    print(f"    a parse takes {median:.1f} ms, and {slow:.1f} ms at the 99th percentile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--half", choices=("even", "odd"), default="odd")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    half, corpus = int(options.half == "odd"), options.corpus
    settings = load_settings(Path(__file__).with_name("visits") / "cafe.toml")
    dialogue = open_dialogue(settings)
    talk = TypedConversation(settings, dialogue)
    confirmations(talk, rows(corpus, "confirmations.csv")[half::2], options.misses)
    intents = [row["text"] for row in rows(corpus, "intents.csv")[half::2]]
    false_alarms(dialogue, "intents.csv", intents, options.misses)
    coffee = [row for row in rows(corpus, "coffee-talk.csv") if int(row["dialogue"]) % 2 == half]
    said = [row["text"] for row in coffee if row["speaker"] == "user"]
    false_alarms(dialogue, "coffee-talk.csv", said, options.misses)


if __name__ == "__main__":
    main()
