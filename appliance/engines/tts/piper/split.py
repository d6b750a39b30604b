"""Cuts a Piper voice's graph into stages that can be run a chunk at a time.

Run as a program, so that the `onnx` package and its copy of the weights never stay in memory.
The cuts are found by the graph's shape, since node names differ between exports.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import onnx


def split(model: onnx.ModelProto) -> Iterator[tuple[str, onnx.ModelProto]]:
    nodes: list[onnx.NodeProto] = list(model.graph.node)
    maker = {name: node for node in nodes for name in node.output}

    def every(kind: str) -> list[onnx.NodeProto]:
        return [node for node in nodes if node.op_type == kind]

    def user(name: str) -> onnx.NodeProto:
        return next(node for node in nodes if name in node.input)

    def per_phoneme(per_frame: str) -> str:
        return str(maker[maker[per_frame].input[0]].input[1])  # back over Transpose and MatMul

    (durations,) = every("Ceil")
    rhythm_noise, sound_noise = every("RandomNormalLike")
    spread = user(sound_noise.output[0])
    prior = user(user(spread.output[0]).output[0]).output[0]
    latent = user("dec.conv_pre.weight").input[0]
    mask = maker[latent].input[1]
    coarse = every("ConvTranspose")[1].input[0]
    mean = per_phoneme(sound_noise.input[0])
    log_spread = per_phoneme(maker[spread.input[1]].input[0])

    plan = [durations.output[0], mean, log_spread]
    yield "plan", _extract(model, {rhythm_noise.output[0]: "noise"}, plan)
    yield "flow", _extract(model, {prior: "frames", mask: "mask"}, [latent])
    yield "coarse", _extract(model, {latent: "frames"}, [coarse])
    yield "fine", _extract(model, {coarse: "frames"}, [model.graph.output[0].name])


def _extract(model: onnx.ModelProto, inputs: dict[str, str], outputs: list[str]) -> onnx.ModelProto:
    """The part of the graph that makes `outputs`, with the tensors `inputs` fed under new names."""
    needed, nodes = set(outputs), []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output) - inputs.keys():
            nodes.append(node)
            needed.update(node.input)
    feeds = [onnx.helper.make_node("Identity", [new], [old]) for old, new in inputs.items()]

    def tensor(name: str) -> onnx.ValueInfoProto:
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)

    graph = onnx.helper.make_graph(
        feeds + nodes[::-1],
        "stage",
        [*map(tensor, inputs.values()), *(i for i in model.graph.input if i.name in needed)],
        [*map(tensor, outputs)],
        [weights for weights in model.graph.initializer if weights.name in needed],
    )
    return onnx.helper.make_model(
        graph, opset_imports=model.opset_import, ir_version=model.ir_version
    )


if __name__ == "__main__":
    for stage_name, stage in split(onnx.load(sys.argv[1])):
        onnx.save(stage, Path(sys.argv[2]) / f"{stage_name}.onnx")
