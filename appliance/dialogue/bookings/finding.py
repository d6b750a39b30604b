"""Finds a visitor's own booking from two facts, and tells nothing of anybody else's."""

from binascii import crc_hqx
from dataclasses import replace
from datetime import datetime, time, timedelta

from appliance.dialogue.bookings.diary import Booking, DiaryQuery, Miss
from appliance.dialogue.forms.filling import (
    booked_in_words,
    clarify,
    put,
    slot_question,
    spoken_values,
    tell_booking,
)
from appliance.dialogue.forms.open_times import read_window
from appliance.dialogue.skills.handover import hand_over
from appliance.dialogue.state import Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en.slots.limits import in_range, refusal
from appliance.language.en.slots.understanding import understand
from appliance.language.en.spoken import listed
from appliance.language.en.text import Value, Values, words
from appliance.language.en.values.name_sounds import sound_keys
from appliance.language.en.values.name_words import TITLES
from appliance.settings.forms import RESTRICTIONS, Slot
from appliance.settings.template import fill

TRIES_IN_A_VISIT = 3
# Within an hour, and whoever tries: with one name or one number, and with any.
TRIES_WITH_A_FACT, TRIES_IN_ALL, REMEMBERED = 6, 30, timedelta(hours=1)
_MOST_TOLD = 4
_LATE_SIGN_OUT = timedelta(3)
_TYPES = {"number": int, "duration": int, "yes/no": bool}


def asks(step: StepContext) -> bool:
    """Returns whether it has replied, or asked the diary. If not, the form goes on."""
    form, search = step.form, step.search
    facts = {name: step.draft.values[name] for name in form.find_by}
    if search.facts != facts:
        _look_for(step, facts)
    elif not search.found:
        _give_up(step)  # they stand by what was heard
    elif search.chosen is None:
        return _chooses(step)
    else:
        return False
    return True


def _marks(step: StepContext, facts: Values) -> frozenset[int]:
    """What a try is remembered by. Another spelling of a name has a mark in common."""
    keys: set[str] = set()
    for name, value in facts.items():
        slot = step.form.slot(name)
        if slot.choices or slot.choices_file:
            continue  # many visitors have one host
        if slot.type == "name":  # any part of it finds the booking
            keys.update(*(sound_keys(part) for part in words(str(value)) if part not in TITLES))
        else:
            keys.add(str(value)[-7:])
    return frozenset(crc_hqx(key.encode(), 0) for key in keys)


def _look_for(step: StepContext, facts: Values) -> None:
    recent = [miss for miss in step.state.misses if abs(step.now - miss.at) < REMEMBERED]
    alike = [miss for miss in recent if miss.marks & _marks(step, facts)]
    step.state = replace(step.state, misses=tuple(recent))
    spent = step.visit.failed_finds >= TRIES_IN_A_VISIT
    if spent or len(alike) >= TRIES_WITH_A_FACT or len(recent) >= TRIES_IN_ALL:
        return _give_up(step, step.wording.no_more_tries)
    # One that was missed this morning can still be moved, and a sign-out can be made up for.
    since = datetime.combine(step.now, time()) - _LATE_SIGN_OUT * (step.form.does == "sign out")
    kinds = {name: step.form.slot(name).type for name in facts}
    query = DiaryQuery(step.form.diary, since, kinds, step.form.booking.resource or "")
    return step.consult(step.form.booking.find or "", dict(facts), query)


def _give_up(step: StepContext, why: str = "") -> None:
    if not hand_over(step, "a booking was not found"):
        step.close("abandoned")
        step.say(step.wording.ask_the_staff)
    step.sentences[:0] = [why] if why else []


def take_found(step: StepContext, facts: Values, found: tuple[Booking, ...]) -> bool:
    """Returns whether the form can go on. The reply to a miss depends only on what was said."""
    found = tuple(_completed(step, booking, facts) for booking in found)
    chosen = next((booking for booking in found if booking == step.search.chosen), None)
    step.search = replace(step.search, facts=facts, found=found, chosen=chosen)
    if found:
        step.visit = replace(step.visit, known=facts, personal=True)
        return True
    step.state = replace(
        step.state, misses=(*step.state.misses, Miss(step.now, _marks(step, facts)))
    )
    step.visit = replace(step.visit, failed_finds=step.visit.failed_finds + 1, known={})
    step.draft = replace(step.draft, read_back=None)
    said = spoken_values(step)
    heard = listed([f"{step.form.slot(name).spoken} {said[name]}" for name in facts], "and")
    missing = fill(step.wording.not_found, form=step.form.diary, values=heard)
    if step.visit.failed_finds >= TRIES_IN_A_VISIT:
        _give_up(step, missing)
    else:
        step.ask(Question("heard right", f"{missing} {step.wording.heard_right}"))
    return False


def _completed(step: StepContext, booking: Booking, facts: Values) -> Booking:
    """With the values of its form's slots, and only such as those can hold."""
    maker, starts = step.knowledge.forms[step.form.diary], booking.stay.starts
    values = {s.name: v for s in maker.slots if _fits(s, v := booking.values.get(s.name, ""))}
    values |= {key: booking.values[key] for key in booking.values.keys() & {RESTRICTIONS}}
    if maker.does == "book" and maker.day and maker.time:
        values |= {maker.day.name: starts.date().isoformat(), maker.time.name: f"{starts:%H:%M}"}
    return replace(booking, values={**facts, **values})


