#!/usr/bin/env python3
"""How often the wake phrase is heard, and how often other sounds wake the appliance.

`tune` prints the spotter's `WEIGHTS`, and `judge` the rates on other phrases. Both leave out the
capture chain. `simulate` takes a sample of the same calls through the whole appliance.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from appliance.engines.wake import moonshine as wake
from scripts.material import wake_takes as takes
from scripts.material.trials import Corpus, spread
from scripts.material.wake_looks import Examiner, Found
from scripts.material.wake_scenes import simulate
from scripts.material.wake_takes import Material, Take

THRESHOLDS = (0.2, 0.5, 0.8)
# What one example of a wrong wake weighs against one of the phrase.
WRONG = {"near misses": 0.5, "people, desk": 0.5, "corpus": 10.0, "talk": 10.0}


class Trial(NamedTuple):
    take: Take
    phrase: str
    wanted: bool
    found: list[Found]
    seconds: float
    phrase_end: float

    def wake(self, threshold: float) -> Found | None:
        return next((each for each in self.found if each.evidence.chance >= threshold), None)


def trials(corpus: Corpus, material: Material, hours: float) -> Iterator[Trial]:
    examine, talked = Examiner(), 0.0
    sources = takes.calls(corpus, material), takes.recordings(corpus, material)
    for take in chain(*sources, takes.talk(material)):
        if take.kind == "talk" and talked >= hours * 3600:
            return
        seconds, end, found = examine(take)
        talked += seconds * (take.kind == "talk")
        for phrase, each in found.items():
            yield Trial(take, phrase, phrase in take.holds, each, seconds, end)


def tuned(done: list[Trial]) -> list[float]:
    """A trial is decided by its likeliest look, so the choice of looks and the fit take turns."""
    done = [trial for trial in done if trial.found]
    looks = [np.array([each.evidence.inputs for each in trial.found]) for trial in done]
    labels = [trial.wanted for trial in done]
    shares = [1.0 if trial.wanted else WRONG[trial.take.kind] for trial in done]
    weights = -np.eye(looks[0].shape[1])[1]
    for _ in range(4):
        best = [rows[(rows @ weights).argmax(), 1:] for rows in looks]
        model = LogisticRegression(C=1, max_iter=1000).fit(best, labels, shares)
        weights = np.concatenate([model.intercept_, model.coef_[0]])
    return weights.round(2).tolist()


def report(done: list[Trial], misses: bool) -> None:
    groups = defaultdict(list)
    for trial in done:
        groups["heard" if trial.wanted else "wrong", trial.take.kind].append(trial)
        if trial.take.kind in ("desk", "television"):
            groups["voice", f"{trial.take.voice}, {trial.take.kind}"].append(trial)
        if trial.wanted and trial.take.kind.endswith(("desk", "television")):
            groups["phrase", f"{trial.phrase}, {trial.take.kind}"].append(trial)
    print(f"{'wakes at a threshold of':44}", *(f"{each:5}" for each in THRESHOLDS), "   of")
    for (what, which), group in sorted(groups.items()):
        counts = (sum(bool(trial.wake(each)) for trial in group) for each in THRESHOLDS)
        hours = sum({trial.take.name: trial.seconds for trial in group}.values()) / 3600
        length = f"({hours:.2f} hours)" if which == "talk" else ""
        print(f"{what:7}{which:37}", *(f"{count:5}" for count in (*counts, len(group))), length)
    for kind in "desk", "television":
        woken = [(trial.wake(0.5), trial.phrase_end) for trial in groups["heard", kind]]
        delays = [1000 * (found.at - end) for found, end in woken if found]
        print(f"ms from the phrase's end to the look that wakes it, {kind}: {spread(delays)}")
    for trial in done if misses else ():
        if bool(trial.wake(0.5)) != trial.wanted:
            best = max(trial.found, key=lambda each: each.evidence.chance, default=None)
            seen = best and (
                best.words,
                *np.round([best.evidence.chance, *best.evidence], 1).tolist(),
            )
            print("missed" if trial.wanted else "WOKE", repr(trial.phrase), trial.take.name, seen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("tune", "judge", "simulate"))
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--hours", type=float, help="of talk; default 0.5 to tune, 2 to judge")
    parser.add_argument("--trials", type=int, default=16, help="in each room, to simulate")
    parser.add_argument("--slowdown", type=float, default=1)
    parser.add_argument("--misses", action="store_true", help="print each one")
    args = parser.parse_args()
    corpus = Corpus(args.corpus, 0)
    if args.task == "simulate":
        simulate(corpus, args.trials, args.slowdown, args.misses)
        return
    material, hours = (takes.TUNE, 0.5) if args.task == "tune" else (takes.JUDGE, 2)
    done = list(trials(corpus, material, hours if args.hours is None else args.hours))
    if args.task == "tune":
        wake.WEIGHTS = tuple(tuned(done))
        print("weights:", wake.WEIGHTS)
    report(done, args.misses)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
