"""Finds how long something is to last, in seconds."""

import re
from dataclasses import replace
from fractions import Fraction

from appliance.language.en.text import Found, blank, search
from appliance.language.en.values.lengths import UNIT, Length, find_lengths
from appliance.language.en.values.wholeness import DURATIONS, whole_or_unclear

_SLIP = r"\b\d+,? (?:(?:no|sorry|wait|actually|i mean|make (?:it|that)),? )+$"  # "2, no, 3 minutes"
_PLAIN = rf"^(\d{{1,7}}|an?) {UNIT}$"
_OTHER_COUNT = re.compile(r" or ([1-9]\d{0,2})(?=[.?!,](?!\d)|$| (?:please|for)\b)", re.IGNORECASE)
_TO_AN_HOUR = (
    rf"^ (?:past|after|to|before) (?:noon|midday|midnight|[12]?\d\b(?![.,]?\d| (?:{UNIT}|and)\b))"
)
_CLOCK = r"(?:\b(?:at|oh?) \d{3,4}|\b0\d{3}|\b[12]\d[:. ]?[0-5][05]|\bat \d\d?[:. ]\d\d) h\w+$"


def find_durations(text: str) -> list[Found]:
    founds, rest = [], text
    for length in find_lengths(text):
        if _is_part_of_a_time(length, text):
            rest = blank(rest, length.start, length.end)
        else:
            founds.append(_read(length, text))
    return whole_or_unclear(founds, rest, DURATIONS)


def _is_part_of_a_time(length: Length, text: str) -> bool:
    """As in "ten minutes past seven" and "seventeen hundred hours"."""
    if search(r"\bfrom $", text[: length.start]):
        return False
    return bool(search(_TO_AN_HOUR, text[length.end :]) or search(_CLOCK, text[: length.end]))


def _read(length: Length, text: str) -> Found:
    if length.months or length.seconds < 0:  # a month has no one length
        return Found(length.start, length.end, (), unclear=True)
    found, before = Found(length.start, length.end, (round(length.seconds),)), text[: length.start]
    if slip := search(_SLIP, before):
        return replace(found, start=slip.start())
    if other := search(r"(?<![\d./])\b(\d{1,7}) or $", before):
        return _either(replace(found, start=other.start()), length, int(other[1]), text)
    if other := _OTHER_COUNT.match(text, length.end):
        return _either(replace(found, end=other.end()), length, int(other[1]), text)
    return found


def _either(found: Found, length: Length, count: int, text: str) -> Found:
    """ "Ten or fifteen minutes", "an hour or two"."""
    if not search(_PLAIN, text[length.start : length.end]):
        return replace(found, options=(), unclear=True)
    both = {length.seconds, Fraction(count * length.unit)}
    return replace(found, options=tuple(map(round, sorted(both))))
