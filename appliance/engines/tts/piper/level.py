"""Brings a voice to one loudness while its clause is still being made."""

import numpy as np

from appliance.core.sound import Samples, amplitude, block_power, limit

LEVEL = amplitude(-16)
QUIET = LEVEL * amplitude(-25)
_TRUSTED_BLOCKS = 60  # the voice's usual level counts for this much of a clause's own sound


class Leveller:
    """Starts each clause from the voice's usual gain, and glides towards what the clause needs.

    The network says one sentence up to 5 dB louder than the next.
    """

    def __init__(self, usual_gain: float) -> None:
        self._usual_gain = usual_gain
        self._correction = 1.0
        self._energy = _TRUSTED_BLOCKS * LEVEL**2
        self._blocks = _TRUSTED_BLOCKS

    def __call__(self, audio: Samples) -> Samples:
        audio = audio * self._usual_gain
        power = block_power(audio)
        active = power[power > QUIET**2]
        self._energy += float(active.sum())
        self._blocks += len(active)
        before, self._correction = self._correction, LEVEL * (self._blocks / self._energy) ** 0.5
        return limit(audio * np.linspace(before, self._correction, len(audio), dtype=np.float32))
