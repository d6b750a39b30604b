"""A child's first and last steps: `python -m appliance.service.launch MODULE PARENT`.

It calls the module's `serve` with the arguments that are pickled on standard input.
"""

import ctypes
import importlib
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

from appliance.errors import ApplianceError

CURABLE = os.EX_CONFIG  # the exit status that says: my last line is for the operator

_PR_SET_PDEATHSIG = 1


def run_or_die(work: Callable[..., object], *arguments: object) -> NoReturn:
    """End the whole process with the work, from any thread and with no clean-up that could hang."""
    status = os.EX_SOFTWARE
    try:
        work(*arguments)
    except ApplianceError as error:
        status = CURABLE
        print("\n" + " ".join(str(error).splitlines()), file=sys.stderr, flush=True)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def _serve(module: str, parent: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and main acts
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() == int(parent):  # or else it died before the line above
        importlib.import_module(module).serve(*pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    run_or_die(_serve, *sys.argv[1:])
