"""Short spectra of the last two blocks, and their power in bands about as wide as the ear's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from appliance.audio.numerics import Spectra
from appliance.core.sound import BLOCK, RATE, Samples

Powers = NDArray[np.float32]

CENTRES_HZ = (150, 300, 450, 650, 900, 1200, 1550, 2000, 2500, 3100, 3900, 4900, 6000, 7300)
BANDS = len(CENTRES_HZ)
FLOOR = 1e-9  # a band's power at about the last bit of a 16-bit microphone

HERTZ = np.fft.rfftfreq(2 * BLOCK, 1 / RATE)
WINDOW = np.sin(np.pi * (np.arange(2 * BLOCK) + 0.5) / (2 * BLOCK)).astype(np.float32)
TO_BINS = np.array([np.interp(HERTZ, CENTRES_HZ, row) for row in np.eye(BANDS)], np.float32)
TO_BANDS = np.ascontiguousarray(TO_BINS.T / BLOCK)


def power(spectra: Spectra) -> Powers:
    magnitudes = np.abs(spectra)
    return magnitudes * magnitudes


class Framer:
    def __init__(self, signals: int):
        self._frames = np.zeros((signals, 2 * BLOCK), np.float32)
        self._halves = [(frame[:BLOCK], frame[BLOCK:]) for frame in self._frames]
        self._windows = np.tile(WINDOW, (signals, 1))  # broadcasting would take twice as long

    def step(self, blocks: Samples | Sequence[Samples]) -> Samples:
        """The last two blocks of each signal under a window, a row each."""
        for signal, (earlier, later) in enumerate(self._halves):
            earlier[...] = later
            later[...] = blocks[signal]
        return self._frames * self._windows


class Joiner:
    """Undoes `Framer`, one block late."""

    def __init__(self) -> None:
        self._tail = np.zeros(BLOCK, np.float32)

    def step(self, frame: Samples) -> Samples:
        frame = frame * WINDOW
        block, self._tail = self._tail + frame[:BLOCK], frame[BLOCK:]
        return block
