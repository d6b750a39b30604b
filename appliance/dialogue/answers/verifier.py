"""Judges whether a question asks for an answer, or only sounds like it.

A few small networks vote. Each reads every word's row alone and then pools the rows, and none sees
which words they are. scripts/train/verifier makes the weights.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np

from appliance.dialogue.answers.alignment import WordAlignment
from appliance.dialogue.answers.meanings import Vectors

FILE = Path(__file__).with_suffix(".npz")


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(FILE) as file:
        return dict(file)


def _layer(name: str, rows: Vectors) -> Vectors:
    """The result has an axis for the networks, then one for the rows."""
    return rows @ _weights()[name] + _weights()[f"{name}_bias"]


def log_odds(evidence: WordAlignment) -> float:
    pooled = []
    for name, rows in (("asked", evidence.asked), ("own", evidence.own)):
        read = np.maximum(_layer(name, rows), 0)
        pooled += [read.max(axis=1, initial=0), read.sum(axis=1) / max(len(rows), 1)]
    whole = np.tile(evidence.whole, (len(pooled[0]), 1))
    hidden = _layer("hidden", np.concatenate([whole, *pooled], axis=1)[:, None])
    return float(_layer("verdict", np.maximum(hidden, 0)).mean())


def either(first: float, second: float) -> float:
    """The log odds that one of two answers is right."""
    chance = min(sum(1 / (1 + math.exp(-odds)) for odds in (first, second)), 0.99)
    return math.log(chance / (1 - chance))
