"""Turns notes into lines."""

import contextlib
import logging
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TextIO

from appliance.core.terminal import printable
from appliance.session.ports import Note

_NEVER = {"audio health", "ready", "word"}
# What an operator of the system needs. The conversation's details are for the journal.
_SYSTEM = {
    *("listening", "stopping", "service", "devices", "reload", "mute", "fault", "warning"),
    *("audio lost", "worker lost", "xrun", "frames dropped"),
    *("microphone", "disk", "clock", "clock jumped"),
}
_CONVERSATION = {"turn", "reply", "dismissed", "attention", "volume", "visit ended"}
# A fault that lasts for months must not wear out the SD card.
_MOST_OF_A_KIND, _PERIOD_SECONDS = 20, 600


class Log:
    """What people said goes to a terminal, and elsewhere only when `verbose`."""

    def __init__(self, stream: TextIO, verbose: bool) -> None:
        self._stream, self._verbose = stream, verbose
        self._shows_words = verbose or stream.isatty()
        self._shown = _SYSTEM | (_CONVERSATION if self._shows_words else set())
        self._listening = False
        self._counts: Counter[str] = Counter()
        self._period_ends = 0.0

    def __call__(self, note: Note) -> None:
        if note.time >= self._period_ends:
            self._begin_period(note.time)
        if note.kind in _NEVER or not (self._verbose or note.kind in self._shown):
            return
        if note.kind == "listening":
            self._listening = True
            self._write(f"ready: {note.facts.get('hint') or 'speak to it'}")
            return
        self._counts[note.kind] += not self._shows_words
        if self._counts[note.kind] <= _MOST_OF_A_KIND:
            self._write(self._line(note))

    def _begin_period(self, now: float) -> None:
        for kind, count in self._counts.items():
            if count > _MOST_OF_A_KIND:
                self._write(f"left out {count - _MOST_OF_A_KIND} more of the kind: {kind}")
        self._counts.clear()
        self._period_ends = now + _PERIOD_SECONDS

    def _line(self, note: Note) -> str:
        facts = {name: value for name, value in note.facts.items() if value not in (None, "", [])}
        parts = [note.kind, *(f"{name}={_plain(value)}" for name, value in facts.items())]
        if note.words and self._shows_words:
            parts.append(f'"{note.words}"')
        line = " ".join(parts)
        # Scripts wait for this word, so a quoted name or error must not say it first.
        return line if self._listening else re.sub("(?i)ready", "r..dy", line)

    def _write(self, line: str) -> None:
        now = time.time()
        stamp = f"{time.strftime('%H:%M:%S', time.localtime(now))}.{int(now % 1 * 1000):03d}"
        with contextlib.suppress(OSError):  # a full disk is no reason to stop answering
            print(stamp, printable(line), file=self._stream, flush=True)


def _plain(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list) else value


@contextlib.contextmanager
def warnings_to(receive: Callable[[logging.LogRecord], object]) -> Iterator[None]:
    """Hands on what any thread of the package logs, so that it can become a note."""

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            receive(record)

    logger, handler = logging.getLogger("appliance"), Handler(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
