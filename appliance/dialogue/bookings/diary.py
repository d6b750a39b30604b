"""What a diary holds, and what the dialogue may ask of whoever keeps it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from appliance.language.en.text import Values

Standing = Literal["booked", "checked in", "moved", "cancelled", "signed in", "signed out"]


@dataclass(frozen=True)
class Stay:
    """A stretch of one resource's time, on the local clock."""

    starts: datetime
    ends: datetime
    resource: str = ""
    party: int = 1


@dataclass(frozen=True)
class Capacity:
    """How much of one resource can be in use at once."""

    bookings: int | None = None
    seats: int | None = None

    def admits(self, stay: Stay, taken: Iterable[Stay]) -> bool:
        beside = [
            other
            for other in taken
            if other.starts < stay.ends and stay.starts < other.ends
            # One that was booked before there were resources may need any of them.
            if other.resource == stay.resource or not (other.resource and stay.resource)
        ]
        # It is fullest at the moment that one of them starts.
        for moment in {stay.starts, *(max(other.starts, stay.starts) for other in beside)}:
            there = [stay, *(other for other in beside if other.starts <= moment < other.ends)]
            if self.bookings is not None and len(there) > self.bookings:
                return False
            if self.seats is not None and sum(one.party for one in there) > self.seats:
                return False
        return True


@dataclass(frozen=True)
class Booking:
    """One that a visitor has shown to be theirs. A sign-in is one too."""

    id: str
    stay: Stay
    values: Values
    state: Standing = "booked"


@dataclass(frozen=True)
class DiaryQuery:
    """Asks for the times that are taken or, with `facts`, for the bookings that they fit."""

    diary: str  # the name of the form that makes the bookings
    since: datetime
    facts: Mapping[str, str] = field(default_factory=dict)  # each slot's name, and its type
    resource: str = ""  # the name of that slot


@dataclass(frozen=True)
class Miss:
    """A search for a booking that found none."""

    at: datetime
    marks: frozenset[int]  # hashes of what was given, too short to give it away


@dataclass(frozen=True)
class DiaryChange:
    """What a commit does to the device's diary, wholly or not at all."""

    diary: str
    adds: tuple[Stay, Standing] | None = None
    capacity: Capacity = Capacity()
    alters: tuple[Booking, Standing] | None = None  # provided that it is still as it was found
