"""A visitor thinks better of a move or a cancellation, before the yes or straight after it.

"Cancel that" is then about the errand. Only words that can mean nothing else end the booking.
"""

from dataclasses import replace
from datetime import date

from appliance.dialogue.answers import answering
from appliance.dialogue.bookings.intents import forms_asked_for, words_for
from appliance.dialogue.forms import form_turns, steering
from appliance.dialogue.forms.advancing import advance
from appliance.dialogue.forms.filling import put
from appliance.dialogue.forms.open_times import read_window
from appliance.dialogue.step_context import StepContext
from appliance.language.en import errands
from appliance.language.en.assent import leans_yes
from appliance.language.en.party_size import party_change
from appliance.language.en.requesting import heeded
from appliance.language.en.slots.understanding import understand
from appliance.language.en.text import Values, normalise
from appliance.language.en.values.windows import TimeWindow
from appliance.language.parse import Act
from appliance.settings.forms import Form


def take_turn(step: StepContext) -> bool:
    text = normalise(step.parse.text)
    if not step.visit.drafts:
        return _undoes(step, text) or _leaves_it(step, text)
    if step.withholding or step.form.does not in ("move", "cancel"):
        return False
    form, chosen = step.form, step.search.chosen
    if form.cancels:
        off = errands.scraps_that(text) and not leans_yes(step.parse)
        stays = all(other.cancels for other in forms_asked_for(step, step.parse))
        backs_out = (off and stays) or _keeps_it_unmoved(step, text)
        # Among several bookings, "keep Friday's" tells which is to go.
        backs_out = backs_out and not (step.search.found and not chosen)
    else:
        backs_out = _drops_a_move(step, form, text, chosen.values if chosen else {})
    if backs_out:
        steering.call_off(step)
    return backs_out


def _asks_to_cancel(step: StepContext) -> bool:
    return [form.does for form in forms_asked_for(step, step.parse)] == ["cancel"]


def _drops_a_move(step: StepContext, form: Form, text: str, booked: Values) -> bool:
    if not (errands.keeps_it(text) or errands.calls_off(text)):
        return False
    if means_the_booking(step, form, booked):
        return False
    # In "Tuesday is no good, I'll keep Friday" only Friday is asked for.
    pieces = [piece for clause in step.parse.clauses for piece in clause.text.split(",")]
    wished = [piece for piece in pieces if not errands.turns_down(normalise(piece))]
    return not _differs(step, form, ", ".join(wished), booked)


def means_the_booking(step: StepContext, move: Form, booked: Values) -> bool:
    """During a move, "cancel my Tuesday appointment" may still be about the new time."""
    things = words_for(step, step.knowledge.forms[move.diary])[0]
    ends = errands.ends_the_booking(normalise(step.parse.text), things)
    return ends and not (booked and _differs(step, move, step.parse.text, booked))


def _differs(step: StepContext, move: Form, said: str, booked: Values) -> bool:
    """Whether the words name another day, time or choice than the booking has."""
    text, reader = read_window(step, said)
    window = reader.window or TimeWindow()
    day = booked.get(move.day.name) if move.day else None
    weekdays = {other.weekday() for other in window.days}
    if weekdays and not (day and weekdays == {date.fromisoformat(str(day)).weekday()}):
        return True
    return bool(window.shift or party_change(text)[0]) or any(
        not any(str(option) in str(booked.get(given.slot.name)) for option in given.options)
        for given in understand(text, step.fresh_context(move), reader.taken).given
        if given.options and given.slot.name not in move.find_by
    )


def _undoes(step: StepContext, text: str) -> bool:
    """Offers the booking as it was, if its time is still free."""
    last, before = step.knowledge.forms.get(step.visit.committed_form), step.visit.as_it_was
    if not (last and last.does in ("move", "cancel") and step.visit.known):
        return False
    if last.cancels:
        regrets = errands.undoes(text) or errands.keeps_it(text)
    else:
        # "Good, I'll keep that" is about the new time.
        content = errands.keeps_it(text) and not (
            errands.calls_off(text) or read_window(step, text)[1].window
        )
        drops = _drops_a_move(step, last, text, before) and not content
        rejects = errands.undoes(text) or _asks_to_cancel(step)
        regrets = drops or (rejects and not means_the_booking(step, last, {}))
    if not regrets:
        return False
    step.visit = replace(step.visit, committed_form="")
    form_turns.open_draft(
        step, step.knowledge.forms[last.diary] if last.cancels else last, step.parse
    )
    put(step, before)
    advance(step)
    return True


def _leaves_it(step: StepContext, text: str) -> bool:
    """With no form open: it is dropped already, or they are asked whether to move or cancel."""
    again = step.visit.backed_out and errands.scraps_that(text) and not step.parse.has(Act.NO)
    offered = answering.offered_topics(step)
    choosing = any(isinstance(topic, Form) and topic.cancels for topic in offered)
    if not (again or (choosing and _keeps_it_unmoved(step, text))):
        return False
    step.clear_question()
    step.say(step.wording.dropped)
    return True


def wants_no_change(step: StepContext) -> bool:
    """Answers "don't cancel it" and "I might have to cancel", where nothing else is asked for."""
    turn = heeded(step.parse)
    if step.visit.drafts or not turn.wants_no_change:
        return False
    if turn.parse.has(Act.WISH) and answering.find(step, turn.parse)[0]:
        return False
    step.clear_question()
    step.say(step.wording.unchanged)
    return True


def _keeps_it_unmoved(step: StepContext, text: str) -> bool:
    wanted = forms_asked_for(step, step.parse)
    return errands.keeps_it(text) and all(form.cancels for form in wanted)
