"""Waits for the sound devices to be there."""

import os
import signal
import time
from collections.abc import Callable

from appliance.audio.io.devices import check_devices
from appliance.core.errors import DeviceAbsentError
from appliance.core.processes import die_with
from appliance.settings.audio import AudioSettings

_PAUSE_SECONDS = 1.0
_LONGEST_LOOK_SECONDS = 10


def wait_for_devices(settings: AudioSettings, absent: Callable[[str], object]) -> None:
    """Call it before PortAudio is loaded. Any other fault is left for the real opening to raise."""
    while cause := _absence(settings):
        absent(cause)
        time.sleep(_PAUSE_SECONDS)


def _absence(settings: AudioSettings) -> str:
    """PortAudio lists the devices once, as it is loaded. A fork is the cheapest fresh look."""
    read_end, write_end = os.pipe()
    parent = os.getpid()
    if not (looker := os.fork()):
        try:
            signal.alarm(_LONGEST_LOOK_SECONDS)
            if die_with(parent):
                check_devices(settings)
        except DeviceAbsentError as error:
            os.write(write_end, str(error).encode(errors="replace"))
        finally:
            os._exit(0)
    os.close(write_end)
    with os.fdopen(read_end, "rb") as told:
        cause = told.read().decode()
    os.waitpid(looker, 0)
    return cause
