"""Puts dry speech in rooms and noise. Levels are in decibels above a nominal user."""

from collections.abc import Sequence

import numpy as np
import soxr

from appliance.core.sound import RATE, USER_DBFS, Samples, amplitude
from appliance.simulate.room import ROOMS, Response, convolve, gain_for, impulse_response
from scripts.material.made_noises import made_noise
from scripts.material.wake_voices import Random

_DESK = ROOMS["desk"]


def stretched(audio: Samples, factor: float) -> Samples:
    """Slower and from a larger throat, or the reverse."""
    return np.asarray(soxr.resample(audio, RATE, round(RATE * factor, -2), "MQ"), np.float32)


def through(audio: Samples, response: Response | Samples) -> Samples:
    """The reverberation stops where the sound does, so pad it first."""
    sound = convolve(audio, response.astype(np.float32))[: len(audio)]
    return sound * np.float32(gain_for(sound, 0))


def at_desk(audio: Samples, rng: Random) -> Samples:
    return _placed(audio, rng, _DESK.rt60, _DESK.user_direct_db)


def across_the_room(audio: Samples, rng: Random) -> Samples:
    return _placed(audio, rng, _DESK.rt60, _DESK.far_direct_db)


def in_any_room(audio: Samples, rng: Random) -> Samples:
    rt60 = rng.choice([0.15, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.9])
    return _placed(audio, rng, rt60, rng.uniform(-1, 14))


def _placed(audio: Samples, rng: Random, rt60: float, direct_db: float) -> Samples:
    return through(audio, impulse_response(rng, rt60, direct_db, lifelike=rng.random() < 0.5))


def from_any_talker(audio: Samples, rng: Random) -> Samples:
    """From another throat, in any room, with some quiet on each side."""
    audio = stretched(audio, np.exp(rng.uniform(-0.16, 0.16)))
    return in_any_room(np.pad(audio, rng.integers(RATE // 10, 2 * RATE // 5, 2)), rng)


def broken_off(audio: Samples, end: int) -> Samples:
    """It fades for 20 ms, as a voice does."""
    kept = audio[:end]
    return kept * np.minimum(np.arange(len(kept), 0, -1, np.float32) / (RATE // 50), 1)


def hiss(length: int, rng: Random) -> Samples:
    level = amplitude(USER_DBFS + _DESK.noise_db)
    return rng.standard_normal(length, np.float32) * np.float32(level)


def excerpt(background: Samples, length: int, rng: Random, db: float) -> Samples:
    """Any part of a recording, the whole of which is at the level `db`."""
    part = background.take(np.arange(length) + rng.integers(len(background)), mode="wrap")
    return part * np.float32(amplitude(USER_DBFS + db) / background[::16].std())


def in_any_noise(
    voice: Samples, backgrounds: Sequence[Samples], rng: Random, noisy: float = 0.6
) -> Samples:
    """Through any microphone. `noisy` is the share of sounds that get a background."""
    length = len(voice)
    noise = excerpt(_coloured(hiss(length, rng), rng, 9), length, rng, rng.uniform(-45, -20))
    if rng.random() < noisy:
        background = backgrounds[rng.integers(len(backgrounds))]
        noise += excerpt(background, length, rng, rng.uniform(-18, -7))
    if rng.random() < 0.1:
        noise += excerpt(np.pad(made_noise(rng), (0, RATE)), length, rng, rng.uniform(-24, -12))
    return _coloured(voice + noise, rng, 4)


def _coloured(audio: Samples, rng: Random, spread_db: float) -> Samples:
    """With a smooth random frequency response."""
    size = 1 << len(audio).bit_length()
    points = [0, 300, 1000, 3000, 8000]
    db = np.interp(np.fft.rfftfreq(size, 1 / RATE), points, rng.normal(0, spread_db, len(points)))
    return np.fft.irfft(np.fft.rfft(audio, size) * 10 ** (db.astype(np.float32) / 20))[: len(audio)]
