"""Parakeet's networks, wired around the weights that `models.quantize` wrote.

The encoder is a FastConformer with a session for each layer, so that it can be stopped between
them. The decoder is a transducer: a predictor that reads the tokens so far, and a joint network
that gives the next token and how many frames it lasts.
"""

from collections.abc import Mapping

import numpy as np

from appliance.engines.onnx_graph import Graph, Session
from appliance.models.quantize import ZERO_POINT

LAYERS, HEADS, WIDTH, PREDICTOR_WIDTH = 24, 8, 1024, 640
HEAD = WIDTH // HEADS
MEMORY = ["hidden0", "cell0", "hidden1", "cell1"]  # of the predictor's two LSTM layers

Arrays = Mapping[str, np.ndarray]


class _Conformer(Graph):
    def __init__(self, weights: Arrays) -> None:
        super().__init__()
        self.weights = weights

    def product(self, x: str, matrix: np.ndarray, scale: np.ndarray) -> str:
        """Each row is brought to full scale first, or a few large ones would blur the others."""
        peak = self("Add", self("ReduceMax", self("Abs", x), axes=[-1]), np.float32(1e-6))
        zeros = np.full(len(scale), ZERO_POINT, np.uint8)
        y = self("DynamicQuantizeMatMul", self("Div", x, peak), matrix, scale, zeros)
        return self("Mul", y, peak)

    def linear(self, node: str, x: str, suffix: str = "") -> str:
        matrix, bias = f"{node}.weight{suffix}", f"{node}.bias{suffix}"
        y = self.product(x, self.weights[matrix], self.weights[f"{matrix}.scale"])
        return self("Add", y, self.weights[bias]) if bias in self.weights else y

    def pair(self, node: str) -> list[np.ndarray]:
        return [self.weights[f"{node}.{part}"] for part in ("weight", "bias")]

    def norm(self, node: str, x: str) -> str:
        return self("LayerNormalization", x, *self.pair(node))

    def silu(self, x: str) -> str:
        return self("QuickGelu", x, alpha=1.0)

    def columns(self, x: str, parts: int, width: int) -> list[str]:
        return [self("Slice", x, [at * width], [(at + 1) * width], [-1]) for at in range(parts)]

    def feed_forward(self, node: str, x: str) -> str:
        inner = self.silu(self.linear(f"{node}.linear1", self.norm(f"norm_{node}", x)))
        return self("Mul", self.linear(f"{node}.linear2", inner), np.float32(0.5))

    def heads(self, part: str, x: str) -> str:
        """[head, frame, feature]"""
        projected = self.linear(f"self_attn.{part}_proj", x)
        return self("Transpose", self("Reshape", projected, [-1, HEADS, HEAD]), perm=[1, 0, 2])

    def scores(self, query: str, bias: str, key: str) -> str:
        biased = self("Add", query, self.weights[f"self_attn.{bias}"][:, None])
        return self("FusedMatMul", biased, key, transB=1, alpha=HEAD**-0.5)

    def attention(self, x: str) -> str:
        x = self.norm("norm_self_att", x)
        query, key, value = (self.heads(part, x) for part in "qkv")
        by_distance = self.scores(query, "bias_v", self.heads("relative_k", "distances"))
        by_place = self("Gather", self("Reshape", by_distance, [HEADS, -1]), "places", axis=1)
        shares = self("Softmax", self("Add", self.scores(query, "bias_u", key), by_place))
        mixed = self("Transpose", self("MatMul", shares, value), perm=[1, 0, 2])
        return self.linear("self_attn.o_proj", self("Reshape", mixed, [-1, WIDTH]))

    def convolution(self, x: str) -> str:
        both = self.linear("conv.pointwise_conv1", self.norm("norm_conv", x))
        value, gate = self.columns(both, 2, WIDTH)
        x = self("Unsqueeze", self("Transpose", self("Mul", value, self("Sigmoid", gate))), [0])
        x = self("Conv", x, self.weights["conv.depthwise_conv.weight"], group=WIDTH, pads=[4, 4])
        seen = [self.weights[f"conv.norm.running_{part}"] for part in ("mean", "var")]
        x = self.silu(self("BatchNormalization", x, *self.pair("conv.norm"), *seen))
        return self.linear("conv.pointwise_conv2", self("Transpose", self("Squeeze", x, [0])))


def subsampling(weights: Arrays) -> Session:
    """From [1, 1, 10 ms, band] to [frame, feature]. A frame is 80 ms."""
    g, layer = _Conformer(weights), "encoder.subsampling.layers.{}".format
    halving = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
    x = g("Relu", g("Conv", "x", *g.pair(layer(0)), **halving))
    for at in 2, 5:
        x = g("Conv", x, *g.pair(layer(at)), group=256, **halving)
        x = g("Relu", g("Conv", x, *g.pair(layer(at + 1))))
    x = g("Reshape", g("Transpose", x, perm=[0, 2, 1, 3]), [-1, 4096])
    return g.session(["x"], [g.linear("encoder.subsampling.linear", x)])


def encoder_layer(weights: Arrays) -> Session:
    """Its other inputs are those of `model.relative_positions`."""
    g = _Conformer(weights)
    x = g("Add", "x", g.feed_forward("feed_forward1", "x"))
    x = g("Add", x, g.attention(x))
    x = g("Add", x, g.convolution(x))
    x = g("Add", x, g.feed_forward("feed_forward2", x))
    return g.session(["x", "distances", "places"], [g.norm("norm_out", x)], "places")


def projector(weights: Arrays) -> Session:
    g = _Conformer(weights)
    return g.session(["x"], [g.linear("encoder_projector", "x")])


def predictor(weights: Arrays) -> Session:
    """From a token's embedding in each row to its prediction, and the next values of `MEMORY`."""
    g, x, memory = _Conformer(weights), "x", []
    for at in range(2):
        given = g.linear("decoder.lstm", x, f"_ih_l{at}")
        gates = g("Add", given, g.linear("decoder.lstm", f"hidden{at}", f"_hh_l{at}"))
        enter, keep, new, leave = g.columns(gates, 4, PREDICTOR_WIDTH)
        kept = g("Mul", g("Sigmoid", keep), f"cell{at}")
        cell = g("Add", kept, g("Mul", g("Sigmoid", enter), g("Tanh", new)))
        x = g("Mul", g("Sigmoid", leave), g("Tanh", cell))
        memory += [x, cell]
    return g.session(["x", *MEMORY], [g.linear("decoder.decoder_projector", x), *memory])


def joint(weights: Arrays, tokens: list[int], durations: list[int]) -> Session:
    """From frames and a prediction to the probabilities of only these outputs."""
    g = _Conformer(weights)
    x, outputs = g("Relu", g("Add", "frames", "prediction")), []
    matrix, bias = g.pair("joint.head")
    scale = weights["joint.head.weight.scale"]
    for kept in tokens, durations:
        y = g.product(x, np.ascontiguousarray(matrix[:, kept]), scale[kept])
        outputs.append(g("Softmax", g("Add", y, bias[kept])))
    return g.session(["frames", "prediction"], outputs)
