"""Plays patterns on a lamp, from a thread that sleeps between changes."""

import contextlib
import itertools
import threading

from appliance.core.errors import ApplianceError
from appliance.service.gpio import pins
from appliance.service.gpio.inputs import RETRY_SECONDS
from appliance.service.gpio.lamps import Lamp, Show
from appliance.service.gpio.patterns import DARK, Look, Pattern


class Light:
    """Shows a pattern on one lamp. A lamp that fails sets `problem`, and is tried again."""

    def __init__(self, lamp: Lamp, look: Look) -> None:
        self.problem = ""
        self._lamp = lamp
        self._look: Look | None = look  # None once it is closed
        self._changed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="light", daemon=True)
        self._thread.start()

    def show(self, look: Look) -> None:
        if look is not self._look:
            self._look = look
            self._changed.set()

    def close(self) -> None:
        self._look = None
        self._changed.set()
        self._thread.join(1)

    def _run(self) -> None:
        while self._next_look():
            try:
                with pins.explained(str(self._lamp)), self._lamp.opened() as show:
                    self._keep_showing(show)
            except ApplianceError as error:
                self.problem = str(error)
                if self._look:
                    self._changed.wait(RETRY_SECONDS)

    def _next_look(self) -> Look | None:
        self._changed.clear()
        return self._look

    def _keep_showing(self, show: Show) -> None:
        with contextlib.ExitStack() as stack:
            stack.callback(show, DARK)  # pixels would keep their colour
            show(DARK)
            self.problem = ""
            while look := self._next_look():
                self._play(self._lamp.patterns[look], show)

    def _play(self, pattern: Pattern, show: Show) -> None:
        colours = itertools.cycle((pattern.colour, DARK))
        for seconds in itertools.cycle(pattern.rhythm or (None,)):
            show(next(colours))
            if self._changed.wait(seconds):
                return
