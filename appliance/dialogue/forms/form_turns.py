"""A turn while a form is open."""

import re
from dataclasses import replace

from appliance.dialogue.answers import answering
from appliance.dialogue.answers.topics import Topic
from appliance.dialogue.answers.triggers import opening_acts
from appliance.dialogue.bookings import wishing
from appliance.dialogue.forms import confirming, next_best, restrictions, steering
from appliance.dialogue.forms.advancing import advance, resume
from appliance.dialogue.forms.filling import (
    clarify,
    forget,
    in_words,
    misheard_question,
    not_listed,
    options_question,
    put,
    slot_question,
    store,
    take,
)
from appliance.dialogue.forms.listing import tell_choices
from appliance.dialogue.forms.secrets import SECRET, for_the_record, has_password, secret_slots
from appliance.dialogue.protocol import Turn
from appliance.dialogue.skills.handover import PATIENCE, hand_over
from appliance.dialogue.state import Draft
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import assent, is_only_assent, leans_yes
from appliance.language.en.phrases import ALLERGIES, ALTERING, EXCEPTING, FOLLOWING_UP, NEGATING
from appliance.language.en.slots.leftovers import foreign_words
from appliance.language.en.slots.limits import in_range
from appliance.language.en.slots.meant import meant, wishes
from appliance.language.en.slots.mentions import names_of
from appliance.language.en.slots.unasked import unasked
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.text import Values, normalise, search
from appliance.language.en.values import picks
from appliance.language.parse import ASKING, SUBSTANCE, Act, Parse
from appliance.settings.agent import Answer
from appliance.settings.forms import Form, Slot
from appliance.settings.template import fill

LONGEST_TEXT = 300


def take_up(step: StepContext, topics: list[Topic], whole: str) -> None:
    """Act on what `answering.find` found."""
    step.visit = replace(step.visit, last_asked=whole, misses=0)
    question = step.visit.question
    if len(topics) > 1:
        answering.ask_which(step, step.parse.text, *topics)
    elif isinstance(topics[0], Answer):
        answering.give(step, topics[0])
    elif question and question.kind == "which answer" and question.about:
        open_form(step, topics[0], step.knowledge.parse(question.about))
    else:
        open_form(step, topics[0], step.parse)


def open_draft(step: StepContext, form: Form, parse: Parse) -> None:
    """A new one, or the one that was put aside."""
    drafts = step.visit.drafts
    aside = [draft for draft in drafts if draft.form != form.name]
    earlier = next((d for d in drafts if d.form == form.name), None)
    said = for_the_record(step, parse.text)  # the form that is left may have a password too
    draft = earlier or Draft(step.new_id(), form.name)
    step.visit = replace(step.visit, drafts=(*aside, draft), question=None, last_asked="")
    step.visit = replace(step.visit, backed_out=False)
    if earlier is None:
        step.draft = replace(draft, visitor_said=(SECRET if has_password(step) else said,))
    step.routed = replace(step.routed, form=form.name)


def open_form(step: StepContext, form: Form, parse: Parse, facts: Values | None = None) -> None:
    """`facts` are those that the visitor has given for another errand."""
    open_draft(step, form, parse)
    if step.withholding:
        return advance(step)
    also = opening_acts(step, form, parse)
    if not (also or (form.schedules and wishing.asks_for_times(step, parse))):
        answering.answer_by_the_way(step, parse)
    if facts and not form.is_errand:
        put(step, {**facts, **step.draft.values})
    if form.does and not wishing.is_plain(step, parse.text):
        understood = wishing.opens(step, parse, facts or {})
    else:
        take(step, understood := meant(parse, step.context(), also))
        if form.does:
            wishing.take_bare_name(step, parse.text)
    keep_leftovers(step, understood, parse.text)
    if any(slot.secret and slot.name in step.draft.values for slot in form.slots):
        step.draft = replace(step.draft, visitor_said=(*step.draft.visitor_said[:-1], SECRET))
    if form.needs_person:
        hand_over(step, "the form needs a person")
    else:
        advance(step)
    return None


def take_turn(step: StepContext, turn: Turn) -> bool:
    """Returns False for a question that the file has no answer to."""
    parse = step.parse
    if _picks_option(step):
        return True
    understood = step.meant()
    if confirming.agrees(step):
        return confirming.answer(step, turn, "yes")
    if not understood.has_values and steering.steers(step):
        return True
    if parse.has(Act.CHECK) and not understood.has_values and step.draft.values:
        advance(step)
        return True
    if _is_aside(step, understood):
        topics, whole = answering.find(step, parse)
        if topics and step.form not in topics:
            take_up(step, topics, whole)
            return True
        asks = parse.has(*ASKING, Act.PERSON)
        if step.asked_slot and step.asked_slot.type == "text":
            asks = bool(search(patterns.OPEN_QUESTION, parse.text))
        if asks and not understood.has_values:
            return tell_choices(step)
    misses, before = step.visit.misses, step.context()
    if _fills(step, understood) or _reopens(step, understood):
        next_best.remember(step, turn, before)
        step.visit = replace(step.visit, misses=0, last_asked="")
        _go_on(step)
    elif step.noted:
        advance(step)
    elif not steering.replies(step, turn, understood):
        _miss(step, understood)
    if step.visit.misses > misses and step.visit.misses >= PATIENCE:
        steering.give_way(step, "not understood")
    return True


