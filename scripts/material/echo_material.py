"""Sounds for fitting and measuring the capture chain, split so that no speaker serves both."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import butter, lfilter

from appliance.core.sound import RATE, Samples, active_level, amplitude, silence
from appliance.core.sound_files import read_recording
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.models import locate
from scripts.material.trials import is_for_training, manifest

SPOKEN = ("words", "requests", "turns", "pauses", "backchannels", "interruptions")
FITTING_VOICES, TESTING_VOICES = ("ljspeech", "john", "kristin"), ("ljspeech", "norman")
FITTING_TEXT = """Good morning, and thanks for stopping by. The workshop opens at six, and it shuts
just after sunset. If you need a spare key, ask at the office across the yard. Shall I put you down
for Thursday? Please stop at the red sign, then take the second path on your left. Fresh juice costs
four fifty. Sorry, I did not catch that. Most buses leave from the square every twenty minutes. We
can print, scan or post anything you bring. Yes, that is right."""
TESTING_TEXT = """The pool is heated from May until September. Swimmers must shower first, and shoes
stay outside. Lessons for children start on Saturday at nine. A season ticket also covers the sauna.
Towels can be hired at the front desk. The deep end is closed while the divers practise. Stop by the
cafe afterwards for something warm. Lost things are kept for six weeks."""


@dataclass(frozen=True)
class Clip:
    text: str
    audio: Samples
    start: int  # blocks
    end: int


class Material:
    """Speakers who are set aside, and every non-commercial recording, are kept for testing."""

    def __init__(self, folder: Path, fitting: bool, cache: Path):
        self._folder, self._fitting, self._cache = folder, fitting, cache
        self._rows = manifest(folder)

    def clips(self, *kinds: str) -> list[Clip]:
        return [self._load(row) for row in self._rows if row["kind"] in kinds and self._mine(row)]

    def kitchen(self) -> Samples:
        """There is only one such recording, so each side has half of it."""
        row = next(row for row in self._rows if row["label"] == "dishes")
        return np.array_split(self._load(row).audio, 2)[0 if self._fitting else 1]

    def replies(self) -> list[Samples]:
        voices = FITTING_VOICES if self._fitting else TESTING_VOICES
        return [self._reply(voice) for voice in voices]

    def _mine(self, row: dict[str, str]) -> bool:
        if row["label"] in ("dishes", "meeting_talk"):
            return False
        return is_for_training(row) == self._fitting

    def _load(self, row: dict[str, str]) -> Clip:
        audio = read_recording(self._folder / row["file"])
        start, end = float(row["speech_start"] or 0), float(row["speech_end"] or row["seconds"])
        return Clip(row["text"] or row["label"], audio, round(start * 100), round(end * 100))

    def _reply(self, name: str) -> Samples:
        file = self._cache / f"{name}-{'fitting' if self._fitting else 'testing'}.npy"
        if not file.exists():
            voice, parts = PiperVoice(locate(name)), []
            for sentence in (FITTING_TEXT if self._fitting else TESTING_TEXT).split("."):
                parts += [speech.audio for speech in voice.speak(sentence + ".")] + [silence(0.25)]
            self._cache.mkdir(parents=True, exist_ok=True)
            np.save(file, at_level(np.concatenate(parts), -16))
        return np.load(file)


def at_level(sound: np.ndarray, dbfs: float) -> Samples:
    return (sound * amplitude(dbfs) / active_level(sound)).clip(-1, 1).astype(np.float32)


def stretched(sound: Samples, factor: float) -> Samples:
    length = round(len(sound) * factor)
    return np.fft.irfft(np.fft.rfft(sound), length).astype(np.float32)


def coloured(sound: np.ndarray, rng: np.random.Generator, db: float) -> Samples:
    """Through a smooth random equaliser with a spread of `db`."""
    knots = np.geomspace(80, 8000, 7)
    curve = np.interp(np.fft.rfftfreq(len(sound), 1 / RATE), knots, rng.normal(0, db, 7))
    return np.fft.irfft(np.fft.rfft(sound) * 10 ** (curve / 20), len(sound)).astype(np.float32)


def band_limited(sound: Samples, rng: np.random.Generator) -> Samples:
    """Without bass, and perhaps without treble, as through a grille or from a telephone."""
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
    shape = 1 - 1 / (1 + (hertz / rng.uniform(100, 600)) ** rng.uniform(1.5, 4))
    shape /= 1 + (hertz / rng.choice([3600, 9000])) ** 30
    return np.fft.irfft(np.fft.rfft(sound) * shape, len(sound)).astype(np.float32)


def made_up_noise(rng: np.random.Generator) -> Samples:
    """Knocks, clinks, puffs, beeps and wails: few recorded noises may be fitted on."""
    sound = np.zeros(3 * RATE)
    kind, length = rng.integers(5), np.exp(rng.uniform(np.log(0.02), np.log(0.9)))
    pitch, at = np.exp(rng.uniform(np.log(330), np.log(2500))), 0
    for _ in range(rng.integers(1, 9)):
        t = np.arange(round(length * rng.uniform(0.7, 1.3) * RATE)) / RATE
        if at + len(t) > len(sound):
            break
        sound[at : at + len(t)] += _stroke(kind, t, pitch, rng) * rng.uniform(0.3, 1)
        at += round(len(t) * rng.uniform(0.5, 1.2) + rng.uniform(0.02, 0.4) * RATE)
    return coloured(sound[: at + RATE], rng, 8)


def _stroke(kind: int, t: np.ndarray, pitch: float, rng: np.random.Generator) -> np.ndarray:
    hiss, decay = rng.standard_normal(len(t)), np.exp(-6 * t / t[-1])
    if kind == 0:
        return lfilter(*butter(2, pitch * rng.uniform(0.3, 3), fs=RATE), hiss) * decay**2
    if kind == 1:
        partials = np.minimum(pitch * rng.uniform(0.3, 5, (6, 1)), 7800)
        return rng.uniform(0, 1, 6) @ np.sin(2 * np.pi * partials * t) * decay + hiss * decay**8
    if kind == 2:
        shape = np.minimum(t / rng.uniform(0.005, 0.1), 1) * decay ** rng.uniform(0.2, 1)
        return lfilter([1], [1, -rng.uniform(0.3, 0.97)], hiss) * shape
    glide = 1 + (kind == 4) * 0.25 * np.sin(2 * np.pi * rng.uniform(0.3, 3) * t + rng.uniform(0, 6))
    orders = np.arange(1, max(2, 6000 // pitch))[:, None]
    tone = np.sin(orders * 2 * np.pi * np.cumsum(pitch * glide) / RATE) / orders ** rng.uniform(
        0, 2
    )
    return tone.sum(axis=0) * np.minimum(np.minimum(t, t[-1] - t) / 0.01, 1)


def made_up_background(rng: np.random.Generator) -> Samples:
    """A fan or a motor, perhaps with a hum, perhaps in gusts."""
    t = np.arange(8 * RATE) / RATE
    sound = lfilter([1], [1, -rng.uniform(0.5, 0.995)], rng.standard_normal(len(t)))
    sound /= sound.std()
    orders = np.arange(1, 12)[:, None]
    hum = rng.uniform(0, 1, 11) ** 3 @ np.sin(2 * np.pi * rng.integers(45, 220) * orders * t)
    gusts = np.interp(t, np.linspace(0, 8, 24), rng.normal(0, rng.choice([0, 0.2, 0.6]), 24))
    return coloured((sound + rng.choice([0, 1]) * hum) * np.exp(gusts), rng, 5)
