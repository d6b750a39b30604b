"""Tells when the operator's files have changed and are whole again."""

import logging
import os
import time
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from inotify_simple import INotify, flags

log = logging.getLogger(__name__)

# How long a file must have stayed the same before it is read. A copy over a network can stall,
# so it is longer while there is a sign that more is coming.
STILL_SECONDS = 1.0
CUT_SHORT_SECONDS = 10.0  # it used to end with a line end, and now stops inside a line
OPEN_SECONDS = 60.0  # the program that wrote to it has not closed it

_LONGEST_START_SECONDS = 5.0


class _Stamp(NamedTuple):
    changed_ns: int = 0
    size: int = 0
    ends_a_line: bool = False


class FileWatch:
    """It is for one thread at a time."""

    def __init__(self, paths: Iterable[Path]) -> None:
        """Waits a little for files that are being written, since there is nothing older to use."""
        self._paths = list(paths)
        self._writers = _Writers(self._paths)
        self._seen = self._taken = self._stamps()
        self._seen_since = time.monotonic()
        if any(0 <= time.time() - s.changed_ns / 1e9 < STILL_SECONDS for s in self._seen):
            give_up = time.monotonic() + _LONGEST_START_SECONDS
            while not self._is_still() and time.monotonic() < give_up:
                time.sleep(STILL_SECONDS / 10)
            self._taken = self._seen

    def take_change(self) -> bool:
        """True once for each change, when it is over. It blocks for at most STILL_SECONDS."""
        self._look()
        if self._seen == self._taken or not self._is_still():
            return False
        self._taken = self._seen
        return True

    def unchanged(self) -> bool:
        """Nothing was written since the last change was taken, so what was read is whole."""
        return self._stamps() == self._taken

    def _is_still(self) -> bool:
        time.sleep(max(0, self._seen_since + STILL_SECONDS - time.monotonic()))
        self._look()
        return time.monotonic() - self._seen_since >= self._patience()

    def _look(self) -> None:
        stamps = self._stamps()
        self._writers.update()
        if stamps != self._seen:
            self._seen, self._seen_since = stamps, time.monotonic()

    def _patience(self) -> float:
        if self._writers.unclosed:
            return OPEN_SECONDS
        pairs = zip(self._taken, self._seen, strict=True)
        cut_short = any(old.ends_a_line and not new.ends_a_line for old, new in pairs)
        return CUT_SHORT_SECONDS if cut_short else STILL_SECONDS

    def _stamps(self) -> list[_Stamp]:
        return [_stamp(path) for path in self._paths]


def _stamp(path: Path) -> _Stamp:
    with suppress(OSError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        file.seek(max(0, status.st_size - 2))
        end = file.read(2).rstrip(b"\0")  # UTF-16 has a zero after the line end
        return _Stamp(status.st_ctime_ns, status.st_size, end.endswith((b"\n", b"\r")))
    return _Stamp()


class _Writers:
    """Which files were written to and not closed since. Only inotify tells that of other users."""

    def __init__(self, paths: list[Path]) -> None:
        self.unclosed: set[tuple[int, str]] = set()
        self._watched: set[tuple[int, str]] = set()
        try:
            for path in (path.resolve() for path in paths):
                self._watch(path)
        except OSError as error:
            log.debug("cannot see who writes the files: %s", error)

    def _watch(self, path: Path) -> None:
        if not self._watched:
            self._events = INotify()
            # Not at exit, when the watching thread may still be reading it.
            weakref.finalize(self, self._events.close).atexit = False
        # The folder and not the file, which a copy may delete and make anew.
        wanted = flags.MODIFY | flags.CLOSE_WRITE | flags.MOVED_TO | flags.DELETE
        self._watched.add((self._events.add_watch(path.parent, wanted), path.name))

    def update(self) -> None:
        for event in self._events.read(timeout=0) if self._watched else ():
            file = (event.wd, event.name)
            if event.mask & flags.Q_OVERFLOW:
                self.unclosed.clear()  # a close may be among the events that were lost
            elif event.mask & flags.MODIFY and file in self._watched:
                self.unclosed.add(file)
            else:
                self.unclosed.discard(file)
