"""The small networks that ship with the spotter. `python -m scripts.train.wake` makes them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats


class NetworkShape(NamedTuple):
    name: str
    taps: tuple[tuple[int, ...], ...]  # for each convolution, the offsets of the rows that it sees

    @property
    def file(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.npz")


class ResidualNetwork:
    """A linear layer, residual convolutions over time and a linear layer, with ReLUs between.

    Each layer is stored as [input, output], with its bias as one more row.
    """

    def __init__(self, shape: NetworkShape) -> None:
        with np.load(shape.file) as stored:
            layers = [layer.astype(np.float32) for layer in stored.values()]
        self._first, *blocks, self._last = layers
        self._blocks = list(zip(shape.taps, blocks, strict=True))

    def __call__(self, rows: Floats) -> Floats:
        hidden = _linear(rows, self._first)
        for taps, block in self._blocks:
            hidden += _linear(_side_by_side(np.maximum(hidden, 0), taps), block)
        return _linear(np.maximum(hidden, 0), self._last)


def _linear(rows: Floats, layer: Floats) -> Floats:
    return np.asarray(rows @ layer[:-1] + layer[-1])


def _side_by_side(rows: Floats, taps: tuple[int, ...]) -> Floats:
    reach = max(taps)
    padded = np.pad(rows, ((reach, reach), (0, 0)))
    return np.hstack([padded[reach + tap :][: len(rows)] for tap in taps])
