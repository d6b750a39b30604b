"""Agrees on a free time with the visitor: checks the one that they name, or offers some."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from appliance.dialogue.bookings.diary import Booking, DiaryQuery, Stay
from appliance.dialogue.bookings.openings import Timetable
from appliance.dialogue.bookings.search import UnmetWish
from appliance.dialogue.forms.filling import forget, in_words, put, slot_question
from appliance.dialogue.forms.open_times import day_hours, on_day
from appliance.dialogue.state import Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en.slots.limits import in_range, refusal
from appliance.language.en.spoken import listed, spoken_time
from appliance.language.en.text import Value, Values
from appliance.language.en.values.windows import WHOLE_DAY, TimeWindow
from appliance.settings.forms import Slot
from appliance.settings.template import fill

MOST_OFFERS = 3
_A_DAY = 24 * 60  # minutes
_APART = timedelta(hours=1)  # offers that differ enough to be a choice


def day_and_time(step: StepContext) -> tuple[Slot, Slot]:
    assert step.form.day and step.form.time
    return step.form.day, step.form.time


def chosen_values(step: StepContext) -> Values:
    assumed = step.search.assumed
    return {name: value for name, value in step.draft.values.items() if assumed.get(name) != value}


def timetable(step: StepContext) -> Timetable:
    search, stays = step.search, list(step.search.stays)
    if search.chosen and search.chosen.stay in stays and not step.form.booking.free:
        stays.remove(search.chosen.stay)  # the one that is being moved is not in its own way
    return Timetable(step, step.form, chosen_values(step), stays)


def asks_plainly(step: StepContext) -> bool:
    """With `any_time` the day and the time are slots like any other, until times are offered."""
    return step.form.booking.any_time and step.form.does == "book" and step.search.window is None


def asks(step: StepContext) -> bool:
    """Returns whether it has asked the visitor or the diary something. If not, the form goes on."""
    if step.search.window is None and day_and_time(step)[0].name not in step.draft.values:
        return False
    missing = next((slot for slot in _bearing(step) if _is_missing(step, slot)), None)
    if asks_plainly(step) and (missing or day_and_time(step)[1].name not in step.draft.values):
        return False
    if missing:
        step.ask(slot_question(step, missing))
        return True
    table = timetable(step)
    if not (table.resources or step.form.booking.free):
        return _has_no_resource(step)
    if _fetches(step, table):
        return True
    window, start = _wanted(step)
    if start and (stay := _exactly(step, table, window, start)):
        _settle(step, table, stay)
        return _changes_nothing(step)
    _offer_instead(step, table, window, start)
    return True


def _changes_nothing(step: StepContext) -> bool:
    """A move to the very booking that they have is not read back."""
    booked, day = step.search.chosen, day_and_time(step)[0]
    if not booked or any(booked.values.get(n) != v for n, v in step.draft.values.items()):
        return False
    for slot in day_and_time(step):
        _withdraw(step, slot)
    step.search = replace(step.search, settled=None)
    step.say(step.wording.same_booking)
    step.ask(Question("cancel", step.wording.leave_it, day.name))
    return True


def _resource(step: StepContext) -> str:
    return str(chosen_values(step).get(step.form.booking.resource or "", ""))


def spoken_of(step: StepContext) -> tuple[Stay, ...]:
    """The times on offer, or else the one that is agreed, or that is to be moved."""
    own = step.search.settled or _booked(step)
    return step.search.offered or ((own,) if own else ())


def _booked(step: StepContext) -> Stay | None:
    return step.search.chosen.stay if step.search.chosen else None


def day_of(step: StepContext, stay: Stay) -> date:
    """That of the hours in which it falls, which after midnight is the day before."""
    eve, hours = stay.starts.date() - timedelta(1), step.settings.hours
    return (
        eve if hours and any(stay.starts < b for _, b in hours.spans(eve)) else stay.starts.date()
    )


def _wanted(step: StepContext) -> tuple[TimeWindow, time | None]:
    (day, clock), values, spoken = day_and_time(step), step.draft.values, spoken_of(step)
    window = step.search.window or TimeWindow()
    start = time.fromisoformat(str(values[clock.name])) if clock.name in values else None
    unmet = step.search.unmet
    if unmet and unmet.resource != _resource(step) and not (start or day.name in values):
        return unmet.window, unmet.at
    if spoken and window.shift in ("earlier", "later") and window.by >= _A_DAY:  # "a week later"
        days = timedelta(window.by // _A_DAY) * (1 if window.shift == "later" else -1)
        same: Literal["", "time"] = "time" if window.minutes == WHOLE_DAY else ""
        window = TimeWindow((day_of(step, spoken[0]) + days,), window.minutes, same=same)
    elif day.name in values:
        given = date.fromisoformat(str(values[day.name]))
        is_kept = spoken and not step.search.offered and given == spoken[0].starts.date()
        window = replace(window, days=(day_of(step, spoken[0]) if is_kept else given,))
    elif spoken and ((start and step.search.offered) or window.same == "day"):
        window = replace(window, days=(day_of(step, spoken[0]),))
    if window.same == "time" and (own := step.search.agreed or _booked(step)):
        start = start or own.starts.time()
        alike = tuple(day for day in window.days if day.weekday() == own.starts.weekday())
        if alike[:1] == (own.starts.date(),) and len(window.days) > 1:  # it is next week already
            alike = (alike[0] + timedelta(7),)
        window = replace(window, days=alike[:1] or window.days)  # "the same time next week"
    return replace(window, same=""), start


def _bearing(step: StepContext) -> list[Slot]:
    """The slots on which it depends what is free."""
    return [
        slot
        for slot in step.form.slots
        if slot.type in ("choice", "duration") or slot in (step.form.party, step.form.resource)
    ]


def _is_missing(step: StepContext, slot: Slot) -> bool:
    return slot.required and slot.name not in step.draft.values


def _has_no_resource(step: StepContext) -> bool:
    resource, chosen = step.form.resource, chosen_values(step)
    if resource and resource.name in chosen:
        step.say(fill(step.wording.not_offered, resource=chosen[resource.name]))
        forget(step, resource)
        return asks(step)
    step.say(step.wording.too_large)
    if party := step.form.party:
        forget(step, party)
        step.ask(slot_question(step, party))
    else:
        step.close("cancelled")
    return True


def _fetches(step: StepContext, table: Timetable) -> bool:
    rules, today = step.form.booking, step.now.date()
    arguments: dict[str, Value] = {"from": today.isoformat(), "until": table.last_day.isoformat()}
    if rules.free:
        chosen = chosen_values(step)
        arguments |= {
            slot.name: chosen[slot.name] for slot in _bearing(step) if slot.name in chosen
        }
        arguments["minutes"] = table.length(str(chosen.get(rules.resource or "", ""))).seconds // 60
    if step.search.fetched == arguments:
        return False
    query = DiaryQuery(step.form.diary, step.now, resource=rules.resource or "")
    step.consult(rules.free or "", arguments, query)
    return True


def take_stays(step: StepContext, arguments: Values, bookings: tuple[Booking, ...]) -> bool:
    stays = tuple(booking.stay for booking in bookings)
    step.search = replace(step.search, fetched=arguments, stays=stays)
    return True


def _free(
    step: StepContext, table: Timetable, day: date, named: datetime | None = None
) -> list[Stay]:
    return [stay for stay in table.on(day, named) if stay.starts not in step.search.lost]


def _moment(step: StepContext, day: date, at: time) -> datetime:
    """ "Friday at one" may be in Friday's night, and is then read back as Saturday."""
    literal, hours = datetime.combine(day, at), step.settings.hours
    night = hours and any(a <= literal + timedelta(1) < b for a, b in hours.spans(day))
    is_next = day == step.now.date() and literal > step.now
    return literal + timedelta(1) if night and not is_next else literal


