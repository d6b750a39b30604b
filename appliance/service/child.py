"""One run of a child process."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from appliance.service import launch

_OUTPUT_KEPT = 8192


class Death(NamedTuple):
    cause: str  # holds no visitor's words, as the output may
    curable: bool = False  # the cause is an ApplianceError's line
    output: str = ""  # the end of what it wrote
    absent: bool = False  # a device is missing or busy


class Child:
    """A child process, started afresh: a fork would copy main's locks and all of its memory."""

    def __init__(self, module: str, arguments: Sequence[object], descriptors: Sequence[int]):
        # Libraries write to this pipe from any thread. When it is full they lose, and never wait.
        self._pipe, write_end = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        self._output = b""
        with os.fdopen(os.memfd_create("appliance-arguments"), "w+b") as given:
            pickle.dump(arguments, given)
            given.seek(0)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", launch.__name__, module, str(os.getpid())],
                stdin=given,
                stdout=write_end,
                stderr=write_end,
                pass_fds=descriptors,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        os.close(write_end)
        self.pid = self._process.pid

    def death(self) -> Death | None:
        status = self._process.poll()
        with contextlib.suppress(BlockingIOError):
            self._output = (self._output + os.read(self._pipe, 1 << 20))[-_OUTPUT_KEPT:]
        if status is None:
            return None
        output = self._output.decode(errors="replace").strip()
        last_line = output.rpartition("\n")[2]
        if status in (launch.CURABLE, launch.ABSENT):
            return Death(last_line, True, output, absent=status == launch.ABSENT)
        if status < 0:
            return Death(f"signal {-status}, {signal.strsignal(-status)}", output=output)
        return Death(
            last_line if status == launch.CRASHED else f"exit status {status}", False, output
        )

    def kill(self) -> None:
        """Neither child holds anything worth saving."""
        self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):  # stuck in a driver
            self._process.wait(2)
        os.close(self._pipe)
