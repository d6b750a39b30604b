"""Finds dates: a named day, the period that it is in, and the steps taken from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from appliance.language.en.text import Found, blank, scan, search
from appliance.language.en.values.almanac import WEEKDAY, weekday_after, weekday_number
from appliance.language.en.values.days import NAMINGS, WEEKDAY_ALONE, Naming, When
from appliance.language.en.values.lengths import DAY, WEEK, find_lengths, length_ending
from appliance.language.en.values.periods import Period, find_periods, from_now, step_of
from appliance.language.en.values.wholeness import DATES, whole_or_unclear

_BESIDE = r"^,? ?(?:(?:of|in|on|for|during) )?(?:the )?$"
# Between "Friday" and "next week" there may be the time and the party.
_WITHIN_A_REQUEST = (
    r"^(?:[ ,]|\d[\d:.]*|\b(?:at|for|on|of|in|the|around|am|pm|oclock|half|quarter|past|to|noon|"
    r"morning|afternoon|evening|night|lunch|lunchtime|dinner|people|us)\b)*$"
)
_ELSEWHERE = rf"#|\b(?:{WEEKDAY}|\d+(?:st|nd|rd|th)|before|after)\b"  # it is another day's period
_LINK = r"^,? (?:or|and|(?P<range>to|till?|until|through))(?: on)? $"
_WAY = (
    r" (?:(?P<back>before|prior to|preceding|ahead of|earlier than)|after|following|later than|"
    r"(?P<onward>from|on)) (?:the )?$"
)
_ONE_STEP = (
    rf"\b(?:the )?(?:(?:(?P<place>[1-4])(?:st|nd|rd|th) )?(?P<weekday>{WEEKDAY})|"
    r"(?<!\ba )(?<!\d )(?:day|night|evening|morning))$"
)
_NEAR_DAY = rf"^(?:this |next )?(?:today|tomorrow|{WEEKDAY})$"


@dataclass(frozen=True)
class _Dated:
    start: int
    end: int
    days: list[date] | None  # None if it is unclear
    placed: bool = False  # its week or month was said

    def found(self) -> Found:
        options = tuple(dict.fromkeys(day.isoformat() for day in self.days or ()))
        return Found(self.start, self.end, options, unclear=self.days is None)


def find_dates(text: str, today: date, current: date | None = None) -> Iterator[Found]:
    """`current` is the date being corrected: "the 9th" then stays in its month."""
    dated: list[_Dated] = []
    unplaced: dict[int, tuple[Naming, re.Match[str]]] = {}
    rest = text
    for naming in NAMINGS:
        for match in scan(naming.pattern, rest):
            if rest[match.start() : match.end()] != match[0]:
                continue  # it has become part of a longer date
            day, rest = _named(naming, match, rest, When(today, current))
            if naming is WEEKDAY_ALONE:
                day = replace(day, days=_date_beside(match, dated) or day.days)
            day = _stepped(day, rest[: day.start] + text[day.start : day.end] + rest[day.end :])
            if not day.placed and (day.start, day.end) == match.span():
                unplaced[len(dated)] = naming, match
            dated.append(day)
            rest = blank(rest, day.start, day.end)
    for index, (naming, match) in unplaced.items():
        if period := _shared_period(dated[index], naming, dated, text):
            dated[index] = replace(dated[index], days=naming.read(match, When(today, None, period)))
    dated += _counted_from_today(rest, today)
    return iter(whole_or_unclear((day.found() for day in dated), text, DATES))


def _named(naming: Naming, match: re.Match[str], text: str, when: When) -> tuple[_Dated, str]:
    """The day, in its period if the sentence has one, and the text less that period."""
    alone = _Dated(*match.span(), naming.read(match, when), placed=naming.grain == "year")
    rest = blank(text, *match.span())
    periods = [p for p in find_periods(rest, when.today) if p.grain == naming.grain]
    if not periods:
        return alone, text
    period = min(periods, key=lambda period: len(_gap(alone, period, text)))
    days, gap = naming.read(match, replace(when, period=period)), _gap(alone, period, text)
    if search(_BESIDE, gap) and not _is_a_step(period, text):
        start, end = min(alone.start, period.start), max(alone.end, period.end)
        return _Dated(start, end, days, placed=True), text
    if _is_a_step(period, text) or search(_ELSEWHERE, gap):
        return alone, text
    if search(r"\bnot $", gap):
        days = None
    elif not search(_WITHIN_A_REQUEST, gap):  # "Friday, as I'm away next week" may be either
        days = [*(alone.days or ()), *(days or ())] or None
    return replace(alone, days=days, placed=True), blank(text, period.start, period.end)


def _shared_period(day: _Dated, naming: Naming, dated: list[_Dated], text: str) -> Period | None:
    """In "the 3rd to the 5th of May" and "Tuesday or Friday next week" it is said once for both."""
    for other in dated:
        link = search(_LINK, _gap(day, other, text))
        if not (link and other.placed and other.days and day.days):
            continue
        if naming.grain == "week" and search(r"\bweek", text[other.start : other.end]):
            return Period(other.start, other.end, "week", other.days[0])
        if naming.grain == "month":
            way = 1 if other.start < day.start else -1
            wraps = link["range"] and (day.days[0].day - other.days[0].day) * way < 0
            if wraps and search(r"\b(?:change|move|switch)", text):
                wraps = False
            month = other.days[0] + relativedelta(months=way if wraps else 0)
            return Period(other.start, other.end, "month", month)
    return None


def _is_a_step(period: Period, text: str) -> bool:
    """In "Friday, two weeks from the 3rd" the weeks are not counted from today."""
    return period.counted and bool(search(r"^ (?:from|after|before)\b", text[period.end :]))


def _gap(first: _Dated, second: _Dated | Period, text: str) -> str:
    return text[min(first.end, second.end) : max(first.start, second.start)]


def _date_beside(weekday: re.Match[str], dated: list[_Dated]) -> list[date]:
    """In "Sunday, 9/2" and "May 5th, which is a Sunday" the weekday only describes the date."""
    wanted = weekday_number(weekday["weekday"])
    for other in dated:
        gap = _gap(_Dated(*weekday.span(), None), other, weekday.string)
        if search(r"^[ ,.]*(?:on |(?:which is |that's )?(?:an? )?)$", gap):
            return [day for day in other.days or () if day.weekday() == wanted]
    return []


def _stepped(day: _Dated, text: str) -> _Dated:
    """As in "the day before Friday", "a week tomorrow" and "Tuesday fortnight"."""
    near = bool(search(_NEAR_DAY, text[day.start : day.end]))
    weeks = search(r"^ (?:(week)|fortnight)\b(?! (?:of|after|before)\b)", text[day.end :])
    if near and weeks:
        day = _moved(day, day.start, relativedelta(weeks=1 if weeks[1] else 2))
        day = replace(day, end=day.end + weeks.end())
    while further := _one_step(day, text) or _by_length(day, text, near):
        day, near = further, False
    return day


def _moved(day: _Dated, start: int, step: relativedelta | None) -> _Dated:
    if step is None or day.days is None or any(not 1800 < d.year < 2500 for d in day.days):
        return _Dated(start, day.end, None)
    return _Dated(start, day.end, [each + step for each in day.days])


def _one_step(day: _Dated, text: str) -> _Dated | None:
    way = search(_WAY, text[: day.start])
    step = way and not way["onward"] and search(_ONE_STEP, text[: way.start()])
    if not way or not step:
        return None
    sign = -1 if way["back"] else 1
    if not step["weekday"]:
        return _moved(day, step.start(), relativedelta(days=sign))
    weeks = timedelta(7 * (int(step["place"] or 1) - 1) * sign)
    back = timedelta(8 if way["back"] else 0)
    days = day.days and [weekday_after(each - back, step["weekday"]) + weeks for each in day.days]
    return _Dated(step.start(), day.end, days)


def _by_length(day: _Dated, text: str, near: bool) -> _Dated | None:
    way = search(_WAY, text[: day.start])
    length = length_ending(text, way.start() if way else day.start - 1)
    if not length or length.unit < DAY:
        return None
    loose = not way or bool(search(" on ", way[0]))  # "a week tomorrow", "a week on Friday"
    if loose and not (near and length.unit >= WEEK):
        return None
    step, lead = step_of(length), search(r"\b(?:(for|stay|staying)|in) $", text[: length.start])
    if lead and lead[1] and (not way or way["onward"]):
        # "For three days from the 12th" is a stay, and from Friday it may be one.
        if not near:
            return None
        if length.unit == DAY and step and day.days and not search("^today", text[day.start :]):
            return replace(day, start=length.start, days=[*day.days, day.days[0] + step])
    start = lead.start() if lead and not lead[1] else length.start
    return _moved(day, start, -step if step and way and way["back"] else step)


def _counted_from_today(text: str, today: date) -> Iterator[_Dated]:
    for length in find_lengths(text):
        span = from_now(length, text)
        if span and (length.months or length.seconds >= DAY):
            yield _moved(_Dated(*span, [today]), span[0], step_of(length))
