"""Finds the stretches of a sentence that give values, and the slot that each is for."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cache

from rapidfuzz import fuzz

from appliance.dialogue.english import sounds
from appliance.dialogue.english.dates import find_dates
from appliance.dialogue.english.digits import as_dictation, find_digits
from appliance.dialogue.english.heads import find_heads
from appliance.dialogue.english.names import find_names
from appliance.dialogue.english.text import (
    FUNCTION_WORDS,
    Found,
    blank,
    content_words,
    normalise,
    scan,
    search,
    words,
)
from appliance.dialogue.english.times import find_durations, find_times
from appliance.dialogue.knowledge import Menus
from appliance.dialogue.state import Values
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
_UNMISTAKABLE_DIGITS = 7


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
def _around(cue: str) -> tuple[str, str]:
    before, _, after = (re.escape(normalise(part)) for part in cue.partition("{}"))
    return before and rf"\b{before},? ", after and rf" {after}\b"


class Scanner:
    """Takes values out of the sentence, the least mistakable first, so that none is read twice."""

    def __init__(self, text: str, context: Context) -> None:
        self.context = context
        text = normalise(text)
        if any(slot.name == context.asked for slot in context.slots("digits")):
            text = as_dictation(text)
        self.sentence = self.rest = text
        self.mentions: list[Mention] = []
        self.correcting = bool(search(CORRECTING, self.sentence))

    def scan(self) -> None:
        self._digits(self._is_long_number)
        self._listed(1.0, mistakable=True)
        self._dates()
        self._digits(self._is_asked_number)
        self._typed("duration", lambda: find_durations(self.rest))
        self._typed("time", lambda: find_times(self.rest, self.context.now, self.sentence))
        if counts := [slot for slot in self.context.slots("number") if "people" in slot.units]:
            self.take_all(find_heads(self.rest), counts)
        self._listed(sounds.ALIKE)
        self._flags()
        self._cued_texts()
        self._names()
        if not self.mentions:
            self._listed(sounds.ALIKE_WHEN_ASKED, only=self.context.asked)

    def take(self, found: Found, slots: Sequence[Slot]) -> None:
        self.mentions.append(Mention(found, tuple(slots)))
        self.rest = blank(self.rest, found.start, found.end)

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
        cues = map(_around, slot.cues)
        return any(
            search(f"{left}$", before) and search(f"^{right}", after) for left, right in cues
        )

    def _typed(self, kind: str, find: Callable[[], Iterable[Found]]) -> None:
        if slots := self.context.slots(kind):
            self.take_all(find(), slots)

    def _dates(self) -> None:
        known = [self.context.values.get(slot.name) for slot in self.context.slots("date")]
        current = next((date.fromisoformat(str(day)) for day in known if day), None)
        self._typed("date", lambda: find_dates(self.rest, self.context.now.date(), current))

    def _digits(self, belongs: Callable[[Found, Slot], bool]) -> None:
        for found in list(find_digits(self.rest)):
            if slots := [slot for slot in self.context.slots("digits") if belongs(found, slot)]:
                self.take_all([found], slots)

    def _is_long_number(self, found: Found, slot: Slot) -> bool:
        written = self.rest[found.start : found.end]
        dated = re.match(
            r"(?:20\d\d([.-])\d\d?\1\d\d?|\d\d?([.-])\d\d?\2(?:20)?\d\d)(?![\d.-])", written
        )
        if slot.name != self.context.asked and (dated or self._follows_month(found)):
            return False
        return len(str(found.options[0])) >= _UNMISTAKABLE_DIGITS or self.is_cued(slot, found)

    def _follows_month(self, found: Found) -> bool:
        return any(
            d.start <= found.start < d.end for d in find_dates(self.rest, self.context.now.date())
        )

    def _is_asked_number(self, found: Found, slot: Slot) -> bool:
        lead = r"(?: \w+){0,3},? $"
        named = search(rf"(?:{names_of(slot)}|\bend(?:s|ing)\b){lead}", self.rest[: found.start])
        of_people = search(r"\bnumber of\b|\bparty\b", self.rest[: found.start])
        if named and not of_people:
            return True
        length = len(str(found.options[0]))
        if slot.name == self.context.asked:
            return length > 4 or not self.correcting or bool(self.mentions)
        alone = not words(blank(self.rest, found.start, found.end))
        goes_on = alone and self.context.broke_in and self.context.recent == (slot.name,)
        return goes_on or (length > 3 and slot.name in self.context.recent and ":" not in self.rest)

    def _listed(self, least: float, mistakable: bool = False, only: str | None = None) -> None:
        """Where choices overlap the longest wins, so "medium roast" is not the size "medium"."""
        hits = [
            (hit, self.context.form.slot(name))
            for name, menu in self.context.menus.items()
            if only in (None, name)
            for hit in menu.book.hits(self.rest, least)
        ]
        if mistakable:
            hits = [(hit, slot) for hit, slot in hits if self._holds_other_value(hit)]
        chosen: list[tuple[Found, list[Slot]]] = []
        for hit, slot in sorted(hits, key=lambda pair: -pair[0].weight):
            found = Found(hit.start, hit.end, hit.values)
            rival = next((c for c in chosen if c[0].start < hit.end and hit.start < c[0].end), None)
            if rival is None:
                chosen.append((found, [slot]))
            elif rival[0] == found:
                rival[1].append(slot)
        for found, _ in chosen:
            self.rest = blank(self.rest, found.start, found.end)
        for group in {tuple(slot.name for slot in slots): slots for _, slots in chosen}.values():
            founds = [self._measured(f, group[0]) for f, slots in chosen if slots == group]
            self.take_all(founds, group)

    def _holds_other_value(self, hit: sounds.Hit) -> bool:
        """Whether part of a choice would pass for a date or a number: "Sunday roast"."""
        phrase = self.rest[hit.start : hit.end]
        dated = any(find_dates(phrase, self.context.now.date()))
        return " " in phrase and (dated or bool(re.search(r"\d", phrase)))

    def _measured(self, found: Found, slot: Slot) -> Found:
        before = self.rest[: found.start].rstrip(" ,")
        amounts = self.context.menus[slot.name].amounts.hits(before, sounds.ALIKE_WHEN_ASKED)
        adjacent = [hit for hit in amounts if hit.end == len(before)]
        if not adjacent:
            return found
        amount = max(adjacent, key=lambda hit: hit.weight)
        options = tuple(f"{amount.values[0]} {option}" for option in found.options)
        return Found(amount.start, found.end, options)

    def _flags(self) -> None:
        for slot in self.context.slots("yes/no"):
            phrases = "|".join(re.escape(normalise(text)) for text in (*slot.cues, slot.spoken))
            for match in scan(rf"(?<!change the )\b(?:{phrases})s?\b", self.rest):
                self.take(Found(*match.span(), (True,)), [slot])

    def _cued_texts(self) -> None:
        for slot in self.context.slots("text", "name"):
            for left, right in map(_around, slot.cues):
                value = r"([\w'][^#.?!]*)" if left else r"\b([\w']+(?: [\w']+)?)"
                match = search(left + value + right, self.rest)
                if match and (found := _trimmed(match, self.context.form, short=not left)):
                    self.take(found, [slot])
                    break

    def _names(self) -> None:
        context = self.context
        slots = [slot for slot in context.slots("name") if slot.name not in context.menus]
        if not slots or any(mention.slots[0] in slots for mention in self.mentions):
            return self._spelled_from_list()
        just_given = self.correcting and any(context.recent == (slot.name,) for slot in slots)
        short = len(content_words(self.rest)) <= 4
        asked = any(slot.name == context.asked for slot in slots) or (just_given and short)
        # "Actually, Thursday suits" answers another question, and names nobody.
        others = [slot for slot in context.form.slots if slot.type != "name"]
        elsewhere = self.mentions or any(search(names_of(slot), self.rest) for slot in others)
        remakes = search(r"\b(?:make (?:it|that)|meant)\b(?-i:(?! [A-Z]))", self.rest)
        asked = asked and not (remakes or (self.correcting and elsewhere))
        current = str(context.values.get(slots[0].name, "")) if len(slots) == 1 else ""
        founds = find_names(self.rest, asked, current)
        return self.take_all([_within(found, current) for found in founds], slots)

    def _spelled_from_list(self) -> None:
        for slot in self.context.slots("name"):
            menu = self.context.menus.get(slot.name)
            if not menu or any(slot in mention.slots for mention in self.mentions):
                continue
            for found in list(find_names(self.rest, slot.name == self.context.asked)):
                if hits := menu.book.hits(str(found.options[0])):
                    best = max(hits, key=lambda hit: hit.weight)
                    self.take(replace(found, options=best.values), [slot])


def _trimmed(match: re.Match[str], form: Form, short: bool) -> Found | None:
    """Free text, without the small words at its edges or the request that it follows."""
    tokens = list(re.finditer(r"[\w']+", match[1]))
    requests = {words(wording)[0] for wording in form.ask if words(wording)} if short else set()
    dull = FUNCTION_WORDS | requests | ({"another", "new"} if short else set())
    while tokens and tokens[-1][0].lower() in dull:
        if short:
            return None
        tokens.pop()
    while tokens and tokens[0][0].lower() in (dull if short else ("the", "my", "a")):
        tokens.pop(0)
    if not tokens:
        return None
    start, end = match.start(1) + tokens[0].start(), match.start(1) + tokens[-1].end()
    return Found(start, end, (match.string[start:end],))


def _within(found: Found, current: str) -> Found:
    """After "John Smith", "no, Smyth" corrects the surname and keeps the rest."""
    word, parts = str(found.options[0]), current.split()
    if " " in word or len(parts) < 2:
        return found
    like = max(parts, key=lambda part: fuzz.ratio(part, word))
    if fuzz.ratio(like, word) < 70:
        return found
    return replace(found, options=(" ".join(word if part == like else part for part in parts),))
