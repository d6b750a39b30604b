"""Turns notes into lines."""

import contextlib
import re
import time
from typing import TextIO

from appliance.runtime.ports import Note

_NEVER = {"audio health", "ready"}
_VERBOSE_ONLY = {"child output"}
# At a terminal these would bury the conversation.
_DETAIL = {"floor", "hold", "reading", "draft", "first text", "first audio", "worker warm"}


class Log:
    """What people said goes to a terminal, and elsewhere only when `verbose`."""

    def __init__(self, stream: TextIO, verbose: bool) -> None:
        self._stream = stream
        self._shows_words = verbose or stream.isatty()
        self._hidden = set(_NEVER)
        if not verbose:
            self._hidden |= _VERBOSE_ONLY | (_DETAIL if stream.isatty() else set())
        self._listening = False

    def __call__(self, note: Note) -> None:
        if note.kind in self._hidden:
            return
        if note.kind == "listening":
            self._listening = True
            self._write("ready: speak to it")
            return
        parts = [note.kind]
        parts += [f"{name}={value}" for name, value in note.facts.items() if value is not None]
        if note.words and self._shows_words:
            parts.append(f'"{note.words}"')
        line = " ".join(parts)
        # Scripts wait for this word, so a quoted name or error must not say it first.
        self._write(line if self._listening else re.sub("(?i)ready", "r..dy", line))

    def _write(self, line: str) -> None:
        now = time.time()
        stamp = f"{time.strftime('%H:%M:%S', time.localtime(now))}.{int(now % 1 * 1000):03d}"
        printable = "".join(c if c.isprintable() else " " for c in line)
        with contextlib.suppress(OSError):  # a full disk is no reason to stop answering
            print(stamp, printable, file=self._stream, flush=True)
