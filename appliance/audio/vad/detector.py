"""A gated recurrent network of 32 units, trained by scripts/train/vad.py."""

import math
from importlib import resources

import numpy as np

from appliance.audio.bands import Powers
from appliance.audio.vad.features import ORDINARY_SNR, FrameFeatures

_TO_STAY = 0.6  # hysteresis: speech goes on down to this share of the threshold
_FAINT_EXPONENT = 0.32  # a threshold of 0.5 becomes 0.8 for what may be the filter's error
_LEAST_EXCESS_DB = 17.0  # summed over the bands
_BLOCKS_TO_NOTICE_LOSS = 12  # a voice that began this soon before a loss was the uncancelled echo


class VoiceDetector:
    """Decides for each block whether somebody other than the loudspeaker is speaking."""

    def __init__(self, threshold: float):
        self.probability = 0.0
        self.speaking = False
        self._threshold = threshold
        self._voiced = 0
        with (resources.files(__package__) / "detector.npz").open("rb") as file:
            self._w = {name: value.astype(np.float32) for name, value in np.load(file).items()}
        self._state = np.zeros_like(self._w["decide"])

    def step(self, features: FrameFeatures | None) -> bool:
        self.probability = 0.0 if features is None else self._weigh(features.vector)
        self._voiced = self._voiced + 1 if self.speaking else 0
        self.speaking = features is not None and self._finds_voice(features)
        return self.speaking

    def _finds_voice(self, features: FrameFeatures) -> bool:
        if features.lost and self._voiced < _BLOCKS_TO_NOTICE_LOSS:
            return False
        if self.speaking:
            return self.probability > _TO_STAY * self._threshold
        needed = self._threshold ** (_FAINT_EXPONENT if features.faint else 1)
        return self.probability > needed and _stands_out(features)

    def _weigh(self, vector: Powers) -> float:
        w, units = self._w, len(self._state)
        sensed = np.tanh(vector.dot(w["sense"]) + w["sense_bias"])
        entering = sensed.dot(w["enter"]) + w["enter_bias"]
        recurring = self._state.dot(w["recur"])
        gates = 0.5 + 0.5 * np.tanh(0.5 * (entering + recurring))
        update, reset = gates[:units], gates[units:-units]
        proposal = np.tanh(entering[-units:] + reset * recurring[-units:])
        self._state += update * (proposal - self._state)
        return 0.5 + 0.5 * math.tanh(0.5 * (self._state.dot(w["decide"]) + w["decide_bias"][0]))


def _stands_out(features: FrameFeatures) -> bool:
    """Whatever the network makes of a device unlike any it has seen, a voice must be audible."""
    excess = 10 * np.log10(np.maximum(features.snr / ORDINARY_SNR, 1))
    return bool(excess.sum() > _LEAST_EXCESS_DB)
