"""Dictated numbers and spelled words, as a microphone in a measured room would get them."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.core.sound import RATE, USER_DBFS, Samples, amplitude, silence
from appliance.core.sound_files import read_recording
from appliance.simulate.room import ROOMS, convolve, gain_for
from scripts.material.trials import manifest

# Every other speaker and two of the rooms took no part in tuning.
PARTS = {"tuning": ("mit_h025", "rostock"), "held-out": ("mit_h042", "mit_h110")}
FIGURES = dict(
    zip("oh zero one two three four five six seven eight nine".split(), "00123456789", strict=True)  # noqa: SIM905
)


class Dictated(NamedTuple):
    name: str
    kind: str  # "digits" or "letters"
    value: str
    audio: Samples


def recordings(folder: Path, part: str) -> Iterator[Dictated]:
    rows = [row for row in manifest(folder) if row["kind"] == "dictation"]
    speakers = sorted({row["speaker"] for row in rows})[list(PARTS).index(part) :: 2]
    for row in rows:
        if row["speaker"] in speakers:
            value = "".join(FIGURES.get(word, word) for word in row["text"].split())
            yield Dictated(row["file"], row["label"], value, read_recording(folder / row["file"]))


def in_room(folder: Path, room: str, dry: Samples) -> Samples:
    """At a nominal user's level, over the hiss of the simulator's desk."""
    response = read_recording(next((folder / "rooms").glob(f"{room}*")))
    response = response[max(0, int(np.abs(response).argmax()) - 8) :]
    dry = np.concatenate([silence(0.3), dry])
    wet = np.pad(convolve(dry, response.astype(float)), (0, RATE))[: len(dry) + RATE // 2]
    hiss = np.random.default_rng(zlib.crc32(dry.tobytes())).standard_normal(len(wet))
    hiss *= amplitude(USER_DBFS + ROOMS["desk"].noise_db)
    return np.asarray(wet * gain_for(wet, 0) + hiss, np.float32)
