"""Weighted prediction error (WPE): takes away the late reverberation of a finished sound.

In each band, what can be predicted from the frames of a moment before is taken for their echo.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.core.sound import Samples
from appliance.engines import Steps

_WINDOW, _HOP = 512, 128
_DELAY, _TAPS = 3, 30  # frames: the prediction is from 24 to 256 ms back
_ROUNDS, _BANDS_AT_ONCE = 2, 16
_TAPER = np.sqrt(np.hanning(_WINDOW + 1)[:-1]).astype(np.float32)


def dereverberated(audio: Samples) -> Steps[Samples]:
    padded = np.pad(audio, (_WINDOW, _WINDOW + -len(audio) % _HOP))
    spectra = np.fft.rfft(sliding_window_view(padded, _WINDOW)[::_HOP] * _TAPER).T.copy()
    for first in range(0, len(spectra), _BANDS_AT_ONCE):
        yield
        bands = slice(first, first + _BANDS_AT_ONCE)
        spectra[bands] = _unpredictable(spectra[bands])
    frames = (np.fft.irfft(spectra.T) * _TAPER).reshape(-1, _WINDOW // _HOP, _HOP)
    joined = np.zeros((len(padded) // _HOP, _HOP), np.float32)
    for part in range(_WINDOW // _HOP):
        joined[part : part + len(frames)] += frames[:, part]
    return joined.ravel()[_WINDOW : _WINDOW + len(audio)] * np.float32(2 * _HOP / _WINDOW)


def _unpredictable(heard: np.ndarray) -> np.ndarray:
    """[band, frame]. Quiet frames count most in the fit, since they are mostly echo."""
    delayed = np.pad(heard, ((0, 0), (_TAPS + _DELAY - 1, 0)))
    past = sliding_window_view(delayed, _TAPS, axis=1)[:, : heard.shape[1]].copy()
    conjugate, dry = past.conj().transpose(0, 2, 1), heard
    for _ in range(_ROUNDS):
        power = np.square(np.abs(dry))
        power = np.maximum(power, 1e-3 * power.mean(axis=1, keepdims=True) + 1e-20)
        weighted = conjugate * (1 / power)[:, None]
        covariance = weighted @ past
        ridge = 1e-3 * np.einsum("bii->b", covariance).real / _TAPS + 1e-10
        covariance += ridge[:, None, None] * np.eye(_TAPS, dtype=np.float32)
        dry = heard - (past @ np.linalg.solve(covariance, weighted @ heard[..., None]))[..., 0]
    return dry
