"""Cheap forms of the numpy calls that the audio callback makes.

Between two blocks the processor's caches go cold. The first call of each numpy function then costs
ten times what the next does, and far more than its arithmetic. So the callback keeps to a few
functions (`dot`, arithmetic and slice assignment), and avoids those with Python around them.
"""

import numpy as np
from numpy.fft import _pocketfft_umath as pocketfft  # type: ignore[attr-defined]
from numpy.typing import NDArray

from appliance.core.sound import BLOCK, Samples

Spectra = NDArray[np.complex64]


def constant(value: float) -> NDArray[np.float32]:
    """numpy converts a Python number anew in each call, which doubles the cost of a small one."""
    return np.array(value, np.float32)


ZERO, HALF, ONE = constant(0), constant(0.5), constant(1)
SILENCE = np.zeros(BLOCK, np.float32)
SILENCE.flags.writeable = False


def energy(sound: Samples) -> float:
    return 0.0 if sound is SILENCE else float(sound.dot(sound))


def total(values: NDArray[np.float32]) -> float:
    return float(sum(values.tolist()))


def rfft(frames: Samples) -> Spectra:
    """`np.fft.rfft` for an even length. Its wrapper takes longer than the transform."""
    spectra = np.empty((*frames.shape[:-1], frames.shape[-1] // 2 + 1), np.complex64)
    pocketfft.rfft_n_even(frames, ONE, out=spectra)
    return spectra


def irfft(spectrum: Spectra) -> Samples:
    frame = np.empty(2 * len(spectrum) - 2, np.float32)
    pocketfft.irfft(spectrum, np.float32(1 / len(frame)), out=frame)
    return frame
