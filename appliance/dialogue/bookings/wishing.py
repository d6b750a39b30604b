"""Takes in when a visitor would like to come, and what they say on opening an errand."""

import re
from dataclasses import replace
from datetime import date, timedelta

from appliance.dialogue.bookings.finding import resize
from appliance.dialogue.bookings.intents import forms_asked_for
from appliance.dialogue.bookings.scheduling import asks_plainly, day_and_time, day_of, spoken_of
from appliance.dialogue.forms.filling import forget, put, take
from appliance.dialogue.forms.open_times import read_window
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import is_only_assent, leans_yes
from appliance.language.en.errands import (
    has_none,
    is_for_another,
    moves_in_time,
    new_choice,
    old_and_new,
)
from appliance.language.en.party_size import new_size, party_change, without_newcomers
from appliance.language.en.requesting import heeded
from appliance.language.en.slots.understanding import Given, Understanding, understand
from appliance.language.en.text import Values, content_words, normalise, search, words
from appliance.language.en.values import picks
from appliance.language.en.values.name_words import is_only_words
from appliance.language.en.values.windows import (
    WHOLE_DAY,
    TimeWindow,
    WindowReader,
    asks_what_is_free,
)
from appliance.language.parse import ASKING, Act, Parse
from appliance.settings.forms import Form, Slot


def opens(step: StepContext, parse: Parse, facts: Values) -> Understanding:
    """Takes the turn that opens a form with a diary. Its verb has shown that it is a request."""
    form = step.form
    kept = [c for c in heeded(parse).parse.clauses if c.act is Act.WISH or not has_none(c.text)]
    said = parse.keeping([c for c in kept if c.act is not Act.RESTRICTION]).text
    if not form.is_errand:
        understood = _take_when(step, said) if form.schedules else _take(step, said)
        take_bare_name(step, said)
        return understood
    for_another = is_for_another(normalise(said))
    if form.schedules and form.party:
        said = _take_party(step, form.party, said)
    old, new = old_and_new(normalise(said)) if form.schedules else (said, "")
    maker = step.knowledge.forms[form.diary]
    told = understand(said, step.fresh_context(maker))
    if told.correcting and not (new or forms_asked_for(step, parse)):  # "sorry, I meant Friday"
        new = said
    given = tuple(given for given in told.given if given.slot.name in form.find_by)
    given = tuple(one for one in given if not one.impossible)  # it may be their own name
    take(step, replace(told, given=given, unplaced=(), several=None))
    take_bare_name(step, said)
    identified = step.draft.values.keys() & form.find_by
    known = {} if identified or for_another else step.visit.known
    put(step, {**known, **facts, **step.draft.values})
    step.search = replace(step.search, hint=old)
    if form.schedules:
        if moves_in_time(said):
            new = re.sub(patterns.TO_AN_HOUR, "at", new)
        others = tuple(g for g in told.given if g.slot in (form.party, form.resource))
        others = tuple(g for g in others if g.slot.name not in step.draft.values)
        becomes = understand(new_choice(normalise(said)), step.fresh_context(maker)).given
        others += tuple(g for g in becomes if g.slot.type == "choice" and g.slot != form.resource)
        take(step, replace(told, given=others, unplaced=(), several=None))
        _take_when(step, new)
    return replace(told, leftovers=())


def _take_party(step: StepContext, party: Slot, said: str) -> str:
    """Returns the other words. Those who are joining are not the party, nor is it their booking."""
    text = normalise(said)
    joining, rest = party_change(text)
    size, rest = new_size(rest)
    step.search = replace(step.search, joining=joining)
    if size:
        take(step, Understanding((Given(party, (size,)),), (), (), (), correcting=False))
    rest = without_newcomers(rest)
    return said if rest == text else rest


def is_plain(step: StepContext, said: str) -> bool:
    """Whether the words are for the form alone, since they ask for no free times."""
    if not asks_plainly(step):
        return False
    text, reader = _read(step, said)
    window = reader.window or TimeWindow()
    timed = any(g.slot == step.form.time for g in understand(text, step.context()).given)
    # "In the evening" is no answer to "at what time?".
    vague = step.asked_slot == step.form.time and window.minutes != WHOLE_DAY
    soonest = window.end == "first" and not window.unwanted
    shifts = window.shift and spoken_of(step)
    is_loose = window.end == "last" or shifts or ((vague or soonest) and not timed)
    return not (is_loose or asks_what_is_free(text) or search(patterns.SHORTLY, text))


def asks_for_times(step: StepContext, parse: Parse) -> bool:
    """The offer answers "what's the latest?"."""
    text, reader = read_window(step, parse.keeping(parse.of(Act.QUESTION)).text)
    return asks_what_is_free(text) or bool(reader.window and reader.window.end)


