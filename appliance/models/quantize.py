"""Rounds Parakeet's float32 checkpoint to 8 bits, a layer at a time and without torch.

Each layer of the encoder becomes `layerN.npz`, and all else `rest.npz`. A matrix is stored as
[input, output], beside a `.scale` for each output. The other tensors are kept as they are.

The bytes are unsigned. With signed ones, onnxruntime's sums overflow on an x86 processor that lacks
VNNI, and the model then leaves out whole words.
"""

import math
import re
from collections import defaultdict
from pathlib import Path
from typing import BinaryIO

import numpy as np
from tqdm import tqdm

from appliance.models.checkpoint import StoredTensor, list_tensors

ZERO_POINT = 128
_LAYER = re.compile(r"encoder\.layers\.(\d+)\.(.*)")
_MATRIX = re.compile(r"(linear\d?|_proj|projector|pointwise_conv\d|head)\.weight$|lstm\.weight")


def quantize(file: Path, folder: Path) -> None:
    with file.open("rb") as checkpoint:
        parts = _by_part(list_tensors(checkpoint))
        for part, tensors in tqdm(parts.items(), desc="converting", unit=" layers", mininterval=1):
            arrays: dict[str, np.ndarray] = {}
            for name, stored in tensors.items():
                weights = _read(checkpoint, stored)
                arrays |= _rounded(name, weights) if _MATRIX.search(name) else {name: weights}
            np.savez(folder / f"{part}.npz", allow_pickle=False, **arrays)


def _by_part(tensors: dict[str, StoredTensor]) -> dict[str, dict[str, StoredTensor]]:
    parts: dict[str, dict[str, StoredTensor]] = defaultdict(dict)
    for name, stored in tensors.items():
        if not (layer := _LAYER.fullmatch(name)):
            parts["rest"][name] = stored
        elif stored.shape:  # or it is a counter from training
            parts[f"layer{layer[1]}"][layer[2]] = stored
    return parts


def _read(checkpoint: BinaryIO, stored: StoredTensor) -> np.ndarray:
    checkpoint.seek(stored.offset)
    return np.frombuffer(checkpoint.read(4 * math.prod(stored.shape)), "<f4").reshape(stored.shape)


def _rounded(name: str, weights: np.ndarray) -> dict[str, np.ndarray]:
    rows = weights.reshape(len(weights), -1)
    scale = np.maximum(np.abs(rows).max(axis=1), 1e-12) / 127
    whole = (np.rint(rows / scale[:, None]) + ZERO_POINT).astype(np.uint8)
    return {name: np.ascontiguousarray(whole.T), f"{name}.scale": scale}
