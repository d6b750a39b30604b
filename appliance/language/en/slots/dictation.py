"""Tells a dictated number, such as a telephone's, from the other figures in a sentence."""

import re
from collections.abc import Callable

from appliance.language.en.slots.mentions import Scanner, names_of
from appliance.language.en.text import (
    Found,
    blank,
    search,
    words,
)
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.digits import find_digits
from appliance.settings.forms import Slot

_UNMISTAKABLE_DIGITS = 7
_PART_OF_DIGITS = (
    r"\b(?:(?:start|begin)s? with|area code|(?:\d(?:st|nd|rd|th)|middle)(?: \d)? digits?)\b"
    r"[^.?!]*\d"
)


def take_parts_of_digits(scanner: Scanner) -> None:
    """Only the end of a number can be mended. For "it starts with 4" it is asked for again."""
    slots = [
        slot for slot in scanner.context.slots("digits") if slot.name in scanner.context.values
    ]
    part = search(_PART_OF_DIGITS, scanner.rest) if slots else None
    if part and all(
        len(str(f.options[0])) < _UNMISTAKABLE_DIGITS for f in find_digits(scanner.rest)
    ):
        scanner.take(Found(*part.span(), (), unclear=True), slots[-1:])


def take_digits(scanner: Scanner, belongs: Callable[[Scanner, Found, Slot], bool]) -> None:
    for found in list(find_digits(scanner.rest)):
        if slots := [
            slot for slot in scanner.context.slots("digits") if belongs(scanner, found, slot)
        ]:
            scanner.take_all([found], slots)


def is_long_number(scanner: Scanner, found: Found, slot: Slot) -> bool:
    written = scanner.rest[found.start : found.end]
    dated = re.match(
        r"(?:20\d\d([.-])\d\d?\1\d\d?|\d\d?([.-])\d\d?\2(?:20)?\d\d)(?![\d.-])", written
    )
    if slot.name != scanner.context.asked and (dated or _follows_month(scanner, found)):
        return False
    return len(str(found.options[0])) >= _UNMISTAKABLE_DIGITS or scanner.is_cued(slot, found)


def _follows_month(scanner: Scanner, found: Found) -> bool:
    return any(
        d.start <= found.start < d.end for d in find_dates(scanner.rest, scanner.context.now.date())
    )


def is_asked_number(scanner: Scanner, found: Found, slot: Slot) -> bool:
    lead = r"(?: \w+){0,3},? $"
    named = search(rf"(?:{names_of(slot)}|\bend(?:s|ing)\b){lead}", scanner.rest[: found.start])
    of_people = search(r"\bnumber of\b|\bparty\b", scanner.rest[: found.start])
    if named and not of_people:
        return True
    length = len(str(found.options[0]))
    if slot.name == scanner.context.asked:
        timelike = length < 3 or (length < 5 and search("(00|15|30|45)$", str(found.options[0])))
        return not (timelike and scanner.correcting) or bool(scanner.mentions)
    denied = search(r"\bnot (\d(?: ?\d){2,})", scanner.sentence)
    if denied and denied[1].replace(" ", "") in str(scanner.context.values.get(slot.name)):
        return length > 2
    alone = not words(blank(scanner.rest, found.start, found.end))
    goes_on = alone and scanner.context.broke_in and scanner.context.recent == (slot.name,)
    return goes_on or (
        length > 3 and slot.name in scanner.context.recent and ":" not in scanner.rest
    )
