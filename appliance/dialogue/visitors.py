"""Keeps one visitor's details from the next.

After a silence, a greeting or a change of voice the visit is *lapsed*: somebody else may be
standing there. A draft with personal values is then kept, but nothing of it is said, changed or
committed until the speaker shows that it is theirs.
"""

from dataclasses import replace

from appliance.dialogue.answers import answering
from appliance.dialogue.forms.advancing import advance, ask_whose, proof_slot
from appliance.dialogue.forms.filling import take
from appliance.dialogue.forms.form_turns import keep_leftovers, open_form
from appliance.dialogue.forms.restrictions import note_restrictions
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Turn
from appliance.dialogue.state import Draft
from appliance.dialogue.visits import end_visit, lapse
from appliance.language.en.assent import is_leaving
from appliance.language.en.slots.leftovers import foreign_words
from appliance.language.en.slots.limits import bounds
from appliance.language.en.slots.meant import meant, wishes
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.text import search
from appliance.language.en.values.likeness import is_part_of
from appliance.language.parse import ASKING, SUBSTANCE, Act, Parse
from appliance.settings.forms import Form, Slot

MOST_TRIES = 2  # at the name, so that it cannot be guessed
_WHOLE_REQUEST = 3  # values: "Thursday at eight" may come from somebody who has found their diary
_FEWEST_DIGITS = 4


def recognise(move: Move, turn: Turn) -> None:
    """Decide whose turn this is, before anything is made of it."""
    visit, parse = move.visit, move.parse
    if turn.other_voice and not visit.vouched and _would_hear_details(move):
        lapse(move)
    agreeing = not move.visit.lapsed and parse.has(Act.YES, Act.THANKS)
    exposed = not visit.drafts or move.personal or visit.lapsed or move.draft.read_back
    greets = parse.has(Act.GREETING) and not agreeing
    if greets and exposed:
        lapse(move)
        move.note(question=None)
    if move.visit.lapsed and not visit.drafts:  # the lapse has left nothing to withhold
        move.note(lapsed=False, personal=False)
    if not visit.drafts or _proves(move):
        return
    if move.visit.lapsed and (slot := _answered(move)):
        given = {slot.name, *(given.slot.name for given in _understood(move).given)}
        move.note(lapsed=move.personal and not _recites(move, slot))
        move.amend(unproven=move.draft.unproven | given if move.withholding else frozenset())
    elif _is_fresh_request(move) or _wants_another_form(move):
        _next_visitor(move)


def _recites(move: Move, slot: Slot) -> bool:
    """Nobody steps up to a kiosk and dictates a number. A day or a name could be anybody's."""
    if slot.type != "digits" or not move.draft.unproven <= {slot.name}:
        return False
    given = (option for g in _understood(move).given if g.slot == slot for option in g.options)
    return any(len(str(digits)) >= max(_FEWEST_DIGITS, bounds(slot)[0]) for digits in given)


def _wants_another_form(move: Move) -> bool:
    topics = answering.find(move, move.parse)[0] if move.withholding else []
    return move.form not in topics and any(isinstance(topic, Form) for topic in topics)


def _would_hear_details(move: Move) -> bool:
    """Two people may fill a form together, and a doubted yes is first simply asked for again."""
    question, parse = move.visit.question, move.parse
    if question and question.kind == "confirm" and parse.has(Act.YES) and not wishes(parse):
        return move.visit.misses > 0
    return not (question and question.kind == "slot") or parse.has(Act.REPEAT)


def _understood(move: Move) -> Understanding:
    return meant(move.parse, move.context())


def _is_fresh_request(move: Move) -> bool:
    """It asks for the form as if none were open, and mends nothing in it."""
    parse, lapsed = move.parse, move.visit.lapsed
    if not (lapsed or move.personal) or not (wishes(parse) or parse.has(Act.AVAILABILITY)):
        return False
    understood, held = _understood(move), move.draft.values
    if understood.correcting or parse.has(Act.YES, Act.GO_ON) or understood.several:
        return False
    replaced = [g for g in understood.given if g.slot.required and g.slot.name in held]
    changed = [given for given in replaced if held[given.slot.name] not in given.options]
    anew = bool(search(r"\b(?:an?|some) ", parse.text))
    whole = len(understood.given) >= _WHOLE_REQUEST or parse.has(Act.GREETING)
    renamed = any(given.slot.type == "name" for given in changed) and not _is_asked_whose(move)
    if lapsed and understood.given and (whole or renamed or (changed and anew)):
        return True
    if lapsed and not move.personal and (changed or (replaced and anew)):
        return True
    if understood.leftovers or (move.asked_slot and move.asked_slot.type == "text"):
        return False  # "a table by the window" adds to this one
    names_form = len(foreign_words(understood.rest, move.form)) < len(understood.rest)
    afresh = lapsed or len(changed) > 1 or not understood.has_values
    anew = anew or (lapsed and not search(r"\b(?:the|my|our|that|it)\b", parse.text))
    return afresh and names_form and anew and move.form in answering.find(move, parse)[0]


