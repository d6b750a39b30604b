"""From the microphone's block to clean sound and the decision that somebody is speaking."""

from pathlib import Path

import numpy as np

from appliance.audio.bands import BANDS, TO_BINS, Joiner
from appliance.audio.detector import Detector
from appliance.audio.evidence import Evidence, Witness
from appliance.audio.gain import Gain
from appliance.audio.messages import Heard
from appliance.audio.reference import Alignment
from appliance.sound import BLOCK, Samples, amplitude, decibels

_EVERYTHING = np.ones(BANDS, np.float32)
_DEEPEST = amplitude(-30)
_NOBODY_THERE = amplitude(-20)
_MARGIN_ALONE, _MARGIN_UNDER_VOICE = 8.0, 1.0  # times the expected echo that is taken out


class Capture:
    """Runs in the audio callback: it neither blocks nor logs. `clean` is one block late."""

    def __init__(self, vad_model: Path, vad_threshold: float):
        self._witness = Witness(vad_model)
        self._detector = Detector(vad_threshold)
        self._joiner = Joiner()
        self._gain = Gain()
        self._kept = _EVERYTHING

    def align(self, alignment: Alignment) -> None:
        self._witness.align(alignment)

    def process(self, mic: Samples, played: Samples) -> Heard:
        """`mic` has a column for each channel; `played` went to the device in the same callback."""
        evidence = self._witness.observe(mic[:, 0], played)
        speaking = self._detector.step(evidence)
        clean = self._joiner.step(self._suppressed(evidence))
        power = float(clean.dot(clean)) / BLOCK
        return Heard(self._gain.apply(clean, power, speaking), speaking, decibels(power))

    def _suppressed(self, evidence: Evidence) -> Samples:
        """While nothing plays, nothing is taken out: the recogniser prefers the noise."""
        if not evidence.echoing:
            self._kept = _EVERYTHING
            return evidence.frame
        if evidence.features is None or (evidence.lost and not self._detector.speaking):
            self._kept = _EVERYTHING * _NOBODY_THERE
            return evidence.frame * _NOBODY_THERE
        doubt = 1 - self._detector.probability
        margin = _MARGIN_UNDER_VOICE + (_MARGIN_ALONE - _MARGIN_UNDER_VOICE) * doubt**2
        kept = np.maximum(1 - margin * evidence.echo / evidence.heard, _DEEPEST)
        self._kept = np.maximum(kept, 0.5 * self._kept)
        return np.asarray(np.fft.irfft(evidence.spectrum * self._kept.dot(TO_BINS)), np.float32)
