"""What the canceller's output would hold, band by band, if nobody were speaking."""

import numpy as np

from appliance.audio.bands import BANDS, Powers
from appliance.audio.echo.reference import LONGEST_DELAY
from appliance.audio.numerics import constant, total
from appliance.core.sound import BLOCK

_NOISE_SPANS, _SPAN_BLOCKS = 6, 25
_VOICE_HOLD_BLOCKS, _AGEING_UNDER_VOICE = 50, 1 / 8
_SMOOTHING, _MINIMUM_TO_MEAN = constant(0.2), constant(2)
_ERROR_RELEASE = constant(0.3)
_DAMPING = constant(0.2)  # of a block's power is gone by the next: a room that rings for 0.6 s
_EVERY_CAUSE = np.ones(4, np.float32)
_LOUD_ENOUGH = 0.05  # power played, about -35 dBFS, for a block to show the echo well
_FIRST_RATE, _LAST_RATE = 0.8, 0.08
_STEP_BIAS, _LEAST_STEP, _MOST_STEP = constant(0.4), constant(-3), constant(2)


class NoiseFloor:
    """The quietest that each band has been in the last second and a half, or longer under a voice.

    A room's reverberation fills the gaps between words, so a sentence would become the floor.
    """

    def __init__(self) -> None:
        self._smooth = np.zeros(BANDS, np.float32)
        self._minima = np.full((_NOISE_SPANS, BANDS), np.inf, np.float32)
        self._least: Powers = self._minima[0].copy()
        self._blocks, self._span, self._age, self._voice_hold = 0, 0, 0.0, 0

    def step(self, heard: Powers, voice: float) -> Powers:
        rate = _SMOOTHING if self._blocks >= 5 else 1 / (self._blocks + 1)
        self._smooth += rate * (heard - self._smooth)
        self._voice_hold = _VOICE_HOLD_BLOCKS if voice > 0.5 else max(0, self._voice_hold - 1)
        self._age += _AGEING_UNDER_VOICE if self._voice_hold else 1
        if expired := self._age >= _SPAN_BLOCKS:
            self._span, self._age = (self._span + 1) % _NOISE_SPANS, 0
        latest = self._minima[self._span]
        if expired or self._blocks <= 5:
            latest[:] = self._smooth
            self._least = self._minima.min(axis=0)
        np.minimum(latest, self._smooth, out=latest)
        np.minimum(self._least, latest, out=self._least)
        self._blocks += 1
        return self._least * _MINIMUM_TO_MEAN


class ResidualEcho:
    """Predicts the echo that the filter leaves from what was just played.

    Each band has four causes: the filter's error, reverberation longer than the filter, sound
    that rattles over from other bands, and distortion, which grows faster than the level. Their
    weights start high, so that nothing passes for a voice until the echo has been seen.
    """

    def __init__(self) -> None:
        self._played = np.zeros((LONGEST_DELAY // BLOCK, BANDS), np.float32)
        self._causes = np.zeros((4, BANDS), np.float32)
        self._error, self._reverberation, self._rattle, self._distortion = self._causes
        self._parts = self._causes
        self._blocks = 0
        self._lately = 0.0
        self.forget()

    def forget(self) -> None:
        self._weights = np.repeat(np.array([[1], [0.1], [0.01], [0.01]], np.float32), BANDS, 1)
        self._rate = _FIRST_RATE

    @property
    def novelty(self) -> float:
        """1 until something has been played, falling to 0 as the weights settle."""
        return (self._rate - _LAST_RATE) / (_FIRST_RATE - _LAST_RATE)

    @property
    def sounding(self) -> bool:
        return self._lately > _LOUD_ENOUGH / 100

    def predict(self, played: Powers, aligned: bool) -> Powers:
        self._blocks += 1
        if not aligned:  # the echo may be of anything played within the longest delay
            self._played[self._blocks % len(self._played)] = played
            played = self._played.max(axis=0)
        whole = total(played)
        self._lately = max(whole, 0.85 * self._lately)
        np.maximum(played, _ERROR_RELEASE * self._error, out=self._error)
        self._reverberation += _DAMPING * (played - self._reverberation)
        self._rattle[...] = max(whole, 0.6 * self._rattle.item(0), 1e-15)
        self._distortion[...] = max(whole * whole / 10, 0.5 * self._distortion.item(0), 1e-15)
        self._parts = self._weights * self._causes
        expected: Powers = _EVERY_CAUSE.dot(self._parts)
        return expected

    def learn(self, snr: Powers, expected: Powers, voice: float) -> None:
        """`snr` is heard / expected. Bounded steps keep a voice from being learned."""
        if self._blocks % 2 or not self.sounding:
            return
        weight = min(1.0, self._lately / _LOUD_ENOUGH)
        rate = weight * self._rate * (1 - 0.85 * voice * (1 - self.novelty))
        step = np.minimum(np.maximum(np.log(snr) + _STEP_BIAS, _LEAST_STEP), _MOST_STEP) / expected
        self._weights *= np.exp(self._parts * (rate * step))
        if self._blocks % 8 == 0:  # no cause may die out for good: a knob can be turned up
            np.maximum(self._weights, 3e-4 * self._weights.max(axis=0) + 1e-10, out=self._weights)
        self._rate += weight * 0.03 * (_LAST_RATE - self._rate)