def _is_asked_whose(move: Move) -> bool:
    return move.visit.question is not None and move.visit.question.kind == "whose"


def _answered(move: Move) -> Slot | None:
    """The slot that was asked for, if the turn gives that and replaces nothing."""
    slot, parse = move.asked_slot, move.parse
    if slot is None or parse.has(Act.GREETING, *ASKING - {Act.AVAILABILITY}):
        return None
    given = {given.slot.name: given.options for given in _understood(move).given}
    if len(given) >= _WHOLE_REQUEST or given.keys() & move.draft.values.keys() - {slot.name}:
        return None
    if slot.name in move.draft.values and move.personal:
        return None
    if slot.type in ("yes/no", "text"):
        return slot if parse.has(Act.YES, Act.NO, Act.SKIP, *SUBSTANCE) else None
    offered = move.visit.question and move.visit.question.options and wishes(parse) and not given
    return slot if offered or given.get(slot.name) else None


def _proves(move: Move) -> bool:
    if not move.withholding or (proof := proof_slot(move)) is None:
        return False
    draft, slot = proof
    asked = _is_asked_whose(move)
    context = replace(move.context(slot.name, draft), values={}, recent=())
    understood = understand(move.parse.text, context)
    said = [option for given in understood.given if given.slot == slot for option in given.options]
    others = [given for given in understood.given if given.slot != slot]
    if not asked and (slot.type != "name" or len(others) > 1):
        return False
    if slot.type in ("name", "text"):
        candidates = [*map(str, said), move.parse.text]
        return any(is_part_of(words, str(draft.values[slot.name])) for words in candidates)
    return draft.values[slot.name] in said


def screen(move: Move) -> bool:
    """Takes any turn that could bring a withheld draft out. Returns whether it did."""
    parse, question = move.parse, move.visit.question
    if not move.withholding or _answered(move):
        return False
    asked = _is_asked_whose(move)
    held = question.about if question and asked else ""
    untried = parse.does(Act.REPEAT, Act.YES, Act.REPORT) or parse.has(Act.RESTRICTION, *ASKING)
    tried = asked and not untried
    if not tried and (wishes(parse) or parse.has(Act.RESTRICTION)):
        held = f"{held}. {parse.text}".lstrip(". ")
    if _proves(move):
        _welcome_back(move, question.about if question and asked else "")
    elif _is_harmless(move):
        move.note(question=None)
        return False
    elif proof_slot(move) is None or (tried and _gives_up(move)):
        _start_afresh(move, move.knowledge.parse(held))
    else:
        move.note(misses=move.visit.misses + tried if asked else 0)
        move.say(move.wording.no_match if tried else "")
        ask_whose(move, held)
    return True


def _is_harmless(move: Move) -> bool:
    parse = move.parse
    if parse.has(Act.CHECK, Act.GO_ON, Act.RESTRICTION) or _understood(move).has_values:
        return False
    steers = parse.does(Act.WAIT, Act.CANCEL, Act.START_OVER, Act.PERSON, Act.ABILITIES)
    greets = parse.only(Act.GREETING, beside=(Act.ASIDE,))
    asks = parse.has(*ASKING) and not wishes(parse)
    if steers or greets or asks or is_leaving(parse):
        return True
    topics = [] if _is_asked_whose(move) else answering.find(move, parse)[0]
    return bool(topics) and move.form not in topics


def _gives_up(move: Move) -> bool:
    disowns = move.parse.does(Act.NO, Act.SKIP, Act.UNSURE, Act.DISPUTE)
    return disowns or move.visit.misses + 1 >= MOST_TRIES


def _start_afresh(move: Move, held: Parse) -> None:
    form, draft = move.form, move.draft
    _next_visitor(move)
    move.say(move.wording.starting_over)
    note_restrictions(move, held)
    theirs = {name: value for name, value in draft.values.items() if name in draft.unproven}
    move.note(drafts=(Draft(move.new_id(), form.name, theirs),))
    open_form(move, form, held)


def _next_visitor(move: Move) -> None:
    """If it is the same one after all, their allergy must not be lost in silence."""
    had_restrictions = bool(move.visit.restrictions)
    end_visit(move)
    move.note(restrictions_dropped=had_restrictions)


def _welcome_back(move: Move, held: str) -> None:
    """What they asked for before they were asked for the name is done now."""
    _, proof = proof_slot(move) or (None, None)
    move.note(lapsed=False, vouched=True, question=None, misses=0)
    move.amend(unproven=frozenset())
    for parse in (move.parse, move.knowledge.parse(held)):
        note_restrictions(move, parse)
        understood = meant(parse, move.context())
        if parse is move.parse:  # the name, or a part of it, is no correction of the name
            given = tuple(given for given in understood.given if given.slot != proof)
            understood = replace(understood, given=given, unplaced=(), leftovers=())
        take(move, understood)
        keep_leftovers(move, understood)
    advance(move)
