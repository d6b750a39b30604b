"""The space bar as the talk button.

A terminal reports no key-up. A held key repeats, so it is taken as let go when the repeats stop,
and as tapped when none begin.
"""

import contextlib
import os
import select
import signal
import termios
import threading
from collections.abc import Iterator
from typing import Any

from appliance.service.gpio.debounce import Edge

_FIRST_REPEAT_SECONDS = 0.75  # desktops wait 0.25 to 0.66
_NEXT_REPEAT_SECONDS = 0.25  # they then send 11 to 30 a second, which SSH delivers in bunches
_LAST_TOUCH_SECONDS = 0.05
_LOOK_SECONDS = 0.1
_LOCAL_FLAGS = 3  # in termios's list


class Repeats:
    """Finds presses and releases in the times of a key's characters. No I/O, no clock."""

    def __init__(self) -> None:
        self._count = 0
        self._last = 0.0

    def feed(self, at: float) -> list[Edge]:
        """Call `settle` only when none is waiting, or a late reader would cut a hold in two."""
        self._count, self._last = self._count + 1, at
        return [Edge(True, at)] if self._count == 1 else []

    def settle(self, now: float) -> list[Edge]:
        patience = _FIRST_REPEAT_SECONDS if self._count == 1 else _NEXT_REPEAT_SECONDS
        if not self._count or now - self._last < patience:
            return []
        self._count = 0
        return [Edge(False, self._last + _LAST_TOUCH_SECONDS)]


class SpaceBar:
    """The space bar as a talk button, while this is the foreground job. Keys wake `poller`."""

    def __init__(self, poller: select.epoll) -> None:
        """Raises OSError where there is no terminal."""
        os.tcgetpgrp(0)  # `appliance run < /dev/null` means: leave my terminal alone
        # Opened anew, since the shell shares standard input and must not find it non-blocking.
        self._terminal = os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
        self._poller = poller
        self._repeats = Repeats()
        self._usual: list[Any] | None = None  # the terminal's modes, while ours are in force
        self._looked_at = -_LOOK_SECONDS
        self._hears_signals = threading.current_thread() is threading.main_thread()
        if self._hears_signals:
            self._on_suspend = signal.signal(signal.SIGTSTP, self._suspend)

    def edges(self, now: float) -> list[Edge]:
        if abs(now - self._looked_at) >= _LOOK_SECONDS:
            self._looked_at = now
            self._take_if_ours()
        return self._repeats.feed(now) if b" " in self._typed() else self._repeats.settle(now)

    def close(self) -> None:
        if self._hears_signals:
            signal.signal(signal.SIGTSTP, self._on_suspend)
        self._give_back()
        os.close(self._terminal)

    def _typed(self) -> bytes:
        if self._usual is None:
            return b""
        try:
            with _unstoppable():
                if typed := os.read(self._terminal, 4096):
                    return typed
        except BlockingIOError:
            return b""
        except OSError:  # in the background
            pass
        self._give_back()  # or a terminal that has hung up would wake the loop for ever
        return b""

    def _take_if_ours(self) -> None:
        if not self._in_foreground():
            self._give_back()
            return
        with contextlib.suppress(termios.error), _unstoppable():
            modes = termios.tcgetattr(self._terminal)
            if self._usual is None:
                self._usual = termios.tcgetattr(self._terminal)
                self._poller.register(self._terminal, select.EPOLLIN)
            if modes[_LOCAL_FLAGS] & termios.ICANON:  # also after a SIGSTOP and the shell's `fg`
                modes[_LOCAL_FLAGS] &= ~(termios.ICANON | termios.ECHO)
                termios.tcsetattr(self._terminal, termios.TCSANOW, modes)
                termios.tcflush(self._terminal, termios.TCIFLUSH)

    def _give_back(self) -> None:
        usual, self._usual = self._usual, None
        if usual is None:
            return
        self._poller.unregister(self._terminal)
        if self._in_foreground():  # or else the modes are another program's by now
            with contextlib.suppress(termios.error), _unstoppable():
                termios.tcflush(self._terminal, termios.TCIFLUSH)
                termios.tcsetattr(self._terminal, termios.TCSANOW, usual)

    def _in_foreground(self) -> bool:
        try:
            return os.tcgetpgrp(self._terminal) == os.getpgrp()
        except OSError:
            return False

    def _suspend(self, *_: object) -> None:
        """Ctrl-Z. Not every shell puts the terminal right by itself."""
        self._give_back()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self._suspend)


@contextlib.contextmanager
def _unstoppable() -> Iterator[None]:
    """A background job that touches the terminal gets an error here, and is not stopped."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTTIN, signal.SIGTTOU))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
