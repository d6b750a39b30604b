"""What the audio process says about itself."""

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


class Health(NamedTuple):
    """One second of callbacks."""

    seconds: "array[float]"  # how long each took
    xruns: int
    dropped_frames: int


class HealthMeter:
    """Runs in the callback. Counts that find no room are carried into the next report."""

    def __init__(self, offer: Callable[[Health], bool]) -> None:
        self.dropped_frames = 0
        self._offer = offer
        self._seconds = array("f")
        self._xruns = 0

    def account(self, seconds: float, xrun: bool) -> None:
        self._seconds.append(seconds)
        self._xruns += xrun
        if len(self._seconds) == _BLOCKS_A_REPORT:
            if self._offer(Health(self._seconds, self._xruns, self.dropped_frames)):
                self._xruns = self.dropped_frames = 0
            self._seconds = array("f")
