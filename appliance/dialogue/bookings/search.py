"""What a draft remembers while it looks for a booking, or for a free time."""

from dataclasses import dataclass, field
from datetime import datetime, time

from appliance.dialogue.bookings.diary import Booking, Stay
from appliance.language.en.text import Values
from appliance.language.en.values.windows import TimeWindow


@dataclass(frozen=True)
class UnmetWish:
    """A time that one resource does not have free, and another may."""

    resource: str
    window: TimeWindow
    at: time | None


@dataclass(frozen=True)
class BookingSearch:
    facts: Values | None = None  # that were last looked for
    found: tuple[Booking, ...] = ()
    hint: str = ""  # words that may tell which of them is meant
    new_day: str = ""  # words for the day to move it to, which may depend on the day that it has
    joining: int = 0  # how many more people than the booking has, once it is found
    chosen: Booking | None = None

    fetched: Values | None = None  # the arguments with which `stays` were asked for
    stays: tuple[Stay, ...] = ()  # those taken or, from the operator's own system, those free
    lost: frozenset[datetime] = frozenset()  # starts that a commit failed to get
    window: TimeWindow | None = None
    unmet: UnmetWish | None = None
    offered: tuple[Stay, ...] = ()
    settled: Stay | None = None
    agreed: Stay | None = None  # the last that was settled, for "the same time"
    assumed: Values = field(default_factory=dict)  # values that the visitor did not choose
