"""Turns a bouncing contact into presses and releases. No I/O, no clock."""

from typing import NamedTuple


class Edge(NamedTuple):
    down: bool
    at: float


class Debouncer:
    """Down at the first touch, and up once it has stayed open for a while.

    So a press is never late, no tap is too short, and a worn contact that opens for an instant in
    mid-hold ends nothing. gpiozero's `bounce_time` would delay the press and drop the tap.
    """

    def __init__(self, settle_seconds: float, down: bool = False) -> None:
        self.down = down
        self._settle_seconds = settle_seconds
        self._opened_at: float | None = None

    def feed(self, closed: bool, at: float) -> list[Edge]:
        edges = self.settle(at)
        if closed:
            self._opened_at = None
            if not self.down:
                self.down = True
                edges.append(Edge(True, at))
        elif self.down and self._opened_at is None:
            self._opened_at = at
        return edges

    def settle(self, now: float) -> list[Edge]:
        """A release carries the time at which the contact opened."""
        opened_at = self._opened_at
        if opened_at is None or now - opened_at < self._settle_seconds:
            return []
        self.down, self._opened_at = False, None
        return [Edge(False, opened_at)]
