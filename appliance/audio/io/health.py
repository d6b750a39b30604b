"""What the audio process says about itself."""

import math
import time
from array import array
from collections.abc import Callable
from typing import NamedTuple

_BLOCKS_A_REPORT = 100


class Opened(NamedTuple):
    input: str
    output: str
    input_rate: int
    output_rate: int
    input_latency_ms: int
    output_latency_ms: int
    real_time: bool
    memory_locked: bool
    profile: str
    pickup: str


class Absent(NamedTuple):
    """Comes once a second while a device is being waited for."""

    cause: str


class Health(NamedTuple):
    """One second of callbacks."""

    seconds: "array[float]"  # how long each took
    longest_gap: float  # between two of them
    xruns: int
    dropped_frames: int


class HealthMeter:
    """Runs in the callback. Counts that find no room are carried into the next report."""

    def __init__(self, offer: Callable[[Health], bool]) -> None:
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
                Health(self._seconds, self._longest_gap, self._xruns, self.dropped_frames)
            ):
                self._xruns = self.dropped_frames = 0
            self._seconds, self._longest_gap = array("f"), 0.0