def _picks_option(step: StepContext) -> bool:
    question, parse = step.visit.question, step.parse
    if not question or not question.options or not (question.slot or question.kind == "which slot"):
        return False
    if parse.has(Act.QUESTION, Act.RESTRICTION):
        return False
    if question.if_declined and not is_only_assent(parse):
        return False  # a number that is said again is no description of the guess
    text = normalise(parse.keeping(wishes(parse) or parse.clauses).text)
    index = picks.by_place(text, len(question.options))
    if question.kind == "which slot":
        slots = [step.form.slot(str(name)) for name in question.options]
        named = [slot for slot in slots if search(names_of(slot), text)]
        if index is None and (len(named) != 1 or search(r"\d", text)):
            return False
        slot = named[0] if index is None else slots[index]
        take(step, understand(question.about, step.context(slot.name)))
    else:
        slot = step.form.slot(question.slot)
        options = [in_words(step, slot, option) for option in question.options]
        if (described := picks.by_description(text, options, slot.type == "time")) is not None:
            # Where any minute can be booked, "nine" is not the 9:30 that was offered.
            if step.form.booking.any_time and slot.type == "time" and step.meant().has_values:
                return False
            index = described
        elif len(options) == 1 and is_only_assent(parse) and leans_yes(parse):
            index = 0
        if index is None or not question.heard:
            return False
        store(step, slot, question.options[index])
    _go_on(step)
    return True


def _is_aside(step: StepContext, understood: Understanding) -> bool:
    """Whether the turn may be about something else than this form's values."""
    question, slot, parse = step.visit.question, step.asked_slot, step.parse
    if not parse.has(*SUBSTANCE, Act.PERSON):
        return False
    if question and question.kind == "which answer":
        return True
    if step.visit.last_asked and FOLLOWING_UP.open(parse.text):
        return True
    if parse.has(*ASKING, Act.PERSON) and not understood.has_values:
        return not (slot and slot.type == "text" and wishes(parse))
    if question and question.kind == "confirm" and parse.has(Act.YES) and not parse.has(*ASKING):
        return False  # "yes, outside" adds to what was read back, and asks nothing about parking
    if ALTERING.found_in(parse.text) or (slot and slot.type == "text") or step.noted:
        return False  # it is this form that they want to change, and not one made earlier
    foreign = foreign_words(understood.rest, step.form)
    if understood.has_values:
        mends = understood.correcting or _gives(understood, slot)
        # Whoever gives their own number is not asking for this place's.
        dictates = not parse.has(*ASKING) and any(g.slot.type == "digits" for g in understood.given)
        return bool(understood.leftovers) and len(foreign) > 1 and not (mends or dictates)
    worded = not all(word.isdigit() for word in understood.rest)
    return bool(wishes(parse) and worded) and not (
        understood.named and (understood.correcting or not foreign)
    )


def _gives(understood: Understanding, slot: Slot | None) -> bool:
    return any(given.slot == slot for given in understood.given)


def _fills(step: StepContext, understood: Understanding) -> bool:
    slot, parse = step.asked_slot, step.parse
    declines = parse.only(Act.SKIP, Act.NO, Act.FINISHED, Act.UNSURE, beside=(Act.YES,))
    if slot and not slot.required and slot.type != "yes/no" and declines and not understood.given:
        forget(step, slot)
        step.draft = replace(step.draft, skipped=step.draft.skipped | {slot.name})
        return True
    corrects = understood.correcting and len(understood.rest) < 2
    if slot and slot.type == "text" and not (corrects and (understood.given or understood.named)):
        if not is_only_assent(parse):
            text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", parse.text)
            store(step, slot, text[:LONGEST_TEXT].strip(" ."))
        return not is_only_assent(parse)
    flagged = slot and slot.type == "yes/no" and _answers_flag(step, slot, understood)
    if understood.has_values:
        answering.answer_by_the_way(step, parse)
        take(step, understood if wishes(parse) else _offer_changes(step, understood))
    if understood.has_values or (flagged and parse.has(Act.YES, Act.NO)):
        keep_leftovers(step, understood)
    return understood.has_values or bool(flagged)


