"""SpeexDSP, bound with ctypes."""

import ctypes
import functools

from appliance.errors import ApplianceError


@functools.cache
def library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libspeexdsp.so.1")
    except OSError as error:
        raise ApplianceError(
            "the SpeexDSP library is missing: run `sudo apt install libspeexdsp1`"
        ) from error
