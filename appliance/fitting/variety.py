"""Makes many talkers of one voice."""

import numpy as np
import soxr

from appliance.core.sound import RATE, Samples, active_level, amplitude
from appliance.simulate.room import convolve, impulse_response

Random = np.random.Generator


def stretched(audio: Samples, factor: float) -> Samples:
    """Slower and from a larger throat, or the reverse."""
    return np.asarray(soxr.resample(audio, RATE, round(RATE * factor, -2), "MQ"), np.float32)


def placed(audio: Samples, rng: Random, rt60: float, direct_db: float, db: float = 0) -> Samples:
    """As the microphone gets it, `db` above an active level of 0.05."""
    response = impulse_response(rng, rt60, direct_db, lifelike=rng.random() < 0.5)
    sound = convolve(audio, response).astype(np.float32)
    return sound * np.float32(0.05 * amplitude(db) / active_level(sound))


def hiss(length: int, rng: Random, db: float = -34) -> Samples:
    return rng.standard_normal(length, np.float32) * np.float32(0.05 * amplitude(db))


def varied(audio: Samples, rival: Samples, rng: Random) -> Samples:
    """Another throat, microphone and room, with noise and often a fainter talker."""
    audio = stretched(audio, np.exp(rng.uniform(-0.18, 0.18)))
    audio = np.pad(audio, (rng.integers(800, RATE // 2), rng.integers(800, RATE // 4)))
    length = len(audio)
    sound = placed(audio, rng, rng.uniform(0.1, 0.65), rng.uniform(-1, 16))[:length]
    if rng.random() < 0.4:
        rival = np.resize(np.roll(rival, rng.integers(len(rival))), length)
        sound += placed(rival, rng, 0.4, -3, rng.uniform(-22, -7))[:length]
    noise = _coloured(hiss(length, rng), rng, 9)
    noise *= active_level(sound) * amplitude(rng.uniform(-40, -10)) / noise.std()
    return _coloured(sound + noise, rng, 4, telephone=rng.random() < 0.12)


def _coloured(audio: Samples, rng: Random, spread_db: float, telephone: bool = False) -> Samples:
    size = 1 << len(audio).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    shape = 10 ** (np.interp(hertz, [0, 300, 1000, 3000, 8000], rng.normal(0, spread_db, 5)) / 20)
    shape *= (hertz > 60) * (hertz < (3700 if telephone else RATE))
    return np.fft.irfft(np.fft.rfft(audio, size) * shape)[: len(audio)].astype(np.float32)
