"""Synthesised sounds that are not speech, for training where recordings may not be used."""

import numpy as np
from scipy.signal import lfilter

from appliance.core.sound import RATE, Samples

Random = np.random.Generator


def made_noise(rng: Random) -> Samples:
    makers = (_cry, _laugh, _cough, _knocks, _tone, _creak, _rush, _bubbles)
    sound = makers[rng.integers(len(makers))](rng)
    return (sound / np.abs(sound).max()).astype(np.float32)


def _wander(rng: Random, length: int, points: int, low: float, high: float) -> np.ndarray:
    return np.interp(
        np.linspace(0, points - 1, length), range(points), rng.uniform(low, high, points)
    )


def _resonate(sound: np.ndarray, hertz: float, width: float) -> np.ndarray:
    radius = np.exp(-np.pi * width / RATE)
    rung = lfilter(
        [1, 0, -1], [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2], sound
    )
    return rung / rung.std()


def _throat(rng: Random):
    """A filter with the resonances of one open vowel."""
    formants = rng.uniform([500, 1100, 2300, 3400], [1000, 1900, 3100, 4800])
    gains, width = rng.uniform(0.2, 1, 4) * [1, 0.8, 0.5, 0.3], rng.uniform(90, 350)
    return lambda x: sum(g * _resonate(x, f, width) for f, g in zip(formants, gains, strict=True))


def _buzz(pitch: np.ndarray, tilt: float) -> np.ndarray:
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return sum(np.sin(n * phase) * (n * pitch < 7500) / n**tilt for n in range(1, 20))


def _swell(length: int, attack: float, decay: float) -> np.ndarray:
    seconds = np.arange(length) / RATE
    fade = np.minimum((seconds[-1] - seconds) / 0.02, 1)
    return np.minimum(seconds / attack, 1) * np.exp(-seconds / decay) * fade


def _length(rng: Random, low: float, high: float) -> int:
    return round(rng.uniform(low, high) * RATE)


def _series(rng: Random, sounds: list[np.ndarray], gap: float) -> np.ndarray:
    parts = [np.pad(s * rng.uniform(0.5, 1), (0, _length(rng, gap / 2, gap))) for s in sounds]
    return np.concatenate(parts)


def _cry(rng: Random) -> np.ndarray:
    """A cat or a baby: one long, high vowel whose mouth opens and closes."""
    length, base = _length(rng, 0.4, 1.6), rng.uniform(330, 850)
    arch = np.sin(np.linspace(0.3, 2.9, length))
    pitch = base * (0.75 + 0.3 * arch) * _wander(rng, length, rng.integers(3, 30), 0.95, 1.05)
    source = _buzz(pitch, rng.uniform(0.3, 1.2)) + rng.normal(0, rng.uniform(0, 0.2), length)
    return (_throat(rng)(source) * arch + _throat(rng)(source) * (1 - arch)) * arch


def _laugh(rng: Random) -> np.ndarray:
    throat, base, breath = _throat(rng), rng.uniform(160, 480), rng.uniform(0.1, 0.8)
    bursts = []
    for index in range(rng.integers(3, 9)):
        length = _length(rng, 0.11, 0.18)
        pitch = base * 0.96**index * np.linspace(1.1, 0.85, length) * rng.uniform(0.9, 1.1)
        voiced = _buzz(pitch, 1) * np.hanning(length) ** 3
        bursts.append(throat(voiced + rng.normal(0, breath / 2, length) * np.hanning(length)))
    return _series(rng, bursts, 0.07)


def _cough(rng: Random) -> np.ndarray:
    throat, bursts = _throat(rng), []
    for _ in range(rng.integers(1, 4)):
        length = _length(rng, 0.2, 0.45)
        air = rng.normal(size=length) * _swell(length, 0.008, rng.uniform(0.04, 0.15))
        pitch = rng.uniform(150, 400) * _wander(rng, length, 12, 0.8, 1.2)
        voiced = _buzz(pitch, 1) * np.hanning(length) ** 4 * rng.uniform(0, 0.6)
        bursts.append(throat(air + voiced) + air * rng.uniform(0, 2))
    return _series(rng, bursts, 0.2)


def _knocks(rng: Random) -> np.ndarray:
    """Anything struck: a door, keys, a glass."""
    modes = np.exp(rng.uniform(np.log(90), np.log(7000))) * rng.uniform(0.5, 2, 5)
    width, decay = np.exp(rng.uniform(1.5, 6.5)), rng.uniform(0.002, 0.03)
    hits = []
    for _ in range(rng.integers(1, 8)):
        length = _length(rng, 0.08, 0.3)
        strike = rng.normal(size=length) * _swell(length, 0.001, decay)
        hits.append(sum(_resonate(strike, min(mode, 7600), width) for mode in modes))
    return _series(rng, hits, rng.uniform(0.01, 0.3))


def _tone(rng: Random) -> np.ndarray:
    """A horn, an alarm or a siren."""
    length = _length(rng, 0.1, 1.5)
    sweep = np.sin(np.arange(length) / RATE * rng.uniform(1, 25)) * rng.choice([0, 0, 0.1, 0.3])
    pitch, tilt = np.exp(rng.uniform(5.5, 7.8)) * (1 + sweep), rng.uniform(0.3, 3)
    sound = _buzz(pitch, tilt) + _buzz(pitch * 1.22, tilt) * rng.integers(2)
    return _series(rng, [sound * _swell(length, 0.01, 9)] * (1 + 12000 // length), 0.15)


def _creak(rng: Random) -> np.ndarray:
    length = _length(rng, 0.4, 1.8)
    rate = np.exp(rng.uniform(3, 6.3)) * _wander(rng, length, 8, 0.5, 1.5)
    slips = np.diff(np.floor(np.cumsum(rate) / RATE), prepend=0)
    wood = sum(_resonate(slips, hertz, 60) for hertz in rng.uniform(200, 4000, 6))
    return wood * _wander(rng, length, 6, 0.1, 1)


def _rush(rng: Random) -> np.ndarray:
    """Breath, steam or running water."""
    length = _length(rng, 0.3, 2)
    air = rng.normal(size=length)
    shaped = _throat(rng)(air) if rng.integers(2) else _resonate(air, rng.uniform(200, 5000), 1500)
    return shaped * np.hanning(length) ** 0.5 * _wander(rng, length, rng.integers(2, 20), 0.3, 1)


def _bubbles(rng: Random) -> np.ndarray:
    drops, base = [], rng.uniform(250, 1500)
    for _ in range(rng.integers(4, 25)):
        length = _length(rng, 0.03, 0.09)
        pitch = base * rng.uniform(0.6, 1.8) * np.linspace(1, 1.4, length)
        drops.append((_buzz(pitch, 4) + rng.normal(0, 0.1, length)) * _swell(length, 0.003, 0.02))
    return _series(rng, drops, rng.uniform(0.01, 0.15))
