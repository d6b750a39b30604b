"""Byte-pair encoding, for a vocabulary that numbers its pieces in the order of their merging."""

from collections.abc import Mapping
from itertools import pairwise
from typing import AnyStr


def byte_pair_encode(letters: list[AnyStr], ids: Mapping[AnyStr, int]) -> list[int]:
    """Letters that the vocabulary lacks are left out."""
    parts = list(letters)
    while merges := [(ids[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in ids]:
        at = min(merges)[1]
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return [ids[part] for part in parts if part in ids]
