"""The ways to name one day, each with its reader. A date with no year is the next of its kind."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from appliance.language.en.text import search
from appliance.language.en.values.almanac import (
    MONTH,
    WEEKDAY,
    coming,
    days_in_month_of,
    existing,
    in_week_of,
    month_number,
    weekday_after,
    weekday_number,
)
from appliance.language.en.values.lengths import UNIT
from appliance.language.en.values.periods import FROM_NOW, Grain, Period

_ANY_WEEKDAY = rf"(?:{WEEKDAY}|mon|tue|wed|thu|sat|sun)"
_MONTH = rf"(?P<month>{MONTH})\b\.?"
_THIS = r"(?:(?:this coming|this|next) )?"
_LEAD = rf"\b(?:{_THIS}(?P<weekday>{_ANY_WEEKDAY})\b[., ]*)?(?:the )?"
_NOT_A_DAY = rf"(?![:.]\d| ?(?:am|pm|oclock|people|persons?|guests|adults|of us|{UNIT})\b)"
_DAY = r"(?<![:/\d])(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_NO_DAY_BEFORE = r"(?<!\d(?:st|nd|rd|th) )(?<!\d(?:st|nd|rd|th) of )(?<!\d of )"
# After a date, 1930 is more likely half past seven than a year.
_YEAR = (
    r"(?:,? (?:of )?(?P<year>20\d\d|20 [2-9]\d|19 ?(?!00|15|30|45)\d\d)\b(?! ?(?:am|pm|hours)))?"
)
_NOT_A_DATE = (
    r"(?! (?:name|thoughts?|time|timer|floor|1|option|choice|class|birthday|anniversary|of all|"
    r"of an?|available|street|avenue|person|table|digit|letter|number)\b)"
)
# "Ask her first" and "first or last?" name no day, unlike "on the first" and "the 31st or 1st".
_BARE_ORDINAL = (
    r"(?<!the )(?<!day )(?<!day, )(?<!(?<!hang )(?<!hold )\bon )(?<!for )"
    r"(?<!the 1st (?:or|to) )(?<!\d\d[a-z]{2} (?:or|to) )(?:1st|2nd)(?! of\b)"
)


@dataclass(frozen=True)
class When:
    """What a day is read against."""

    today: date
    current: date | None = None  # the date being corrected: "the 9th" then stays in its month
    period: Period | None = None


Reader = Callable[[re.Match[str], When], list[date] | None]  # None if it is unclear


@dataclass(frozen=True)
class Naming:
    pattern: str
    read: Reader
    grain: Grain | None = None  # of the period that it may be said to be in


def _nearest(day: date, weekday: str) -> date:
    return day + timedelta((weekday_number(weekday) - day.weekday() + 3) % 7 - 3)


def _with_weekday(match: re.Match[str], days: list[date], today: date) -> list[date]:
    """A weekday that contradicts its date leaves two readings."""
    if not match["weekday"] or not days or days[0] < today:
        return days
    other = _nearest(days[0], match["weekday"])
    return [days[0], other if other >= today else other + timedelta(7)]


def _in_year(when: When, month: int, day: int) -> list[date]:
    if when.period:
        return existing((when.period.day.year, month, day))
    return coming(when.today, month, day)


def _named_month(match: re.Match[str], when: When) -> list[date]:
    month, day = month_number(match["month"]), int(match["day"])
    year = int(match["year"].replace(" ", "")) if match["year"] else None
    days = existing((year, month, day)) if year else _in_year(when, month, day)
    return _with_weekday(match, days, when.today)


def _year_first(match: re.Match[str], _: When) -> list[date]:
    year, first, second = map(int, match.groups())
    return existing((year, first, second)) or existing((year, second, first))


def _figures(match: re.Match[str], when: When) -> list[date]:
    first, second = int(match[1]), int(match[2])
    if not match[3]:
        return _in_year(when, first, second) + _in_year(when, second, first)
    year = int(match[3]) if len(match[3]) == 4 else 2000 + int(match[3])
    return existing((year, first, second), (year, second, first))


def _day_of_month(match: re.Match[str], when: When) -> list[date]:
    today, number = when.today, int(match["day"])
    if when.period:
        days = existing((when.period.day.year, when.period.day.month, number))
        return _with_weekday(match, days, today)
    start = max(today, when.current.replace(day=1)) if when.current else today
    months = [start + relativedelta(months=ahead) for ahead in range(3)]
    days = [day for day in existing(*((m.year, m.month, number) for m in months)) if day >= start]
    if match["weekday"]:
        wanted = weekday_number(match["weekday"])
        days = [day for day in days[:2] if day.weekday() == wanted] or days
    return _with_weekday(match, days[:1], today)


def _weekday_of_month(match: re.Match[str], when: When) -> list[date] | None:
    if not when.period:
        return None
    wanted = weekday_number(match["weekday"])
    days = [day for day in days_in_month_of(when.period.day) if day.weekday() == wanted]
    place = int(match["place"][0]) if match["place"] else 1
    return (days[::-1] if match["last"] else days)[place - 1 : place]


def _end_of_month(_: re.Match[str], when: When) -> list[date] | None:
    return days_in_month_of(when.period.day)[-1:] if when.period else None


def _weekday_in(period: Period, word: str, today: date) -> list[date]:
    day = in_week_of(period.day, word)
    if day < today and period.day == today:  # "Tuesday this week", said on a Sunday
        return [day + timedelta(7)] if today.weekday() >= 5 else [day]
    # Said on a Sunday, "Monday next week" may be tomorrow or not. Said on a Friday, "Tuesday in a
    # week" may be in the next week, or a week after the next Tuesday.
    unsure = day < period.day if period.counted else (day - today).days == 1
    return [day, day + timedelta(7)] if unsure else [day]


def _weekday(match: re.Match[str], when: When) -> list[date]:
    today, word, which = when.today, match["weekday"], (match["which"] or "").lower()
    if when.period:
        return _weekday_in(when.period, word, today)
    first, this_week = weekday_after(today, word), in_week_of(today, word)
    if match["later"]:
        return [first + timedelta(7)]
    if which == "last":
        return [this_week - timedelta(7 * (this_week >= today))]
    if which == "next":
        # Speakers disagree on "next Friday" said on a Monday. Few mean tomorrow by it, unless
        # tomorrow begins the next week.
        days = [day for day in (first, this_week + timedelta(7)) if (day - today).days > 1]
        return days or [first, first + timedelta(7)]
    if which.startswith("this"):
        return [today if this_week == today else first]
    if when.current and not which and search(r"\bthe $", match.string[: match.start()]):
        return [max(first, _nearest(when.current, word))]
    if when.current and (when.current - today).days > 7:
        return [max(first, in_week_of(when.current, word))]
    return [first]


def _weekdays_ahead(match: re.Match[str], when: When) -> list[date] | None:
    if not (match["lead"] or match["tail"]):
        return None
    return [weekday_after(when.today, match["weekday"]) + timedelta(7 * (int(match["count"]) - 1))]


def _weekend(match: re.Match[str], when: When) -> list[date]:
    saturday = in_week_of(when.today, "Saturday") + timedelta(7 * bool(search("next", match[0])))
    return [day for day in (saturday, saturday + timedelta(1)) if day >= when.today]


def _days_ahead(count: int) -> Reader:
    return lambda _, when: [when.today + timedelta(count)]


def _same_day(_: re.Match[str], when: When) -> list[date] | None:
    return [when.period.day] if when.period else None


def _yearly(pattern: str, month: int, day: int) -> Naming:
    return Naming(rf"\b(?:{pattern})\b", lambda _, when: _in_year(when, month, day), "year")


WEEKDAY_ALONE = Naming(
    r"\b(?:the (?=next|coming))?(?:(?P<which>this coming|this|coming|next|last) )?"
    rf"(?P<weekday>{WEEKDAY}|(?:(?<=on )|(?<=this )|(?<=next )|(?<=for )|^){_ANY_WEEKDAY})"
    r"(?:'?s)?\b(?P<later>,? after next\b(?! (?:week|month|year|\w+day)))?",
    _weekday,
    "week",
)
# The least mistakable first.
NAMINGS = (
    Naming(r"\b(20\d\d)[/.-](\d\d?)[/.-](\d\d?)\b", _year_first),
    Naming(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-]((?:19|20)?\d\d)\b(?![.-]\d)", _figures),
    Naming(rf"(?<![\d/])(\d\d?)/(\d\d?)()\b(?!(?: of)?(?: an?)? {UNIT}\b)", _figures, "year"),
    # In "for 4 May 11" the day is the number after the month.
    Naming(
        rf"{_LEAD}{_THIS}{_NO_DAY_BEFORE}{_MONTH},? (?:the )?{_DAY}{_NOT_A_DAY}{_YEAR}",
        _named_month,
        "year",
    ),
    Naming(
        rf"{_LEAD}{_THIS}{_DAY}(?:(?<=[a-z]),(?= \w+\W*$))? "
        rf"(?:day )?(?:of )?{_MONTH}(?! (?:i|be|have)\b){_YEAR}",
        _named_month,
        "year",
    ),
    Naming(
        rf"\b(?:the )?(?=[1-5][a-z]|(?<=the )(?:last|final)|"
        r"last \w+ (?:of|in) (?!the [mae]\w+[gn]\b))"
        rf"(?:(?P<place>[1-5])(?:st|nd|rd|th) )?(?P<last>(?:to |from )?(?:last|final) )?"
        rf"(?P<weekday>{WEEKDAY})\b",
        _weekday_of_month,
        "month",
    ),
    Naming(
        rf"{_LEAD}(?<!\ba )(?<!\b1 )(?<!my )"
        rf"(?!{_BARE_ORDINAL})(?P<day>\d\d?)(?:st|nd|rd|th)\b"
        rf"{_NOT_A_DATE}(?: day\b)?",
        _day_of_month,
        "month",
    ),
    Naming(
        rf"\b(?P<weekday>{WEEKDAY}),? the (?P<day>\d\d?)\b(?! of\b){_NOT_A_DAY}",
        _day_of_month,
        "month",
    ),
    Naming(
        rf"\b(?:the )?(?:end|(?:last|final) day)(?= (?:of|in) (?:(?:\w+ )?month|{MONTH})\b)",
        _end_of_month,
        "month",
    ),
    Naming(
        rf"\b(?P<lead>in )?(?P<count>[1-9]) (?P<weekday>{WEEKDAY})s\b(?P<tail>{FROM_NOW})?",
        _weekdays_ahead,
    ),
    Naming(r"\b(?:the )?day after next\b(?! (?:week|month|year|\w+day))", _days_ahead(2)),
    Naming(r"\bthis (?:time|day)(?= next week\b)", _same_day, "week"),
    Naming(r"\b(?:tomm?orr?ow|tmrw?)\b", _days_ahead(1)),
    Naming(
        r"\b(?:today|toni(?:ght|te)|this (?:morning|afternoon|evening|lunchtime))\b", _days_ahead(0)
    ),
    Naming(r"\byesterday\b", _days_ahead(-1)),
    _yearly("christmas eve", 12, 24),
    _yearly("christmas day|(?:(?<=before )|(?<=after ))christmas(?![ '][a-z]{3,})", 12, 25),
    _yearly("boxing day", 12, 26),
    _yearly("new year'?s eve", 12, 31),
    _yearly("new year'?s day", 1, 1),
    _yearly("valentine'?s(?: day)?", 2, 14),
    WEEKDAY_ALONE,
    Naming(r"\b(?:this|the|next) weekend\b", _weekend),
)
