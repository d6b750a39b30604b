"""A button or switch on a pin."""

import contextlib
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from appliance.core.errors import ApplianceError
from appliance.service.gpio import pins
from appliance.service.gpio.debounce import Debouncer, Edge

RETRY_SECONDS = 2.0
_STUCK_SECONDS, _STUCK_FROM_START_SECONDS = 120.0, 5.0
_MOST_CHANGES = 1024  # a loose wire can make thousands a second


class PinLine(NamedTuple):
    role: str
    pin: int
    to_ground: bool
    settle_seconds: float
    down_when_open: bool = False

    def __str__(self) -> str:
        return f"the {self.role} on GPIO{self.pin}"

    @property
    def stuck(self) -> str:
        return f"{self} is stuck down: free it, or check its wiring and [board] buttons_to"


class PinInput:
    """Reads one button or switch. A pin that fails sets `failure`, and is tried again."""

    def __init__(
        self, line: PinLine, clock: Callable[[], float], wake: Callable[[], object] = lambda: None
    ) -> None:
        self.line = line
        self.failure = ""
        self.presses = 0
        self._clock, self._wake = clock, wake
        self._changes: deque[tuple[bool, float]] = deque(maxlen=_MOST_CHANGES)
        self._device: Any = None
        self._contact = Debouncer(line.settle_seconds)
        self._pressed_at: float | None = None  # None also if it was down when the pin was opened
        self._opened_at = self._checked_at = clock()
        self._check(self._opened_at)

    @property
    def down(self) -> bool:
        return self._contact.down

    @property
    def problem(self) -> str:
        """Of a button. A switch may stay down for as long as it likes."""
        since, longest = self._pressed_at, _STUCK_SECONDS
        if since is None:
            since, longest = self._opened_at, _STUCK_FROM_START_SECONDS
        if self.down and self._clock() - since > longest:
            return self.line.stuck
        return self.failure

    def edges(self) -> list[Edge]:
        """Presses and releases in turn. Nobody made a press that was there from the start."""
        now, found = self._clock(), []
        while self._changes:
            found += self._contact.feed(*self._changes.popleft())
        if now - self._checked_at >= RETRY_SECONDS:
            found += self._check(now)
        found += self._contact.settle(now)
        edges = []
        for edge in found:
            if edge.down or self._pressed_at is not None:
                edges.append(edge)
            self.presses += edge.down
            self._pressed_at = edge.at if edge.down else None
        return edges

    def close(self) -> None:
        device, self._device = self._device, None
        if device is not None:
            with contextlib.suppress(ApplianceError), pins.explained(str(self.line)):
                device.close()

    def status(self) -> dict[str, object]:
        return {"pin": self.line.pin, "down": self.down, "presses": self.presses}

    def _check(self, now: float) -> list[Edge]:
        """Reading the level finds a pin that has failed, and makes up for a lost interrupt."""
        self._checked_at = now
        try:
            with pins.explained(str(self.line)):
                if self._device is None:
                    self._open(now)
                return self._contact.feed(self._read(), now)
        except ApplianceError as error:
            self.failure = str(error)
            self.close()
            self._contact = Debouncer(self.line.settle_seconds)
            return [Edge(False, now)]

    def _open(self, now: float) -> None:
        factory = pins.factory()
        # Not Button, whose thread for `when_held` wakes ten times a second.
        from gpiozero import DigitalInputDevice

        line = self.line
        self._device = DigitalInputDevice(line.pin, pull_up=line.to_ground, pin_factory=factory)
        self._device.when_activated = lambda: self._changed(closed=True)
        self._device.when_deactivated = lambda: self._changed(closed=False)
        self._contact = Debouncer(line.settle_seconds, self._read())
        self.failure, self._opened_at = "", now

    def _read(self) -> bool:
        return bool(self._device.is_active) != self.line.down_when_open

    def _changed(self, closed: bool) -> None:
        """Runs in the pin driver's thread."""
        self._changes.append((closed != self.line.down_when_open, self._clock()))
        self._wake()
