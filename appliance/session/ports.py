"""The session's only ways out. The service gives it queues, and the simulator lists."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from appliance.audio.core import Command
from appliance.audio.messages import AudioChunk, Frame
from appliance.core.events import Event
from appliance.session.jobs import Engine, JobRequest


@dataclass(frozen=True)
class Ports:
    """All that the session can do to the world outside it, and its two clocks."""

    command: Callable[[Command], object]
    play: Callable[[AudioChunk], object]
    submit: Callable[[Engine, JobRequest], object]
    carry_out: Callable[[Any], object]  # a dialogue's effect, for the action runner
    observe: Callable[[Event], object]
    monotonic: Callable[[], float]
    calendar: Callable[[], datetime]
    keep_sound: Callable[[Frame], object] = lambda _: None  # gets the frames that may be stored

    def emit(self, event: Event) -> None:
        self.observe(replace(event, time=self.monotonic()))
