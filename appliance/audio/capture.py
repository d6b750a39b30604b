"""From the microphone's block to clean sound and the decision that somebody is speaking."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from appliance.audio.bands import BANDS, TO_BINS, Joiner, Powers
from appliance.audio.beam.beamformer import Beamformer
from appliance.audio.echo.canceller import EchoCanceller
from appliance.audio.echo.reference import Alignment
from appliance.audio.gain import Gain
from appliance.audio.messages import CapturedBlock
from appliance.audio.numerics import HALF, ONE, SILENCE, Spectra, constant, energy, irfft
from appliance.audio.vad.detector import VoiceDetector
from appliance.audio.vad.features import AnalysedFrame, FeatureExtractor, FrameFeatures
from appliance.core.sound import BLOCK, Samples, amplitude, decibels
from appliance.hardware import Position

_EVERYTHING = np.ones(BANDS, np.float32)
_DEEPEST = constant(amplitude(-30))
_NEARLY_ALL = 1 - 1e-5  # kept of every band, at which suppressing would change nothing
_LEAST_MARGIN, _MOST_MARGIN = 4.0, 100.0  # times the expected echo
_NOISE_MARGIN = 4.0


class Capture:
    """The capture chain: echo cancellation, voice detection, beamforming and gain control.

    It runs in the audio callback, so it neither blocks nor logs. `clean` is one block late.
    With `positions` it forms a beam. The first microphone alone still decides `speaking`, so an
    interruption is noticed as soon from a new direction as from the last.
    """

    def __init__(self, vad_model: Path, vad_threshold: float, positions: Sequence[Position] = ()):
        self._canceller = EchoCanceller(others=len(positions[1:]))
        self._extractor = FeatureExtractor(vad_model, self._canceller)
        self._beam = Beamformer(positions) if positions else None
        self._detector = VoiceDetector(vad_threshold)
        self._joiner = Joiner()
        self._gain = Gain()
        self._margin = _LEAST_MARGIN
        self._kept = _EVERYTHING

    def align(self, alignment: Alignment) -> None:
        self._extractor.align(alignment)

    def aim(self, bearing: float) -> None:
        """Where this visitor's last turn came from, or NaN once they have left."""
        if self._beam:
            self._beam.aim(bearing)

    def pass_muted(self, played: Samples) -> None:
        """Keep up with playback, or the echo of a reply that is long over would be awaited."""
        self._canceller.cancel(SILENCE, played)

    def process(self, mic: Samples, played: Samples) -> CapturedBlock:
        """`mic` has a column for each channel; `played` went to the device in the same callback."""
        analysed = self._extractor.observe(mic[:, 0], played)
        speaking = self._detector.step(analysed.features)
        beam, bearing = None, math.nan
        if self._beam:
            beam = self._beam.step(self._canceller.cancel_all(mic.T), analysed.features, speaking)
            bearing = self._beam.bearing if speaking else math.nan
        clean = self._joiner.step(self._suppressed(analysed, beam))
        power = energy(clean) / BLOCK
        return CapturedBlock(
            self._gain.apply(clean, power, speaking), speaking, decibels(power), bearing
        )

    def _suppressed(self, analysed: AnalysedFrame, beam: Spectra | None) -> Samples:
        """While nothing plays, nothing is taken out: the recogniser prefers the noise."""
        if not analysed.echoing:
            self._kept = _EVERYTHING
            return analysed.frame if beam is None else irfft(beam)
        features = analysed.features
        if features is None or (features.lost and not self._detector.speaking):
            self._kept = _EVERYTHING * _DEEPEST
            return analysed.frame * _DEEPEST
        self._kept = np.maximum(self._voice_share(features), HALF * self._kept)
        if min(self._kept.tolist()) > _NEARLY_ALL:
            return analysed.frame if beam is None else irfft(beam)
        spectrum = features.spectrum if beam is None else beam
        return irfft(spectrum * self._kept.dot(TO_BINS))

    def _voice_share(self, features: FrameFeatures) -> Powers:
        """Residual echo and noise go only while a voice is unlikely: losing them costs words."""
        doubt = (1 - self._detector.probability) ** 6
        if doubt > 0.125:  # the margin grows on a device whose echo is hard to predict
            missed = float(features.snr.dot(features.echo_share)) > self._margin * BANDS / 4
            grown = self._margin * (1.1 if missed else 0.995)
            self._margin = min(max(grown, _LEAST_MARGIN), _MOST_MARGIN)
        unwanted = features.echo_share * (doubt * self._margin) + doubt * _NOISE_MARGIN
        return np.maximum(ONE - unwanted / features.snr, _DEEPEST)
