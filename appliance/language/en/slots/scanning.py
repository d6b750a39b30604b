"""Takes values out of a sentence, the least mistakable first, so that none is read twice."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, timedelta

from appliance.language.en.slots.choices import take_listed, take_short_for_listed
from appliance.language.en.slots.digit_strings import (
    is_asked_number,
    is_long_number,
    take_digits,
    take_parts_of_digits,
)
from appliance.language.en.slots.figures import assign_figures
from appliance.language.en.slots.free_text import has_mistakable_name, take_cued_texts, take_names
from appliance.language.en.slots.mentions import Mention, Scanner, names_of
from appliance.language.en.slots.people import take_people
from appliance.language.en.slots.strays import drop_strays
from appliance.language.en.text import Found, normalise, scan, search
from appliance.language.en.values import sounds
from appliance.language.en.values.almanac import WEEKDAYS
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.durations import find_durations
from appliance.language.en.values.heads import find_heads, find_parts
from appliance.language.en.values.times import find_times
from appliance.settings.forms import Slot


def scan_values(scanner: Scanner) -> None:
    take_parts_of_digits(scanner)
    take_digits(scanner, is_long_number)
    take_listed(scanner, 1.0, mistakable=True)
    if has_mistakable_name(scanner):
        take_people(scanner)
        take_names(scanner)
    _dates(scanner)
    take_digits(scanner, is_asked_number)
    _parts_of_party(scanner)
    _typed(scanner, "duration", lambda: find_durations(scanner.rest))
    _typed(scanner, "time", lambda: _times(scanner))
    _party(scanner)
    take_people(scanner)
    take_listed(scanner, sounds.ALIKE)
    take_short_for_listed(scanner)
    _flags(scanner)
    take_cued_texts(scanner)
    take_names(scanner)
    if not scanner.mentions:
        take_listed(scanner, sounds.ALIKE_WHEN_ASKED, only=scanner.context.asked)
    assign_figures(scanner)
    drop_strays(scanner)


def _parties(scanner: Scanner) -> list[Slot]:
    return [slot for slot in scanner.context.slots("number") if "people" in slot.units]


def _parts_of_party(scanner: Scanner) -> None:
    """A form that counts children too has a use for "including two children"."""
    if not (parties := _parties(scanner)):
        return
    others = [slot for slot in scanner.context.slots("number") if slot not in parties]
    for start, end in list(find_parts(scanner.rest)):
        words = scanner.rest[start:end]
        named = [slot for slot in others if search(names_of(slot), words)]
        if named and (count := search(r"\d+", words)):
            scanner.take(Found(start, end, (int(count[0]),)), named[:1])
        else:
            scanner.skip(start, end)


def _party(scanner: Scanner) -> None:
    if parties := _parties(scanner):
        size = scanner.context.values.get(parties[0].name) if len(parties) == 1 else None
        asked = scanner.is_asked(*parties)
        heads = find_heads(scanner.rest, None if size is None else int(size), asked)
        scanner.take_all(heads, parties)


def _typed(scanner: Scanner, kind: str, find: Callable[[], Iterable[Found]]) -> None:
    if slots := scanner.context.slots(kind):
        scanner.take_all(find(), slots)


def _dates(scanner: Scanner) -> None:
    known = [scanner.context.values.get(slot.name) for slot in scanner.context.slots("date")]
    current = next((date.fromisoformat(str(day)) for day in known if day), None)
    _typed(scanner, "date", lambda: find_dates(scanner.rest, scanner.context.now.date(), current))
    _keep_weekdays_in_order(scanner)


def _keep_weekdays_in_order(scanner: Scanner) -> None:
    """In "from Sunday to Friday", the Friday is the one after that Sunday."""
    earlier = ""
    for slot in scanner.context.slots("date"):
        day = str(scanner.context.values.get(slot.name, ""))
        for index, mention in enumerate(scanner.mentions):
            found = mention.found
            if mention.slots != (slot,) or len(found.options) != 1:
                continue
            day = str(found.options[0])
            while day < earlier and scanner.sentence[found.start : found.end].title() in WEEKDAYS:
                day = (date.fromisoformat(day) + timedelta(7)).isoformat()
            scanner.mentions[index] = Mention(replace(found, options=(day,)), (slot,))
        earlier = day


def _times(scanner: Scanner) -> list[Found]:
    """Asked how many, "five to six" is no time."""
    counting = scanner.is_asked(*scanner.context.slots("number"))
    return [
        found
        for found in find_times(scanner.rest, scanner.context.now, scanner.sentence)
        if not (counting and search(r"^\d+ to \d+$", scanner.rest[found.start : found.end]))
        or search(r"\bat $", scanner.rest[: found.start])
    ]


def _flags(scanner: Scanner) -> None:
    for slot in scanner.context.slots("yes/no"):
        phrases = "|".join(re.escape(normalise(text)) for text in (*slot.cues, slot.spoken))
        for match in scan(rf"(?<!change the )\b(?:{phrases})s?\b", scanner.rest):
            scanner.take(Found(*match.span(), (True,)), [slot])
