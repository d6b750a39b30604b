"""The models, a folder for each job: its protocol is in `__init__`, and `opening` loads it.

Long work is a generator that yields often, so that closing it cancels the work, and the simulator
can charge each step to its clock.
"""

from collections.abc import Generator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
T = TypeVar("T")
Steps = Generator[None, None, T]  # work that can be cancelled at each yield, and returns a T


def finish(steps: Generator[object, None, T]) -> T:
    """Run all the steps at once."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
