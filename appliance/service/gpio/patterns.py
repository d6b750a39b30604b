"""What the light shows, and when. No I/O, no clock."""

import enum
import math
from typing import NamedTuple

from appliance.core.events import AttentionChanged, Event, Fault, FloorChanged

Colour = tuple[float, float, float]
DARK: Colour = (0, 0, 0)

_FAULT_SHOWN_SECONDS = 3.0


class Look(enum.Enum):
    IDLE = "idle"
    LISTENING = "listening"
    THINKING = "thinking"
    SPEAKING = "speaking"
    MUTED = "muted"
    FAULT = "fault"


class Pattern(NamedTuple):
    colour: Colour
    rhythm: tuple[float, ...] = ()  # seconds on, off, on, off...; none is steady


_WHITE: Colour = (1, 1, 1)
_WINK, _QUICK, _TWO_FLASHES = (0.05, 3.95), (0.2, 0.2), (0.15, 0.2, 0.15, 1.0)

# Dark means nothing, so that a dead LED cannot pass for muted. None flashes over 3 times a second.
PLAIN = {
    Look.IDLE: Pattern(_WHITE, _WINK),
    Look.LISTENING: Pattern(_WHITE),
    Look.THINKING: Pattern(_WHITE, _QUICK),
    Look.SPEAKING: Pattern(_WHITE, (0.6, 0.1)),
    Look.MUTED: Pattern(_WHITE, (1.5, 1.5)),
    Look.FAULT: Pattern(_WHITE, _TWO_FLASHES),
}
# Each leg is fully on or off: dimming one would take a PWM thread that never sleeps.
# Listening is not green, which many cannot tell from the red of muted.
RGB = {
    Look.IDLE: Pattern(_WHITE, _WINK),
    Look.LISTENING: Pattern((0, 0, 1)),
    Look.THINKING: Pattern((1, 0, 1), _QUICK),
    Look.SPEAKING: Pattern(_WHITE),
    Look.MUTED: Pattern((1, 0, 0)),
    Look.FAULT: Pattern((1, 1, 0), _TWO_FLASHES),
}
DIMMABLE = RGB | {Look.IDLE: Pattern((0, 0.08, 0))}

_OF_FLOOR = {
    "starting": Look.THINKING,
    "listening": Look.LISTENING,
    "thinking": Look.THINKING,
    "speaking": Look.SPEAKING,
    "yielding": Look.LISTENING,
}


class Activity:
    """Follows the events, to tell what the light should show of the conversation."""

    def __init__(self) -> None:
        self._floor = "starting"
        self._attentive = False
        self._fault_until = -math.inf

    def observe(self, event: Event) -> None:
        match event:
            case FloorChanged():
                self._floor = event.state
            case AttentionChanged():
                self._attentive = event.open
            case Fault():
                self._fault_until = event.time + _FAULT_SHOWN_SECONDS

    def look(self, now: float, always_attentive: bool) -> Look:
        if now < self._fault_until:
            return Look.FAULT
        # After a reply in wake mode, a visitor should see that no phrase is needed.
        awake = self._attentive and not always_attentive
        return _OF_FLOOR.get(self._floor, Look.LISTENING if awake else Look.IDLE)
