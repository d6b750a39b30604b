"""Turns in a form that give no value: "cancel", "hang on", "start over", a yes or a no."""

from appliance.dialogue.forms import confirming
from appliance.dialogue.forms.advancing import advance, offer_to_go_back, resume
from appliance.dialogue.forms.filling import doubt, slot_question
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Turn
from appliance.dialogue.skills.handover import hand_over
from appliance.dialogue.state import Draft, Question
from appliance.language.en.assent import assent, leans_yes
from appliance.language.en.phrases import WITHDRAWING
from appliance.language.en.slots.understanding import Understanding
from appliance.language.en.text import search
from appliance.language.parse import ASKING, Act
from appliance.settings.template import fill


def steers(move: Move) -> bool:
    question, parse = move.visit.question, move.parse
    kind = question.kind if question else ""
    asked_to_cancel = kind == "cancel"
    if parse.does(Act.START_OVER) and parse.sure_of(Act.START_OVER):
        _start_over(move)
    elif _calls_off(move) or (kind, assent(parse)) in (("cancel", "yes"), ("anyway", "no")):
        undone = move.form.cancels or kind == "anyway"
        dropped = move.wording.dropped if undone else move.wording.cancelled
        move.close("cancelled")
        move.say(dropped)
        offer_to_go_back(move)
    elif _may_call_off(move) or (asked_to_cancel and assent(parse) == "doubtful"):
        confirming.freeze(move)
        unclear = asked_to_cancel or (move.draft.read_back and assent(parse) == "doubtful")
        if not (unclear and hand_over(move, "unclear whether it was called off")):
            _ask_to_cancel(move)
    elif parse.does(Act.WAIT) and not parse.has(Act.GO_ON, Act.DISPUTE, Act.RESTRICTION):
        confirming.freeze(move)
        move.note(patient=True)
        move.say(move.wording.on_hold if move.draft.read_back else "")
        move.say(move.wording.take_your_time)
    elif parse.does(Act.GO_ON, Act.REPEAT):
        advance(move)
    else:
        return False
    return True


def _start_over(move: Move) -> None:
    name = move.form.name
    move.close("cancelled")
    move.say(move.wording.starting_over)
    if move.visit.lapsed:
        move.note(restrictions=(), restrictions_dropped=bool(move.visit.restrictions))
    move.note(drafts=(*move.visit.drafts, Draft(move.new_id(), name)))
    advance(move)


def _calls_off(move: Move) -> bool:
    """In a form that cancels something, "cancel it" asks for the form, and does not call it off."""
    parse = move.parse
    if move.form.cancels:
        speaks_of_it = parse.has(Act.CANCEL) or search(r"\b(?:cancel|keep)", parse.text)
        return bool(speaks_of_it) and WITHDRAWING.found_in(parse.text) and not parse.has(*ASKING)
    return parse.does(Act.CANCEL) and parse.sure_of(Act.CANCEL) and not parse.has(Act.UNSURE)


def _may_call_off(move: Move) -> bool:
    parse, slot = move.parse, move.asked_slot
    if move.form.cancels or search(r"\b(?:don'?t|not) cancel", parse.text):
        return False
    in_a_wish = any(search(r"\bcancel\b", c.text) for c in parse.of(Act.WISH, Act.UNSURE))
    return parse.has(Act.CANCEL) or (in_a_wish and not (slot and slot.type == "text"))


def _ask_to_cancel(move: Move) -> None:
    template = move.wording.leave_it if move.form.cancels else move.wording.cancel_it
    move.ask(Question("cancel", fill(template, form=move.form.name)))


def replies(move: Move, turn: Turn, understood: Understanding) -> bool:
    """Take a turn with no values as the reply to a question that wants a yes or a no."""
    question, parse, answer = move.visit.question, move.parse, assent(move.parse)
    kind = question.kind if question else "go back"
    nothing = parse.does(Act.SKIP, Act.FINISHED)
    if kind == "confirm":
        if understood.leftovers:
            return False
        # Only `confirming.agrees` finds a yes that commits.
        unsure = answer == "yes" or (not answer and parse.has(Act.CANCEL, Act.FINISHED))
        return confirming.answer(move, turn, "doubtful" if unsure else answer)
    if kind == "anyway":
        move.amend(untaken=() if answer == "yes" else move.draft.untaken)
        advance(move)
    elif kind == "go back" and answer == "no":
        _ask_to_cancel(move)
    elif kind in ("go back", "cancel", "change") and (answer or nothing):
        if kind == "change" and not (leans_yes(parse) or nothing):
            return False
        advance(move)
    elif question and question.options and question.slot and answer == "no":
        # An offer is declined: the value stands, if there is one.
        kept = len(question.options) == 1 and question.slot in move.draft.values
        if not kept:
            doubt(move, slot_question(move, move.form.slot(question.slot)))
        advance(move)
    elif question and (not question.heard or parse.only(Act.THANKS, Act.ASIDE, Act.REPORT)):
        move.note(misses=move.visit.misses + question.heard)
        resume(move)
    else:
        return False
    return True