def _exactly(step: StepContext, table: Timetable, window: TimeWindow, at: time) -> Stay | None:
    if len(window.days) != 1:
        return None
    moment = _moment(step, window.days[0], at)
    days = moment.date() - timedelta(1), moment.date()
    free = (stay for day in days for stay in _free(step, table, day, moment))
    return next((stay for stay in free if stay.starts == moment), None)


def _settle(step: StepContext, table: Timetable, stay: Stay) -> None:
    (day, clock), chosen = day_and_time(step), chosen_values(step)
    assumed = dict(table.implied(stay.resource))
    if step.form.resource and stay.resource and step.form.resource.name not in chosen:
        assumed[step.form.resource.name] = stay.resource
    when = {day.name: stay.starts.date().isoformat(), clock.name: f"{stay.starts:%H:%M}"}
    put(step, {**chosen, **assumed, **when})
    step.search = replace(
        step.search, settled=stay, agreed=stay, offered=(), window=None, unmet=None, assumed=assumed
    )


def _offer_instead(
    step: StepContext, table: Timetable, window: TimeWindow, at: time | None
) -> None:
    search, day_slot = step.search, day_and_time(step)[0]
    for slot in day_and_time(step):
        _withdraw(step, slot)
    today, single = step.now.date(), window.days[0] if len(window.days) == 1 else None
    if single and not (in_range(day_slot, single.isoformat(), today) and single <= table.last_day):
        limited = day_slot.model_copy(update={"max": (table.last_day - today).days})
        step.search = replace(search, window=None, offered=(), settled=None)
        why = refusal(limited, single.isoformat(), today, step.wording)
        return step.ask(slot_question(step, day_slot, why))
    window = _shifted(step, window)
    stays = _in_window(step, table, window, at)
    if not stays and window.shift == "earlier":
        soonest = _in_window(step, table, TimeWindow(unwanted=window.unwanted, end="first"), None)
        stays = [stay for stay in soonest if stay.starts < spoken_of(step)[0].starts]
    step.search = replace(step.search, unmet=None)
    if not stays or (at and stays[0].starts.time() != at):
        step.search = replace(step.search, unmet=UnmetWish(_resource(step), window, at))
        step.say(_why_not(step, table, window, at if stays else None))
    if not stays:
        window, stays = _next_best(step, table, window, at)
    if stays:
        return _offer(step, window, stays)
    step.say(step.wording.fully_booked)
    return step.close("cancelled")


