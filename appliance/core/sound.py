"""Sound as it is everywhere inside the appliance: mono float32 at 16 kHz."""

import math

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
BLOCK = 160
BLOCK_SECONDS = BLOCK / RATE
USER_DBFS = -36.0  # a nominal user's active speech level at a nominal microphone
_KNEE, _CEILING = 0.7, 0.98

Samples = NDArray[np.float32]


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def amplitude(db: float) -> float:
    return float(10 ** (db / 20))


def decibels(power: float) -> float:
    return 10 * math.log10(power + 1e-12)


def shown_db(power: float | np.floating) -> float:
    """A level for the operator: to a tenth of a decibel, and -100 for digital silence."""
    return round(max(decibels(float(power)), -100.0), 1)


def blocks(seconds: float) -> int:
    return round(seconds / BLOCK_SECONDS)


def block_power(audio: Samples) -> Samples:
    whole = audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK)
    return np.asarray(np.square(whole).mean(axis=1), np.float32)


def active_level(audio: Samples) -> float:
    """RMS of the blocks that are not pauses: those within 25 dB of the loudest."""
    power = block_power(audio)
    return float(np.sqrt(power[power >= power.max() * amplitude(-25) ** 2].mean()))


def limit(audio: Samples) -> Samples:
    """Round off the peaks that would clip."""
    room = _CEILING - _KNEE
    kept = np.clip(audio, -_KNEE, _KNEE)
    return np.asarray(kept + room * np.tanh((audio - kept) / room), np.float32)
