"""Answers "what sizes are there?" and "do you have soy?" from the choices, and orders nothing."""

from appliance.dialogue.forms.advancing import resume
from appliance.dialogue.move import Move
from appliance.dialogue.state import Draft
from appliance.language.en.phrases import OFFERING
from appliance.language.en.slots.understanding import understand
from appliance.language.en.spoken import listed
from appliance.language.en.text import search
from appliance.language.parse import ASKING, Act, Parse
from appliance.settings.forms import Form, Slot
from appliance.settings.template import fill

MOST_LISTED = 12


def tell_choices(move: Move) -> bool:
    """A list of people's names is never read out."""
    asked = move.parse.keeping(move.parse.of(*ASKING))
    forms = [move.form] if move.visit.drafts else move.settings.forms
    for form in forms if asked.clauses else ():
        slot = _slot_in(move, form, asked)
        if slot is None or slot.type != "choice" or slot.secret:
            continue
        if 0 < len(choices := move.knowledge.menus[form.name][slot.name].values) <= MOST_LISTED:
            move.account(route="answer", topic=slot.spoken)
            move.say(fill(move.wording.choices_are, options=listed(choices, "and")))
            resume(move)
            return True
    return False


def _slot_in(move: Move, form: Form, asked: Parse) -> Slot | None:
    """The one whose choices the question is about."""
    context = move.context(draft=Draft("", form.name))
    understood = understand(asked.text, context)
    given = [given.slot for given in understood.given]
    others = [word for word in understood.rest if word not in OFFERING]
    if asked.has(Act.AVAILABILITY) and understood.leftovers and not given:  # "oat milk"
        kind = understand(understood.leftovers[0].split()[-1], context)
        return next((given.slot for given in kind.given), None)
    if asked.has(Act.AVAILABILITY) and given:
        return next((slot for slot in given if slot.required), given[0])
    browsing = search(r"\b(?:what|which)\b(?!'s in| is in)", asked.text)
    if others or not (browsing or asked.has(Act.AVAILABILITY)):
        return None
    if understood.named or given:
        offering = understood.named or OFFERING.found_in(asked.text) or "have" in asked.text
        return (*understood.named, *given)[0] if offering else None
    if not (understood.rest or "have" in asked.text):
        return None
    return move.asked_slot if move.visit.drafts else next(iter(form.slots), None)