def bare_name(step: StepContext, form: Form, said: str) -> Values:
    """At a desk people give their name with no word to say so: "checking in, Ada Byron"."""
    menus = step.knowledge.menus[form.diary]
    slots = [slot for slot in form.slots if slot.type == "name" and slot.name not in menus]
    for piece in re.split(patterns.AROUND_A_NAME, said) if slots else ():
        context = replace(step.fresh_context(form), asked=slots[0].name)
        given = understand(piece, context).given if 1 < len(words(piece)) < 5 else ()
        name = next((str(g.options[0]) for g in given if g.slot == slots[0] and g.options), "")
        is_whole = name and words(name) == words(piece) and not is_only_words(name)
        if is_whole and not any(menu.people.find(name) for menu in menus.values()):
            return {slots[0].name: name}
    return {}


def take_bare_name(step: StepContext, said: str) -> None:
    put(step, {**bare_name(step, step.form, said), **step.draft.values})


def _take(step: StepContext, said: str) -> Understanding:
    understood = understand(said, step.context())
    take(step, understood)
    return understood


def resizes(step: StepContext) -> bool:
    """Takes "two more are coming", once there is a party to add them to."""
    party, text = step.form.party, normalise(step.parse.text)
    if not (party and party.name in step.draft.values):
        return False
    chosen, size = step.search.chosen, int(step.draft.values[party.name])
    total, rest = new_size(text)
    is_all = total and not understand(without_newcomers(rest), step.context()).has_values
    if not (joining := total - size if is_all else party_change(text)[0]):
        return False
    # "Yes, two extra" only says again what was read back.
    if not (leans_yes(step.parse) and chosen and chosen.values[party.name] == size - joining):
        resize(step, joining)
    return True


def hears(step: StepContext) -> bool:
    """Takes a turn that says loosely when, or turns an offer down. Returns whether it was one."""
    parse, question, (day, clock) = step.parse, step.visit.question, day_and_time(step)
    offering = bool(step.search.offered and question and question.options)
    browses = step.asked_slot == clock and asks_what_is_free(normalise(parse.text))
    checks = parse.has(Act.CHECK) and not browses
    if checks or parse.has(Act.CANCEL, Act.START_OVER, Act.RESTRICTION) or _picks(step):
        return False
    if is_plain(step, parse.text):
        return False
    said = _completed(step, parse.text)
    text, reader = _read(step, said)
    window, understood = reader.window, understand(text, step.context(), reader.taken)
    named = any(g.slot == step.form.resource and g.options for g in understood.given)
    if not named and _frees_resource(step, text):
        return True
    if window is None:
        declines = offering and parse.has(Act.NO) and not understood.has_values
        if declines or (offering and search(patterns.DOES_NOT_SUIT, text) and not understood.given):
            _want(step, TimeWindow(shift="other time"))
            return True
        proposes = parse.has(Act.AVAILABILITY) or said != parse.text
        proposes = proposes and any(g.slot == clock for g in understood.given)
        if proposes:  # "is half past nine free?"
            take(step, understood)
        return proposes
    timing = step.asked_slot in (day, clock)
    if not timing and _is_no_wish(step, window, understood):
        return False
    if parse.has(Act.QUESTION) and len(content_words(" ".join(understood.leftovers))) > 1:
        return False  # "is parking free in the afternoon?"
    if offering and leans_yes(parse) and not understood.given and _agrees(step, window):
        return _accepts(step)
    _take_when(step, said)
    return True


def _completed(step: StepContext, said: str) -> str:
    """ "Quarter past" has the hour of the offer, and "two's good" is no possessive."""
    said = re.sub(patterns.IS_FINE, " is", said)
    if step.search.offered and search(patterns.NO_HOUR, text := normalise(said)):
        starts = [stay.starts for stay in step.search.offered]
        minute = 15 if search("quarter", text) else 30
        hour = next((start for start in starts if start.minute == minute), starts[0]).hour
        return re.sub(patterns.NO_HOUR, rf"\g<0> {hour}", text, flags=re.IGNORECASE)
    return said


def _picks(step: StepContext) -> bool:
    question, text = step.visit.question, normalise(step.parse.text)
    if not (question and question.options and search(patterns.THE_ONE, text)):
        return False
    return picks.by_place(text, len(question.options)) is not None


