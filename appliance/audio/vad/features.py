"""The voice detector's input features. SNR here counts the residual echo as noise."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.audio.bands import BANDS, FLOOR, TO_BANDS, Framer, Powers, Spectra, power
from appliance.audio.echo.canceller import EchoCanceller
from appliance.audio.echo.reference import Alignment
from appliance.audio.echo.residual import NoiseFloor, ResidualEcho
from appliance.audio.vad.silero import Silero
from appliance.core.sound import BLOCK, Samples

FEATURES = 4 * BANDS + 8
_NONE = np.zeros(BANDS, np.float32)
_LEAST_LOGS = np.repeat(np.array([-4, -14, 0], np.float32), BANDS)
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
        self._cross = np.zeros(BLOCK + 1, np.complex64)
        self._smooth = np.zeros((2, BLOCK + 1), np.float32)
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
        energy = float(frame.dot(frame))
        if self._calm_blocks % _IDLE_EVERY != 1 and energy <= 2 * self._calm_energy:
            return True
        self._calm_energy = energy
        return False

    def _examine(self, frames: Samples) -> AnalysedFrame:
        canceller, residual = self._canceller, self._residual
        lost, resting, aligned = canceller.lost, canceller.resting, canceller.path > 0
        volume, whole = (1.0, 0.0) if resting else _subtract_at_best_volume(frames[0], frames[1])
        spectra = np.asarray(np.fft.rfft(frames[:1] if resting else frames), np.complex64)
        bins = power(spectra)
        bands = bins.dot(TO_BANDS) + FLOOR
        heard = bands[0]
        noise = self._noise.step(heard, self._silero.probability)
        echo = _NONE if resting else residual.predict(bands[2], aligned)
        expected = noise + echo
        snr = heard / expected
        if not (lost or resting):
            residual.learn(snr, expected, self._silero.probability)
        left, estimated = _total(heard), BANDS * FLOOR if resting else _total(bands[1])
        self._peak = max(left, self._peak)
        self._echo_peak = max(estimated, self._echo_peak * _ECHO_RELEASE)
        echoing = aligned and residual.sounding and not resting
        if not self._is_active(snr):
            return AnalysedFrame(frames[0], echoing)
        levels = np.log(np.concatenate([snr, heard / self._peak, expected / noise]))
        coherence = _NONE if resting else self._coherence(spectra, bins)
        numbers = [
            *self._voice(noise),
            *_balance(left, _total(expected), estimated, whole),
            *(volume - 1, 0.0 if resting else residual.novelty, lost),
        ]
        bounded = np.minimum(np.maximum(levels, _LEAST_LOGS), 8) / 4
        vector = np.concatenate((bounded, coherence, np.array(numbers, np.float32)))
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
        voice = self._silero.step(self._canceller.suppressed(), math.sqrt(_total(noise) / BLOCK))
        return [voice, math.log((voice + 1e-3) / (1.001 - voice)) / 4]

    def _coherence(self, spectra: Spectra, bins: Powers) -> Powers:
        """How much of each band keeps step with the echo, as it does when the path has changed."""
        self._cross = 0.8 * self._cross + spectra[0] * spectra[1].conj() + 1e-15
        self._smooth += bins[:2] - 0.2 * self._smooth + 1e-10
        coherent = power(self._cross) / self._smooth[1]
        return np.asarray((coherent @ TO_BANDS) / (self._smooth[0] @ TO_BANDS))


def _total(bands: Powers) -> float:
    return float(sum(bands.tolist()))  # for so few, several times faster than numpy's sum


def _balance(left: float, expected: float, estimate: float, whole: float) -> list[float]:
    ratios = (left / expected, estimate / left + 0.01, (whole or left) / left + 0.01)
    return [math.log(ratio) / 4 for ratio in ratios]


def _subtract_at_best_volume(mic: Samples, estimate: Samples) -> tuple[float, float]:
    """Take the echo's estimate out of `mic`, in place, at the level that fits best.

    This follows a volume knob within a block, where the filter needs seconds. It is one degree
    of freedom among 320 samples, and so takes next to nothing from a voice.
    Gives that level, and the microphone's energy before.
    """
    whole = float(mic.dot(mic))
    doubt = 0.004 * whole + FLOOR  # a faint estimate is taken as it is
    fit = (float(mic.dot(estimate)) + doubt) / (float(estimate.dot(estimate)) + doubt)
    volume = min(max(fit, 0.0), 4.0)
    mic -= volume * estimate
    return volume, whole
