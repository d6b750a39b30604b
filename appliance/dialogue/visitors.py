"""Keeps one visitor's details from the next.

After a silence, a greeting or a change of voice the visit is *lapsed*: somebody else may be
standing there. A draft with personal values is then kept, but nothing of it is said, changed or
committed until the speaker shows that it is theirs.
"""

from dataclasses import replace

from appliance.dialogue.answers import answering
from appliance.dialogue.between_turns import end_visit, lapse
from appliance.dialogue.forms.advancing import advance, ask_whose, proof_slot
from appliance.dialogue.forms.filling import clarify, options_question, take
from appliance.dialogue.forms.form_turns import keep_leftovers, open_form
from appliance.dialogue.forms.restrictions import note_restrictions
from appliance.dialogue.orders import order_turns
from appliance.dialogue.orders.changing import take_wishes
from appliance.dialogue.orders.wishes import wished
from appliance.dialogue.protocol import Turn
from appliance.dialogue.state import Draft, Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import assent, is_leaving, leans_yes
from appliance.language.en.orders.clauses import with_menu
from appliance.language.en.slots.leftovers import uses_own_words
from appliance.language.en.slots.meant import meant, wishes
from appliance.language.en.slots.understanding import understand
from appliance.language.en.text import search, words
from appliance.language.en.values.likeness import is_part_of
from appliance.language.parse import ASKING, SUBSTANCE, Act, Parse
from appliance.settings.forms import Form, Slot

MOST_TRIES = 2  # at the name, so that it cannot be guessed
_WHOLE_REQUEST = 3  # values: "Thursday at eight" may come from somebody who has found their diary


def identify_speaker(step: StepContext, turn: Turn) -> None:
    """Decide whose turn this is, before anything is made of it."""
    visit, parse = step.visit, step.parse
    if turn.other_voice and not visit.verified and _would_hear_details(step):
        lapse(step)
    agreeing = not step.visit.lapsed and parse.has(Act.YES, Act.THANKS)
    exposed = not visit.drafts or step.personal or visit.lapsed or step.draft.read_back
    greets = parse.has(Act.GREETING) and not agreeing
    if (greets and exposed) or search(patterns.SOMEBODY_ELSE, parse.text):
        lapse(step)
        step.clear_question()
    if step.visit.lapsed and not visit.drafts:  # the lapse has left nothing to withhold
        step.visit = replace(step.visit, lapsed=False, personal=False)
    if not visit.drafts or _proves(step):
        return
    if step.ordering and _may_be_new(step):
        if (
            step.visit.lapsed and not step.visit.question
        ):  # as after a greeting; else they are asked
            _next_visitor(step)
    elif step.visit.lapsed and (slot := _answered(step)):
        given = {slot.name, *(given.slot.name for given in step.meant().given)}
        step.visit = replace(step.visit, lapsed=step.personal)
        unproven = step.draft.unproven | given if step.withholding else frozenset()
        step.draft = replace(step.draft, unproven=unproven)
    elif (not step.ordering and _is_fresh_request(step)) or _wants_another_form(step):
        _next_visitor(step)


def _wants_another_form(step: StepContext) -> bool:
    topics = answering.find(step, step.parse)[0] if step.withholding else []
    return step.form not in topics and any(isinstance(topic, Form) for topic in topics)


def _would_hear_details(step: StepContext) -> bool:
    """Two people may fill a form together, and a doubted yes is first simply asked for again."""
    question, parse = step.visit.question, step.parse
    if question and question.kind == "confirm" and parse.has(Act.YES) and not wishes(parse):
        return step.visit.misses > 0
    if question and question.kind == "confirm" and parse.only(Act.NO):
        return False  # one word shows little of a voice, and "what should I change?" tells nothing
    found = bool(step.visit.drafts and step.search.found)  # a booking, which is its owner's alone
    return found or not (question and question.kind == "slot") or parse.has(Act.REPEAT)


