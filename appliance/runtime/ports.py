"""The conductor's only ways out. The service gives it queues, and the simulator lists."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from appliance.audio.core import Command
from appliance.audio.messages import Stretch
from appliance.runtime.jobs import LaneName, Order


@dataclass(frozen=True)
class Note:
    """Something that happened, for logs, benchmarks and timelines."""

    time: float
    kind: str
    facts: dict[str, Any] = field(default_factory=dict)
    words: str = ""  # kept apart from the facts, so that a log can leave out what people said


@dataclass(frozen=True)
class Ports:
    command: Callable[[Command], object]
    play: Callable[[Stretch], object]
    order: Callable[[LaneName, Order], object]
    carry_out: Callable[[Any], object]  # a dialogue's effect, for the clerk
    observe: Callable[[Note], object]
    monotonic: Callable[[], float]
    calendar: Callable[[], datetime]

    def note(self, kind: str, words: str = "", **facts: Any) -> None:
        self.observe(Note(self.monotonic(), kind, facts, words))
