"""Runs an action's program, with no shell, and the values on its standard input."""

import logging
import os
import select
import signal
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO

from appliance.actions.replies import LARGEST_REPLY, ActionReply
from appliance.settings.actions import Action

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.01
_PIPE_BYTES = 1 << 20  # the most that a pipe can hold


def run_command(action: Action, payload: bytes, key: str) -> ActionReply:
    try:
        # In memory: a full disk does not stop the action, and the visitor's values never touch one.
        with os.fdopen(os.memfd_create("appliance-action"), "w+b") as given:
            given.write(payload + b"\n")
            given.seek(0)
            process = subprocess.Popen(
                action.command,
                bufsize=0,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=None if _shows_words() else subprocess.DEVNULL,
                env={**os.environ, "IDEMPOTENCY_KEY": key},
                start_new_session=True,
            )
    except OSError as error:
        return ActionReply("failed", detail=f"cannot run {action.command[0]}: {error.strerror}")
    try:
        body = _output(process, time.monotonic() + action.timeout_s)
    finally:
        if (code := process.poll()) is None:
            _kill(process)
    if code is None:
        return ActionReply("unknown", detail=f"no result within {action.timeout_s:g} s")
    if code < 0:
        return ActionReply("unknown", detail=f"killed by signal {-code}")
    return ActionReply("failed", body, f"exit status {code}") if code else ActionReply("done", body)


def _shows_words() -> bool:
    """A program's complaints often quote its input, which is not for the system's log."""
    return os.isatty(2) or log.isEnabledFor(logging.DEBUG)


def _output(process: subprocess.Popen[bytes], deadline: float) -> bytes:
    """The start of what it prints. The rest is read and dropped, so that it can run to its end.

    The end is the process's and not the pipe's, which a child in the background may hold open.
    """
    assert process.stdout is not None
    pipe, kept, ended = process.stdout, b"", False
    waiting = select.poll()
    waiting.register(pipe, select.POLLIN)
    while not ended and time.monotonic() < deadline:
        ended = process.poll() is not None  # before the read, which then gets the last of it
        if not waiting.poll(0 if ended else _POLL_SECONDS * 1000):
            continue
        if not (piece := pipe.read(_PIPE_BYTES)):
            pipe.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(deadline - time.monotonic())
            return kept
        kept += piece[: LARGEST_REPLY - len(kept)]
    threading.Thread(target=_discard, args=[pipe], daemon=True).start()
    return kept


def _discard(pipe: IO[bytes]) -> None:
    """Closing the pipe would kill a child in the background the next time that it prints."""
    with pipe:
        while pipe.read(_PIPE_BYTES):
            pass


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)