def _fits(slot: Slot, value: Value) -> bool:
    if slot.type in ("date", "time"):
        try:
            (datetime if slot.type == "date" else time).fromisoformat(str(value))
        except ValueError:
            return False
        return len(str(value)) == (10 if slot.type == "date" else 5)
    return value != "" and type(value) is _TYPES.get(slot.type, str)


def described(step: StepContext, bookings: tuple[Booking, ...]) -> list[str]:
    return [booked_in_words(step, booking)["booking"] for booking in bookings]


def _chooses(step: StepContext) -> bool:
    does, found, wording = step.form.does, step.search.found, step.wording
    coming = tuple(booking for booking in found if booking.stay.starts >= step.now) or found
    if does == "find":
        return _ends(step, step.form.done or wording.booked_for, coming)
    if does == "check in":
        due = tuple(booking for booking in found if _is_due(step, booking))
        if not due:
            return _ends(step, wording.not_due, coming[:1])
        coming = tuple(booking for booking in due if booking.state == "booked")[:1]
        if not coming:
            return _ends(step, wording.checked_in_already, due[:1])
    meant = coming[-1:] if does == "sign out" else pointed_at(step, step.search.hint) or coming
    if len(meant) > 1 and does != "check in":
        step.search = replace(step.search, found=meant[:_MOST_TOLD])
        options = listed(described(step, step.search.found))
        step.ask(Question("which booking", fill(wording.which_booking, options=options)))
        return True
    choose(step, coming[0] if does == "check in" else meant[0])
    return False


def _is_due(step: StepContext, booking: Booking) -> bool:
    starts, ends = booking.stay.starts, booking.stay.ends
    soon = starts.date() == step.now.date() or starts - step.now < timedelta(hours=3)
    return soon and step.now < max(ends, starts + timedelta(minutes=step.form.booking.minutes))


def _ends(step: StepContext, template: str, bookings: tuple[Booking, ...]) -> bool:
    all_told = listed(described(step, bookings[:_MOST_TOLD]), "and")
    values = booked_in_words(step, bookings[0]) | {"booking": all_told}
    step.close(None)
    step.say(fill(template, **values))
    return True


def pointed_at(step: StepContext, said: str) -> tuple[Booking, ...]:
    """Those of the visitor's bookings that have the day, the time or the choices in the words."""
    maker = step.knowledge.forms[step.form.diary]
    text, reader = read_window(step, said)
    wanted = [g for g in understand(text, step.fresh_context(maker)).given if g.options]
    wanted = [g for g in wanted if g.slot.name not in maker.find_by and g.slot != maker.day]
    window = reader.window
    days = {*window.days, *window.unwanted} if window else set()
    weekdays = {day.weekday() for day in days if f"{day:%A}".lower() in text.lower()}
    fitting = list(step.search.found)
    tests = [
        lambda booking: booking.stay.starts.date() in days,
        lambda booking: booking.stay.starts.weekday() in weekdays,
        *(
            lambda booking, given=given: any(
                str(option) in str(booking.values.get(given.slot.name)) for option in given.options
            )
            for given in wanted
        ),
    ]
    for test in tests:
        fitting = list(filter(test, fitting)) or fitting
    return tuple(fitting) if len(fitting) < len(step.search.found) else ()


def choose(step: StepContext, booking: Booking) -> None:
    """The name is now the booking's. A move keeps whatever the visitor has not said anew."""
    form, said = step.form, step.draft.values
    facts = {name: booking.values[name] for name in form.find_by}
    facts |= {name: said[name] for name in facts if form.slot(name).type != "name"}
    step.search = replace(step.search, chosen=booking, facts=facts)
    values = {**booking.values, **said, **facts}
    if form.does == "move" and form.day and form.time:
        _count_from(step, booking)
        changed = any(booking.values.get(name) != said[name] for name in said if name not in facts)
        changed = changed or bool(step.search.joining)
        if form.party and not (changed or step.search.window):  # it may be the party or the time
            clarify(step, Question("change", step.wording.what_to_change))
        elif step.search.window or not changed:
            stale = {form.day.name, form.time.name} - said.keys()
            values = {name: value for name, value in values.items() if name not in stale}
        tell_booking(step)
    put(step, values)
    if step.search.joining:
        resize(step, step.search.joining)


def _count_from(step: StepContext, booking: Booking) -> None:
    """ "The Sunday instead" was said before the booking's own day was known."""
    window, said = step.search.window, step.search.new_day
    anew = read_window(step, said, booking.stay.starts.date())[1].window
    if window and anew and anew.days:
        step.search = replace(step.search, window=replace(window, days=anew.days), new_day="")


def resize(step: StepContext, joining: int) -> None:
    party, today = step.form.party, step.now.date()
    assert party
    size = int(step.draft.values.get(party.name, 0)) + joining
    step.search = replace(step.search, joining=0)
    if in_range(party, size, today) and size > 0:
        put(step, {**step.draft.values, party.name: size})
    else:
        clarify(step, slot_question(step, party, refusal(party, size, today, step.wording)))
