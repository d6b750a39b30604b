"""Tells "mm-hm" from a word by its sound, since the recogniser often reads it as "no"."""

import numpy as np

from appliance.core.sound import RATE, Samples

_FRAME = 512
_WINDOW = np.hanning(_FRAME)
_HERTZ = np.fft.rfftfreq(_FRAME, 1 / RATE)
_NOSE, _MOUTH = (_HERTZ > 90) & (_HERTZ < 450), (_HERTZ > 550) & (_HERTZ < 3500)
_LONGEST_SECONDS = 1.0
_CLOSED = 10 ** (-21 / 10)  # the dullest "no" in the recordings reaches -20 dB


def is_hummed(sound: Samples) -> bool:
    """Whether the mouth stayed shut all through a short sound."""
    if not _FRAME <= len(sound) <= _LONGEST_SECONDS * RATE:
        return False
    frames = sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME)
    power = np.square(np.abs(np.fft.rfft(frames * _WINDOW)))
    return bool(power[:, _MOUTH].sum(axis=1).max() < _CLOSED * power[:, _NOSE].sum(axis=1).max())