def _is_no_wish(step: StepContext, window: TimeWindow, understood: Understanding) -> bool:
    """Another slot was asked for, or the read-back was heard."""
    parse, slot = step.parse, step.asked_slot
    if slot and (slot.type == "text" or any(g.slot == slot for g in step.meant().given)):
        return slot.personal and slot != step.form.resource
    if leans_yes(parse) or is_only_assent(parse):
        return True
    held = day_and_time(step)[1].name in step.draft.values
    # "Make it Thursday" keeps the time, as in any form.
    plain = len(window.days) == 1 and window == TimeWindow(window.days)
    return held and plain and not parse.has(*ASKING)


def _agrees(step: StepContext, window: TimeWindow) -> bool:
    """ "Yes, tomorrow morning is fine" says the offer again."""
    days = window.days or (_spoken_day(step),)
    return len(step.search.offered) == 1 and _spoken_day(step) in days and not window.shift


def _accepts(step: StepContext) -> bool:
    start = f"{step.search.offered[0].starts:%H:%M}"
    put(step, {**step.draft.values, day_and_time(step)[1].name: start})
    return True


def _frees_resource(step: StepContext, text: str) -> bool:
    resource = step.form.resource
    if resource is None or resource.required:
        return False
    asked = step.asked_slot == resource and search(patterns.NO_PREFERENCE, text)
    if not (asked or search(patterns.ANYBODY, text)):
        return False
    step.clear_question()
    forget(step, resource)
    _take_when(step, text)
    step.draft = step.draft.clear_about(resource.name)
    return True


def _spoken_day(step: StepContext) -> date | None:
    return next((day_of(step, stay) for stay in spoken_of(step)), None)


def _read(step: StepContext, said: str) -> tuple[str, WindowReader]:
    """Whoever walks in and says "now" wants today's earliest, and "in an hour" is today too."""
    text, reader = read_window(step, said, _spoken_day(step))
    today, window = step.now.date(), reader.window or TimeWindow()
    held = step.draft.values.get(day_and_time(step)[0].name, today.isoformat())
    is_today = held == today.isoformat() and set(window.days) <= {today}
    if step.form.does != "book" or step.search.settled or not is_today:
        return text, reader
    text = re.sub(patterns.SHORTLY, r"today \g<0>", text, flags=re.IGNORECASE)
    text = re.sub(patterns.RIGHT_NOW, r"\1today, asap", text, flags=re.IGNORECASE)
    return read_window(step, text, _spoken_day(step))


def _take_when(step: StepContext, said: str) -> Understanding:
    text, reader = _read(step, said)
    if step.form.is_errand and not step.search.chosen and reader.window and reader.window.days:
        by_weekday = not (search(patterns.A_DAY_OF_THE_MONTH, text) or step.search.window)
        step.search = replace(step.search, new_day=text if by_weekday else "")
    if reader.window is not None:
        _want(
            step,
            _in_their_week(step, reader.window, text),
            any_day=bool(search(patterns.ANY_DAY, text)),
        )
    understood = understand(text, step.context(), reader.taken)
    take(step, understood)
    return understood


def _in_their_week(step: StepContext, window: TimeWindow, text: str) -> TimeWindow:
    """After "next week", "Wednesday" is next week's."""
    earlier = step.search.window.days if step.search.window else ()
    if not (earlier and window.days) or search(patterns.SOME_WEEK, text):
        return window
    monday = earlier[0] - timedelta(earlier[0].weekday())
    days = (max(day, monday + timedelta(day.weekday())) for day in window.days)
    return replace(window, days=tuple(sorted(days)))


def _part_of_day(step: StepContext) -> TimeWindow:
    """A plain form has kept only the day of "this evening"."""
    lines = step.draft.visitor_said[:-1] if asks_plainly(step) else ()
    windows = (read_window(step, line)[1].window or TimeWindow() for line in reversed(lines))
    return TimeWindow(minutes=next((w.minutes for w in windows if w.days), WHOLE_DAY))


def _want(step: StepContext, window: TimeWindow, any_day: bool = False) -> None:
    """While times are on offer the day is no value yet, so trying another corrects nothing."""
    day, clock = day_and_time(step)
    earlier, held = step.search.window or _part_of_day(step), step.draft.values.get(day.name)
    if held:
        earlier = replace(earlier, days=(date.fromisoformat(str(held)),))
    merged = replace(earlier, days=() if any_day else earlier.days).then(window)
    offered = step.search.offered if not window.days else ()
    unmet = step.search.unmet if window == TimeWindow(end=window.end) and not any_day else None
    step.search = replace(step.search, window=merged, offered=offered, unmet=unmet)
    step.draft = step.draft.clear_about(day.name).clear_about(clock.name)
    # "At three", and then "on Friday".
    if held or step.search.settled or merged != TimeWindow(merged.days):
        forget(step, clock)
    forget(step, day)
