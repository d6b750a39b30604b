#!/usr/bin/env python3
"""How well a language model answers: facts, explanations, sums, stories and small talk.

Each question is a visit's first. A reply is right if it matches the question's pattern and does
not beg off, so the grading is automatic, and for stories and small talk it is rough.
"""

import argparse
import csv
import re
import time
from collections import Counter
from pathlib import Path

from appliance.engines.llm import LanguageModel, Message
from appliance.engines.llm.opening import open_language_model
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.llm import LlmSettings
from scripts.bench.engines import first_sound, read_ahead, report

QUESTIONS = Path(__file__).with_name("questions")
BEGS_OFF = re.compile(
    r"as an? (ai|artificial|voice assistant|language model)|i('m| am) (not able|unable)"
    r"|i (can't|cannot|don't have|do not have)|sorry, but|not sure",
    re.IGNORECASE,
)


def time_first_sound(model: LanguageModel, questions: list[str]) -> None:
    """In processor time, so that other programs do not change it."""
    voice, times = PiperVoice(locate(Settings().voice.model)), []
    for question in questions:
        read_ahead(model, [], question)
        times.append(first_sound(model, voice, [Message("user", question)], time.process_time))
    for stage, column in zip(("word", "clause", "sound"), zip(*times, strict=True), strict=True):
        report(f"first {stage}, ms of one core", column)


def grade(model: LanguageModel, rows: list[dict[str, str]]) -> None:
    right, begged, words = Counter(), 0, 0
    for row in rows:
        reply = " ".join("".join(model.reply([Message("user", row["question"])])).split())
        begs = bool(BEGS_OFF.search(reply.replace("\u2019", "'")))
        is_right = not begs and bool(re.search(row["expected"], reply, re.IGNORECASE))
        right[row["kind"]] += is_right
        begged, words = begged + begs, words + len(reply.split())
        print("right" if is_right else "WRONG", row["question"], ">", reply, flush=True)
    for kind, count in Counter(row["kind"] for row in rows).items():
        print(f"{kind:12} {right[kind]} of {count}")
    print(f"{right.total()} of {len(rows)} right; begs off {begged} times; ", end="")
    print(f"{words / len(rows):.0f} words a reply")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=LlmSettings().model)
    parser.add_argument("--prompt", default=Settings().agent.prompt)
    parser.add_argument("--questions", choices=["held_out", "tuning"], default="held_out")
    parser.add_argument("--speed", action="store_true", help="time every fourth, and grade none")
    options = parser.parse_args()
    model = open_language_model(LlmSettings(model=options.model, threads=1), options.prompt)
    with (QUESTIONS / f"{options.questions}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    if options.speed:
        time_first_sound(model, [row["question"] for row in rows[::4]])
    else:
        grade(model, rows)


if __name__ == "__main__":
    main()
