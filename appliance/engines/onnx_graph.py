"""Builds an onnxruntime session out of operations and arrays."""

from importlib.util import find_spec
from itertools import count
from pathlib import Path
from runpy import run_path
from typing import Any, TypeAlias

import numpy as np
import onnxruntime

from appliance.engines.onnx import session_options

Session: TypeAlias = onnxruntime.InferenceSession

# ONNX's numbers for the kinds of array.
KINDS = {1: np.dtype("f4"), 2: np.dtype("u1"), 3: np.dtype("i1"), 7: np.dtype("i8")}
_NUMBERS = {kind: number for number, kind in KINDS.items()}
_FIELDS = {float: ("f", "FLOAT"), int: ("i", "INT"), list: ("ints", "INTS")}
_CONTRIBUTED = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu", "QuickGelu", "RotaryEmbedding"}
_SETS = [{"domain": "", "version": 17}, {"domain": "com.microsoft", "version": 1}]
_LARGE = 4096  # bytes


def _model_message() -> Any:
    """Only this class is needed. Importing all of `onnx` would take a Pi three seconds."""
    package = find_spec("onnx")
    assert package and package.origin
    return run_path(str(Path(package.origin).with_name("onnx_ml_pb2.py")))["ModelProto"]


_Model = _model_message()


class Graph:
    """An ONNX graph under construction, for a model whose weights come from elsewhere."""

    def __init__(self) -> None:
        self._model = _Model(ir_version=8, opset_import=_SETS, graph={"name": "graph"})
        self._names = map("t{}".format, count())
        self._large: dict[str, onnxruntime.OrtValue] = {}

    def __call__(self, operation: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is a name or a constant. Returns the name of its output."""
        node = self._model.graph.node.add(
            op_type=operation,
            domain="com.microsoft" if operation in _CONTRIBUTED else "",
            input=[value if isinstance(value, str) else self._constant(value) for value in inputs],
            output=[output := next(self._names)],
        )
        for name, value in attributes.items():
            field, kind = _FIELDS[type(value)]
            node.attribute.add(name=name, type=kind, **{field: value})
        return output

    def _constant(self, value: Any) -> str:
        """Large ones go beside the model, since a session keeps its model's bytes."""
        name, array = next(self._names), np.asarray(value)
        tensor = self._model.graph.initializer.add(
            name=name, data_type=_NUMBERS[array.dtype], dims=array.shape
        )
        if array.nbytes <= _LARGE:
            tensor.raw_data = array.tobytes()
        else:
            tensor.data_location = tensor.EXTERNAL
            tensor.external_data.add(key="location", value=name)
            self._large[name] = onnxruntime.OrtValue.ortvalue_from_numpy(array)
        return name

    def session(self, inputs: list[str], outputs: list[str], whole_numbers: str = "") -> Session:
        for ports, names in (self._model.graph.input, inputs), (self._model.graph.output, outputs):
            for name in names:
                kind = _NUMBERS[np.dtype("i8" if name == whole_numbers else "f4")]
                ports.add(name=name, type={"tensor_type": {"elem_type": kind}})
        options = session_options()
        options.add_external_initializers(list(self._large), list(self._large.values()))
        return Session(self._model.SerializeToString(), options, providers=["CPUExecutionProvider"])
