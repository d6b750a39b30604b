"""The last moments of what was heard and played. Positions count blocks since the start."""

from collections import deque

import numpy as np

from appliance.audio.messages import CapturedBlock
from appliance.core.sound import BLOCK, Samples, decibels

_BLOCKS = 3000


class AudioHistory:
    """A ring of the last 30 s of captured blocks, with the words that were played meanwhile."""

    def __init__(self) -> None:
        self.now = 0
        self._sound = np.zeros((_BLOCKS, BLOCK), np.float32)
        self._level = np.zeros(_BLOCKS)
        self._speaking = np.zeros(_BLOCKS, bool)
        self._bearing = np.zeros(_BLOCKS)
        self._words: deque[tuple[int, str]] = deque(maxlen=200)

    def append(self, heard: CapturedBlock) -> None:
        at = self.now % _BLOCKS
        self._sound[at], self._speaking[at], self._level[at], self._bearing[at] = heard
        self.now += 1

    def erase_before(self, position: int) -> None:
        span = self._span(0, position)
        self._sound[span], self._speaking[span], self._level[span] = 0, False, decibels(0)

    def spoken(self, start: int, end: int) -> list[int]:
        """The position just after each block in which somebody was speaking."""
        start = max(start, self.now - _BLOCKS, 0)
        return [
            start + 1 + int(at) for at in np.flatnonzero(self._speaking[self._span(start, end)])
        ]

    def mark(self, word: str) -> None:
        """The loudspeaker has begun this word."""
        self._words.append((self.now, word))

    def sound(self, start: int, end: int) -> Samples:
        return self._sound.take(self._span(start, end), axis=0).reshape(-1)

    def voice_levels(self, start: int, end: int) -> list[float]:
        return self._of_voice(self._level, start, end)

    def voice_bearings(self, start: int, end: int) -> list[float]:
        return self._of_voice(self._bearing, start, end)

    def words(self, start: int, end: int) -> str:
        return " ".join(word for at, word in self._words if start <= at <= end)

    def quietest(self, start: int, end: int) -> int:
        """The middle of the quietest 80 ms: most likely a gap between two words."""
        smooth = np.convolve(self._level[self._span(start, end)], np.ones(8), "valid")
        return start + int(smooth.argmin()) + 4

    def _of_voice(self, measure: np.ndarray, start: int, end: int) -> list[float]:
        span = self._span(start, end)
        values: list[float] = measure[span][self._speaking[span]].tolist()
        return values

    def _span(self, start: int, end: int) -> np.ndarray:
        return np.arange(max(start, self.now - _BLOCKS, 0), end) % _BLOCKS
