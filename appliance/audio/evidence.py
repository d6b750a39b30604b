"""Everything that one block says about whether somebody other than the loudspeaker speaks."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.audio.bands import BANDS, FLOOR, TO_BANDS, Analysis, Powers, Spectra, power
from appliance.audio.echo import EchoCanceller
from appliance.audio.reference import Alignment
from appliance.audio.residual import NoiseFloor, ResidualEcho
from appliance.audio.vad import Silero
from appliance.sound import BLOCK, Samples

_PAIRS = np.repeat(np.eye(BANDS // 2, dtype=np.float32), 2, axis=0) / 2
_PEAK_RELEASE = 0.985  # 6.5 dB a second
FEATURES = 3 * BANDS + 8


class Evidence(NamedTuple):
    features: Powers  # all are ratios, so the microphone's gain is in none of them
    spectrum: Spectra  # of the microphone without the linear echo
    heard: Powers  # its bands
    echo: Powers  # the part of them expected to be echo still
    noise: Powers
    voice: float  # Silero's probability
    lost: bool  # the echo is passing uncancelled


class Witness:
    """Cancels the echo, and compares what is left with what was to be expected."""

    def __init__(self, vad_model: Path):
        self._canceller = EchoCanceller()
        self._silero = Silero(vad_model)
        self._analysis = Analysis(3)
        self._noise = NoiseFloor()
        self._residual = ResidualEcho()
        self._cross = np.zeros(BLOCK + 1, np.complex64)
        self._smooth = np.zeros((2, BLOCK + 1), np.float32)
        self._peak = FLOOR

    def align(self, alignment: Alignment) -> None:
        if alignment.path != self._canceller.path:
            self._residual.forget()
        self._canceller.align(alignment)

    def observe(self, mic: Samples, played: Samples) -> Evidence:
        cancelled = self._canceller.cancel(mic, played)
        lost = self._canceller.lost
        spectra = self._analysis.step(cancelled.mic, cancelled.estimate, cancelled.reference)
        whole, volume = _subtract_at_best_volume(spectra)
        bins = power(spectra)
        bands = bins @ TO_BANDS + FLOOR
        heard, estimate = bands[0], bands[1]
        noise = self._noise.step(heard)
        echo = self._residual.predict(bands[2] - FLOOR, aligned=self._canceller.path > 0)
        expected = noise + echo
        voice = self._silero.step(cancelled.suppressed, math.sqrt(float(noise.sum()) / BLOCK))
        left = float(heard.sum())
        self._peak = max(left, self._peak * _PEAK_RELEASE)
        logs = np.log([heard / expected, heard / self._peak, expected / noise])
        if not lost:
            self._residual.learn(logs[0], expected, voice)
        summary = [
            voice,
            math.log((voice + 1e-3) / (1.001 - voice)) / 4,
            math.log(left / float(expected.sum())) / 4,
            math.log(float(estimate.sum()) / left + 0.01) / 4,
            math.log(whole / left + 0.01) / 4,
            volume - 1,
            self._residual.novelty,
            lost,
        ]
        features = np.concatenate(
            [
                np.minimum(np.maximum(logs[0], -4), 8) / 3,
                np.maximum(logs[1], -14) / 4 + 1.5,
                np.minimum(logs[2], 8) @ _PAIRS / 3,
                self._coherence(spectra, bins) @ _PAIRS * 3,
                summary,
            ],
            dtype=np.float32,
        )
        return Evidence(features, spectra[0], heard, echo, noise, voice, lost)

    def _coherence(self, spectra: Spectra, bins: Powers) -> Powers:
        """How much of each band keeps step with the echo, as it does when the path has changed."""
        self._cross = 0.8 * self._cross + spectra[0] * spectra[1].conj() + 1e-15
        self._smooth += bins[:2] - 0.2 * self._smooth + 1e-10
        coherent = power(self._cross) / self._smooth[1]
        return np.asarray((coherent @ TO_BANDS) / (self._smooth[0] @ TO_BANDS))


def _subtract_at_best_volume(spectra: Spectra) -> tuple[float, float]:
    """Take row 1, the echo's estimate, out of row 0, the microphone, at the level that fits best.

    This follows a volume knob within a block, where the filter needs seconds. It has one degree
    of freedom among 161 bins, and so takes next to nothing from a voice.
    Gives the microphone's power before, and the level.
    """
    mic, estimate = spectra[0], spectra[1]
    whole = float(np.vdot(mic, mic).real)
    doubt = 0.004 * whole + FLOOR  # a faint estimate is taken as it is
    overlap, expected = float(np.vdot(estimate, mic).real), float(np.vdot(estimate, estimate).real)
    volume = min(max((overlap + doubt) / (expected + doubt), 0.0), 4.0)
    mic -= volume * estimate
    return whole / BLOCK, volume
