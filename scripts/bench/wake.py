#!/usr/bin/env python3
"""How often the wake phrase is heard, and how often other sounds wake the appliance.

Needs Debian's flite, espeak-ng and wordnet-base.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from threadpoolctl import threadpool_limits

from appliance.audio.capture import Capture
from appliance.core.sound import RATE
from appliance.engines import finish
from appliance.engines.stt.moonshine.model import Moonshine
from appliance.engines.wake.moonshine import MoonshineSpotter
from appliance.models import locate
from appliance.settings import Settings
from scripts.material import wake_takes as takes
from scripts.material.trials import Corpus, spread
from scripts.material.wake_scenes import simulate
from scripts.material.wake_takes import Passage, Take
from scripts.material.wake_windows import captured, labelled, windows

DEFAULTS = Settings()
THRESHOLD = DEFAULTS.listening.wake_threshold
THRESHOLDS = (0.2, 0.5, THRESHOLD)
PARTS = ("calls", "near", "typed", "talk", "whole")


def judge_takes(spotter: MoonshineSpotter, material: Iterable[Take], verbose: bool) -> None:
    """Through the capture chain, which goes on from one take to the next."""
    capture = Capture(locate("silero-vad"), DEFAULTS.interruption.vad_threshold)
    chances, delays = defaultdict(list), defaultdict(list)
    for take in material:
        best = dict.fromkeys(take.phrases, 0.0)
        for window in windows(captured(take.mic, capture)):
            if not (unheard := [phrase for phrase in best if best[phrase] < THRESHOLD]):
                continue
            sound = finish(spotter.encode(window.audio))
            for phrase in unheard:
                if found := finish(spotter.detect(sound, phrase, window.new)):
                    best[phrase] = max(best[phrase], found.chance)
                if best[phrase] >= THRESHOLD and take.speech_end:
                    delays[take.row].append(1000 * (window.ends_at - take.speech_end))
        chances[take.row] += best.values()
        if verbose:
            print(take.row, take.name, {phrase: round(best[phrase], 2) for phrase in best})
    for row, values in chances.items():
        report(row, values, f"of {len(values)}; ms after its end: {spread(delays[row])}")


def judge_talk(spotter: MoonshineSpotter, material: Iterable[Passage], hours: float) -> None:
    """A passage counts once for each phrase that it would have been taken for."""
    chances, spent, seconds = defaultdict(list), defaultdict(float), 0.0
    for passage in material:
        best = dict.fromkeys(passage.phrases, 0.0)
        for window in windows(labelled(passage.mic, passage.voice)):
            began = time.process_time()
            sound = finish(spotter.encode(window.audio))
            spent["encoding"] += time.process_time() - began
            for phrase in best:
                began = time.process_time()
                if found := finish(spotter.detect(sound, phrase, window.new)):
                    best[phrase] = max(best[phrase], found.chance)
                spent[phrase] += time.process_time() - began
        for phrase, chance in best.items():
            chances[phrase].append(chance)
            if chance >= THRESHOLD:
                print(f"{phrase!r} at {chance:.2f} in: {passage.text}", flush=True)
        if (seconds := seconds + len(passage.mic) / RATE) >= hours * 3600:
            break
    for phrase, values in chances.items():
        load = (spent["encoding"] + spent[phrase]) / seconds
        report(f"talk: {phrase}", values, f"in {seconds / 3600:.2f} hours; {load:.1%} of a core")


def report(row: str, chances: list[float], remark: str) -> None:
    counts = (sum(chance >= threshold for chance in chances) for threshold in THRESHOLDS)
    print(f"{row:32}", *(f"{count:5}" for count in counts), "", remark, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--places", nargs="+", choices=takes.PLACES, default=takes.PLACES)
    parser.add_argument(
        "--phrases",
        nargs="+",
        choices=takes.RECORDED,
        default=["alexa", "view glass"],
        help="develop on computer, and keep the others for judging",
    )
    parser.add_argument("--hours", type=float, default=3, help="of talk")
    parser.add_argument("--trials", type=int, default=12, help="of the whole appliance, a place")
    parser.add_argument("--verbose", action="store_true", help="print each trial")
    args = parser.parse_args()
    corpus, spotter = Corpus(args.corpus, 0), MoonshineSpotter(Moonshine(locate("moonshine-tiny")))
    print(f"{'wakes at a threshold of':32}", *(f"{threshold:5}" for threshold in THRESHOLDS))
    if "calls" in args.parts:
        judge_takes(spotter, takes.calls(corpus, args.phrases, args.places), args.verbose)
    if "near" in args.parts:
        judge_takes(spotter, takes.near_misses(corpus, args.phrases), args.verbose)
    if "typed" in args.parts:
        judge_takes(spotter, takes.synthesised(corpus), args.verbose)
    if "talk" in args.parts:
        judge_talk(spotter, takes.talk(corpus), args.hours)
    if "whole" in args.parts:
        simulate(corpus, args.phrases, args.trials, args.verbose)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
