"""How high a voice is, by YIN (de Cheveigné and Kawahara, 2002) on its loudest moments."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.core.sound import RATE, Samples

_SLOW_RATE = RATE // 2
_FRAME, _HOP, _SIZE = 384, 128, 512  # at the slow rate
_SHORTEST, _LONGEST = _SLOW_RATE // 1000, _SLOW_RATE // 65  # periods; a miaow is in reach too
_MOST_FRAMES = 48  # so that a long sound costs no more than a short one
_QUIETEST = 0.03  # of the loudest frame's power
_PERIODIC, _AS_GOOD = 0.3, 0.05
_LAGS = np.arange(_LONGEST + 2)
_HERTZ = np.fft.rfftfreq(_SIZE, 1 / _SLOW_RATE)
# Tilted down, or a low voice would be given the pitch of its first formant.
_VOICE_BAND = ((_HERTZ > 55) / (1 + (_HERTZ / 300) ** 2)).astype(np.float32)


def pitches(sound: Samples) -> tuple[float, ...]:
    """The pitch of each frame that clearly has one, in semitones above 100 Hz."""
    if len(sound) < 2 * _FRAME:
        return ()
    unlike = _unlikeness(_loud_frames(sound))
    inner = unlike[:, _SHORTEST:-1]
    dips = (inner <= unlike[:, _SHORTEST - 1 : -2]) & (inner <= unlike[:, _SHORTEST + 1 :])
    best = np.where(dips, inner, 1).min(axis=1)
    # Twice the period fits as well as the period, so the first good dip is taken.
    periods = _SHORTEST + (dips & (inner <= best[:, None] + _AS_GOOD)).argmax(axis=1)
    return tuple((12 * np.log2(_SLOW_RATE / 100 / periods[best < _PERIODIC])).tolist())


def _loud_frames(sound: Samples) -> Samples:
    slow = sound[:-1:2] + sound[1::2]
    frames = sliding_window_view(slow, _FRAME)[::_HOP]
    power = np.einsum("ij,ij->i", frames, frames)
    loud = np.flatnonzero(power >= _QUIETEST * power.max())
    return frames[loud[:: -(-len(loud) // _MOST_FRAMES)]]


def _unlikeness(frames: Samples) -> np.ndarray:
    """For each frame and lag, how much the frame differs from itself that much later."""
    tilted = np.fft.irfft(np.fft.rfft(frames, _SIZE) * _VOICE_BAND)[:, :_FRAME]
    alike = np.fft.irfft(np.square(np.abs(np.fft.rfft(tilted, _SIZE))))[:, _LAGS]
    energy = np.cumsum(np.pad(np.square(tilted), ((0, 0), (1, 0))), axis=1)
    overlap = energy[:, _FRAME - _LAGS] + energy[:, -1:] - energy[:, _LAGS] + 1e-12
    difference = np.maximum(1 - 2 * alike / overlap, 1e-6)
    return np.asarray(difference * _LAGS / np.cumsum(difference, axis=1))
