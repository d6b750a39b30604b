"""What the audio process says about itself."""

import math
import time
from array import array
from collections.abc import Callable
from typing import NamedTuple

from appliance.core.events import AudioHealth

_BLOCKS_A_REPORT = 100


class Absent(NamedTuple):
    """Comes once a second while a device is being waited for."""

    cause: str


class HealthMeter:
    """Runs in the callback. Counts that find no room are carried into the next report."""

    def __init__(self, offer: Callable[[AudioHealth], bool]) -> None:
        self.dropped_frames = 0
        self._offer = offer
        self._seconds = array("f")
        self._xruns = 0
        self._last = math.inf
        self._longest_gap = 0.0

    def account(self, seconds: float, xrun: bool) -> None:
        now = time.perf_counter()
        self._longest_gap, self._last = max(self._longest_gap, now - self._last), now
        self._seconds.append(seconds)
        self._xruns += xrun
        if len(self._seconds) == _BLOCKS_A_REPORT:
            if self._offer(
                AudioHealth(self._seconds, self._longest_gap, self._xruns, self.dropped_frames)
            ):
                self._xruns = self.dropped_frames = 0
            self._seconds, self._longest_gap = array("f"), 0.0
