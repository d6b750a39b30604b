"""What the canceller's output would hold, band by band, if nobody were speaking."""

import numpy as np

from appliance.audio.bands import BANDS, FLOOR, Powers
from appliance.audio.reference import LONGEST_DELAY
from appliance.sound import BLOCK

_NOISE_SPANS, _SPAN_BLOCKS = 6, 25
_MINIMUM_TO_MEAN = 2.0
_REVERBERATION = 0.8  # of a block's power is left in the next: a room that rings for 0.6 s
_FIRST_RATE, _LAST_RATE = 0.6, 0.04


class NoiseFloor:
    """The quietest that each band has been in the last second and a half."""

    def __init__(self) -> None:
        self._smooth = np.zeros(BANDS, np.float32)
        self._minima = np.full((_NOISE_SPANS, BANDS), np.inf, np.float32)
        self._blocks = 0

    def step(self, heard: Powers) -> Powers:
        self._smooth += max(0.2, 1 / (self._blocks + 1)) * (heard - self._smooth)
        span, age = divmod(self._blocks, _SPAN_BLOCKS)
        latest = self._minima[span % _NOISE_SPANS]
        np.minimum(self._smooth, latest if age and self._blocks > 5 else np.inf, out=latest)
        self._blocks += 1
        return np.asarray(self._minima.min(axis=0) * _MINIMUM_TO_MEAN + FLOOR)


class ResidualEcho:
    """Predicts the echo that the filter leaves from what was just played.

    Each band has four causes: the filter's error, reverberation longer than the filter, sound
    that rattles over from other bands, and distortion, which grows faster than the level. Their
    weights start high, so that nothing passes for a voice until the echo has been seen.
    """

    def __init__(self) -> None:
        self._played = np.zeros((LONGEST_DELAY // BLOCK, BANDS), np.float32)
        self._causes = np.zeros((4, BANDS), np.float32)
        self._parts = self._causes
        self._blocks = 0
        self.forget()

    def forget(self) -> None:
        self._weights = np.repeat(np.array([[1], [0.1], [0.01], [0.01]], np.float32), BANDS, 1)
        self._rate = _FIRST_RATE

    @property
    def novelty(self) -> float:
        """1 until something has been played, falling to 0 as the weights settle."""
        return (self._rate - _LAST_RATE) / (_FIRST_RATE - _LAST_RATE)

    def predict(self, played: Powers, aligned: bool) -> Powers:
        self._blocks += 1
        self._played[self._blocks % len(self._played)] = played
        causes = self._causes
        if not aligned:  # the echo may be of anything played within the longest delay
            played = self._played.max(axis=0)
        total = float(played.sum())
        np.maximum(played, 0.3 * causes[0], out=causes[0])
        causes[1] += (1 - _REVERBERATION) * (played - causes[1])
        causes[2] = max(total, 0.6 * float(causes[2, 0]))
        causes[3] = max(total * total / 10, 0.5 * float(causes[3, 0]))
        causes += 1e-15  # keeps decaying numbers from going denormal, which is slow
        self._parts = self._weights * causes
        return np.asarray(self._parts.sum(axis=0))

    def learn(self, surprise: Powers, expected: Powers, voice: float) -> None:
        """`surprise` is log(heard / expected). Bounded steps keep a voice from being learned."""
        if self._causes[2, 0] < 1e-4:
            return
        rate = self._rate * (1 - 0.85 * voice * (1 - self.novelty))
        step = np.minimum(np.maximum(surprise + 0.4, -3), 2) * rate / expected
        self._weights *= np.exp(self._parts * step)
        # No cause may die out for good: the knob can be turned up at any time.
        np.maximum(self._weights, 1e-3 * self._weights.max(axis=0) + 1e-10, out=self._weights)
        self._rate += 0.015 * (_LAST_RATE - self._rate)
