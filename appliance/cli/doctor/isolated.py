"""Runs a function in a process of its own.

PortAudio can hang, a stream cannot be closed safely, and a library built for another processor
kills whoever loads it. The command has to outlive all three in order to report them.
"""

import os
import pickle
import time
from collections.abc import Callable
from typing import TypeVar

from appliance.core.errors import ApplianceError
from appliance.service.child import Child

T = TypeVar("T")

_POLL_SECONDS = 0.05


def apart(
    doing: str,
    work: Callable[[], T],
    seconds: float,
    cure: str,
    meanwhile: Callable[[], object] = lambda: None,
) -> T:
    """`work` must pickle. Whatever `meanwhile` raises ends the work at once."""
    with os.fdopen(os.memfd_create("appliance-result"), "w+b") as result:
        child = Child(__name__, (work, result.fileno()), (result.fileno(),))
        try:
            # Counted in polls and not by the clock, so that a Ctrl-Z is not taken for a hang.
            for _ in range(round(seconds / _POLL_SECONDS)):
                meanwhile()
                if death := child.death():
                    break
                time.sleep(_POLL_SECONDS)
            else:
                raise ApplianceError(f"{doing} did not end within {seconds:.0f} s: {cure}")
        finally:
            child.kill()
        if death.curable:
            raise ApplianceError(death.cause)
        if not result.tell():
            raise ApplianceError(f"{doing} failed ({death.cause}): {cure}")
        result.seek(0)
        value: T = pickle.load(result)
        return value


def serve(work: Callable[[], object], descriptor: int) -> None:
    content = pickle.dumps(work())
    with os.fdopen(descriptor, "wb") as result:
        result.write(content)
