"""Finds the tensors in a safetensors file. Its own reader would need torch for bfloat16."""

import json
from typing import BinaryIO, NamedTuple


class StoredTensor(NamedTuple):
    shape: tuple[int, ...]
    offset: int  # in the file


def list_tensors(checkpoint: BinaryIO) -> dict[str, StoredTensor]:
    """The file is a length, that much JSON, and then the data."""
    header = json.loads(checkpoint.read(int.from_bytes(checkpoint.read(8), "little")))
    header.pop("__metadata__", None)
    return {
        name: StoredTensor(tuple(entry["shape"]), checkpoint.tell() + entry["data_offsets"][0])
        for name, entry in header.items()
    }
