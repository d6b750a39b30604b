"""What can be heard in a scene: recordings, synthesised visitors, and a few made-up noises."""

from functools import cache

import numpy as np

from appliance.core.sound import RATE, Samples, silence
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.language.en.aloud.clauses import split_clauses
from appliance.models import locate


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
    if kind == "mm-hm":
        return hum(110 if voice in ("john", "norman") else 200, rng)
    if kind == "fan":
        mains = np.sin(2 * np.pi * 100 * np.arange(4 * RATE) / RATE) * 0.05
        return (_coloured(rng.standard_normal(4 * RATE), 200, 500) + mains).astype(np.float32)
    decay, centre, width = (0.07, 900, 1200) if kind == "cough" else (0.02, 250, 200)
    seconds = np.arange(RATE * 28 // 100) / RATE
    burst = np.minimum(seconds / 0.008, 1) * np.exp(-seconds / decay)
    envelope = np.concatenate((burst, 0.7 * burst))
    return _coloured(rng.standard_normal(len(envelope)) * envelope, centre, width)


def hum(pitch: float, rng: np.random.Generator) -> Samples:
    """A rising "mm-hm", which no voice here can say: two nasal murmurs with a breath between."""
    first, breath, second = rng.uniform([0.12, 0.05, 0.18], [0.24, 0.11, 0.32])
    marks = np.cumsum([0, first, breath, second])
    seconds = np.arange(round(marks[-1] * RATE)) / RATE
    melody = np.interp(seconds, marks, [1, 0.95, *np.sort(rng.uniform(1.05, 1.45, 2))])
    melody *= 1 + np.cumsum(rng.normal(0, 3e-4, len(seconds)))
    phase = 2 * np.pi * np.cumsum(pitch * melody) / RATE
    pulses = sum(np.cos(n * phase) / n for n in range(1, int(4000 / pitch)))
    edges = np.repeat(marks, 2) + np.array([0, 0.03, -0.03, 0.01, -0.01, 0.03, -0.09, 0])
    voicing = np.interp(seconds, edges, [0, 0.8, 0.8, 0.03, 0.03, 1, 1, 0])
    air = rng.standard_normal(len(seconds)) * np.interp(seconds, marks, [0, 0.08, 0.08, 0])
    source = pulses * voicing + air
    resonances = ((260, 90, 1.0), (1100, 150, 0.12), (2200, 250, 0.15))
    murmur = sum(gain * _coloured(source, hertz, width) for hertz, width, gain in resonances)
    return np.asarray(murmur, np.float32)


def _coloured(sound: np.ndarray, centre: float, width: float) -> Samples:
    away = (np.fft.rfftfreq(len(sound), 1 / RATE) - centre) / width
    return np.fft.irfft(np.fft.rfft(sound) / (1 + away**2), len(sound)).astype(np.float32)
