"""The [[form]] and [[form.slot]] tables."""

import datetime
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from appliance.settings.agent import Text, Texts
from appliance.settings.booking import BookingRules
from appliance.settings.paths import SettingsPath
from appliance.settings.section import Section
from appliance.settings.template import fault, places, require_known_places

SlotType = Literal[
    "choice", "number", "date", "time", "duration", "digits", "name", "yes/no", "text"
]
Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
Errand = Literal["book", "find", "move", "cancel", "check in", "sign in", "sign out"]

BOOKING_ID, MINUTES = "booking_id", "minutes"  # keys beside the slots, for a diary's actions
RESTRICTIONS = "stated_restrictions"  # the key of a stated allergy or diet, beside the slots

_KEYS_OF_SOME_TYPES = {
    "choices": ("choice", "name"),
    "choices_file": ("choice", "name"),
    "column": ("choice", "name"),
    "synonyms": ("choice", "name"),
    "amounts": ("choice",),
    "units": ("number",),
    "weekdays": ("date",),
    "in_hours": ("date", "time"),
    "min": ("number", "date", "time", "duration", "digits"),
    "max": ("number", "date", "time", "duration", "digits"),
}


class Slot(Section):
    name: str
    """Its key in records and in {places}."""
    type: SlotType = "choice"
    """What kind of value it holds."""
    label: Text | None = None
    """What it is called aloud. By default its name."""
    question: Text | None = None
    """How it is asked for. An optional slot is asked for only if it has one."""
    find_question: Text | None = None
    """How a `find_by` slot is asked for when a booking is looked up. By default its `question`."""
    required: bool = True
    """Whether the form needs it."""
    cues: Texts = ()
    """Phrases that give it unasked, with {} for the value: "leaving on {}"."""
    choices: Texts = ()
    """The values of a choice, or the names that are known."""
    choices_file: SettingsPath | None = None
    """A CSV or .xlsx file of further choices. It is read again when it changes."""
    column: Text | None = None
    """The heading of that file's column of choices. By default the slot's name."""
    synonyms: dict[str, Texts] = Field(default={})
    """Other words for a choice."""
    amounts: Texts = ()
    """Words that may come before a choice and become part of the value: "a dash of"."""
    units: Texts = ()
    """What a number counts. "people" also adds up "me and my two sons"."""
    min: int | str | None = None
    """The least: a number, "HH:MM", days from today, seconds, or how many digits."""
    max: int | str | None = None
    """The most, likewise."""
    weekdays: tuple[Weekday, ...] = ()
    """The days of the week on which a date may fall."""
    in_hours: bool = True
    """Whether a form's first date and first time must fall within [hours]."""
    refusal: Text | None = None
    """Said of a value that is out of range or not among the choices."""
    lookup: Text | None = None
    """A read-only action that may refuse the value and offer others."""
    secret: bool = False
    """Only its last characters are ever read aloud."""

    @property
    def spoken(self) -> str:
        return self.label or re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", self.name).lower()

    @property
    def personal(self) -> bool:
        """Whether its value may tell who the visitor is, or something about them."""
        birthday = self.type == "date" and int(self.min or 0) < -365
        return self.secret or birthday or self.type in ("name", "digits", "text", "yes/no")

    @field_validator("name")
    @classmethod
    def _usable_as_a_place(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z]\w*", name) or name == "result":
            raise ValueError('should be one word of letters, digits and _, other than "result"')
        return name

    @field_validator("min", "max", mode="before")
    @classmethod
    def _time_as_text(cls, limit: Any) -> Any:
        if isinstance(limit, datetime.time):
            return f"{limit:%H:%M}"
        if isinstance(limit, str):
            return int(limit) if limit.removeprefix("-").isdecimal() else limit.zfill(5)
        if type(limit) is not int:
            raise ValueError('should be a whole number, or a time such as "09:30"')
        return limit

    @model_validator(mode="after")
    def _keys_suit_the_type(self) -> Self:
        for key, types in _KEYS_OF_SOME_TYPES.items():
            if key in self.model_fields_set and self.type not in types:
                raise fault(f"only goes with type = {' or '.join(map(repr, types))}", key)
        if self.type == "choice" and not (self.choices or self.choices_file):
            raise fault("a choice needs `choices` or `choices_file`; or give another `type`")
        for choice in self.synonyms:
            if choice not in self.choices and not self.choices_file:
                raise fault(f"{choice!r} is not among the choices", "synonyms")
        if self.type != "yes/no" and any(cue.count("{}") != 1 or cue == "{}" for cue in self.cues):
            raise fault("each cue needs some words, and one {} where the value goes", "cues")
        return self

    @model_validator(mode="after")
    def _range_makes_sense(self) -> Self:
        for key, limit in (("min", self.min), ("max", self.max)):
            if self.type != "time" and isinstance(limit, str):
                raise fault("should be a whole number", key)
            clock = re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d|24:00", str(limit))
            if self.type == "time" and limit is not None and not clock:
                raise fault('should be a time on the 24-hour clock, such as "09:30"', key)
        # Hours may run past midnight.
        if isinstance(self.min, int) and isinstance(self.max, int) and self.min > self.max:
            raise fault("is below `min`", "max")
        return self