def _offer_changes(step: StepContext, understood: Understanding) -> Understanding:
    """ "Is Thursday free?" replaces no Friday unasked. Returns what is left to take."""
    held, today, kept = step.draft.values, step.now.date(), []
    asks = step.parse.has(Act.AVAILABILITY)
    for given in understood.given:
        others = [o for o in given.options if in_range(given.slot, o, today)]
        filled = given.slot.name in held and given.slot != step.asked_slot
        if asks and filled and others and held[given.slot.name] not in others:
            clarify(step, options_question(step, given.slot, others, step.wording.offer))
        else:
            kept.append(given)
    return replace(understood, given=tuple(kept))


def _answers_flag(step: StepContext, slot: Slot, understood: Understanding) -> bool:
    """ "No, just nuts" is no plain no, and "I'm allergic to nuts" is a yes to "Any allergies?"."""
    parse = step.parse
    if ALLERGIES.found_in(f"{slot.spoken} {slot.question}"):
        more = [clause for clause in parse.of(Act.WISH, Act.ASIDE) if not understood.has_values]
        for clause in more if leans_yes(parse) else ():
            restrictions.keep(step, clause.text)
        if step.noted:
            store(step, slot, True)
            return True
    if _gives(understood, slot):
        return False
    refused = assent(parse) == "no" or (parse.only(Act.SKIP) and search(patterns.NONE, parse.text))
    if refused and not (understood.leftovers or wishes(parse) or EXCEPTING.found_in(parse.text)):
        store(step, slot, False)
        return True
    # "Deliver it, please" answers "is it for delivery?".
    echoes = search(rf"\b{re.escape(slot.spoken[:6])}", parse.keeping(wishes(parse)).text)
    agrees = leans_yes(parse) or bool(echoes and not (refused or NEGATING.found_in(parse.text)))
    if agrees:
        store(step, slot, True)
    return agrees


def _names_leftovers(step: StepContext) -> bool:
    return step.form.name_leftovers and not step.secret_spoken


def keep_leftovers(step: StepContext, understood: Understanding, said: str = "") -> None:
    """`said` is the turn that was understood, if it is an earlier one."""
    idle = unasked(understood, normalise(said or step.parse.text), step.form)
    names = (str(v) for name, v in step.draft.values.items() if step.form.slot(name).type == "name")
    told = " ".join((*step.visit.restrictions, *names)).lower()
    left = [p for p in understood.leftovers if p.lower() not in told and p not in idle]
    if left and secret_slots(step.settings):
        left = [step.wording.some_of_that]  # words that were not understood may be a secret
    if left and _names_leftovers(step):
        untaken = tuple(dict.fromkeys((*step.draft.untaken, *left)))
        step.draft = replace(step.draft, untaken=untaken, read_back=None)


def _reopens(step: StepContext, understood: Understanding) -> bool:
    """As in "the time is wrong"."""
    question, text = step.visit.question, normalise(step.parse.text)
    expected = question and question.kind in ("change", "confirm") and not leans_yes(step.parse)
    slots = [slot for slot in understood.named if slot != step.asked_slot]
    # "The name is wrong" is about the slot that is called so, and not the doctor's name too.
    labelled = {slot.type for slot in slots if search(rf"\b{re.escape(slot.spoken)}\b", text)}
    slots = [s for s in slots if s.type not in labelled or search(re.escape(s.spoken), text)]
    if not slots or not (understood.correcting or expected):
        return False
    for slot in slots:
        misheard = slot.name in step.draft.values and not search(patterns.CHANGE, text)
        if not slot.required and search(patterns.REMOVING + names_of(slot), text):
            forget(step, slot)
            step.draft = replace(step.draft, skipped=step.draft.skipped | {slot.name})
            step.say(fill(step.wording.removed, label=slot.spoken))
        elif misheard:
            clarify(step, misheard_question(step, slot))
        else:
            clarify(step, slot_question(step, slot))
    return True


def _go_on(step: StepContext) -> None:
    corrections = step.draft.corrections
    repeated = corrections and corrections.count(corrections[-1]) >= PATIENCE
    if not (repeated and hand_over(step, "the same correction a third time")):
        advance(step)


def _miss(step: StepContext, understood: Understanding) -> None:
    slot, question = step.asked_slot, step.visit.question
    mere = is_only_assent(step.parse)
    step.visit = replace(step.visit, misses=step.visit.misses + 1)
    correcting = understood.correcting or (question and question.kind == "change")
    missed = bool(correcting and step.draft.values) and not mere
    step.routed = replace(step.routed, route="not understood", correction_missed=missed)
    menu = step.knowledge.menus[step.form.name].get(slot.name) if slot else None
    if slot and slot.required and step.parse.does(Act.SKIP):
        step.say(fill(step.wording.needed, label=slot.spoken))
    elif slot and menu and understood.leftovers:
        step.say(not_listed(step, slot))
    elif understood.leftovers and _names_leftovers(step) and (not slot or slot.type == "yes/no"):
        keep_leftovers(step, understood)
        return advance(step)
    elif not mere:
        step.say(step.wording.pardon)
    if question and question.kind == "which slot":
        step.clear_question()  # the number may have been a noise; the read-back will show
    return resume(step)