def _is_fresh_request(step: StepContext) -> bool:
    """It asks for the form as if none were open, and mends nothing in it."""
    parse, lapsed = step.parse, step.visit.lapsed
    if not (lapsed or step.personal) or not (wishes(parse) or parse.has(Act.AVAILABILITY)):
        return False
    understood, held = step.meant(), step.draft.values
    if understood.correcting or parse.has(Act.YES, Act.GO_ON) or understood.several:
        return False
    replaced = [g for g in understood.given if g.slot.required and g.slot.name in held]
    changed = [given for given in replaced if held[given.slot.name] not in given.options]
    anew = bool(search(patterns.INDEFINITE, parse.text))
    whole = len(understood.given) >= _WHOLE_REQUEST or parse.has(Act.GREETING)
    renamed = any(given.slot.type == "name" for given in changed) and not _is_asked_whose(step)
    if lapsed and understood.given and (whole or renamed or (changed and anew)):
        return True
    if lapsed and not step.personal and (changed or (replaced and anew)):
        return True
    if understood.leftovers or (step.asked_slot and step.asked_slot.type == "text"):
        return False  # "a table by the window" adds to this one
    names_form = uses_own_words(understood.rest, step.form)
    afresh = lapsed or len(changed) > 1 or not understood.has_values
    anew = anew or (lapsed and not search(patterns.DEFINITE, parse.text))
    return afresh and names_form and anew and step.form in answering.find(step, parse)[0]


def _is_asked_whose(step: StepContext) -> bool:
    return step.visit.question is not None and step.visit.question.kind == "whose"


def _answered(step: StepContext) -> Slot | None:
    """The slot that was asked for, if the turn gives that and replaces nothing."""
    slot, parse = step.asked_slot, step.parse
    if slot is None or parse.has(Act.GREETING, *ASKING - {Act.AVAILABILITY}):
        return None
    given = {given.slot.name: given.options for given in step.meant().given}
    if len(given) >= _WHOLE_REQUEST or given.keys() & step.draft.values.keys() - {slot.name}:
        return None
    if slot.name in step.draft.values and step.personal:
        return None
    if slot.type in ("yes/no", "text"):
        return slot if parse.has(Act.YES, Act.NO, Act.SKIP, *SUBSTANCE) else None
    offered = step.visit.question and step.visit.question.options and wishes(parse) and not given
    return slot if offered or given.get(slot.name) else None


def _proves(step: StepContext) -> bool:
    if not step.withholding or (proof := proof_slot(step)) is None:
        return False
    draft, slot = proof
    asked = _is_asked_whose(step)
    context = replace(step.context(slot.name, draft), values={}, recent=())
    understood = understand(step.parse.text, context)
    said = [option for given in understood.given if given.slot == slot for option in given.options]
    others = [given for given in understood.given if given.slot != slot]
    if not asked and (slot.type != "name" or len(others) > 1):
        return False
    if slot.type in ("name", "text"):
        candidates = [*map(str, said), step.parse.text]
        return any(is_part_of(words, str(draft.values[slot.name])) for words in candidates)
    return draft.values[slot.name] in said


def guard_draft(step: StepContext) -> bool:
    """Takes any turn that could bring a withheld draft out. Returns whether it did."""
    parse, question = step.parse, step.visit.question
    if step.ordering and _asks_if_new(step):
        return True
    if not step.withholding or _answered(step):
        return False
    asked = _is_asked_whose(step)
    held = question.about if question and asked else ""
    untried = parse.does(Act.REPEAT, Act.YES, Act.REPORT) or parse.has(Act.RESTRICTION, *ASKING)
    tried = asked and not untried
    if not tried and (wishes(parse) or parse.has(Act.RESTRICTION)):
        held = f"{held}. {parse.text}".lstrip(". ")
    if _proves(step):
        _welcome_back(step, question.about if question and asked else "")
    elif _is_harmless(step):
        step.clear_question()
        return False
    elif proof_slot(step) is None or (tried and _gives_up(step)):
        _start_afresh(step, step.knowledge.parse(held))
    else:
        step.visit = replace(step.visit, misses=step.visit.misses + tried if asked else 0)
        step.say(step.wording.no_match if tried else "")
        ask_whose(step, held)
    return True


