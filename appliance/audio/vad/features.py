"""The voice detector's input features. SNR here counts the residual echo as noise."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.audio.bands import BANDS, FLOOR, TO_BANDS, Framer, Powers, power
from appliance.audio.echo.canceller import EchoCanceller
from appliance.audio.echo.reference import Alignment
from appliance.audio.echo.residual import NoiseFloor, ResidualEcho
from appliance.audio.numerics import Spectra, constant, energy, rfft, total
from appliance.audio.vad.silero import Silero
from appliance.core.sound import BLOCK, Samples

FEATURES = 4 * BANDS + 8
_NONE = np.zeros(BANDS, np.float32)
_FLOOR = constant(FLOOR)
_LEAST_LOGS, _MOST_LOG = np.repeat(np.array([-4, -14, 0], np.float32), BANDS), constant(8)
_LOG_SCALE = constant(1 / 4)
_PEAK_RELEASE = 0.985  # 6.5 dB a second
_ECHO_RELEASE, _FAINT = 0.93, 0.06
ORDINARY_SNR = 3.0  # what a band reaches by chance, with nobody speaking
_ONE_BAND_SNR, _TWO_BANDS_SNR = 10, 4  # a frame with more than either is active
_HANGOVER_BLOCKS = 15  # features are still computed for so long after an active frame
_IDLE_EVERY = 4  # in a silent room, one block in so many is analysed


class FrameFeatures(NamedTuple):
    """Describes a frame that holds more than the expected echo and noise, or follows one."""

    spectrum: Spectra
    snr: Powers  # each band's power over what was expected
    echo_share: Powers  # of what was expected; the rest is noise
    lost: bool  # the echo is passing uncancelled
    faint: bool  # no louder than a small error in the filter would be
    vector: Powers  # the network's input: all ratios, so that the microphone's gain is in none


class AnalysedFrame(NamedTuple):
    frame: Samples  # the microphone without the linear echo, as `Framer` gives it
    echoing: bool = False  # a loudspeaker that the microphone hears is playing
    features: FrameFeatures | None = None  # None while there is only echo and noise


class FeatureExtractor:
    """Cancels the echo, and compares what is left with what was to be expected.

    Most blocks hold nothing more, and those skip the costly part: Silero and the features.
    """

    def __init__(self, vad_model: Path, canceller: EchoCanceller | None = None):
        self._canceller = canceller or EchoCanceller()
        self._silero = Silero(vad_model)
        self._framer = Framer(3)
        self._noise = NoiseFloor()
        self._residual = ResidualEcho()
        self._coherence = _Coherence()
        self._ratios = np.zeros(3 * BANDS, np.float32)
        self._peak = self._echo_peak = FLOOR
        self._calm_blocks = _HANGOVER_BLOCKS
        self._calm_energy = 0.0

    def align(self, alignment: Alignment) -> None:
        if alignment.path != self._canceller.path:
            self._residual.forget()
        self._canceller.align(alignment)

    def observe(self, mic: Samples, played: Samples) -> AnalysedFrame:
        frames = self._framer.step(self._canceller.cancel(mic, played))
        self._peak *= _PEAK_RELEASE
        if not self._may_skip(frames[0]):
            return self._examine(frames)
        self._count_calm()
        return AnalysedFrame(frames[0])

    def _may_skip(self, frame: Samples) -> bool:
        """In a silent room most blocks need no spectrum, unless they are louder than the last."""
        if not self._canceller.resting or self._calm_blocks < _HANGOVER_BLOCKS:
            return False
        heard = energy(frame)
        if self._calm_blocks % _IDLE_EVERY != 1 and heard <= 2 * self._calm_energy:
            return True
        self._calm_energy = heard
        return False

    def _examine(self, frames: Samples) -> AnalysedFrame:
        canceller, residual = self._canceller, self._residual
        lost, resting, aligned = canceller.lost, canceller.resting, canceller.path > 0
        volume, whole = (1.0, 0.0) if resting else _subtract_at_best_volume(frames[0], frames[1])
        spectra = rfft(frames[:1] if resting else frames)
        bins = power(spectra)
        bands = bins.dot(TO_BANDS) + _FLOOR
        heard = bands[0]
        noise = self._noise.step(heard, self._silero.probability)
        echo = _NONE if resting else residual.predict(bands[2], aligned)
        expected = noise + echo
        snr = heard / expected
        if not (lost or resting):
            residual.learn(snr, expected, self._silero.probability)
        left, estimated = total(heard), BANDS * FLOOR if resting else total(bands[1])
        self._peak = max(left, self._peak)
        self._echo_peak = max(estimated, self._echo_peak * _ECHO_RELEASE)
        echoing = aligned and residual.sounding and not resting
        if not self._is_active(snr):
            return AnalysedFrame(frames[0], echoing)
        vector = np.empty(FEATURES, np.float32)
        vector[: 3 * BANDS] = self._levels(snr, heard / self._peak, expected / noise)
        vector[3 * BANDS : 4 * BANDS] = _NONE if resting else self._coherence.step(spectra, bins)
        vector[4 * BANDS :] = [
            *self._voice(noise),
            *_balance(left, total(expected), estimated, whole),
            *(volume - 1, 0.0 if resting else residual.novelty, lost),
        ]
        faint = left < _FAINT * self._echo_peak
        features = FrameFeatures(spectra[0], snr, echo / expected, lost, faint, vector)
        return AnalysedFrame(frames[0], echoing, features)

    def _is_active(self, snr: Powers) -> bool:
        *_, second, first = sorted(snr.tolist())
        if first > _ONE_BAND_SNR or second > _TWO_BANDS_SNR:
            self._calm_blocks = 0
        else:
            self._count_calm()
        return self._calm_blocks < _HANGOVER_BLOCKS

    def _count_calm(self) -> None:
        self._calm_blocks += 1
        if self._calm_blocks >= _HANGOVER_BLOCKS:
            self._silero.rest()
            if self._calm_blocks % _IDLE_EVERY == 0:
                self._canceller.suppressed()  # keeps Speex's idea of the noise up to date

    def _voice(self, noise: Powers) -> list[float]:
        voice = self._silero.step(self._canceller.suppressed(), math.sqrt(total(noise) / BLOCK))
        return [voice, math.log((voice + 1e-3) / (1.001 - voice)) / 4]

    def _levels(self, *ratios: Powers) -> Powers:
        for row, ratio in enumerate(ratios):
            self._ratios[row * BANDS : (row + 1) * BANDS] = ratio
        logs = np.minimum(np.maximum(np.log(self._ratios), _LEAST_LOGS), _MOST_LOG)
        return logs * _LOG_SCALE


class _Coherence:
    """How much of each band keeps step with the echo, as it does when the path has changed."""

    _MEMORY, _LEAST_CROSS, _LEAST_POWER = constant(0.8), constant(1e-15), constant(1e-10)

    def __init__(self) -> None:
        self._cross = np.zeros(BLOCK + 1, np.complex64)
        self._cross_parts = self._cross.view(np.float32)
        self._powers = np.zeros((2, BLOCK + 1), np.float32)
        self._heard, self._estimated = self._powers

    def step(self, spectra: Spectra, bins: Powers) -> Powers:
        """The first row of each is the microphone's, and the second the estimated echo's."""
        self._cross_parts *= self._MEMORY
        self._cross_parts += self._LEAST_CROSS
        self._cross += spectra[0] * spectra[1].conj()
        self._powers *= self._MEMORY
        self._powers += bins[:2] + self._LEAST_POWER
        coherent = power(self._cross) / self._estimated
        share: Powers = coherent.dot(TO_BANDS) / self._heard.dot(TO_BANDS)
        return share


def _balance(left: float, expected: float, estimate: float, whole: float) -> list[float]:
    ratios = (left / expected, estimate / left + 0.01, (whole or left) / left + 0.01)
    return [math.log(ratio) / 4 for ratio in ratios]


def _subtract_at_best_volume(mic: Samples, estimate: Samples) -> tuple[float, float]:
    """Take the echo's estimate out of `mic`, in place, at the level that fits best.

    This follows a volume knob within a block, where the filter needs seconds. It is one degree
    of freedom among 320 samples, and so takes next to nothing from a voice.
    Gives that level, and the microphone's energy before.
    """
    whole = energy(mic)
    doubt = 0.004 * whole + FLOOR  # a faint estimate is taken as it is
    fit = (float(mic.dot(estimate)) + doubt) / (energy(estimate) + doubt)
    volume = min(max(fit, 0.0), 4.0)
    mic -= volume * estimate
    return volume, whole
