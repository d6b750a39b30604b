#!/usr/bin/env python3
"""The voice and the language model on their own: speed, intelligibility and variety."""

import argparse
import csv
import random
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from appliance.core.sound import RATE, Samples, active_level, decibels, silence
from appliance.engines import finish
from appliance.engines.llm import LanguageModel, Message
from appliance.engines.llm.opening import open_language_model
from appliance.engines.overlap import OverlapScorer
from appliance.engines.overlap.opening import open_scorer
from appliance.engines.tts import Voice
from appliance.engines.tts.piper import voice as piper
from appliance.language.en.aloud.clauses import ClauseCutter, ends_sentence
from appliance.language.en.aloud.speakable import Speakable
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.llm import LlmSettings

T = TypeVar("T")


def timed(job: Iterable[T]) -> Iterator[tuple[T, float]]:
    """Each step's result and its milliseconds."""
    start = time.perf_counter()
    for result in job:
        yield result, (time.perf_counter() - start) * 1000
        start = time.perf_counter()


def report(name: str, values: Iterable[float]) -> None:
    low, median, high = np.percentile(list(values), [10, 50, 90])
    print(f"{name:48} median {median:6.1f}   10th {low:6.1f}   90th {high:6.1f}")


def sound(voice: Voice, clauses: Iterable[str]) -> Samples:
    return np.concatenate([speech.audio for clause in clauses for speech in voice.speak(clause)])


def streamed(text: str) -> list[str]:
    cutter = ClauseCutter()
    pieces = re.findall(r"\s*\S+", text)
    return [clause for piece in pieces for clause in cutter.feed(piece)] + cutter.finish()


def bench_voice(texts: list[str], options: argparse.Namespace) -> None:
    voice = piper.PiperVoice(locate(options.voice))
    for name, sizes in (("in pieces", piper._CHUNK_FRAMES), ("in one run", (10_000,))):
        piper._CHUNK_FRAMES = sizes
        openings = [next(timed(voice.speak(streamed(text)[0])))[1] for text in texts]
        runs = [list(timed(voice.speak(text))) for text in texts]
        sounds = [np.concatenate([speech.audio for speech, _ in run]) for run in runs]
        report(f"{name}: first sound of an opening, ms", openings)
        report(f"{name}: first sound of a sentence, ms", (run[0][1] for run in runs))
        report(f"{name}: a step, ms", (ms for run in runs for _, ms in run))
        work = sum(ms for run in runs for _, ms in run) / 1000
        print(f"{name}: {work / sum(map(len, sounds)) * RATE:.3f} of real time")
    report("level of a sentence, dBFS", (decibels(active_level(audio) ** 2) for audio in sounds))


def transcribe(scorer: OverlapScorer, audio: Samples) -> str:
    return finish(scorer.score(np.concatenate([silence(0.3), audio, silence(0.2)]))).text


def bench_words(texts: list[str], options: argparse.Namespace) -> None:
    """Word error rate of the voice as the recogniser hears it."""
    voice, scorer = piper.PiperVoice(locate(options.voice)), open_scorer(Settings())

    def words(text: str) -> list[str]:
        return re.findall(r"[a-z']+", " ".join(Speakable()(text)).lower())

    total = sum(len(words(text)) for text in texts)
    for name, sizes, cut in (
        ("in one run", (10_000,), False),
        ("in pieces", piper._CHUNK_FRAMES, False),
        ("in pieces and short clauses", piper._CHUNK_FRAMES, True),
    ):
        piper._CHUNK_FRAMES = sizes
        heard = [transcribe(scorer, sound(voice, streamed(t) if cut else [t])) for t in texts]
        errors = sum(map(Levenshtein.distance, map(words, texts), map(words, heard)))
        print(f"{name}: {errors} errors in {total} words, {errors / total:.1%}", flush=True)


def open_model(options: argparse.Namespace) -> LanguageModel:
    settings = LlmSettings(model=options.model, threads=options.threads)
    return open_language_model(settings, Settings().agent.prompt)


def read_ahead(model: LanguageModel, history: list[Message], text: str) -> None:
    """As while the user speaks: all but their last word."""
    list(model.prepare(history))
    list(model.prepare([*history, Message("user", " ".join(text.split()[:-1]))]))