def _asks_if_new(step: StepContext) -> bool:
    """After a silence, "a mocha" may be one more for this order, or the start of the next."""
    parse, question = step.parse, step.visit.question
    held = question.about if question and question.kind == "new order" else ""
    if held and (parse.has(Act.YES, Act.NO) or not wished(step, parse).names_item):
        return _hears_if_new(step, held)
    if not (held or (step.visit.lapsed and step.order.lines and _may_be_new(step))):
        return False
    step.route("which")
    about = f"{held}. {parse.text}".lstrip(". ")
    step.ask(Question("new order", step.order_wording.is_it_new, about=about))
    return True


def _may_be_new(step: StepContext) -> bool:
    """A name that is asked for may be a word of the menu too."""
    return not (_is_asked_whose(step) or _answered(step)) and order_turns.may_be_new(step)


def _hears_if_new(step: StepContext, held: str) -> bool:
    parse = step.parse
    same = assent(parse) == "no" or search(patterns.THE_SAME_ORDER, parse.text)
    if not same and (leans_yes(parse) or search(patterns.A_NEW_ORDER, parse.text)):
        _next_visitor(step)
    elif not same:
        return False
    elif step.withholding:
        ask_whose(step, held)
        return True
    earlier = with_menu(step.knowledge.parse(held), step.menu.words, step.ordering)
    note_restrictions(step, earlier)
    step.visit = replace(step.visit, lapsed=False, question=None)
    take_wishes(step, earlier)
    return True


def _is_harmless(step: StepContext) -> bool:
    parse = step.parse
    if parse.has(Act.CHECK, Act.GO_ON, Act.RESTRICTION) or step.meant().has_values:
        return False
    steers = parse.does(Act.WAIT, Act.CANCEL, Act.START_OVER, Act.PERSON, Act.ABILITIES)
    greets = parse.only(Act.GREETING, beside=(Act.ASIDE,))
    asks = parse.has(*ASKING) and not wishes(parse)
    if steers or greets or asks or is_leaving(parse):
        return True
    topics = [] if _is_asked_whose(step) else answering.find(step, parse)[0]
    return bool(topics) and step.form not in topics


def _gives_up(step: StepContext) -> bool:
    disowns = step.parse.does(Act.NO, Act.SKIP, Act.UNSURE, Act.DISPUTE)
    return disowns or step.visit.misses + 1 >= MOST_TRIES


def _start_afresh(step: StepContext, held: Parse) -> None:
    form, draft = step.form, step.draft
    _next_visitor(step)
    step.say(step.wording.starting_over)
    note_restrictions(step, held)
    theirs = {name: value for name, value in draft.values.items() if name in draft.unproven}
    step.visit = replace(step.visit, drafts=(Draft(step.new_id(), form.name, theirs),))
    return take_wishes(step, held) if step.ordering else open_form(step, form, held)


def _next_visitor(step: StepContext) -> None:
    """If it is the same one after all, their allergy must not be lost in silence."""
    had_restrictions = bool(step.visit.restrictions)
    end_visit(step)
    step.visit = replace(step.visit, restrictions_dropped=had_restrictions)


def _welcome_back(step: StepContext, held: str) -> None:
    """What they asked for before they were asked for the name is done now."""
    _, proof = proof_slot(step) or (None, None)
    step.visit = replace(step.visit, lapsed=False, verified=True, question=None, misses=0)
    step.draft = replace(step.draft, unproven=frozenset())
    for parse in (step.parse, step.knowledge.parse(held)):
        note_restrictions(step, parse)
        if step.ordering and parse is not step.parse:
            return take_wishes(step, parse)
        understood = meant(parse, step.context())
        if parse is step.parse:  # the name, or a part of it, is no correction of the name
            given = tuple(given for given in understood.given if given.slot != proof)
            understood = replace(understood, given=given, unplaced=(), leftovers=())
        elif proof and not understood.has_values and _is_bare_name(step, proof, held):
            clarify(step, options_question(step, proof, [held.strip(". ")], step.wording.offer))
            break
        take(step, understood)
        keep_leftovers(step, understood, parse.text)
    return advance(step)


def _is_bare_name(step: StepContext, slot: Slot, text: str) -> bool:
    """It may have been meant to correct the name, or only to show whose the draft is."""
    if slot.type != "name" or slot.secret or any(word.islower() for word in text.split()):
        return False
    given = understand(text, replace(step.context(slot.name), values={}, recent=())).given
    return any(words(str(name)) == words(text) for g in given for name in g.options)
