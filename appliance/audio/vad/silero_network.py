"""Silero VAD's network for 16 kHz, on the weights in its published ONNX file.

The arithmetic is that of the file. onnxruntime takes longer over it, in the audio callback,
and would add to the audio process's memory.
"""

import math
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.audio.numerics import HALF, ZERO, rfft
from appliance.core.errors import ApplianceError
from appliance.core.sound import Samples

WINDOW = 64 + 512  # context, then the samples judged
_FRAME, _HOP, _MIRRORED = 256, 128, 64
_PADDED = np.pad(np.arange(WINDOW), (0, _MIRRORED), "reflect")
_FRAMES = sliding_window_view(_PADDED, _FRAME)[::_HOP].copy()  # the samples of each, by index
_HANN = np.hanning(_FRAME + 1)[:-1].astype(np.float32)
# Each convolution's positions, channels in and out, and stride.
_ENCODER = ((4, 129, 128, 1), (4, 128, 64, 2), (2, 64, 64, 2), (1, 64, 128, 1))
_UNITS = 128


class SileroNetwork:
    """A short-time spectrum, four convolutions and an LSTM cell."""

    def __init__(self, model: Path) -> None:
        read = _Weights(model).read
        self._encoder = []
        for index, (positions, inputs, outputs, stride) in enumerate(_ENCODER):
            name = f"encoder.{index}.reparam_conv"
            kernel, bias = read(f"{name}.weight", outputs, inputs, 3), read(f"{name}.bias", outputs)
            self._encoder.append(_Convolution(kernel, bias, positions, stride))
        parts = [read(f"decoder.rnn.weight_{of}", 4 * _UNITS, _UNITS).T for of in ("ih", "hh")]
        bias = read("decoder.rnn.bias_ih", 4 * _UNITS) + read("decoder.rnn.bias_hh", 4 * _UNITS)
        self._lstm = _Lstm(np.vstack([*parts, bias]))
        self._decide = read("decoder.decoder.2.weight", _UNITS)
        self._decide_bias = read("decoder.decoder.2.bias", 1).item()
        self._outputs = [*(layer.input for layer in self._encoder[1:]), self._lstm.input]

    def probability(self, window: Samples) -> float:
        """Of speech in the next window. Those before it have left their trace in the LSTM."""
        np.abs(rfft(window.take(_FRAMES) * _HANN), out=self._encoder[0].input)
        for layer, output in zip(self._encoder, self._outputs, strict=True):
            layer.run(output)
        odds = float(np.maximum(self._lstm.run(), ZERO).dot(self._decide)) + self._decide_bias
        return 0.5 + 0.5 * math.tanh(0.5 * odds)


class _Convolution:
    """Three taps over a zero-padded `input`, and a ReLU, as one matrix product."""

    def __init__(self, kernel: Samples, bias: Samples, positions: int, stride: int) -> None:
        size = positions * kernel.shape[1]
        zero, one = size, size + 1  # where `_values` keeps the padding, and the bias's factor
        self._values = np.zeros(size + 2, np.float32)
        self._values[one] = 1
        self.input = self._values[:size].reshape(positions, -1)
        places = np.pad(np.arange(size).reshape(positions, -1), [(1,), (0,)], constant_values=zero)
        seen = np.array([taps.ravel() for taps in sliding_window_view(places, 3, 0)[::stride]])
        used = (seen != zero).any(axis=0)  # in the last layers, some taps see only padding
        self._seen = np.ascontiguousarray(np.c_[seen[:, used], np.full(len(seen), one)][:, None])
        weights = np.vstack([kernel.reshape(len(bias), -1).T[used], bias])
        self._weights = np.ascontiguousarray(weights)

    def run(self, output: Samples) -> None:
        # As a stack of single rows: for a matrix, BLAS would first copy all the weights.
        np.maximum((self._values.take(self._seen) @ self._weights)[:, 0], ZERO, out=output)


class _Lstm:
    def __init__(self, weights: Samples) -> None:
        """`weights` has rows for the input, the state and the bias."""
        self._values = np.zeros(2 * _UNITS + 1, np.float32)
        self._values[-1] = 1
        self.input, self._state = self._values[None, :_UNITS], self._values[_UNITS:-1]
        self._cell = np.zeros(_UNITS, np.float32)
        # One tanh serves all four gates, since a sigmoid is (1 + tanh(x / 2)) / 2.
        halving = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), _UNITS)
        self._weights = np.ascontiguousarray(weights * halving)

    def run(self) -> Samples:
        squashed = np.tanh(self._values.dot(self._weights)).reshape(4, _UNITS)
        gates = squashed * HALF + HALF
        self._cell = gates[1] * self._cell + gates[0] * squashed[2]
        np.multiply(gates[3], np.tanh(self._cell), out=self._state)
        return self._state


class _Weights:
    """The file's hash is pinned, so its tensors are found by name, without a protobuf parser."""

    def __init__(self, model: Path) -> None:
        self._model, self._data = model, model.read_bytes()

    def read(self, name: str, *shape: int) -> Samples:
        head = f"16k/{name}".encode() + b"\x4a"  # the tag of the raw data, which follows the name
        count = math.prod(shape)
        length_bytes = math.ceil((4 * count).bit_length() / 7)
        try:
            start = self._data.index(head) + len(head) + length_bytes
            return np.frombuffer(self._data, "<f4", count, start).reshape(shape).copy()
        except ValueError as error:
            cure = "run `appliance models fetch`"
            raise ApplianceError(f"{self._model} is damaged: {cure}") from error
