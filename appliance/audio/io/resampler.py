"""Converts between a device's rate and ours, one block for one block."""

import ctypes
import weakref

import numpy as np

from appliance.audio.echo.speex import library
from appliance.core.sound import BLOCK_SECONDS, Samples

_QUALITY = 4  # 80 dB against aliasing, for 2 ms of delay


class Resampler:
    def __init__(self, from_rate: int, to_rate: int) -> None:
        speex = library()
        speex.speex_resampler_init.restype = ctypes.c_void_p
        state = ctypes.c_void_p(speex.speex_resampler_init(1, from_rate, to_rate, _QUALITY, None))
        weakref.finalize(self, speex.speex_resampler_destroy, state)
        self._process = speex.speex_resampler_process_float
        self._given = np.zeros(round(from_rate * BLOCK_SECONDS), np.float32)
        self._made = np.zeros(round(to_rate * BLOCK_SECONDS), np.float32)
        # Speex writes back how much it took and made, which for whole blocks is everything.
        self._arguments = (state, 0, *_buffer(self._given), *_buffer(self._made))

    def convert(self, block: Samples) -> Samples:
        if len(self._given) == len(self._made):
            return block
        self._given[:] = block
        self._process(*self._arguments)
        return self._made.copy()


def _buffer(sound: Samples) -> tuple[object, object]:
    return ctypes.c_void_p(sound.ctypes.data), ctypes.byref(ctypes.c_uint32(len(sound)))
