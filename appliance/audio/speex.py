"""SpeexDSP, bound with ctypes."""

import ctypes
import functools
import weakref

import numpy as np

from appliance.errors import ApplianceError
from appliance.sound import BLOCK, RATE, Samples

FULL_SCALE = 32767

# Requests, from speex_echo.h and speex_preprocess.h.
_ECHO_SET_SAMPLING_RATE = 24
_PREPROCESS_SET_ECHO_STATE = 24


@functools.cache
def library() -> ctypes.CDLL:
    try:
        speex = ctypes.CDLL("libspeexdsp.so.1")
    except OSError as error:
        raise ApplianceError(
            "the SpeexDSP library is missing: run `sudo apt install libspeexdsp1`"
        ) from error
    speex.speex_echo_state_init.restype = ctypes.c_void_p
    speex.speex_preprocess_state_init.restype = ctypes.c_void_p
    return speex


class _Buffer:
    """One block as Speex wants it."""

    def __init__(self) -> None:
        self._pcm = np.zeros(BLOCK, np.int16)
        self.pointer = ctypes.c_void_p(self._pcm.ctypes.data)

    def write(self, block: Samples) -> ctypes.c_void_p:
        if block.dot(block) > 1:  # or else no sample can be out of range
            block = np.minimum(np.maximum(block, -1), 1)
        self._pcm[:] = np.rint(block * FULL_SCALE)
        return self.pointer

    def read(self) -> Samples:
        return self._pcm.astype(np.float32) * np.float32(1 / FULL_SCALE)


class EchoFilter:
    """The adaptive linear filter. It also takes the microphone's lowest bass away."""

    def __init__(self, blocks: int):
        self._speex = speex = library()
        self.state = ctypes.c_void_p(speex.speex_echo_state_init(BLOCK, blocks * BLOCK))
        weakref.finalize(self, speex.speex_echo_state_destroy, self.state)
        speex.speex_echo_ctl(self.state, _ECHO_SET_SAMPLING_RATE, ctypes.byref(ctypes.c_int(RATE)))
        self._mic, self._reference, self._out = _Buffer(), _Buffer(), _Buffer()

    def cancel(self, mic: Samples, reference: Samples) -> Samples:
        self._speex.speex_echo_cancellation(
            self.state, self._mic.write(mic), self._reference.write(reference), self._out.pointer
        )
        return self._out.read()

    def reset(self) -> None:
        self._speex.speex_echo_state_reset(self.state)


class BassCut:
    """What `EchoFilter` does to the microphone when it has nothing to cancel, at less cost."""

    def __init__(self) -> None:
        click = np.zeros((3, BLOCK), np.float32)
        click[0, 0] = 0.9
        speex = EchoFilter(1)
        response = np.concatenate([speex.cancel(block, click[-1]) for block in click]) / 0.9
        self._taps = (response - response.mean())[::-1].copy()
        self._line = np.zeros(len(response) + BLOCK - 1, np.float32)

    def step(self, mic: Samples) -> Samples:
        self._line[:-BLOCK] = self._line[BLOCK:]
        self._line[-BLOCK:] = mic
        return np.correlate(self._line, self._taps)


class Suppressor:
    """Suppresses steady noise and the echo that a filter leaves. Its output is one block late."""

    def __init__(self, echo: EchoFilter):
        self._speex = speex = library()
        self._echo = echo  # Speex reads its state, so it must live as long
        self._state = ctypes.c_void_p(speex.speex_preprocess_state_init(BLOCK, RATE))
        weakref.finalize(self, speex.speex_preprocess_state_destroy, self._state)
        self._block = _Buffer()

    def suppress(self, block: Samples, filtered: bool) -> Samples:
        """`filtered` says that the filter ran on this block; its state is stale otherwise."""
        echo = self._echo.state if filtered else None
        self._speex.speex_preprocess_ctl(self._state, _PREPROCESS_SET_ECHO_STATE, echo)
        self._speex.speex_preprocess_run(self._state, self._block.write(block))
        return self._block.read()
