"""Shows a transcript: at a terminal with a part that is redrawn, and in a pipe line by line."""

import os
import shutil
import sys
from collections.abc import Sequence

from appliance.cli.watch.transcript import Transcript, TranscriptLine
from appliance.core.terminal import hanging, printable, time_of_day

_STYLES = {"visitor": "1", "agent": "36", "fault": "31"}
_DIM = "2"
_ERASE_BELOW = "\r\x1b[J"
_NO_WRAP, _WRAP = "\x1b[?7l", "\x1b[?7h"


def is_screen() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def print_plainly(finished: Sequence[TranscriptLine]) -> None:
    """Unwrapped, so that grep gets whole turns."""
    for line in finished:
        print(_label(line) + printable(line.text), flush=True)


class Screen:
    """Redraws the unfinished lines. The cursor rests at their top, where a resize leaves it."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._drawn: list[str] = []

    def show(self, finished: Sequence[TranscriptLine]) -> None:
        unfinished = [row for line in self._transcript.unfinished() for row in _rows(line)]
        gauge = _styled(printable(self._transcript.gauge()), _DIM)
        # Rows that have scrolled off the top could not be erased.
        live = [*unfinished, gauge][-max(shutil.get_terminal_size().lines - 1, 1) :]
        if finished or live != self._drawn:
            self._draw(finished, live)

    def close(self, finished: Sequence[TranscriptLine]) -> None:
        self._draw(finished, [])

    def _draw(self, finished: Sequence[TranscriptLine], live: list[str]) -> None:
        kept = "".join(f"{row}\n" for line in finished for row in _rows(line))
        back = "\r" + "\x1b[A" * (len(live) - 1)
        sys.stdout.write(_ERASE_BELOW + kept + _NO_WRAP + "\n".join(live) + _WRAP + back)
        sys.stdout.flush()
        self._drawn = live


def _label(line: TranscriptLine) -> str:
    return f"{time_of_day(line.time)} {line.who:<7} "


def _rows(line: TranscriptLine) -> list[str]:
    style = _STYLES.get(line.who, _DIM)
    return [_styled(row, style) for row in hanging(_label(line), line.text).split("\n")]


def _styled(text: str, style: str) -> str:
    return text if os.environ.get("NO_COLOR") else f"\x1b[{style}m{text}\x1b[0m"
