"""Silero VAD: the probability of speech in the last 32 ms, at any microphone level."""

from pathlib import Path

import numpy as np

from appliance.core.sound import BLOCK, RATE, Samples, amplitude
from appliance.engines.onnx import open_session

EVERY = 3  # blocks
_WINDOW = 64 + 512  # context, then the samples judged
_LOUD = amplitude(-22)
_NOISE_AT_MOST = amplitude(-52)
_RELEASE = amplitude(-0.05)  # a block


class Silero:
    def __init__(self, model: Path):
        self.probability = 0.0
        self._session = open_session(model)
        self._window = np.zeros(_WINDOW, np.float32)
        self._inputs = {"state": np.zeros((2, 1, 128), np.float32), "sr": np.array(RATE)}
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
        self._loudest = max(self._loudest * _RELEASE, (float(block.dot(block)) / BLOCK) ** 0.5)
        self._blocks += 1
        if self._blocks % EVERY == 0:
            self._judge(1 / max(self._loudest / _LOUD, noise / _NOISE_AT_MOST, 0.01))
        return self.probability

    def _judge(self, gain: float) -> None:
        self._inputs["input"] = self._window[None] * gain
        probability, self._inputs["state"] = self._session.run(None, self._inputs)
        self.probability = probability.item()