def first_sound(
    model: LanguageModel,
    voice: Voice,
    messages: list[Message],
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """Milliseconds to the first token, the first clause and the first sound."""
    start, cutter, times, clauses = clock(), ClauseCutter(), [], []
    for piece in filter(None, model.reply(messages)):
        times.append(clock())
        if clauses := cutter.feed(piece):
            break
    next(voice.speak((clauses or cutter.finish())[0]), None)
    return [(moment - start) * 1000 for moment in (times[0], times[-1], clock())]


def bench_reply(texts: list[str], options: argparse.Namespace) -> None:
    model, voice = open_model(options), piper.PiperVoice(locate(options.voice))
    done = threading.Event()

    def keep_busy() -> None:
        while options.busy and not done.is_set():
            sound(voice, texts[:1])

    threading.Thread(target=keep_busy, daemon=True).start()
    talk = [
        message
        for turn in range(200 + len(texts))
        for message in (
            Message("user", f"What is {turn} plus one?"),
            Message("assistant", f"The sum of those two numbers is {turn + 1}."),
        )
    ]
    for name, turn in (("turn 2", 2), ("turn 2, all new", 2), ("from turn 200", 200)):
        rows = []
        for count, text in enumerate(texts):
            history = talk[: 2 * (turn - 1 + count * (turn > 2))][-40:]
            read_ahead(model, history, "" if "new" in name else text)
            rows.append(first_sound(model, voice, [*history, Message("user", text)]))
        for stage, times in zip(("text", "clause", "sound"), np.transpose(rows), strict=True):
            report(f"{name}: first {stage}, ms", times)
    steps = list(timed(model.reply([Message("user", "Tell me a story about " + texts[0])])))
    report("a step of reading, ms", (ms for piece, ms in steps if not piece))
    report("a step of writing, ms", (ms for piece, ms in steps if piece))
    done.set()


def starved_ms(steps: list[tuple[str, float]], voice: Voice, slowdown: float) -> float:
    """How long playback would wait for sound, with the model and the voice each on a core."""
    cutter, clock, clauses = ClauseCutter(), 0.0, []
    for piece, ms in steps:
        clock += ms * slowdown
        clauses += [(clause, clock) for clause in cutter.feed(piece)]
    clauses += [(clause, clock) for clause in cutter.finish()]
    made = played = starved = 0.0
    for clause, written in clauses[:3]:
        made = max(made, written)
        for speech, ms in timed(voice.speak(clause)):
            made += ms * slowdown
            starved += max(0.0, made - played) if played else 0
            played = max(played, made) + len(speech.audio) / RATE * 1000
        played += Settings().voice.sentence_pause_ms * ends_sentence(clause)
    return starved


def bench_gaps(texts: list[str], options: argparse.Namespace) -> None:
    model, voice = open_model(options), piper.PiperVoice(locate(options.voice))
    replies = [list(timed(model.reply([Message("user", text)]))) for text in texts]
    for slowdown in (1, 4):
        gaps = (starved_ms(steps, voice, slowdown) for steps in replies)
        report(f"playback starved at slowdown {slowdown}, ms", gaps)


def bench_conversation(texts: list[str], options: argparse.Namespace) -> None:
    """One long visit, in which every fourth reply is interrupted."""
    model, history, replies = open_model(options), [], []
    for turn, text in enumerate(texts):
        list(model.prepare(history))
        history = [*history[-39:], Message("user", text)]
        replies.append(reply := "".join(model.reply(history)))
        print(f"{turn + 1:3} {text}  >  {reply!r}", flush=True)
        heard = " ".join(reply.split()[:3]) + "\u2014" if turn % 4 == 3 else reply
        history.append(Message("assistant", heard))
    alike = sum(
        any(fuzz.ratio(reply, earlier) > 80 for earlier in replies[max(0, n - 5) : n])
        for n, reply in enumerate(replies)
    )
    unfinished = sum(not ends_sentence(reply) for reply in replies)
    print(f"{len(replies)} replies: {alike} like one of the last five, {unfinished} unfinished")


BENCHES = {
    "voice": bench_voice,
    "words": bench_words,
    "reply": bench_reply,
    "gaps": bench_gaps,
    "conversation": bench_conversation,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds text/questions.csv")
    parser.add_argument("bench", choices=BENCHES)
    parser.add_argument("--count", type=int, default=10, help="sentences of 10 to 14 words")
    parser.add_argument("--voice", default=Settings().voice.model)
    parser.add_argument("--model", default=LlmSettings().model)
    parser.add_argument("--threads", type=int, default=LlmSettings().threads)
    parser.add_argument("--busy", action="store_true", help="keep the voice busy beside `reply`")
    options = parser.parse_args()
    with (options.corpus / "text/questions.csv").open(encoding="utf-8", newline="") as file:
        texts = [
            row["text"] for row in csv.DictReader(file) if 10 <= len(row["text"].split()) <= 14
        ]
    texts = [f"{text.capitalize()}?" for text in random.Random(1).sample(texts, options.count)]
    BENCHES[options.bench](texts, options)


if __name__ == "__main__":
    main()
