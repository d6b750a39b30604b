"""Small networks for speech, the word lists and nearness, trained by scripts/train/overlap.py."""

from functools import cache
from importlib import resources
from itertools import count, takewhile

import numpy as np

from appliance.core.sound import RATE, Samples
from appliance.engines import Floats
from appliance.engines.overlap import reverberation

FILE = "classifiers.npz"
NEARNESS_SECONDS = 3  # more adds time and no accuracy


class Perceptron:
    """Linear layers with rectifiers between them. A layer's last row is its bias."""

    def __init__(self, layers: list[Floats]) -> None:
        self.layers = layers

    def __call__(self, inputs: Floats) -> Floats:
        for index, layer in enumerate(self.layers):
            inputs = (np.maximum(inputs, 0) if index else inputs) @ layer[:-1] + layer[-1]
        return inputs


@cache
def classifier(name: str) -> Perceptron:
    with (resources.files(__package__) / FILE).open("rb") as file, np.load(file) as stored:
        keys = takewhile(stored.__contains__, (f"{name}{index}" for index in count()))
        return Perceptron([stored[key].astype(np.float32) for key in keys])


def pool(votes: Floats) -> Floats:
    """From each frame's log-odds of being near. More frames make the same mean count for more."""
    mean, weight = votes.mean(), len(votes) / (len(votes) + 30)
    return np.array([mean, mean * weight, weight, votes.std()], np.float32)


def nearness(audio: Samples) -> float:
    """Log-odds, from its reverberation alone, that a voice spoke at the device."""
    votes = classifier("frame")(reverberation.frames(audio[: NEARNESS_SECONDS * RATE]))
    return float(classifier("near")(pool(votes))[0])
