"""Tells a dictated number, such as a telephone's, from the other figures in a sentence."""

import re
from collections.abc import Callable
from dataclasses import replace

from appliance.language.en.slots.mentions import CORRECTING, Scanner, names_of
from appliance.language.en.text import Found, blank, content_words, search, words
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.digits import LABEL, find_digits
from appliance.settings.forms import Slot

_UNMISTAKABLE_DIGITS = 7
_PART_OF_DIGITS = (
    r"\b(?:(?:start|begin)s? with|area code|(?:\d(?:st|nd|rd|th)|middle)(?: \d)? digits?)\b"
    r"[^.?!]*\d"
)
_OF_TIME = r"\b(?:after|before|until|till?|between|from|by|past|around|about) $"
_GOES_ON = r"(?:\W|\b(?:u[hm]+|erm?|and|then|dash|it's|that's|followed by|ok|okay|so|yes)\b)*"


def take_parts_of_digits(scanner: Scanner) -> None:
    """Only the end of a number can be mended. For "it starts with 4" it is asked for again."""
    context = scanner.context
    slots = [slot for slot in context.slots("digits") if slot.name in context.values]
    part = search(_PART_OF_DIGITS, scanner.rest) if slots else None
    if part and not any(map(_is_whole, find_digits(scanner.rest))):
        scanner.take(Found(*part.span(), (), unclear=True), slots[-1:])


def take_digits(scanner: Scanner, belongs: Callable[[Scanner, Found, Slot], bool]) -> None:
    for found in list(find_digits(scanner.rest)):
        if slots := [s for s in scanner.context.slots("digits") if belongs(scanner, found, s)]:
            scanner.take_all([_beside_another(scanner, found, slots)], slots)


def _beside_another(scanner: Scanner, found: Found, slots: list[Slot]) -> Found:
    """In "555 0142, and at work it's 555 0177", the second number does not go on from the first."""
    earlier = [mention for mention in scanner.mentions if list(mention.slots) == slots]
    if len(slots) > 1 or not earlier or earlier[-1].found.end > found.start:
        return found
    first = earlier[-1].found
    gap = scanner.rest[first.end : found.start]
    if search(CORRECTING, gap) or not (first.options and content_words(gap)):
        return found
    if not _is_whole(first) or not _is_whole(found):
        return found
    scanner.mentions.remove(earlier[-1])
    return replace(found, options=tuple(dict.fromkeys((*first.options, *found.options))))


def _is_whole(found: Found) -> bool:
    return bool(found.options) and len(str(found.options[0])) >= _UNMISTAKABLE_DIGITS


def is_long_number(scanner: Scanner, found: Found, slot: Slot) -> bool:
    written = scanner.rest[found.start : found.end]
    dated = re.match(
        r"(?:20\d\d([.-])\d\d?\1\d\d?|\d\d?([.-])\d\d?\2(?:20)?\d\d)(?![\d.-])", written
    )
    if slot.name != scanner.context.asked and (dated or _follows_month(scanner, found)):
        return False
    return _is_whole(found) or scanner.is_cued(slot, found)


def _follows_month(scanner: Scanner, found: Found) -> bool:
    return any(
        d.start <= found.start < d.end for d in find_dates(scanner.rest, scanner.context.now.date())
    )


def _stands_apart(scanner: Scanner, found: Found, slot: Slot) -> bool:
    """Whether the words around a short number show that it is no part of what is dictated."""
    before, after = scanner.rest[: found.start], scanner.rest[found.end :]
    label = search(LABEL, before)
    if label and not search(rf"\b{words(label[0])[0]}", f"{slot.spoken} {slot.question}"):
        return True
    short = len(str(found.options[0])) < 3
    if short and (search(rf"{_OF_TIME}|\bat $|\bbetween \d+ and $", before) or _counts(after)):
        return True
    others = [mention.found for mention in scanner.mentions if slot in mention.slots]
    if earlier := [other for other in others if other.end <= found.start]:
        return not _follows_on(scanner, max(earlier, key=lambda other: other.end), found)
    gaps = [scanner.rest[found.end : other.start] for other in others]
    short = short and not search(r"\bcode(?: is)? $", before)
    return short and any(not re.fullmatch(_GOES_ON, gap, re.IGNORECASE) for gap in gaps)


def _follows_on(scanner: Scanner, last: Found, found: Found) -> bool:
    """Whether these digits continue or mend the ones before them."""
    gap, after = scanner.rest[last.end : found.start], scanner.rest[found.end :]
    short = len(str(found.options[0])) < 3
    if short and search(r"^ (?:to|till?|until) \d", after):
        return False
    if re.fullmatch(_GOES_ON, gap, re.IGNORECASE):
        return not (short and _is_whole(last) and search(r"^ (?!please|thank)[a-z]", after))
    if search(rf"{CORRECTING}|\bor\b", gap) and not search(_OF_TIME, gap):
        return not (short and search(r"\b(?:make (?:it|that)|for) $", gap))
    return not (short or _is_whole(last))


def _counts(after: str) -> bool:
    return bool(search(r"^ (?!thanks|cheers|this|plus)[a-z]{3,}s\b", after))


def is_asked_number(scanner: Scanner, found: Found, slot: Slot) -> bool:
    if _stands_apart(scanner, found, slot):
        return False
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
    bare = not content_words(blank(scanner.rest, found.start, found.end))
    mends = length > 3 and slot.name in scanner.context.recent and (scanner.correcting or bare)
    return goes_on or (mends and ":" not in scanner.rest)
