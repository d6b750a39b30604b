"""Answers "are you open now?", "until when tomorrow?" and "on Christmas Day?" from [hours]."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import groupby

from appliance.dialogue.bookings.openings import Timetable
from appliance.dialogue.forms.advancing import resume
from appliance.dialogue.forms.open_times import day_hours, on_day, read_window
from appliance.dialogue.step_context import StepContext
from appliance.language.en import hours_questions
from appliance.language.en.slots.understanding import understand
from appliance.language.en.spoken import listed, spoken_hours, spoken_time
from appliance.language.en.text import blank_all, normalise
from appliance.language.en.values.almanac import WEEKDAYS
from appliance.language.en.values.dates import find_dates
from appliance.language.parse import ASKING, SUBSTANCE, Act
from appliance.settings.hours import HoursSettings, Span
from appliance.settings.template import fill

_MOST_DAYS = 4  # that are told one by one
_LOOK_AHEAD = 370  # days


def take_turn(step: StepContext) -> bool:
    hours, parse = step.settings.hours, step.parse
    if hours is None:
        return False
    asked = parse.keeping(parse.of(*ASKING) or parse.of(Act.WISH) or parse.clauses).text
    if hours_questions.may_be_of_another_place(asked):  # another clause may say whose
        asked = parse.keeping(parse.of(*SUBSTANCE) or parse.clauses).text
    days, rest = _days_and_rest(step, asked)
    follows = bool(days or hours_questions.is_about_holidays(rest)) and _follows_up(step, rest)
    if not (follows or hours_questions.asks_hours(rest, hours.names)):
        return _tell_who_works(step, asked, days)
    step.routed = replace(step.routed, route="answer", topic="opening hours")
    days = days or _days_and_rest(step, parse.text)[0]
    if not days and hours_questions.is_about_the_same_day(parse.text):
        days = _days_asked_before(step, hours) or []
        follows = follows or bool(days)
    if not step.knows_the_time:
        step.say(fill(step.wording.open_week, hours=spoken_hours(hours.week)))
        step.say(step.wording.no_clock)
    elif days:
        _tell_days(step, hours, days)
    elif hours_questions.is_about_holidays(rest):
        _tell_holidays(step, hours)
    elif hours_questions.is_about_now(rest):
        _tell_now(step, hours)
    else:
        _tell_days(step, hours, [step.now.date() + timedelta(ahead) for ahead in range(7)])
    step.say("" if follows else hours.note or "")
    step.visit = replace(step.visit, last_asked=step.visit.last_asked if follows else asked)
    resume(step)
    return True


def _days_and_rest(step: StepContext, asked: str) -> tuple[list[date], str]:
    text, reader = read_window(step, asked)
    today, founds = step.now.date(), list(find_dates(text, step.now.date()))
    days = {date.fromisoformat(str(option)) for found in founds for option in found.options}
    days |= set(reader.window.days if reader.window else ())
    # Said on a Monday, "Monday" may well be today.
    if re.search(rf"(?i)(?<!next )\b{today:%A}\b", text) and today + timedelta(7) in days:
        days.add(today)
    if len({day.weekday() for day in days}) <= 2 < len(days) - 2:  # "on Saturdays"
        # Up to the first that has no hours of its own.
        hours = step.settings.hours
        usual = [day for day in days if not hours or hours.of(day) is hours.week] or [*days]
        last = {day.weekday(): day for day in sorted(usual, reverse=True)}
        days = {day for day in days if day <= last.get(day.weekday(), day)}
    rest = blank_all(text, founds)
    return sorted(day for day in days if day >= today), rest


def _follows_up(step: StepContext, rest: str) -> bool:
    """In a form, "what about Friday?" is for the form."""
    hours = step.settings.hours
    if not hours or step.visit.drafts or not hours_questions.says_no_more(rest):
        return False
    return _days_asked_before(step, hours) is not None


def _days_asked_before(step: StepContext, hours: HoursSettings) -> list[date] | None:
    """None if the last question was not about the hours."""
    days, rest = _days_and_rest(step, step.visit.last_asked)
    return days if hours_questions.asks_hours(rest, hours.names) else None


def _tell_days(step: StepContext, hours: HoursSettings, days: Sequence[date]) -> None:
    # In the small hours "today" is last night's, and after closing it is over.
    is_ahead = any(step.now < closes for _, closes in hours.spans(step.now.date()))
    is_last_night = any(step.now < end for _, end in hours.spans(step.now.date() - timedelta(1)))
    if list(days) == [step.now.date()] and (is_last_night or not is_ahead):
        return _tell_now(step, hours)
    if len(days) > _MOST_DAYS:
        step.say(fill(step.wording.open_week, hours=spoken_hours(hours.week)))
        days = [day for day in days[:31] if hours.of(day).on(day) != hours.week.on(day)]
    for is_open, run in groupby(days[:_MOST_DAYS], lambda day: bool(hours.spans(day))):
        if is_open:
            step.say(" ".join(day_hours(step, day) for day in run))
        else:
            step.say(
                fill(step.wording.closed_on, day=listed([on_day(step, d) for d in run], "and"))
            )
    if days and not any(map(hours.spans, days)):
        _tell_next(step, _from(hours, datetime.combine(days[:_MOST_DAYS][-1], step.now.time().max)))
    return None


def _tell_holidays(step: StepContext, hours: HoursSettings) -> None:
    coming = (day for _, day in hours.holidays_from(step.now.date()) if hours.week.on(day))
    if day := next(coming, None):
        step.say(step.wording.next_holiday)
        step.say(day_hours(step, day))
    else:
        step.say(step.wording.dont_know)


def _from(hours: HoursSettings, moment: datetime) -> list[Span]:
    """The next two spells of being open. Hours that run on over midnight are one spell."""
    spells: list[Span] = []
    for ahead in range(-1, _LOOK_AHEAD):
        for opens, closes in hours.spans(moment.date() + timedelta(ahead)):
            if spells and opens <= spells[-1][1]:
                spells[-1] = (spells[-1][0], max(closes, spells[-1][1]))
            elif closes > moment:
                spells.append((opens, closes))
        if len(spells) > 2:
            break
    return spells[:2]


def _tell_now(step: StepContext, hours: HoursSettings) -> None:
    spells = _from(hours, step.now)
    if not spells or spells[0][0] > step.now:
        step.say(step.wording.closed_now)
        return _tell_next(step, spells)
    closes = spells[0][1]
    if closes - step.now > timedelta(1):
        return step.say(fill(step.wording.open_week, hours=spoken_hours(hours.week)))
    step.say(fill(step.wording.open_now, time=spoken_time(f"{closes:%H:%M}")))
    return _tell_next(step, [s for s in spells[1:] if s[0].date() == step.now.date()])


def _tell_next(step: StepContext, spells: Sequence[Span]) -> None:
    for opens, closes in spells[:1]:
        day = "" if opens.date() == step.now.date() else on_day(step, opens.date())
        start, end = (spoken_time(f"{moment:%H:%M}") for moment in (opens, closes))
        step.say(fill(step.wording.open_next, day=day, time=start, until=end))


def _tell_who_works(step: StepContext, asked: str, days: Sequence[date]) -> bool:
    """As in "is Dr Lee in on Friday?"."""
    if not step.parse.has(*ASKING):
        return False
    for form in (f for f in step.settings.forms if f.does == "book" and f.booking.resource):
        context = replace(step.fresh_context(form), asked=form.booking.resource or "")
        understood = understand(normalise(asked), context)
        menu = context.menus[context.asked]
        said = [o for g in understood.given if g.slot.name == context.asked for o in g.options]
        named = list(map(str, said))
        if form.slot(context.asked).type == "name":
            named = [who for one in named for who in menu.people.find(one)]
        rest = _days_and_rest(step, understood.unread)[1]
        if len(named) != 1 or form.booking.free or not hours_questions.asks_who_works(rest):
            continue
        timetable = Timetable(step, form, {})
        week = [step.now.date() + timedelta(ahead) for ahead in range(7)]
        working = [day for day in (days or week)[:7] if timetable.spans(named[0], day)]
        template = step.wording.works_on if working else step.wording.away_on
        shown = working or days[:_MOST_DAYS] or week
        told = listed(
            [on_day(step, d) if len(shown) < 3 else WEEKDAYS[d.weekday()] for d in shown], "and"
        )
        step.routed = replace(step.routed, route="answer", topic="opening hours")
        step.say(fill(template, resource=named[0], day=told))
        resume(step)
        return True
    return False
