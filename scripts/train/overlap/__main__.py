"""Trains appliance/engines/overlap/classifiers.npz. It needs torch.

The verdict network must see scores as they are on new voices. So each third of the speakers is
scored by networks that were fitted on the other two, and the report is made in the same way.
Recordings that are set aside for the benchmarks, or are not free to use, are never read.
"""

import argparse
import zlib
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from joblib import Memory

from appliance.dialogue.loading.opening import open_dialogue
from appliance.engines.overlap import classifiers
from appliance.engines.overlap.classifiers import Perceptron, pooled_nearness
from appliance.engines.overlap.moonshine import weigh
from appliance.settings import Settings
from scripts.train.overlap.clips import Clip
from scripts.train.overlap.looks import Look
from scripts.train.overlap.recording import record_clips, record_looks
from scripts.train.overlap.scores import fit_scores
from scripts.train.overlap.situations import Scored, examples
from scripts.train.overlap.sounds import Sound
from scripts.train.overlap.verdicts import Parser, fit_verdict, judged, report

FOLDS, ROOMS, SITUATIONS = 3, 200, 5


def fold(sound: Sound) -> int:
    return zlib.crc32(sound.speaker.encode()) % FOLDS


def fit_by_fold(folder: Path, rooms: int, memory: Memory) -> list[dict[str, Perceptron]]:
    """Each leaves out one fold, and the last none."""
    looks: list[Look] = list(chain(*record_looks(folder, rooms, memory)))
    clips: list[Clip] = record_clips(folder, rooms, memory)
    return [
        fit_scores(
            [look for look in looks if fold(look.take.sound) != left_out],
            [clip for clip in clips if fold(clip.sound) != left_out],
        )
        for left_out in range(FOLDS + 1)
    ]


def scored(look: Look, by_fold: list[dict[str, Perceptron]]) -> Scored:
    networks = by_fold[fold(look.take.sound)].__getitem__
    return look, weigh(look.found, pooled_nearness(look.frames, networks), networks, True)


def validate(rooms: list[list[Scored]], parse: Parser) -> None:
    """The verdict network is judged in every fourth room, without having seen those."""
    rng = np.random.default_rng(1)
    network = fit([room for number, room in enumerate(rooms) if number % 4], parse)
    unseen = (example for room in rooms[::4] for example in examples(room, rng, changed=False))
    report([(example, judged(example, network, parse)) for example in unseen])


def fit(rooms: list[list[Scored]], parse: Parser) -> Perceptron:
    rng = np.random.default_rng(0)
    return fit_verdict([*chain(*(examples(room, rng) for room in rooms * SITUATIONS))], parse)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of recordings")
    parser.add_argument("--rooms", type=int, default=ROOMS)
    parser.add_argument("--cache", type=Path, help="keeps the slow stages between runs")
    args = parser.parse_args()
    torch.manual_seed(0)
    memory, parse = Memory(args.cache, verbose=0), cache(open_dialogue(Settings()).parse)
    by_fold = memory.cache(fit_by_fold, ignore=["memory"])(args.corpus, args.rooms, memory)
    recorded = record_looks(args.corpus, args.rooms, memory)
    rooms = [[scored(look, by_fold) for look in looks] for looks in recorded]
    validate(rooms, parse)
    stored = {
        f"{name}{index}": layer.astype(np.float16)
        for name, network in (by_fold[-1] | {"verdict": fit(rooms, parse)}).items()
        for index, layer in enumerate(network.layers)
    }
    np.savez_compressed(Path(classifiers.__file__).with_name(classifiers.FILE), **stored)


if __name__ == "__main__":
    main()
