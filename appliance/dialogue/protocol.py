"""What passes between the dialogue and whatever drives it: the `Session`, or `appliance chat`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import ClassVar, Literal, NamedTuple

from appliance.core.events import Cut, Remark, Route
from appliance.dialogue.bookings.diary import Booking, DiaryChange, DiaryQuery, Miss
from appliance.dialogue.skills.agenda import EMPTY, Agenda
from appliance.engines.llm import Message
from appliance.engines.stt.second_pass import Alternative


class PickedLine(NamedTuple):
    """A line of the order, as it was set on the screen. A quantity of 0 takes it off."""

    item: str
    quantity: int
    line: int | None = None  # the id of the line that it changes
    add: tuple[str, ...] = ()  # options
    drop: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()  # as in "no mustard"
    leave_in: tuple[str, ...] = ()  # takes that back


class PickedValue(NamedTuple):
    """The turn's text is a value for this slot of the open draft."""

    slot: str


Picked = PickedLine | PickedValue


@dataclass(frozen=True)
class Turn:
    """The user said this. It may be stepped early, and the result thrown away."""

    text: str  # empty for a mumble that gave no words
    now: datetime
    confidence: float = 1.0
    over_reply: bool = False  # it began while the last reply was still playing
    hush: bool = False  # a lone stop word, which wants silence and no reply
    other_voice: bool = False  # probably not the voice that has been talking
    alternatives: tuple[Alternative, ...] = ()  # what else the words may have been
    picked: Picked | None = None  # on the screen


@dataclass(frozen=True)
class Played:
    """What became of the last reply. It comes before the turn that cut it.

    It comes again, and replaces the earlier one, when "go on" or "say that again" plays more.
    """

    number: int
    heard: str
    unheard: str
    now: datetime
    cut: Cut | None = None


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
    bell: bool = False  # rung before the words


@dataclass(frozen=True)
class Chat:
    """Speak what the language model answers, or `otherwise` if it cannot."""

    messages: tuple[Message, ...]
    otherwise: str
    disclaimer: str = ""  # ends a reply at the point where it claims to have done something


@dataclass(frozen=True)
class VisitEnded:
    """The next voice is somebody new."""


@dataclass(frozen=True)
class Routed:
    """What was made of a turn. It comes after the last visit's end, and before its own."""

    route: Route
    topic: str = ""  # the answer's, or a quotation's source; for the fallback, the nearest's
    answer: int | None = None  # its place in the settings file, from 1
    score: float | None = None  # of the nearest, on the scale of `match_threshold`
    form: str = ""
    corrected: tuple[str, ...] = ()  # the slots whose values it replaced
    correction_missed: bool = False  # it was worded as one, and changed nothing
    remark: Remark = ""


@dataclass(frozen=True)
class Expectation:
    """What the dialogue waits for. It guides recognition and the wait at the end of a turn."""

    kind: Literal["anything", "yes or no", "value", "digits"] = "anything"
    phrases: tuple[str, ...] = ()
    digits: int | None = None  # how many make the number whole, where that is known


@dataclass(frozen=True)
class Left:
    """The visitor is known to have gone."""

    now: datetime


Outcome = Literal["done", "failed", "unknown"]
Status = Literal["open", "frozen", "abandoned", "cancelled", "handed over", "running"] | Outcome


@dataclass(frozen=True)
class Record:
    """A draft, with what it takes to see afterwards how it came to its outcome."""

    id: str
    at: datetime
    form: str
    action: str  # empty for a row in the records
    status: Status
    arguments: Mapping[str, object]
    secrets: tuple[str, ...] = ()  # which of the arguments
    visitor_said: tuple[str, ...] = ()
    visitor_heard: tuple[str, ...] = ()
    reply_number: int | None = None  # of the last read-back
    cut: str | None = None  # why a read-back was last cut
    confirmation: str = ""
    confirmation_heard: bool = False
    change: DiaryChange | None = None  # that its commit makes


@dataclass(frozen=True)
class Timer:
    name: str
    seconds: int
    due: float  # Unix time, which summer time does not move
    left: float | None = None  # seconds, while it is paused


@dataclass(frozen=True)
class Persist:
    """Store these. It names everything that is open, so it supersedes a turn that was undone."""

    open: tuple[Record, ...]
    closed: tuple[Record, ...]
    timers: tuple[Timer, ...]
    agenda: Agenda = EMPTY
    misses: tuple[Miss, ...] = ()


@dataclass(frozen=True)
class Commit:
    """Carry out a confirmed draft, once."""

    record: Record
    irreversible: ClassVar[bool] = True


@dataclass(frozen=True)
class Run:
    """Carry out an action that needs no confirmation."""

    id: str
    at: datetime
    action: str
    arguments: Mapping[str, object]
    irreversible: bool
    recorded_as: str = ""
    conversation_id: str = ""  # that the action gave earlier in this visit
    query: DiaryQuery | None = None  # to the device's diary, unless `action` is the operator's


@dataclass(frozen=True)
class ActionResult:
    """What became of a Commit or a Run. Each gets exactly one."""

    request: Commit | Run
    outcome: Outcome
    text: str = ""
    refused: bool = False  # by a look-up
    offers: tuple[str, ...] = ()
    retry: bool = False  # it failed before anything was done, so it may be confirmed again
    not_understood: bool = False  # it failed since the words meant nothing to it, and did nothing
    conversation_id: str = ""
    asks: bool = False  # `text` is a question, and the answer is for the same action
    bookings: tuple[Booking, ...] = ()  # the reply to a query
    stored: bool = False  # the diary was changed, whatever became of the action


@dataclass(frozen=True)
class Restored:
    """What the last run left behind."""

    timers: tuple[Timer, ...] = ()
    unknown_at: datetime | None = None  # when a commit began that never finished
    last_order: tuple[date, int] = (date.min, 0)  # its day and number
    agenda: Agenda = EMPTY
    misses: tuple[Miss, ...] = ()


@dataclass(frozen=True)
class Erased:
    """The operator has cleared what these skills keep."""

    skills: tuple[str, ...]


@dataclass(frozen=True)
class Disrupted:
    """Something has come between a read-back and its answer, so a yes has it read again."""


@dataclass(frozen=True)
class Reconfigured:
    """The settings were read again, and may have other forms."""


@dataclass(frozen=True)
class ClockJudged:
    """Whether the `now` of the other inputs can be believed, from here on."""

    trusted: bool


Upkeep = Restored | Erased | Reconfigured | ClockJudged
Input = Turn | Played | Tick | Left | ActionResult | Disrupted | Upkeep
Effect = Say | Chat | Routed | VisitEnded | Persist | Commit | Run
