"""Answers questions about the time and the calendar."""

import calendar
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from appliance.dialogue.skills.schedule import first_time
from appliance.dialogue.step_context import StepContext
from appliance.language.en.skills.clock import HERE, ClockQuestion
from appliance.language.en.skills.places import Locality
from appliance.language.en.skills.telling import (
    spoken_moment,
    spoken_offset,
    spoken_place,
    spoken_span,
)
from appliance.language.en.spoken import listed, spoken_date, spoken_duration, spoken_time
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS
from appliance.settings.template import fill


def answer(step: StepContext, question: ClockQuestion) -> str:
    now, places = step.now.astimezone(), question.places or (HERE,)
    if not step.knows_the_time:  # even a time zone's offset depends on the date
        return step.wording.no_clock
    if question.asks == "count":
        return _count(step, question)
    if question.asks not in ("time", "zone", "difference"):
        return _of_the_calendar(step, question, _in(places[0], now).date())
    said = []
    for place in (
        places[1:] if question.clocks else places[:1] if question.asks != "time" else places
    ):
        parts = _by_zone(place, now)
        if len(parts) > 1:
            said.append(fill(step.skill_wording.several_zones, place=place.name))
        said += [_of_a_place(step, question, part, now) for part in parts]
    return " ".join(said)


def _in(place: Locality, moment: datetime) -> datetime:
    return moment.astimezone(ZoneInfo(place.zones[0]) if place.zones else None)


def _by_zone(place: Locality, now: datetime) -> list[Locality]:
    """Each of its zones that shows another time, by the name of that zone's city."""
    parts = [Locality(zone.rpartition("/")[2].replace("_", " "), (zone,)) for zone in place.zones]
    first = {_in(part, now).utcoffset(): part for part in reversed(parts)}
    return [part for part in parts if part in first.values()] if len(first) > 1 else [place]


def _of_a_place(step: StepContext, question: ClockQuestion, place: Locality, now: datetime) -> str:
    wording, there = step.skill_wording, _in(place, now + timedelta(seconds=question.seconds))
    if question.clocks:
        return " ".join(_same_moment(step, question.places[0], place, c) for c in question.clocks)
    if question.asks == "zone":
        name = there.tzname() or ""
        zone = name if name.isalpha() and name != "UTC" else ""
        return fill(wording.zone, there=spoken_place(place), zone=zone, offset=spoken_offset(there))
    if question.asks == "difference":
        other = _in(question.places[1], now)
        seconds = round((there.replace(tzinfo=None) - other.replace(tzinfo=None)).total_seconds())
        return fill(
            wording.ahead if seconds else wording.same_time,
            there=spoken_place(place),
            here=spoken_place(question.places[1]),
            duration=spoken_duration(abs(seconds)),
            way="ahead of" if seconds > 0 else "behind",
        )
    clock, day = (
        spoken_time(f"{there:%H:%M}"),
        WEEKDAYS[there.weekday()] * (there.date() != now.date()),
    )
    if place == HERE and not question.seconds:
        return fill(step.wording.it_is, value=clock)
    template = wording.time_then if question.seconds else wording.time_there
    return fill(template, time=clock, day=day, place="" if place == HERE else place.name)


def _same_moment(step: StepContext, source: Locality, target: Locality, clock: str) -> str:
    day = _in(source, step.now.astimezone()).date()
    given = datetime.combine(day, time.fromisoformat(clock))
    other = _in(target, given.replace(tzinfo=ZoneInfo(source.zones[0])) if source.zones else given)
    return fill(
        step.skill_wording.same_moment,
        time=spoken_time(clock),
        here=spoken_place(source),
        other=spoken_time(f"{other:%H:%M}"),
        day={1: "the next day", -1: "the day before"}.get((other.date() - day).days, ""),
        there=spoken_place(target),
    )


def _of_the_calendar(step: StepContext, question: ClockQuestion, today: date) -> str:
    wording, days = step.skill_wording, question.days or (today,)
    day, month = days[0], MONTHS[days[0].month - 1]
    if question.asks == "days in":
        count = calendar.monthrange(day.year, day.month)[1]
        return fill(wording.days_in, period=f"{month} {day.year}", count=count)
    if question.asks == "leap year":
        return fill(
            wording.leap_year, year=day.year, negation="not" * (not calendar.isleap(day.year))
        )
    dates = listed([spoken_date(each, today) for each in days])
    values = {"year": str(day.year), "month": month, "week": f"week {day.isocalendar().week}"}
    if question.asks == "date" and not 0 <= (day - today).days <= 1:
        return fill(wording.day_is, day=dates)
    return fill(step.wording.it_is, value=values.get(question.asks, dates))


def _count(step: StepContext, question: ClockQuestion) -> str:
    wording, now, today = step.skill_wording, step.now, step.now.date()
    if len(question.days) == 2:
        return fill(
            step.wording.sum_is,
            result=spoken_span(question.days[0], question.days[1], question.unit),
        )
    day = question.days[0] if question.days else None
    if question.clocks or question.unit in ("hour", "minute"):
        clocks = map(time.fromisoformat, question.clocks or ("00:00",))
        moments = sorted(first_time(clock, day, None, now) for clock in clocks)
        moment = next((each for each in moments if each > now), moments[-1])
        seconds = moment.timestamp() - now.replace(second=0, microsecond=0).timestamp()
        size = {"hour": 3600, "minute": 60}.get(question.unit, 0)
        span = spoken_duration(abs(round(seconds)), largest=size)
        when = spoken_moment(moment, now).removeprefix("at ")
        return fill(wording.until if seconds > 0 else wording.since, span=span, when=when)
    assert day is not None
    span = spoken_span(day, today, question.unit)
    return fill(
        wording.until if day >= today else wording.since, span=span, when=spoken_date(day, today)
    )
