"""Resemblyzer's speaker encoder: three LSTM layers, trained by GE2E (Wan et al., 2018)."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.core.sound import BLOCK, RATE, Samples, amplitude, block_power
from appliance.engines import Floats
from appliance.engines.mel import mel_filters
from appliance.engines.onnx_graph import Graph

SECONDS = 1.6  # of voice: the length that it was trained on
_WINDOW, _BANDS, _WIDTH = 400, 40, 256
_TRAINED_DBFS = -30
_QUIETEST = 0.003  # of the loudest block's power. Silence was cut out in training
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
_FILTERS = mel_filters(_BANDS, _WINDOW).T

# The checkpoint is a pickle for torch. Its hash is pinned, so its tensors are read where they lie.
_LAYERS_AT = (  # the weights for the input and for the state, and their biases
    (269_883, 433_723, 5_676_603),
    (1_482_299, 2_530_875, 5_684_795),
    (3_579_451, 4_628_027, 5_692_987),
)
_PROJECTION_AT, _PROJECTION_BIAS_AT = 7_731, 6_699
_GATES = [0, 3, 1, 2]  # from torch's order to ONNX's


class SpeakerEncoder:
    """Turns a voice into a unit vector. Those of one speaker point much the same way."""

    def __init__(self, checkpoint: Path) -> None:
        def read(offset: int, *shape: int) -> Floats:
            return np.fromfile(checkpoint, "<f4", int(np.prod(shape)), offset=offset).reshape(shape)

        graph, states = Graph(), "mels"
        for (inputs, state, biases), width in zip(
            _LAYERS_AT, (_BANDS, _WIDTH, _WIDTH), strict=True
        ):
            weights = (
                read(inputs, 4, _WIDTH, width)[_GATES].reshape(1, -1, width),
                read(state, 4, _WIDTH, _WIDTH)[_GATES].reshape(1, -1, _WIDTH),
                read(biases, 2, 4, _WIDTH)[:, _GATES].reshape(1, -1),
            )
            states = graph("Squeeze", graph("LSTM", states, *weights, hidden_size=_WIDTH), [1])
        last = graph("Gather", states, -1)
        projection = read(_PROJECTION_AT, _WIDTH, _WIDTH), read(_PROJECTION_BIAS_AT, _WIDTH)
        output = graph("Relu", graph("Gemm", last, *projection, transB=1))
        self._session = graph.session(["mels"], [output])

    def embed(self, audio: Samples) -> Floats:
        """Only the start of a long sound is used."""
        power = block_power(audio)
        voiced = np.flatnonzero(power >= _QUIETEST * power.max())[: round(SECONDS * RATE / BLOCK)]
        frames = sliding_window_view(np.pad(audio, _WINDOW // 2), _WINDOW)[BLOCK // 2 :: BLOCK]
        gain = amplitude(_TRAINED_DBFS) ** 2 / (power[voiced].mean() + 1e-12)
        mels = gain * np.square(np.abs(np.fft.rfft(frames[voiced] * _HANN))) @ _FILTERS
        embedding = self._session.run(None, {"mels": mels[:, None].astype(np.float32)})[0][0]
        return np.asarray(embedding / (np.linalg.norm(embedding) + 1e-9), np.float32)
