"""Silero VAD: the probability of speech in the last 32 ms, at any microphone level."""

from pathlib import Path

import numpy as np

from appliance.audio.numerics import energy
from appliance.audio.vad.silero_network import WINDOW, SileroNetwork
from appliance.core.sound import BLOCK, Samples, amplitude

EVERY = 3  # blocks
_LOUD = amplitude(-22)
_NOISE_AT_MOST = amplitude(-52)
_RELEASE = amplitude(-0.05)  # a block


class Silero:
    def __init__(self, model: Path):
        self.probability = 0.0
        self._network = SileroNetwork(model)
        self._window = np.zeros(WINDOW, np.float32)
        self._loudest = 0.0
        self._blocks = 0
        self._judge(1.0)  # the first run is slow, and must not fall in the audio thread

    def rest(self) -> None:
        """Skip a block with nothing in it. The second block after that is judged."""
        self.probability, self._blocks = 0.0, EVERY - 2
        self._loudest *= _RELEASE

    def step(self, block: Samples, noise: float) -> float:
        """`noise` is the RMS of the room's steady noise, which bounds the gain."""
        self._window[:-BLOCK] = self._window[BLOCK:]
        self._window[-BLOCK:] = block
        self._loudest = max(self._loudest * _RELEASE, (energy(block) / BLOCK) ** 0.5)
        self._blocks += 1
        if self._blocks % EVERY == 0:
            self._judge(1 / max(self._loudest / _LOUD, noise / _NOISE_AT_MOST, 0.01))
        return self.probability

    def _judge(self, gain: float) -> None:
        self.probability = self._network.probability(self._window * gain)
