"""Sounds in a room with no reply and no capture chain: far cheaper than a take.

The voice detector turns most noises away, so takes alone hold too few to learn from.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from appliance.core.sound import RATE, USER_DBFS, Samples, amplitude, silence
from appliance.engines import Floats, finish
from appliance.engines.overlap.classifiers import reverberation_features
from appliance.engines.overlap.moonshine import Findings, MoonshineScorer
from appliance.simulate.room import Response, RoomPaths, convolve, gain_for, with_direct
from scripts.material.rooms import Random, direct_db
from scripts.train.overlap.sounds import Sound, Sounds, varied

_TRANSCRIBED = (*[("noise", False)] * 3, *[("noise", True)] * 2, ("stop", True), ("word", False))
_TRANSCRIBED += ("backchannel", True), ("sentence", True), ("reaction", False)
_ONLY_FRAMED = (*[("sentence", True)] * 18, *[("stop", True), ("backchannel", True)] * 4)


@dataclass(frozen=True)
class Clip:
    sound: Sound  # without its audio
    direct_db: float
    frames: Floats
    found: Findings | None


def clips(
    paths: RoomPaths,
    sounds: Sounds,
    noises: Sequence[Samples],
    scorer: MoonshineScorer,
    rng: Random,
) -> Iterator[Clip]:
    for number, key in enumerate((*_TRANSCRIBED, *_ONLY_FRAMED)):
        sound = varied(sounds[key][rng.integers(len(sounds[key]))], rng)
        far = rng.random() < 0.35
        path = with_direct(paths.far if far else paths.near, rng.normal(0, 2))
        audio = _heard(sound.audio, path, rng.normal(-10 * far, 4), noises, rng)
        found = finish(scorer.examine(audio, "", (), False)) if number < len(_TRANSCRIBED) else None
        frames = reverberation_features(audio).astype(np.float16)
        yield Clip(replace(sound, audio=silence(0)), direct_db(path), frames, found)


def _heard(
    sound: Samples, path: Response, db: float, noises: Sequence[Samples], rng: Random
) -> Samples:
    """From a little before the sound, until it has faded or while it still goes on."""
    wet = convolve(sound, path).astype(np.float32)
    length = min(len(sound) + rng.integers(RATE // 4), round(rng.uniform(0.35, 2.7) * RATE))
    audio = np.concatenate([silence(0.25), gain_for(wet, db) * wet[:length]])
    audio += rng.normal(0, amplitude(USER_DBFS + rng.uniform(-44, -27)), len(audio))
    if rng.random() < 0.4:
        noise = noises[rng.integers(len(noises))]
        stretch = noise.take(rng.integers(len(noise)) + np.arange(len(audio)), mode="wrap")
        audio += stretch * (amplitude(USER_DBFS + rng.uniform(-30, -16)) / noise.std())
    return audio
