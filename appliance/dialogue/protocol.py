"""What passes between the dialogue and whatever drives it: the conductor, or `appliance chat`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from appliance.engines.protocols import Message


@dataclass(frozen=True)
class Turn:
    """The user said this. It may be stepped early, and the result thrown away."""

    text: str  # empty for a mumble that gave no words
    now: datetime
    confidence: float = 1.0
    over_reply: bool = False  # it began while the last reply was still playing


@dataclass(frozen=True)
class Played:
    """What became of the last reply. It comes before the turn that cut it.

    It comes again, and replaces the earlier one, when "go on" or "say that again" plays more.
    """

    number: int
    heard: str
    unheard: str
    now: datetime
    cut: Literal["stop word", "interruption", "answer", "fault"] | None = None


@dataclass(frozen=True)
class Tick:
    """Comes about once a second while nobody has the floor."""

    now: datetime
    quiet_seconds: float  # since anybody last had it


@dataclass(frozen=True)
class Say:
    """Speak this as written. A step gives at most one Say or Chat."""

    text: str
    guarded: bool = False  # only a stop word interrupts it


@dataclass(frozen=True)
class Chat:
    """Speak what the language model answers, or `otherwise` if it cannot."""

    messages: tuple[Message, ...]
    otherwise: str


@dataclass(frozen=True)
class VisitEnded:
    """The next voice is somebody new."""


@dataclass(frozen=True)
class Expectation:
    """What the dialogue waits for. It guides recognition and the wait at the end of a turn."""

    kind: Literal["anything", "yes or no", "value", "digits"] = "anything"
    phrases: tuple[str, ...] = ()
    digits: int | None = None  # how many make the number whole, where that is known


Event = Turn | Played | Tick
Effect = Say | Chat | VisitEnded
