"""What can be heard in a scene: recordings, synthesised visitors, and a few made-up noises."""

from functools import cache

import numpy as np

from appliance.engines.clauses import split_clauses
from appliance.engines.piper import PiperVoice
from appliance.models import locate
from appliance.sound import RATE, Samples, silence


@cache
def _voice(name: str) -> PiperVoice:
    return PiperVoice(locate(name))


@cache
def spoken(text: str, voice: str = "john") -> Samples:
    parts = [silence(0)]
    for clause in split_clauses(text):
        parts += [silence(0.12)] if len(parts) > 1 else []
        parts += [speech.audio for speech in _voice(voice).speak(clause)]
    return np.concatenate(parts)


def noise(kind: str, voice: str = "john") -> Samples:
    rng = np.random.default_rng(0)
    if kind == "mumble":
        return _coloured(spoken("Well, I don't really know.", voice)[::-1], 250, 200)
    if kind == "fan":
        hum = np.sin(2 * np.pi * 100 * np.arange(4 * RATE) / RATE) * 0.05
        return (_coloured(rng.standard_normal(4 * RATE), 200, 500) + hum).astype(np.float32)
    decay, centre, width = (0.07, 900, 1200) if kind == "cough" else (0.02, 250, 200)
    seconds = np.arange(RATE * 28 // 100) / RATE
    burst = np.minimum(seconds / 0.008, 1) * np.exp(-seconds / decay)
    envelope = np.concatenate((burst, 0.7 * burst))
    return _coloured(rng.standard_normal(len(envelope)) * envelope, centre, width)


def _coloured(sound: np.ndarray, centre: float, width: float) -> Samples:
    away = (np.fft.rfftfreq(len(sound), 1 / RATE) - centre) / width
    return np.fft.irfft(np.fft.rfft(sound) / (1 + away**2), len(sound)).astype(np.float32)
