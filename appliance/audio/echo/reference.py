"""What was played, delayed and distorted as it will be when it reaches the microphone."""

from typing import NamedTuple

import numpy as np

from appliance.audio.numerics import energy
from appliance.core.sound import BLOCK, RATE, Samples

LONGEST_DELAY = RATE * 55 // 100
LEAD = 48  # Speex needs the reference this many samples ahead of the echo's peak
_REACH = 12
_LINE = LONGEST_DELAY + BLOCK + _REACH + 1
_TAPS = np.arange(-_REACH, _REACH + 1, dtype=np.float32)
_KNEES = np.array([[0.35], [1.0]], np.float32) ** 2


class Alignment(NamedTuple):
    """How the echo follows what is played."""

    delay: float  # in samples, to the echo's peak
    drift: float = 0.0  # samples of delay gained with each sample
    bend: tuple[float, ...] = (0.0, 0.0)  # the loudspeaker's share of each of `distortions`
    path: int = 1  # changes when what was learned of the echo no longer holds

    @property
    def delay_ms(self) -> float:
        return 1000 * self.delay / RATE


def distortions(played: Samples) -> Samples:
    """Ways in which a loudspeaker saturates, a row each. Unlike powers, they stay tame at peaks."""
    square = played * played
    return np.asarray(played * square / (square + _KNEES), np.float32)


_LEVELS = np.linspace(-1, 1, 129)
_BENDS = distortions(_LEVELS.astype(np.float32))


class Reference:
    """A delay line that can be set between samples, and glides as two clocks drift apart."""

    def __init__(self) -> None:
        # The line slides along a longer buffer, so that it is seldom copied.
        self._history = np.zeros(2 * _LINE, np.float32)
        self._start = 0
        self._sounding = 0  # samples until the line holds only silence
        self._path, self._lead = 0, 0.0
        self.align(Alignment(0.0, path=0))

    def align(self, alignment: Alignment) -> None:
        if alignment.path != self._path:
            self._path, self._lead = alignment.path, min(alignment.delay, LEAD)
        self._delay = alignment.delay - self._lead
        self._drift = alignment.drift * BLOCK
        self._curve = _LEVELS + np.array(alignment.bend) @ _BENDS
        self._tune()

    def step(self, played: Samples) -> Samples:
        self._delay += self._drift
        self._sounding = _LINE if energy(played) else self._sounding - BLOCK
        if self._sounding < -BLOCK:
            return played
        if self._start + BLOCK > _LINE:
            self._history[:_LINE], self._start = self._history[self._start :][:_LINE], 0
        self._start += BLOCK
        line = self._history[self._start : self._start + _LINE]
        line[-BLOCK:] = np.interp(played, _LEVELS, self._curve)
        if self._drift:
            self._tune()
        return np.correlate(line[self._span], self._kernel)

    def _tune(self) -> None:
        whole, fraction = divmod(min(max(self._delay, 0.0), LONGEST_DELAY), 1)
        reach = min(_REACH, int(whole))  # what is not yet played cannot be interpolated
        taps = _TAPS[_REACH - reach : _REACH + reach + 1] + (fraction if reach else 0)
        self._kernel = np.sinc(taps) * np.cos(taps * (np.pi / (2 * reach + 2))) ** 2
        end = _LINE - int(whole)
        self._span = slice(end - BLOCK - reach, end + reach)
