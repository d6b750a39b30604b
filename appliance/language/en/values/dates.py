"""Finds dates. A date with no year is the next one of its kind."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from appliance.language.en.text import Found, blank, scan, search

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)

_FULL_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|tues|weds|thurs?|fri)"
_WEEKDAY = rf"(?:{_FULL_WEEKDAY}|mon|tue|wed|thu|sat|sun)"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?"
_LEAD = rf"\b(?:(?:(?:this|next) )?(?P<weekday>{_WEEKDAY})\b[., ]*)?(?:the )?"
_NOT_A_DAY = r"(?![:.]\d| ?(?:am|pm|oclock|people|persons?|guests|adults|of us)\b)"
_DAY = r"(?<![:/\d])(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_NO_DAY_BEFORE = r"(?<!\d(?:st|nd|rd|th) )(?<!\d(?:st|nd|rd|th) of )(?<!\d of )"
_YEAR = r"(?:,? (?:of )?(?P<year>20\d\d|20 [2-9]\d)\b(?! ?(?:am|pm)))?"
_UNITS = {"day": 1, "week": 7, "fortnight": 14}
_COUNT = r"(?P<count>\d{1,3}|a|a couple of) (?P<unit>day|week|fortnight)s?"
_STEP = rf"\b(?:{_COUNT}|(?:the )?(?:day|night|evening)) (?P<way>before|after) $"
_NOT_A_DATE = (
    r"(?! (?:name|thoughts?|time|floor|1|option|choice|class|birthday|anniversary|of all|"
    rf"available|street|avenue|person|table|digit|letter|number|{_FULL_WEEKDAY} (?:of|in))\b)"
)

Reader = Callable[[re.Match[str], date, date | None], list[date]]


def find_dates(text: str, today: date, current: date | None = None) -> Iterator[Found]:
    """`current` is the date being corrected: "the 9th" then stays in its month."""
    dated: list[tuple[re.Match[str], list[date]]] = []
    for pattern, read in _PATTERNS:
        for match in scan(pattern, text):
            days = read(match, today, current)
            start = match.start()
            if read is _weekday:
                days = _date_beside(match, dated) or days
            dated.append((match, days))
            if step := search(_STEP, text[:start]):
                way = -1 if step["way"].lower() == "before" else 1
                days, start = [day + way * _length(step) for day in days], step.start()
            options = tuple(dict.fromkeys(day.isoformat() for day in days))
            yield Found(start, match.end(), options, unclear=read is _unclear)
            text = blank(text, start, match.end())


def _date_beside(
    weekday: re.Match[str], dated: list[tuple[re.Match[str], list[date]]]
) -> list[date]:
    """In "Sunday, 9/2" and "May 5th, which is a Sunday" the weekday only describes the date."""
    wanted = _index(WEEKDAYS, weekday["weekday"])
    for other, days in dated:
        gap = weekday.string[min(other.end(), weekday.end()) : max(other.start(), weekday.start())]
        if search(r"^[ ,.]*(?:on |(?:which is |that's )?(?:an? )?)$", gap):
            return [day for day in days if day.weekday() == wanted]
    return []


def _index(names: tuple[str, ...], word: str) -> int:
    return [name[:3].lower() for name in names].index(word[:3].lower())


def _valid(*triples: tuple[int, int, int]) -> list[date]:
    days = []
    for triple in triples:
        try:
            days.append(date(*triple))
        except ValueError:
            continue
    return days


def _coming(today: date, month: int, day: int) -> list[date]:
    days = _valid((today.year, month, day), (today.year + 1, month, day))
    ahead = [day for day in days if day >= today]
    # Last week's date is more likely a slip than a plan for next year.
    just_past = [day for day in days if 0 < (today - day).days <= 7]
    return just_past or ahead[:1]


def _with_weekday(match: re.Match[str], days: list[date], today: date) -> list[date]:
    """A weekday that contradicts its date leaves two readings."""
    if not match["weekday"] or not days or days[0] < today:
        return days
    shift = (_index(WEEKDAYS, match["weekday"]) - days[0].weekday() + 3) % 7 - 3
    other = days[0] + timedelta(shift)
    return [days[0], other if other >= today else other + timedelta(7)]


def _named_month(match: re.Match[str], today: date, _: date | None) -> list[date]:
    month, day = _index(MONTHS, match["month"]) + 1, int(match["day"])
    year = int(match["year"].replace(" ", "")) if match["year"] else None
    days = _valid((year, month, day)) if year else _coming(today, month, day)
    return _with_weekday(match, days, today)


def _year_first(match: re.Match[str], _today: date, _: date | None) -> list[date]:
    year, first, second = map(int, match.groups())
    return _valid((year, first, second)) or _valid((year, second, first))


def _figures(match: re.Match[str], today: date, _: date | None) -> list[date]:
    first, second = int(match[1]), int(match[2])
    if not match[3]:
        return _coming(today, first, second) + _coming(today, second, first)
    year = 2000 + int(match[3]) % 100
    return _valid((year, first, second), (year, second, first))


def _day_of_month(match: re.Match[str], today: date, current: date | None) -> list[date]:
    start = max(today, current.replace(day=1)) if current else today
    if match["which"]:
        start = today
    months = [divmod(start.year * 12 + start.month - 1 + ahead, 12) for ahead in range(3)]
    if match["which"]:
        months = [months[match["which"].lower() == "next"]]
    days = _valid(*((year, month + 1, int(match["day"])) for year, month in months))
    days = [day for day in days if day >= start or match["which"]]
    if match["weekday"]:
        wanted = _index(WEEKDAYS, match["weekday"])
        days = [day for day in days[:2] if day.weekday() == wanted] or days
    return _with_weekday(match, days[:1], today)


def _next_weekday(today: date, word: str) -> date:
    return today + timedelta((_index(WEEKDAYS, word) - today.weekday() - 1) % 7 + 1)


def _length(match: re.Match[str]) -> timedelta:
    word = (match.groupdict().get("count") or "a").lower()
    count = {"a": 1, "a couple of": 2}.get(word) or int(word)
    return timedelta(count * _UNITS[(match["unit"] or "day").lower()])


def _offset(match: re.Match[str], today: date, _: date | None) -> list[date]:
    base = (match.groupdict().get("base") or "now").lower()
    if base == "tomorrow":
        today += timedelta(1)
    elif base not in ("now", "today"):
        today = _next_weekday(today, base)
    return [today + _length(match)]


def _weekday_in_weeks(match: re.Match[str], today: date, _: date | None) -> list[date]:
    then = today + _length(match)
    return [then + timedelta(_index(WEEKDAYS, match["weekday"]) - then.weekday())]


def _unclear(_match: re.Match[str], _today: date, _: date | None) -> list[date]:
    return []


def _weekday(match: re.Match[str], today: date, current: date | None) -> list[date]:
    wanted = _index(WEEKDAYS, match["weekday"])
    coming = _next_weekday(today, match["weekday"])
    this_week = today + timedelta(wanted - today.weekday())
    if search("after next", match[0]):
        return [coming + timedelta(7)]
    if search("next week", match[0]):
        return [this_week + timedelta(7)]
    if search("last", match[0]):
        return [this_week - timedelta(7 * (this_week >= today))]
    if search("next", match[0]):
        # Speakers disagree on "next Friday" said on a Monday, but nobody means tomorrow by it.
        return [day for day in (coming, this_week + timedelta(7)) if (day - today).days > 1]
    if search("this", match[0]):
        return [today if this_week == today else coming]
    if current and (current - today).days > 7:
        return [max(coming, current + timedelta(wanted - current.weekday()))]
    return [coming]


def _weekday_of_month(match: re.Match[str], today: date, _: date | None) -> list[date]:
    ahead = int((match["which"] or "").lower() == "next")
    if match["month"]:
        ahead = (_index(MONTHS, match["month"]) + 1 - today.month) % 12
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    days = _valid(*((year, month + 1, day) for day in range(1, 32)))
    days = [day for day in days if day.weekday() == _index(WEEKDAYS, match["weekday"])]
    return [days[int(match["place"][0]) - 1 if match["place"][0].isdigit() else -1]]


def _weekend(match: re.Match[str], today: date, _: date | None) -> list[date]:
    saturday = today + timedelta(5 - today.weekday() + 7 * bool(search("next", match[0])))
    return [day for day in (saturday, saturday + timedelta(1)) if day >= today]


def _days_ahead(count: int) -> Reader:
    return lambda _match, today, _: [today + timedelta(count)]


def _yearly(month: int, day: int) -> Reader:
    return lambda _match, today, _: _coming(today, month, day)


_PATTERNS: tuple[tuple[str, Reader], ...] = (
    # "The Friday after Easter" and "a Friday in April" are not the coming Friday.
    (
        rf"\b(?<!last )(?<!\d(?:st|nd|rd|th) ){_FULL_WEEKDAY} (?:in {_MONTH}(?! (?:the )?\d)|"
        r"(?:after|before) (?:easter|christmas|thanksgiving|new year\S*|that|the \d\d?[a-z]{2})"
        r"(?: day| eve)?\b)",
        _unclear,
    ),
    (rf"\b(?P<weekday>{_FULL_WEEKDAY}),? in {_COUNT}\b(?:'? time)?", _weekday_in_weeks),
    (r"\b(20\d\d)[/.-](\d\d?)[/.-](\d\d?)\b", _year_first),
    (r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-](20\d\d|\d\d)\b(?![.-]\d)", _figures),
    (r"(?<![\d/])(\d\d?)/(\d\d?)()\b", _figures),
    # In "for 4 May 11" the day is the number after the month.
    (rf"{_LEAD}{_NO_DAY_BEFORE}{_MONTH},? (?:the )?{_DAY}{_NOT_A_DAY}{_YEAR}", _named_month),
    (rf"{_LEAD}{_DAY} (?:day )?(?:of )?{_MONTH}(?! (?:i|be|have)\b){_YEAR}", _named_month),
    (
        rf"\b(?:in )?{_COUNT} (?:from|after|on) (?P<base>now|today|tomorrow|{_FULL_WEEKDAY})\b",
        _offset,
    ),
    (rf"\b(?:in|after) (?:about )?{_COUNT}\b(?:'? time)?", _offset),
    (rf"\b(?P<base>today|tomorrow|{_FULL_WEEKDAY}) (?P<unit>week|fortnight)\b", _offset),
    (
        rf"{_LEAD}(?<!\ba )(?<!\b1 )(?<!my )(?P<day>\d\d?)(?:st|nd|rd|th)\b{_NOT_A_DATE}"
        r"(?: of (?P<which>this|next) month)?",
        _day_of_month,
    ),
    (
        rf"\b(?:the )?(?P<place>last|[1-4](?:st|nd|rd|th)) (?P<weekday>{_FULL_WEEKDAY}) (?:of|in) "
        rf"(?:(?P<which>the|this|next) month|{_MONTH})",
        _weekday_of_month,
    ),
    (r"\b(?:tomm?orr?ow|tmrw?)\b", _days_ahead(1)),
    (r"\b(?:today|toni(?:ght|te)|this (?:morning|afternoon|evening|lunchtime))\b", _days_ahead(0)),
    (r"\byesterday\b", _days_ahead(-1)),
    (r"\bchristmas eve\b", _yearly(12, 24)),
    (r"\bchristmas day\b", _yearly(12, 25)),
    (r"\bnew year'?s eve\b", _yearly(12, 31)),
    (r"\bnew year'?s day\b", _yearly(1, 1)),
    (r"\bvalentine'?s(?: day)?\b", _yearly(2, 14)),
    (
        r"\b(?:(?:this coming|this|next week,?(?: on)?|next|last) )?"
        rf"(?P<weekday>{_FULL_WEEKDAY}|(?:(?<=on )|(?<=this )|(?<=next )|(?<=for )|^){_WEEKDAY})"
        r"(?:'?s)?\b(?:,? (?:of )?(?:next week|this week|after next))?",
        _weekday,
    ),
    (r"\b(?:this|the|next) weekend\b", _weekend),
)
