"""The period that `--since` and `--until` name, in the ways that people type one."""

import math
import re
from datetime import datetime, timedelta
from typing import NamedTuple

from appliance.core.errors import ApplianceError

_DAY = timedelta(days=1)
_SECONDS = {
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "d|days?": 86_400,
    "w|wks?|weeks?": 7 * 86_400,
    "mo|months?": 30 * 86_400,
    "y|yrs?|years?": 365 * 86_400,
}
_LENGTH = rf"(\d+(?:[.,]\d+)? ?|an? |one |)({'|'.join(_SECONDS)})(?![a-z]) ?"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_LONGEST = 80
_CURE = "write 2h, 3d, today, yesterday, monday, 14:30, 2026-03-07 or '7 March 2pm'"


class TimeRange(NamedTuple):
    """Unix times. `since` is in it, and `until` is not."""

    since: float = 0.0
    until: float = math.inf


def period(since: str | None, until: str | None, now: datetime | None = None) -> TimeRange:
    """What is left out of a date is filled in so that it has begun: "monday" is the last one."""
    now = now or datetime.now()
    start = 0.0 if since is None else _read("--since", since, now, None).since
    if until is None:
        return TimeRange(start)
    # In "--since 'monday 9am' --until 11am", both are on Monday.
    after = None if since is None or _ago(_tidy(since)) else datetime.fromtimestamp(start)
    end = _read("--until", until, now, after).until
    if end <= start:
        raise ApplianceError(f"--until {until} is not after --since {since}: swap them")
    return TimeRange(start, end)


def _tidy(typed: str) -> str:
    return " ".join(typed.lower().split())


def _read(option: str, typed: str, now: datetime, after: datetime | None) -> TimeRange:
    """The whole of what was named: a day or a month, or an instant."""
    text = _tidy(typed)
    try:
        if len(text) > _LONGEST:
            raise ValueError(text)
        if (seconds := _ago(text)) is not None:
            instant = max(now.timestamp() - seconds, 0)
            return TimeRange(instant, instant)
        _refuse_two_readings(option, text)
        start, end = _calendar_span(text, now) or _dated(text, now, after)
        return TimeRange(start.timestamp(), end.timestamp())
    except (ValueError, OverflowError):
        raise ApplianceError(f"{option} {typed[:_LONGEST]!r} is not a time: {_CURE}") from None


def _ago(text: str) -> float | None:
    if text == "now":
        return 0
    lengths = re.sub(r"^(- ?|(the )?(last|past) )| ago$", "", text)
    if len(text) > _LONGEST or not re.fullmatch(f"(?:{_LENGTH})+", lengths):
        return None
    return sum(
        (float(count.replace(",", ".")) if count[:1].isdigit() else 1) * seconds
        for count, unit in re.findall(_LENGTH, lengths)
        for names, seconds in _SECONDS.items()
        if re.fullmatch(names, unit)
    )


def _refuse_two_readings(option: str, text: str) -> None:
    pair = re.search(r"(?<![\w/.:-])(\d\d?)[/.-](\d\d?)(?![\d:])", text)
    numbers = set(map(int, pair.groups())) if pair else set()
    either_is_the_month = len(numbers) == 2 and numbers <= set(range(1, 13))
    # 13.02 is a day or a time, and either end of 26-03-25 could be the year.
    is_bare = re.match(r"\d\d?\.(0[1-9]|1[0-2])$|\d\d?[/.-]\d\d?[/.-]\d\d\b", text)
    if either_is_the_month or is_bare:
        raise ApplianceError(
            f"{option} {text} can be read in two ways: write 2026-03-07, '7 March' or 14:30"
        )


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _next_month(first: datetime) -> datetime:
    return (first + 31 * _DAY).replace(day=1)


def _calendar_span(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    today = _midnight(now)
    monday, first = today - today.weekday() * _DAY, today.replace(day=1)
    return {
        "this morning": (today, today.replace(hour=12)),
        "this afternoon": (today.replace(hour=12), today.replace(hour=18)),
        "this week": (monday, monday + 7 * _DAY),
        "this month": (first, _next_month(first)),
        "this year": (first.replace(month=1), datetime(now.year + 1, 1, 1)),
    }.get(text)


def _named_day(text: str, now: datetime) -> tuple[datetime | None, str]:
    """The day that a word such as "yesterday" names, and the rest of the text."""
    today = _midnight(now)
    for word in re.finditer(r"(last )?([a-z]{3,})", text):
        rest = (text[: word.start()] + text[word.end() :]).strip(" ,")
        if word[2] in ("today", "yesterday"):
            return today - (word[2] == "yesterday") * _DAY, rest
        for number, name in enumerate(_WEEKDAYS):
            if name.startswith(word[2]):
                back = (today.weekday() - number) % 7 or (7 if word[1] else 0)
                return today - back * _DAY, rest
    return None, text


def _dated(text: str, now: datetime, after: datetime | None) -> tuple[datetime, datetime]:
    day, rest = _named_day(text.replace("noon", "12:00").replace("midnight", "0:00"), now)
    if day and not rest:
        return day, day + _DAY
    read, given = _parse(rest)
    if "month" in given:
        start = read if "year" in given else _latest(read, now)
        length = _DAY if "day" in given else _next_month(start) - start
        return start, start if "hour" in given else start + length
    if given == {"year"}:
        return read, read.replace(year=read.year + 1)
    if given != {"hour"}:
        raise ValueError(text)  # a bare number could be a day, an hour or a count
    instant = datetime.combine(day or after or now, read.timetz())
    if not day and after and instant.timestamp() <= after.timestamp():
        instant += _DAY
    elif not day and not after and instant.timestamp() > now.timestamp():
        instant -= _DAY
    return instant, instant


def _parse(text: str) -> tuple[datetime, set[str]]:
    """The time, and which of its fields the text gave: those that no default changes."""
    from dateutil.parser import parse

    text = re.sub(r"^(\d\d?)[.h](\d\d)( ?[ap]m)?$", r"\1:\2\3", text).upper()
    read = parse(text, default=datetime(2000, 1, 1))
    other = parse(text, default=datetime(2004, 3, 3, 3))
    fields = ("year", "month", "day", "hour")
    return read, {name for name in fields if getattr(read, name) == getattr(other, name)}


def _latest(read: datetime, now: datetime) -> datetime:
    this_year = read.replace(year=now.year)
    return this_year if this_year.date() <= now.date() else read.replace(year=now.year - 1)
