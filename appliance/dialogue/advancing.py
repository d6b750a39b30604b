"""Takes a form one step further: a doubt, a look-up, the next slot, or the read-back."""

import re
from datetime import date

from appliance.dialogue import timers
from appliance.dialogue.filling import (
    doubt,
    forget,
    in_words,
    options_question,
    slot_question,
    spoken_values,
)
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Result
from appliance.dialogue.state import Question, ReadBack, Waiting
from appliance.language.en.slots.limits import in_range, refusal
from appliance.language.en.slots.mentions import Context
from appliance.language.en.slots.understanding import understand
from appliance.language.en.spoken import listed
from appliance.language.en.text import Value
from appliance.settings.forms import Slot
from appliance.settings.template import fill, places

MOST_OFFERS = 3


def advance(move: Move) -> None:
    if move.visit.waiting and move.visit.waiting.purpose == "look-up":
        move.note(waiting=None)
    if move.draft.doubts:
        move.ask(move.draft.doubts[0])
        move.amend(doubts=move.draft.doubts[1:])
    elif question := lapsed_value(move):
        move.amend(read_back=None)
        move.ask(question)
    elif slot := _not_looked_up(move):
        held, move.sentences = " ".join(move.sentences), []
        request = move.request(slot.lookup or "", dict(_lookup_arguments(move, slot)))
        move.note(question=None)
        move.wait_for(Waiting(request, "look-up", held, {"slot": slot.name}))
    elif slot := next((slot for slot in move.form.slots if _is_wanted(move, slot)), None):
        move.ask(slot_question(move, slot))
    elif move.binding(move.form):
        read_back(move)
    else:
        _run_unconfirmed(move)


def resume(move: Move) -> None:
    """Go on with the form after something else was said."""
    if not move.visit.drafts or move.visit.waiting:
        return
    question, confirmation = move.visit.question, move.draft.read_back
    if move.visit.lapsed:  # this may be somebody else, who is not to hear the values
        offer_to_go_back(move)
    elif question and question.kind in ("slot", "which slot", "change"):
        move.ask(question)
    elif confirmation and confirmation.frozen:
        offer_to_go_back(move)
    else:
        advance(move)


def offer_to_go_back(move: Move) -> None:
    if move.visit.drafts:
        move.ask(Question("go back", fill(move.wording.go_back, form=move.form.name)))


def _is_wanted(move: Move, slot: Slot) -> bool:
    if slot.name in move.draft.values:
        return False
    return slot.required or (bool(slot.question) and slot.name not in move.draft.skipped)


def lapsed_value(move: Move) -> Question | None:
    """A day and a time that are each in range may lie behind together."""
    values, today = move.draft.values, move.now.date()
    days = [slot for slot in move.form.slots if slot.type == "date" and slot.name in values]
    times = [slot for slot in move.form.slots if slot.type == "time" and slot.name in values]
    for slot in days:
        if not in_range(slot, values[slot.name], today):
            return slot_question(move, slot, refusal(slot, values[slot.name], today, move.wording))
    if not (days and times) or int(days[0].min or 0) < 0:
        return None
    clock = str(values[times[0].name])
    after_midnight = clock < str(times[0].min or "00:01")
    is_today = date.fromisoformat(str(values[days[0].name])) == today
    if is_today and clock < f"{move.now:%H:%M}" and not after_midnight:
        passed = fill(move.wording.passed, value=in_words(move, times[0], clock))
        return slot_question(move, times[0], passed)
    return None


def _lookup_arguments(move: Move, slot: Slot) -> tuple[tuple[str, Value], ...]:
    above = move.form.slots[: move.form.slots.index(slot) + 1]
    return tuple((s.name, move.draft.values[s.name]) for s in above if s.name in move.draft.values)


def _not_looked_up(move: Move) -> Slot | None:
    """A look-up sees the slots above its own, so it waits for them and reruns when they change."""
    for slot in move.form.slots:
        if _is_wanted(move, slot):
            return None
        given = slot.lookup and slot.name in move.draft.values
        if given and _lookup_arguments(move, slot) not in move.draft.looked_up:
            return slot
    return None


def looked_up(move: Move, waiting: Waiting, result: Result) -> None:
    slot = move.form.slot(waiting.values["slot"])
    if result.outcome != "done":
        move.say(waiting.template)
        move.say(move.wording.no_result)
        return offer_to_go_back(move)
    if result.refused:
        _refuse(move, slot, result)
    else:
        move.say(waiting.template)
        move.amend(looked_up=move.draft.looked_up | {_lookup_arguments(move, slot)})
    return advance(move)


def _refuse(move: Move, slot: Slot, result: Result) -> None:
    value = in_words(move, slot, move.draft.values[slot.name])
    move.say(result.text or fill(move.wording.unavailable, value=value))
    forget(move, slot)
    context = Context(move.form, move.knowledge.menus[move.form.name], move.now, asked=slot.name)
    offers = []
    for offer in result.offers[:20]:
        read = [
            o
            for given in understand(offer, context).given
            if given.slot == slot
            for o in given.options
        ]
        read = [offer] if offer in read or slot.type == "text" else read
        offers += [option for option in read[:1] if in_range(slot, option, move.now.date())]
    if offers:
        doubt(move, options_question(move, slot, offers[:MOST_OFFERS], move.wording.offer))
    else:
        doubt(move, slot_question(move, slot))


def read_back(move: Move) -> None:
    form, values = move.form, spoken_values(move)
    pairs = [f"{form.slot(name).spoken} {value}" for name, value in values.items()]
    template = form.confirm or move.wording.read_back
    if not form.confirm:
        template += "" if "values" in places(template) else " {values}."
        values = {"form": form.name, "values": listed(pairs, "and")}
    if not template.endswith("?"):
        template = f"{template} {move.wording.is_that_right}"
    # Only a closing question that holds no value may go unheard.
    essential = re.sub(r"(?<=[.!?]) +[^.!?{}\]]*\?$", "", template)
    text = fill(template, **values)
    move.amend(read_back=ReadBack(text, fill(essential, **values)))
    move.ask(Question("confirm", text))


def _run_unconfirmed(move: Move) -> None:
    form, values, said = move.form, dict(move.draft.values), spoken_values(move)
    action = move.settings.actions[form.action or ""]
    move.close(None)
    if action.timer:
        outcome = timers.operate(move, action.timer, values)
        move.say(fill(form.done or "{result}", result=outcome, **said))
        offer_to_go_back(move)
    else:
        request = move.request(form.action or "", values)
        move.wait_for(Waiting(request, "say", form.done or "{result}", said))
