"""Reads lengths of time, of which durations, times of day and dates are all made."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from appliance.language.en.text import search

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86400, 7 * 86400
MONTH, YEAR = 30 * DAY, 360 * DAY  # only to rank the units: months are counted on the calendar

_UNITS = {
    "s|secs?|seconds?|2nd": 1,
    "m|mins?|minutes?": MINUTE,
    "h|hrs?|hours?": HOUR,
    "days?": DAY,
    "wks?|weeks?": WEEK,
    "fortnights?": 2 * WEEK,
    "months?": MONTH,
    "years?": YEAR,
}
UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hr|hour|day|wk|week|fortnight|month|year)s?"
_NUMBER = (
    r"(?:\d{1,3}(?:,\d{3})+|\d{1,7}(?:\.\d{1,6})?(?: dozen)?|(?:point |\.)\d{1,3}|"
    r"(?:a )?couple(?: of)?|an?|another)"
)
_PART = (
    r"(?:(?:(?:an?|[1-9]) )?(?:half|quarters?)|(?:an?|[1-9]) (?:3rd|[4-9]th|10th)s?|\d/[1-9]\d?)"
)
_TERM = re.compile(
    rf"(?<![\w/])(?:(?:(?P<whole>\d{{1,7}})(?: and |[ -](?=\d/)| (?=a half)))?(?P<part>{_PART})"
    r"(?:(?: of)? an?|(?<![dh])(?<![dh]s))|"
    rf"(?P<count>{_NUMBER})(?: (?:more|extra|full|whole))?)"
    rf"(?: (?P<unit>{UNIT}|(?<=\d )2nd)\b|(?<=\d)(?P<letter>[hms])(?![a-z]))"
    rf"(?:,? and (?P<more>{_PART})\b(?!(?: of)?(?: an?)? {UNIT}\b| past\b))?",
    re.IGNORECASE,
)
# "An hour thirty", but not "an hour, 30 people".
_SMALLER = re.compile(
    r"(?:(?: and| oh?) (\d\d?)|(?: |(?<=h))([0-5]\d))"
    r"(?=[.?!,](?!\d)|$| (?:please|thanks?|for|on|at|timer|called|from|after|before)\b)",
    re.IGNORECASE,
)
_SIGNS = {
    "plus|and then|and another|(?:more|longer) than|on top of": (1, 1),
    "minus|less": (1, -1),
    "(?:short|shy) of|(?:less|shorter) than|under": (-1, 1),
}


@dataclass(frozen=True)
class Length:
    start: int
    end: int
    seconds: Fraction
    months: Fraction
    unit: int  # the smallest that was named, in seconds

    def joined(self, other: "Length", own: int = 1, others: int = 1) -> "Length":
        seconds = own * self.seconds + others * other.seconds
        months = own * self.months + others * other.months
        return Length(self.start, other.end, seconds, months, min(self.unit, other.unit))


@lru_cache(maxsize=16)
def find_lengths(text: str) -> tuple[Length, ...]:
    """ "An hour and ten minutes" is one length, and so is "an hour less five minutes"."""
    lengths: list[Length] = []
    for term in map(_term, _TERM.finditer(text)):
        if lengths and term.unit < lengths[-1].unit and _gap(text, lengths[-1], term, "(?:and)?"):
            term = lengths.pop().joined(term)
        lengths.append(term)
    return _with_sums(text, [_with_smaller(text, length) for length in lengths])


def length_ending(text: str, end: int) -> Length | None:
    return next((length for length in find_lengths(text) if length.end == end), None)


def _gap(text: str, first: Length, second: Length, pattern: str) -> bool:
    return bool(search(rf"^(?:{pattern})$", text[first.end : second.start].strip(", ")))


def _term(match: re.Match[str]) -> Length:
    name = match["unit"] or match["letter"]
    unit = next(size for names, size in _UNITS.items() if search(rf"^(?:{names})$", name))
    count = _number(match["count"] or match["whole"] or "0")
    count += sum(_fraction(part) for part in (match["part"], match["more"]) if part)
    if unit >= MONTH:
        return Length(*match.span(), Fraction(0), count * unit / MONTH, unit)
    return Length(*match.span(), count * unit, Fraction(0), unit)


def _number(said: str) -> Fraction:
    figures = re.search(r"\.?\d[\d.]*", said.lower().replace("point ", ".").replace(",", ""))
    if not figures:
        return Fraction(2 if search("couple", said) else 1)
    return Fraction(figures[0]) * (12 if search("dozen", said) else 1)


def _fraction(said: str) -> Fraction:
    if "/" in said:
        return Fraction(said)
    *count, name = said.lower().split()
    parts = {"h": 2, "q": 4}.get(name[0]) or int(name.rstrip("rdths"))
    return _number("".join(count)) / parts


def _with_smaller(text: str, length: Length) -> Length:
    smaller = _SMALLER.match(text, length.end)
    if not smaller or length.unit not in (MINUTE, HOUR) or length.seconds % length.unit:
        return length
    seconds = length.seconds + int(smaller[1] or smaller[2]) * length.unit // 60
    return replace(length, end=smaller.end(), seconds=seconds, unit=length.unit // 60)


def _with_sums(text: str, lengths: list[Length]) -> tuple[Length, ...]:
    summed: list[Length] = []
    for length in lengths:
        for words, signs in _SIGNS.items():
            if summed and _gap(text, summed[-1], length, words):
                length = summed.pop().joined(length, *signs)
                break
        summed.append(length)
    return tuple(summed)
