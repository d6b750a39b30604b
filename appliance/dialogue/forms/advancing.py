"""Takes a form one step further: a doubt, a look-up, the next slot, or the read-back."""

import re
from datetime import date

from appliance.dialogue.forms.filling import (
    doubt,
    forget,
    in_words,
    options_question,
    slot_question,
    spoken_values,
)
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import ActionResult
from appliance.dialogue.skills import timers
from appliance.dialogue.state import Draft, Question, ReadBack, Waiting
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
    if move.withholding:
        return _ask_blind(move)
    _tell_what_was_not_taken(move)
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
    elif move.settings.binding(move.form):
        read_back(move)
    elif move.draft.untaken and _is_final(move):
        move.ask(Question("anyway", move.wording.anyway))
    else:
        _run_unconfirmed(move)
    return None


def _ask_blind(move: Move) -> None:
    """Questions that give nothing away may go on. The name is asked for once, before the rest."""
    slot = next((slot for slot in move.form.slots if _is_wanted(move, slot)), None)
    doubts = [doubt for doubt in move.draft.doubts if doubt.slot in move.draft.unproven]
    if not move.draft.unproven or not (slot or doubts) or (slot and places(slot.question or "")):
        ask_whose(move)
    elif doubts:
        move.ask(doubts[0])
        move.amend(doubts=tuple(doubt for doubt in move.draft.doubts if doubt != doubts[0]))
    elif slot:
        move.ask(slot_question(move, slot))


def _is_final(move: Move) -> bool:
    """It acts on the world, with no read-back in which a misunderstanding could show."""
    action = move.settings.actions[move.form.action or ""]
    return action.effect != "read-only" and not action.timer


def _tell_what_was_not_taken(move: Move) -> None:
    """It comes before the read-back, so whoever has heard that has heard this."""
    if untaken := move.draft.untaken:
        move.say(fill(move.wording.untaken, words=listed(untaken)))
    if move.visit.restrictions_dropped and move.settings.binding(move.form):
        move.say(move.wording.restate)
        move.note(restrictions_dropped=False)
    if move.noted and any(_is_wanted(move, slot) for slot in move.form.slots):
        move.say(fill(move.wording.restriction, words=move.noted))


def proof_slot(move: Move) -> tuple[Draft, Slot] | None:
    """The value by which a visitor can best show that the drafts are theirs."""
    held = [
        (draft, slot)
        for draft in reversed(move.visit.drafts)
        for slot in map(move.knowledge.forms[draft.form].slot, draft.values)
        if slot.type != "yes/no" and (slot.type == "digits" or not slot.secret)
        if slot.name not in draft.unproven
    ]
    return min(held, key=lambda pair: _is_poor_proof(pair[1]), default=None)


def _is_poor_proof(slot: Slot) -> tuple[bool, ...]:
    own_name = slot.type == "name" and not (slot.choices or slot.choices_file)
    return not own_name, slot.secret, slot.type != "digits", slot.type == "text", not slot.required


def ask_whose(move: Move, wished: str = "") -> None:
    if (proof := proof_slot(move)) is None:
        return offer_to_go_back(move)
    text = fill(move.wording.whose, form=proof[0].form, label=proof[1].spoken)
    return move.ask(Question("whose", text, about=wished))


def resume(move: Move) -> None:
    """Go on with the form after something else was said."""
    if not move.visit.drafts or move.visit.waiting or move.visit.emergency:
        return
    question, confirmation = move.visit.question, move.draft.read_back
    asking = question and question.kind == "slot" and not move.personal
    if move.visit.lapsed and not asking:  # this may be somebody else, who is not to hear the values
        offer_to_go_back(move)
    elif question and question.kind in ("slot", "which slot", "change"):
        move.ask(question)
    elif confirmation and confirmation.frozen:
        offer_to_go_back(move)
    else:
        advance(move)


def offer_to_go_back(move: Move) -> None:
    if move.visit.drafts and not move.visit.emergency:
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


def looked_up(move: Move, waiting: Waiting, result: ActionResult) -> None:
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


def _refuse(move: Move, slot: Slot, result: ActionResult) -> None:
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
    stated = "; ".join(move.visit.restrictions)
    noted = f"{fill(move.wording.restriction, words=stated)} " if stated else ""
    text = noted + fill(template, **values)
    move.amend(read_back=ReadBack(text, noted + fill(essential, **values)))
    move.ask(Question("confirm", text))


def _run_unconfirmed(move: Move) -> None:
    form, values, said = move.form, move.arguments(move.draft), spoken_values(move)
    action = move.settings.actions[form.action or ""]
    move.close(None)
    if action.timer:
        outcome = timers.operate(move, action.timer, values)
        move.say(fill(form.done or "{result}", result=outcome, **said))
        offer_to_go_back(move)
    else:
        request = move.request(form.action or "", values)
        move.wait_for(Waiting(request, "say", form.done or "{result}", said))
