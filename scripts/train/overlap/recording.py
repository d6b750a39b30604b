"""Makes the training set, a room at a time. Each room has a seed of its own."""

from functools import cache
from pathlib import Path

import numpy as np
from joblib import Memory
from tqdm import trange

from appliance.core.sound import Samples
from appliance.core.sound_files import read_recording
from appliance.engines.overlap.moonshine import MoonshineScorer
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer
from appliance.models import locate
from appliance.settings.interruption import InterruptionSettings
from scripts.material.rooms import random_paths
from scripts.material.trials import is_for_training, manifest
from scripts.train.overlap.clips import Clip, clips
from scripts.train.overlap.looks import Look, looks
from scripts.train.overlap.sounds import Sounds, by_kind
from scripts.train.overlap.takes import sitting


def record_looks(folder: Path, rooms: int, memory: Memory) -> list[list[Look]]:
    sounds = memory.cache(by_kind)(folder)
    record_room = memory.cache(_record_room, ignore=["sounds"])
    return [record_room(number, folder, sounds) for number in trange(rooms, desc="Rooms")]


def record_clips(folder: Path, rooms: int, memory: Memory) -> list[Clip]:
    sounds = memory.cache(by_kind)(folder)
    record_room = memory.cache(_clips_in_room, ignore=["sounds"])
    return [clip for at in trange(rooms, desc="Clips") for clip in record_room(at, folder, sounds)]


def _clips_in_room(number: int, folder: Path, sounds: Sounds) -> list[Clip]:
    rng = np.random.default_rng([number, 1])
    paths = random_paths(rng, _recordings(folder, "rooms"))
    return list(clips(paths, sounds, _recordings(folder, "backgrounds"), _scorer(), rng))


def _record_room(number: int, folder: Path, sounds: Sounds) -> list[Look]:
    rng = np.random.default_rng(number)
    paths = random_paths(rng, _recordings(folder, "rooms"))
    recorded = sitting(paths, sounds, _recordings(folder, "backgrounds"), rng)
    return list(looks(recorded, _scorer(), rng))


@cache
def _recordings(folder: Path, kind: str) -> list[Samples]:
    rows = (row for row in manifest(folder) if row["kind"] == kind and is_for_training(row))
    return [read_recording(folder / row["file"]) for row in rows if row["label"] != "meeting_talk"]


@cache
def _scorer() -> MoonshineScorer:
    return MoonshineScorer(MoonshineRecognizer(locate("moonshine-tiny")), InterruptionSettings())