def _withdraw(step: StepContext, slot: Slot) -> None:
    """A value that cannot be had is not announced as a change."""
    if slot.name in step.draft.values:
        value = in_words(step, slot, step.draft.values[slot.name])
        told = fill(step.wording.changed, label=slot.spoken, value=value)
        step.sentences = [s for said in step.sentences if (s := said.replace(told, "").strip())]
    forget(step, slot)


def _shifted(step: StepContext, window: TimeWindow) -> TimeWindow:
    """ "Later" and "another day" count from the times that were last spoken of."""
    spoken = spoken_of(step)
    if not (window.shift and spoken):
        return replace(window, shift="")
    day, most = day_of(step, spoken[0]), window.minutes[1]
    if window.shift == "other day":
        return replace(window, days=(), unwanted=window.unwanted | {day}, shift="")
    if window.days and day not in window.days:
        return replace(window, shift="")
    if window.shift == "earlier":
        before = _minute(spoken[0], day) - max(window.by - 1, 0)
        return replace(window, days=(day,), minutes=(0, before), end="last" if window.by else "")
    after = _minute(spoken[-1], day) + (window.by or 1)
    minutes = after, most if most > after else WHOLE_DAY[1]
    return replace(window, days=(day,), minutes=minutes, end="first" if window.by else "")


def _minute(stay: Stay, day: date) -> int:
    return (stay.starts - datetime.combine(day, time())) // timedelta(minutes=1)


def _days(step: StepContext, table: Timetable, first: date) -> Iterator[date]:
    first = max(first, step.now.date())
    return (first + timedelta(ahead) for ahead in range((table.last_day - first).days + 1))


def _in_window(
    step: StepContext, table: Timetable, window: TimeWindow, at: time | None
) -> list[Stay]:
    """Those to offer, all of one day."""
    least, most = WHOLE_DAY if at else window.minutes
    nearest: list[Stay] = []
    for day in window.days or _days(step, table, step.now.date()):
        free = [] if day in window.unwanted else _free(step, table, day)
        stays = [stay for stay in free if least <= _minute(stay, day) < most]
        if stays and at is None:
            return _choice_of(_near_the_old(step, stays, window), window)
        if at and (same := [stay for stay in stays if stay.starts.time() == at]):
            return same
        nearest = nearest or (_around(stays, _moment(step, day, at)) if at else [])
    return nearest


