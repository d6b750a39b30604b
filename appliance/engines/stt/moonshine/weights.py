"""Reads the weights out of one of Moonshine's .ort files."""

import mmap
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from onnxruntime.tools.ort_format_model.ort_flatbuffers_py.fbs.InferenceSession import (
    InferenceSession,
)

from appliance.engines.stt.moonshine.wiring import KINDS

Weights = dict[str, list[np.ndarray]]

_WEIGHTY = re.compile(rb"MatMul_quant$|Normalization$|Conv$|groupnorm/(Mul|Add)$|embed|emb/Expand$")
_WITHOUT_CACHE = b"else_branch"  # the branch of the decoder that has all of its weights


def read_weights(file: Path) -> Weights:
    """The constants that each node takes, by its name. They are views of the file."""
    with file.open("rb") as opened:
        data = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    return dict(_constants(InferenceSession.GetRootAs(data, 0).Model().Graph(), {}))


def _constants(graph: Any, outer: dict[bytes, Any]) -> Iterator[tuple[str, list[np.ndarray]]]:
    tensors = outer | {tensor.Name(): tensor for tensor in _each(graph, "Initializers")}
    for node in _each(graph, "Nodes"):
        name = node.Name()
        if name == b"optimum::if":
            branches = {branch.Name(): branch for branch in _each(node, "Attributes")}
            yield from _constants(branches[_WITHOUT_CACHE].G(), tensors)
        elif _WEIGHTY.search(name):
            arrays = [_array(tensors[key]) for key in _each(node, "Inputs") if key in tensors]
            yield name.decode().removeprefix("/model/decoder").strip("/"), arrays


def _each(table: Any, field: str) -> Iterator[Any]:
    return map(getattr(table, field), range(getattr(table, f"{field}Length")()))


def _array(tensor: Any) -> np.ndarray:
    kind = KINDS[tensor.DataType()]
    return np.asarray(tensor.RawDataAsNumpy().view(kind).reshape(list(_each(tensor, "Dims"))))