def columns_among(names: Iterable[str], slots: Sequence[Slot]) -> list[str]:
    """Those that may stand for a column of a file of choices, as `host_email` does."""
    prefixes = tuple(f"{slot.name}_" for slot in slots if slot.choices_file)
    return [name for name in names if name.startswith(prefixes)]


class Form(Section):
    name: Text
    """What it is called aloud and in records: "booking"."""
    ask: Texts = Field(min_length=1)
    """Example phrases that open it."""
    slots: tuple[Slot, ...] = Field(default=(), alias="slot")
    """Its values, in the order in which they are asked for."""
    confirm: Text | None = None
    """The read-back, with a {place} for every slot. By default a list of them."""
    done: Text | None = None
    """Said once the action has succeeded. It may hold the slots and {result}."""
    action: Text | None = None
    """What it commits to. By default a row in the device's records."""
    needs_person: bool = False
    """Opening it hands the visitor over."""
    name_leftovers: bool = True
    """Whether the visitor is told of words that fit no slot."""
    does: Errand | None = None
    """What it does to a diary of bookings or of visitors."""
    of: Text | None = None
    """The form whose bookings or sign-ins it acts on, where there are several."""
    find_by: Texts = ()
    """Two or more slots that a visitor must give to find what they booked or signed."""
    booking: BookingRules = BookingRules()

    @property
    def is_errand(self) -> bool:
        """Whether it acts on something that another form made."""
        return self.does not in (None, "book", "sign in")

    @property
    def schedules(self) -> bool:
        return self.does in ("book", "move")

    @property
    def diary(self) -> str:
        return self.of or self.name

    @property
    def day(self) -> Slot | None:
        """The date of what is to come, unlike a date of birth."""
        return next((s for s in self.slots if s.type == "date" and int(s.min or 0) >= 0), None)

    @property
    def time(self) -> Slot | None:
        return next((slot for slot in self.slots if slot.type == "time"), None)

    @property
    def party(self) -> Slot | None:
        return next((slot for slot in self.slots if "people" in slot.units), None)

    @property
    def resource(self) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == self.booking.resource), None)

    @property
    def cancels(self) -> bool:
        """Whether its own job is to cancel something."""
        if self.does:
            return self.does == "cancel"
        cancelling = ["cancel" in wording.lower() for wording in self.ask]
        return "cancel" in self.name.lower() or 2 * sum(cancelling) >= len(cancelling)

    def slot(self, name: str) -> Slot:
        return next(slot for slot in self.slots if slot.name == name)

    def check_slots(self) -> None:
        names = [slot.name for slot in self.slots]
        for index, slot in enumerate(self.slots):
            if slot.name in names[:index]:
                raise fault(f"another slot is called {slot.name!r}", "slot", index, "name")
            require_known_places(slot.question or "", names[:index], "slot", index, "question")
            require_known_places(slot.refusal or "", [], "slot", index, "refusal")

    def check_sentences(self, slots: Sequence[Slot], *at: str | int) -> None:
        names = [slot.name for slot in slots] + ["booking"] * self.is_errand
        told = [*names, "result", *columns_among(places(self.done or ""), slots)]
        require_known_places(self.done or "", told, *at, "done")
        require_known_places(self.confirm or "", names, *at, "confirm")

    @model_validator(mode="after")
    def _sentences_suit_the_slots(self) -> Self:
        if not self.is_errand:  # which has its slots only once all the forms are read
            self.check_slots()
            self.check_sentences(self.slots)
            if self.confirm:
                self._require_every_value_read_back(self.confirm)
        return self

    @model_validator(mode="after")
    def _suits_its_diary(self) -> Self:
        if self.is_errand:
            return self
        for key, goes_with in ("of", ()), ("booking", ("book",)), ("find_by", ("book", "sign in")):
            if getattr(self, key) != Form.model_fields[key].default and self.does not in goes_with:
                raise fault("does not go with this form's `does`", key)
        if self.schedules and not all(slot and slot.required for slot in (self.day, self.time)):
            raise fault("a form that books needs a required date slot and time slot", "does")
        resource = self.resource
        if self.booking.resource and not (resource and (resource.choices or resource.choices_file)):
            raise fault("should name a slot that has choices", "booking", "resource")
        facts = [s.name for s in self.slots if s.required and s.personal and s.type != "yes/no"]
        if self.find_by and not (len(set(self.find_by)) > 1 and set(self.find_by) <= set(facts)):
            cure = "required slots that only its owner would know, such as a name and a number"
            raise fault(f"should name at least two {cure}", "find_by")
        return self

    def _require_every_value_read_back(self, confirm: str) -> None:
        optional = {slot.name for slot in self.slots if not slot.required}
        for slot in self.slots:
            if slot.name not in places(confirm):
                raise fault(f"every value must be read back: add {{{slot.name}}}", "confirm")
        for part in re.findall(r"\[[^][]*\]", confirm):
            if len(set(places(part))) > 1 and optional & set(places(part)):
                raise fault(f"{part} could hide a value: give each its own [part]", "confirm")