def _near_the_old(step: StepContext, stays: list[Stay], window: TimeWindow) -> list[Stay]:
    """A dinner that moves to another day is still a dinner."""
    old = _booked(step)
    if old is None or window.minutes != WHOLE_DAY or window.end or window.shift:
        return stays
    least = _minute(old, day_of(step, old)) - _APART // timedelta(minutes=1)
    near = [stay for stay in stays if _minute(stay, day_of(step, stay)) >= least]
    return near if len(near) >= MOST_OFFERS else stays[-MOST_OFFERS:]


def _choice_of(stays: list[Stay], window: TimeWindow) -> list[Stay]:
    if window.end:
        return stays[:1] if window.end == "first" else stays[-1:]
    spread: list[Stay] = []
    for stay in stays:
        if not spread or stay.starts - spread[-1].starts >= _APART:
            spread.append(stay)
    offers = spread if len(spread) >= MOST_OFFERS else stays
    return offers[-MOST_OFFERS:] if window.shift == "earlier" else offers[:MOST_OFFERS]


def _around(stays: Sequence[Stay], moment: datetime) -> list[Stay]:
    nearest = sorted(stays, key=lambda stay: abs(stay.starts - moment))[:2]
    return sorted(nearest, key=lambda stay: stay.starts)


def _why_not(step: StepContext, table: Timetable, window: TimeWindow, at: time | None) -> str:
    wording, hours = step.wording, step.settings.hours
    day = window.days[0] if len(window.days) == 1 else None
    if window.shift == "earlier":
        return wording.nothing_earlier
    if day is None:
        return wording.nothing_then
    moment = _moment(step, day, at) if at else None
    if at and moment and moment <= step.now:
        return fill(wording.passed, value=spoken_time(f"{at:%H:%M}"))
    if hours and not (hours.hold(moment) if moment else hours.spans(day)):
        return day_hours(step, day)
    who = _resource(step)
    if who and not step.form.booking.free and not table.spans(who, day):
        return fill(wording.away_on, resource=who, day=on_day(step, day))
    if hours and moment and not step.form.booking.free:
        ends = moment + min(map(table.length, table.resources))
        if any(opens <= moment < closes < ends for opens, closes in hours.spans(day)):
            return fill(wording.ends_too_late, value=spoken_time(f"{moment:%H:%M}"))
    if at:
        return fill(wording.unavailable, value=spoken_time(f"{at:%H:%M}"))
    if _free(step, table, day):
        return wording.nothing_then
    return fill(wording.nothing_on, day=on_day(step, day))


def _next_best(
    step: StepContext, table: Timetable, window: TimeWindow, at: time | None
) -> tuple[TimeWindow, list[Stay]]:
    """Other hours of that day, the same hours on a later day, or else whatever there is."""
    minutes = step.search.window.minutes if step.search.window else WHOLE_DAY
    start = window.days[-1] + timedelta(1) if window.days else step.now.date()
    later = TimeWindow(tuple(_days(step, table, start)), minutes, window.unwanted, window.end)
    tries = [
        later,
        replace(later, minutes=WHOLE_DAY),
        TimeWindow(unwanted=window.unwanted, end="first"),
    ]
    if window.shift == "earlier":
        tries = tries[-1:]
    elif len(window.days) == 1 and not window.shift:
        tries.insert(0, replace(window, minutes=WHOLE_DAY))
    for wider in tries:
        if stays := _in_window(step, table, wider, at):
            return replace(wider, days=()), stays
    return window, []


def _offer(step: StepContext, window: TimeWindow, stays: Sequence[Stay]) -> None:
    clock, wording = day_and_time(step)[1], step.wording
    stays = [stay for stay in stays if stay.starts.date() == stays[0].starts.date()]
    options = tuple(f"{stay.starts:%H:%M}" for stay in stays)
    times = listed([in_words(step, clock, option) for option in options])
    template = wording.free_time if len(stays) == 1 else wording.free_times
    day = on_day(step, stays[0].starts.date())
    question = Question("slot", fill(template, day=day, options=times), clock.name, options)
    # The limits that "later" set were for this offer alone.
    minutes = step.search.window.minutes if step.search.window else WHOLE_DAY
    window = replace(window, minutes=minutes, end="", shift="", by=0)
    step.search = replace(step.search, window=window, offered=tuple(stays), settled=None)
    is_said = step.sentences and step.sentences[-1].startswith(f"On {day}")
    step.say(fill(template, options=times) if is_said else question.text)
    step.visit = replace(step.visit, question=question)
