"""Automatic gain control, learned from the voices that the microphone has heard."""

import numpy as np

from appliance.core.sound import BLOCK, Samples, amplitude, decibels

TARGET_DBFS = -26.0
FIRST_DB, LEAST_DB, MOST_DB = 6.0, -12.0, 36.0
_PAUSE_BLOCKS = 80  # a shorter silence may be inside an utterance
_LEAST_SPEECH_BLOCKS = 20
_GLIDE_DB = 0.3  # a block
_CEILING = 0.98


class Gain:
    """Brings speech to a working level. It changes only in pauses, to keep levels comparable."""

    def __init__(self) -> None:
        self.db = self._wanted_db = FIRST_DB
        self._energy = 0.0
        self._speech_blocks = self._silent_blocks = 0

    def apply(self, block: Samples, power: float, speaking: bool) -> Samples:
        if speaking:
            self._energy += power
            self._speech_blocks += 1
            self._silent_blocks = 0
        else:
            self._silent_blocks += 1
        if self._silent_blocks >= _PAUSE_BLOCKS:
            self._learn()
            self.db += min(max(self._wanted_db - self.db, -_GLIDE_DB), _GLIDE_DB)
        gain = amplitude(self.db)
        if (
            power * BLOCK * gain**2 > _CEILING**2
            and (peak := np.abs(block).max()) * gain > _CEILING
        ):
            gain = _CEILING / float(peak)
            self.db = self._wanted_db = decibels(gain**2)
        return block * gain

    def _learn(self) -> None:
        if self._speech_blocks >= _LEAST_SPEECH_BLOCKS:
            ideal_db = TARGET_DBFS - decibels(self._energy / self._speech_blocks)
            # Rising slowly keeps one distant voice from setting the level for the next near one.
            share = 0.4 if ideal_db > self.db else 0.7
            self._wanted_db = min(max(self.db + share * (ideal_db - self.db), LEAST_DB), MOST_DB)
        self._energy, self._speech_blocks = 0.0, 0
