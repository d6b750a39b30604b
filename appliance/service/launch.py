"""A child's first and last steps: `python -m appliance.service.launch MODULE PARENT`.

It calls the module's `serve` with the arguments that are pickled on standard input.
"""

import importlib
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from appliance.core.errors import ApplianceError, DeviceAbsentError
from appliance.core.processes import die_with

CURABLE = os.EX_CONFIG  # an exit status: the last line of output is a message for the operator
ABSENT = os.EX_UNAVAILABLE  # the same, of a device that is worth waiting for
CRASHED = os.EX_SOFTWARE  # the last line is the summary of an exception


def run_or_die(work: Callable[..., object], *arguments: object) -> NoReturn:
    """End the whole process with the work, from any thread and with no clean-up that could hang."""
    status = os.EX_OK
    try:
        work(*arguments)
    except ApplianceError as error:
        status = ABSENT if isinstance(error, DeviceAbsentError) else CURABLE
        print("\n" + " ".join(str(error).splitlines()), file=sys.stderr, flush=True)
    except Exception as error:
        status = CRASHED
        traceback.print_exc()
        print(summary(error), file=sys.stderr, flush=True)
    finally:
        os._exit(status)


def summary(error: BaseException) -> str:
    """Its kind and place. Its text is left out, since that could quote a visitor."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"


def _serve(module: str, parent: str) -> None:
    # The whole process group gets these, and main handles them.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    if die_with(int(parent)):
        importlib.import_module(module).serve(*pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    run_or_die(_serve, *sys.argv[1:])
