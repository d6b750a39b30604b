"""The stretches of a sentence that give values, and the slot that each is for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from appliance.language.en.slots.menus import Menus
from appliance.language.en.text import Found, Values, blank, normalise, search
from appliance.language.en.values.digits import as_dictation
from appliance.settings.forms import Form, Slot

CORRECTING = (
    r"\b(?:no|not|nope|sorry|actually|instead|rather|wait|oops|mean|meant|change|changed|switch|"
    r"move|update|correction|said|scratch that|make (?:it|that)|should be|wrong|thoughts?)\b"
)
_TYPE_WORDS = {
    "date": ("day", "date"),
    "time": ("time",),
    "name": ("name", "surname", "spelling", "spelled", "spelt"),
    "digits": ("digits?", r"number(?! of)"),
}


@dataclass(frozen=True)
class Context:
    """What a sentence is read against."""

    form: Form
    menus: Menus
    now: datetime
    values: Values = field(default_factory=dict)
    asked: str = ""
    recent: tuple[str, ...] = ()
    broke_in: bool = False  # before the last reply had got to its question
    exactly: bool = False  # a choice is not found by its sound: "for her" is not "for here"

    def slots(self, *types: str) -> list[Slot]:
        return [slot for slot in self.form.slots if slot.type in types]


@dataclass(frozen=True)
class Mention:
    found: Found
    slots: tuple[Slot, ...]  # more than one while it is unclear which


def names_of(slot: Slot) -> str:
    """A pattern for the words by which a visitor may call the slot."""
    own = [re.escape(name.lower()) for name in (slot.spoken, slot.name, *slot.units)]
    party = ["party", "group", "guests", "head ?count"] if "people" in slot.units else []
    return rf"\b(?:{'|'.join([*own, *party, *_TYPE_WORDS.get(slot.type, ())])})s?\b"


@cache
def around(cue: str) -> tuple[str, str]:
    before, _, after = (re.escape(normalise(part)) for part in cue.partition("{}"))
    return before and rf"\b{before},? ", after and rf" {after}\b"


class Scanner:
    """A sentence, and the values that have been taken out of it so far."""

    def __init__(self, text: str, context: Context) -> None:
        self.context = context
        text = normalise(text)
        if any(slot.name == context.asked for slot in context.slots("digits")):
            text = as_dictation(text)
        self.sentence = self.rest = text
        self.mentions: list[Mention] = []
        self.correcting = bool(search(CORRECTING, self.sentence))

    def take(self, found: Found, slots: Sequence[Slot]) -> None:
        self.mentions.append(Mention(found, tuple(slots)))
        self.rest = blank(self.rest, found.start, found.end)

    def skip(self, start: int, end: int) -> None:
        """These words are understood, and give no value of their own."""
        self.rest = blank(self.rest, start, end)

    def give_back(self, mention: Mention) -> None:
        start, end = mention.found.start, mention.found.end
        self.mentions.remove(mention)
        self.rest = self.rest[:start] + self.sentence[start:end] + self.rest[end:]

    def is_asked(self, *slots: Slot) -> bool:
        return any(slot.name == self.context.asked for slot in slots)

    def take_all(self, founds: Iterable[Found], slots: Sequence[Slot]) -> None:
        """Share values among slots of one type: "from Monday to Friday"."""
        ordered = sorted(founds, key=lambda found: found.start)
        cued = [[slot for slot in slots if self.is_cued(slot, found)] for found in ordered]
        free = [slot for slot in slots if not any(slot in named for named in cued)]
        empty = [slot for slot in free if slot.name not in self.context.values]
        for found, named in zip(ordered, cued, strict=True):
            if named or len(slots) == 1:
                self.take(found, named or slots)
            elif len(ordered) > 1 and empty and not self.correcting:
                self.take(found, [empty.pop(0)])
            else:
                self.take(found, self._likeliest(slots, ordered))

    def _likeliest(self, slots: Sequence[Slot], founds: Sequence[Found]) -> Sequence[Slot]:
        context, given = self.context, {option for found in founds for option in found.options}
        asked = [slot for slot in slots if slot.name == context.asked]
        named = [s for s in slots if search(rf"\b{re.escape(s.spoken)}\b", self.rest)]
        if self.correcting:
            replaced = [slot for slot in slots if context.values.get(slot.name) in given]
            recent = [slot for slot in slots if slot.name in context.recent]
            return named or replaced or recent or asked or slots
        return named or asked or [s for s in slots if s.name not in context.values][:1] or slots

    def is_cued(self, slot: Slot, found: Found) -> bool:
        before, after = self.rest[: found.start], self.rest[found.end :]
        cues = map(around, slot.cues)
        return any(
            search(f"{left}$", before) and search(f"^{right}", after) for left, right in cues
        )
