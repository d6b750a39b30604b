"""Finds the week, month or year that a day is said to be in: "next month", "in April"."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from dateutil.relativedelta import relativedelta

from appliance.language.en.text import scan, search
from appliance.language.en.values import lengths
from appliance.language.en.values.almanac import MONTH, month_number
from appliance.language.en.values.lengths import Length, find_lengths

Grain = Literal["week", "month", "year"]

FROM_NOW = r"(?:'s?)? time\b| (?:from (?:now|today)|hence)\b"
_LONGEST_YEARS = 150
_AHEAD = {"last": -1, "next": 1}
_STEPS: dict[Grain, relativedelta] = {
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_GRAINS: dict[int, Grain] = {
    lengths.WEEK: "week",
    2 * lengths.WEEK: "week",
    lengths.MONTH: "month",
    lengths.YEAR: "year",
}
_RELATIVE = (
    r"\b(?:(?P<which>this|next|last|the current|(?<=of )the(?= month(?! after| before))) "
    r"(?P<unit>week(?:end)?|month|year)|"
    r"(?:the )?(?P<later>week(?:end)?|month|year) after next)\b(?!'| (?:of|in) )"
)
_NAMED = (
    rf"\b(?:(?:in|of|this) |(?={MONTH},? on the ))(?P<month>{MONTH})\b(?!,? (?:the )?\d\d?(?:\D|$))"
    r"(?:,? (?:of )?(?:(?P<year>20\d\d)|(?P<which>this|next) year)\b)?"
)


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    grain: Grain
    day: date  # any day in it
    counted: bool = False  # "in two weeks", which may also be a date by itself


def find_periods(text: str, today: date) -> list[Period]:
    named = [_named(match, today) for match in scan(_NAMED, text)]
    relative = [_relative(match, today) for match in scan(_RELATIVE, text)]
    years = [
        Period(*match.span(), "year", date(int(match[1]), 1, 1))
        for match in scan(r"\bin (20\d\d)\b", text)
    ]
    counted = [period for length in find_lengths(text) for period in _counted(length, text, today)]
    return [*named, *relative, *years, *counted]


def step_of(length: Length) -> relativedelta | None:
    """None unless it is whole days and months."""
    days = length.seconds / lengths.DAY
    if length.unit < lengths.DAY or days % 1 or length.months % 1:
        return None
    if abs(days) / 366 + abs(length.months) / 12 > _LONGEST_YEARS:
        return None
    return relativedelta(months=int(length.months), days=int(days))


def from_now(length: Length, text: str) -> tuple[int, int] | None:
    """Where "in two weeks" or "two weeks from now" starts and ends, if the length is in one."""
    lead = search(r"\b(?:in|after) (?:about |exactly )?$", text[: length.start])
    tail = search(rf"^(?:{FROM_NOW})", text[length.end :])
    if not (lead or tail):
        return None
    return lead.start() if lead else length.start, length.end + (tail.end() if tail else 0)


def _relative(match: re.Match[str], today: date) -> Period:
    unit = (match["unit"] or match["later"]).lower()
    grain = next(grain for grain in _STEPS if unit.startswith(grain))
    ahead = 2 if match["later"] else _AHEAD.get(match["which"].lower(), 0)
    return Period(*match.span(), grain, today + _STEPS[grain] * ahead)


def _named(match: re.Match[str], today: date) -> Period:
    month = month_number(match["month"])
    year = today.year + (month < today.month)
    if match["which"]:
        year = today.year + _AHEAD.get(match["which"].lower(), 0)
    return Period(*match.span(), "month", date(int(match["year"] or year), month, 1))


def _counted(length: Length, text: str, today: date) -> list[Period]:
    span, step, grain = from_now(length, text), step_of(length), _GRAINS.get(length.unit)
    return [Period(*span, grain, today + step, counted=True)] if span and step and grain else []
