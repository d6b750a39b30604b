"""What the simulator's benchmarks share: recorded clips, rooms and the command line."""

import argparse
import csv
import itertools
import json
import random
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from appliance.core.events import Event
from appliance.core.sound import RATE, Samples
from appliance.core.sound_files import read_recording
from appliance.simulate.room import ROOMS, Room, measured_paths
from appliance.simulate.simulation import Simulation

# Decibels from a nominal user, and how far they spread.
LEVELS = {"bystander": (-12, 2), "distant": (-12, 2), "soft": (-8, 1)}
_FREE_LICENCES = ("CC BY 4.0", "CC BY 3.0", "Apache-2.0", "CC0", "CMU BSD")
_HELD_OUT_ROOMS = ("hallway_elementaryschool", "office_meetingroom")


@dataclass(frozen=True)
class Clip:
    name: str
    text: str
    audio: Samples
    start: float
    end: float
    extra: dict

    @property
    def speech(self) -> Samples:
        return self.audio[round(self.start * RATE) : round(self.end * RATE)]


def manifest(folder: Path) -> list[dict[str, str]]:
    """A row for each recording in the folder; docs/benchmarks.md names the columns."""
    with (folder / "manifest.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def is_set_aside(row: dict[str, str]) -> bool:
    """A quarter of the speakers and two rooms take no part in training or tuning."""
    if row["kind"] == "rooms":
        return row["label"] in _HELD_OUT_ROOMS
    return row["kind"] != "backgrounds" and zlib.crc32(row["speaker"].encode()) % 4 == 0


def is_for_training(row: dict[str, str]) -> bool:
    return row["licence"].startswith(_FREE_LICENCES) and not is_set_aside(row)


SPEAKERS = {"set-aside": is_set_aside, "tuning": lambda row: not is_set_aside(row), "all": bool}


class Corpus:
    """Draws clips from a folder of recordings."""

    def __init__(self, folder: Path, seed: int, speakers: str = "all"):
        self.folder, self.random = folder, random.Random(seed)
        rows = manifest(folder)
        self.rows = [row for row in rows if row["kind"] == "backgrounds" or SPEAKERS[speakers](row)]

    def clips(self, kind: str, keep: Callable[[dict], object] = bool) -> Iterator[Clip]:
        rows = [row for row in self.rows if row["kind"] == kind and keep(row)]
        self.random.shuffle(rows)
        return map(self.load, itertools.cycle(rows))

    def sentences(self) -> Iterator[Clip]:
        def whole(row: dict) -> bool:
            return len(row["text"].split()) >= 4 and float(row["seconds"]) <= 4.5

        return interleave(self.clips("turns", whole), self.clips("requests", whole))

    def level(self, kind: str) -> float:
        middle, spread = LEVELS.get(kind, (0, 4))
        return middle + self.random.uniform(-spread, spread)

    def room(self, args: argparse.Namespace, seed: int) -> Room:
        kitchen = next(self.clips("backgrounds", lambda row: row["label"] == "dishes")).audio
        changes = {"mic_db": args.mic_db, "lifelike": args.lifelike, "delay_ms": 60}
        background = kitchen if args.room == "kiosk" else None
        paths = measured_paths(read_recording(args.measured)) if args.measured else None
        return Room(replace(ROOMS[args.room], **changes), seed, background, paths)

    def load(self, row: dict) -> Clip:
        audio = read_recording(self.folder / row["file"])
        start, end = float(row["speech_start"] or 0), float(row["speech_end"] or len(audio) / RATE)
        return Clip(
            row["file"], row["text"] or row["label"], audio, start, end, json.loads(row["extra"])
        )


def interleave(*sources: Iterator[Clip]) -> Iterator[Clip]:
    while True:
        yield from map(next, sources)


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--room", choices=ROOMS, default="desk")
    parser.add_argument("--measured", type=Path, help="a real room's impulse response")
    parser.add_argument("--speakers", choices=SPEAKERS, default="set-aside")
    parser.add_argument("--trials", type=int, default=20, help="of each kind")
    parser.add_argument("--kinds", nargs="+", help="only these kinds of trial")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mic-db", type=float, default=0)
    parser.add_argument("--lifelike", action="store_true", help="rooms with early reflections")
    parser.add_argument("--slowdown", type=float, default=1)
    parser.add_argument("--cores", type=int, default=4)
    parser.add_argument("--chat", action="store_true", help="the language model writes the replies")
    parser.add_argument("--misses", action="store_true", help="print what happened in each miss")
    return parser


def levels(blocks: list[Samples]) -> np.ndarray:
    return np.sqrt(np.square(blocks).mean(axis=1))


def spread(values: list[float]) -> str:
    """Median and 90th percentile."""
    return "{:.0f}, {:.0f}".format(*np.percentile(values, [50, 90])) if values else "-"


def explain(sim: Simulation, since: float, heading: str) -> None:
    print(f"--- {heading}")
    for event in sim.emitted(Event, since):
        fields = " ".join(f"{key}={value!r}" for key, value in event.as_dict(words=True).items())
        print(f"  {event.time - since:5.2f} {event.kind} {fields}")
