"""A turn while a form is open."""

import re
from dataclasses import replace

from appliance.dialogue.answers import answering
from appliance.dialogue.answers.topics import Topic
from appliance.dialogue.answers.triggers import opening_acts
from appliance.dialogue.forms import confirming, restrictions, steering
from appliance.dialogue.forms.advancing import advance, resume
from appliance.dialogue.forms.filling import (
    doubt,
    forget,
    in_words,
    not_listed,
    options_question,
    slot_question,
    spelling_question,
    store,
    take,
)
from appliance.dialogue.forms.listing import tell_choices
from appliance.dialogue.forms.secrets import SECRET, for_the_record, secret_slots
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Turn
from appliance.dialogue.skills.handover import PATIENCE, hand_over
from appliance.dialogue.state import Draft
from appliance.language.en.assent import assent, is_only_assent, leans_yes
from appliance.language.en.phrases import ALLERGIES, ALTERING, EXCEPTING, FOLLOWING_UP, NEGATING
from appliance.language.en.slots.leftovers import foreign_words
from appliance.language.en.slots.limits import in_range
from appliance.language.en.slots.meant import meant, wishes
from appliance.language.en.slots.mentions import names_of
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.text import normalise, search
from appliance.language.en.values import picks
from appliance.language.parse import ASKING, SUBSTANCE, Act, Parse
from appliance.settings.agent import Answer
from appliance.settings.forms import Form, Slot
from appliance.settings.template import fill

LONGEST_TEXT = 300
_OPEN_QUESTION = r"^\W*(?:\w+,? )?(?:wh(?:at|en|ere|ich|o|y)|how)\b"


def pursue(move: Move, topics: list[Topic], whole: str) -> None:
    """Act on what `answering.find` found."""
    move.note(last_asked=whole, misses=0)
    question = move.visit.question
    if len(topics) > 1:
        answering.ask_which(move, move.parse.text, *topics)
    elif isinstance(topics[0], Answer):
        answering.give(move, topics[0])
    elif question and question.kind == "which answer" and question.about:
        open_form(move, topics[0], move.knowledge.parse(question.about))
    else:
        open_form(move, topics[0], move.parse)


def open_form(move: Move, form: Form, parse: Parse) -> None:
    drafts = move.visit.drafts
    aside = [draft for draft in drafts if draft.form != form.name]
    draft = next((d for d in drafts if d.form == form.name), None)
    said = for_the_record(move, parse.text)
    draft = draft or Draft(move.new_id(), form.name, visitor_said=(said,))
    move.note(drafts=(*aside, draft), question=None, last_asked="")
    move.account(form=form.name)
    if move.withholding:
        return advance(move)
    also = opening_acts(move, form, parse)
    understood = meant(parse, move.context(), also)
    if not also:
        answering.answer_by_the_way(move, parse)
    take(move, understood)
    keep_leftovers(move, understood)
    if any(slot.secret and slot.name in move.draft.values for slot in form.slots):
        move.amend(visitor_said=(*move.draft.visitor_said[:-1], SECRET))
    if form.needs_person:
        hand_over(move, "the form needs a person")
    else:
        advance(move)
    return None


def take_turn(move: Move, turn: Turn) -> bool:
    """Returns False for a question that the file has no answer to."""
    parse = move.parse
    if _picks_option(move):
        return True
    understood = meant(parse, move.context())
    if confirming.agrees(move, understood):
        return confirming.answer(move, turn, "yes")
    if not understood.has_values and steering.steers(move):
        return True
    if parse.has(Act.CHECK) and not understood.has_values and move.draft.values:
        advance(move)
        return True
    if _is_aside(move, understood):
        topics, whole = answering.find(move, parse)
        if topics and move.form not in topics:
            pursue(move, topics, whole)
            return True
        describing = move.asked_slot and move.asked_slot.type == "text"
        asks = search(_OPEN_QUESTION, parse.text) if describing else parse.has(*ASKING, Act.PERSON)
        if asks and not understood.has_values:
            return tell_choices(move)
    misses = move.visit.misses
    if _fills(move, understood) or _reopens(move, understood):
        move.note(misses=0, last_asked="")
        _go_on(move)
    elif move.noted:
        advance(move)
    elif not steering.replies(move, turn, understood):
        _miss(move, understood)
    if move.visit.misses > misses and move.visit.misses >= PATIENCE:
        hand_over(move, "not understood")
    return True


def _picks_option(move: Move) -> bool:
    question, parse = move.visit.question, move.parse
    if not question or not question.options or question.kind == "which answer":
        return False
    if parse.has(Act.QUESTION, Act.RESTRICTION):
        return False
    text = normalise(parse.keeping(wishes(parse) or parse.clauses).text)
    index = picks.by_place(text, len(question.options))
    if question.kind == "which slot":
        slots = [move.form.slot(str(name)) for name in question.options]
        named = [slot for slot in slots if search(names_of(slot), text)]
        if index is None and (len(named) != 1 or search(r"\d", text)):
            return False
        slot = named[0] if index is None else slots[index]
        take(move, understand(question.about, move.context(slot.name)))
    else:
        slot = move.form.slot(question.slot)
        options = [in_words(move, slot, option) for option in question.options]
        if (described := picks.by_description(text, options, slot.type == "time")) is not None:
            index = described
        elif len(options) == 1 and is_only_assent(parse) and leans_yes(parse):
            index = 0
        if index is None or not question.heard:
            return False
        store(move, slot, question.options[index])
    _go_on(move)
    return True


def _is_aside(move: Move, understood: Understanding) -> bool:
    """Whether the turn may be about something else than this form's values."""
    question, slot, parse = move.visit.question, move.asked_slot, move.parse
    if not parse.has(*SUBSTANCE, Act.PERSON):
        return False
    if question and question.kind == "which answer":
        return True
    if move.visit.last_asked and FOLLOWING_UP.open(parse.text):
        return True
    if parse.has(*ASKING, Act.PERSON) and not understood.has_values:
        return not (slot and slot.type == "text" and wishes(parse))
    if ALTERING.found_in(parse.text) or (slot and slot.type == "text") or move.noted:
        return False  # it is this form that they want to change, and not one made earlier
    foreign = foreign_words(understood.rest, move.form)
    if understood.has_values:
        mends = understood.correcting or _gives(understood, slot)
        return bool(understood.leftovers) and len(foreign) > 1 and not mends
    worded = not all(word.isdigit() for word in understood.rest)
    return bool(wishes(parse) and worded) and not (
        understood.named and (understood.correcting or not foreign)
    )


def _gives(understood: Understanding, slot: Slot | None) -> bool:
    return any(given.slot == slot for given in understood.given)


def _fills(move: Move, understood: Understanding) -> bool:
    slot, parse = move.asked_slot, move.parse
    declines = parse.only(Act.SKIP, Act.NO, Act.FINISHED, Act.UNSURE, beside=(Act.YES,))
    if slot and not slot.required and slot.type != "yes/no" and declines and not understood.given:
        forget(move, slot)
        move.amend(skipped=move.draft.skipped | {slot.name})
        return True
    corrects = understood.correcting and len(understood.rest) < 2
    if slot and slot.type == "text" and not (corrects and (understood.given or understood.named)):
        if not is_only_assent(parse):
            text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", parse.text)
            store(move, slot, text[:LONGEST_TEXT].strip(" ."))
        return not is_only_assent(parse)
    flagged = slot and slot.type == "yes/no" and _answers_flag(move, slot, understood)
    if understood.has_values:
        answering.answer_by_the_way(move, parse)
        take(move, understood if wishes(parse) else _offer_changes(move, understood))
    if understood.has_values or (flagged and parse.has(Act.YES, Act.NO)):
        keep_leftovers(move, understood)
    return understood.has_values or bool(flagged)


def _offer_changes(move: Move, understood: Understanding) -> Understanding:
    """ "Is Thursday free?" replaces no Friday unasked. Returns what is left to take."""
    held, today, kept = move.draft.values, move.now.date(), []
    asks = move.parse.has(Act.AVAILABILITY)
    for given in understood.given:
        others = [o for o in given.options if in_range(given.slot, o, today)]
        filled = given.slot.name in held and given.slot != move.asked_slot
        if asks and filled and others and held[given.slot.name] not in others:
            doubt(move, options_question(move, given.slot, others, move.wording.offer))
        else:
            kept.append(given)
    return replace(understood, given=tuple(kept))


def _answers_flag(move: Move, slot: Slot, understood: Understanding) -> bool:
    """ "No, just nuts" is no plain no, and "I'm allergic to nuts" is a yes to "Any allergies?"."""
    parse = move.parse
    if ALLERGIES.found_in(f"{slot.spoken} {slot.question}"):
        more = [clause for clause in parse.of(Act.WISH, Act.ASIDE) if not understood.has_values]
        for clause in more if leans_yes(parse) else ():
            restrictions.keep(move, clause.text)
        if move.noted:
            store(move, slot, True)
            return True
    if _gives(understood, slot):
        return False
    refused = assent(parse) == "no" or (parse.only(Act.SKIP) and search(r"\bno", parse.text))
    if refused and not (understood.leftovers or wishes(parse) or EXCEPTING.found_in(parse.text)):
        store(move, slot, False)
        return True
    # "Deliver it, please" answers "is it for delivery?".
    echoes = search(rf"\b{re.escape(slot.spoken[:6])}", parse.keeping(wishes(parse)).text)
    agrees = leans_yes(parse) or bool(echoes and not (refused or NEGATING.found_in(parse.text)))
    if agrees:
        store(move, slot, True)
    return agrees


def keep_leftovers(move: Move, understood: Understanding) -> None:
    told = " ".join(move.visit.restrictions).lower()
    left = [phrase for phrase in understood.leftovers if phrase.lower() not in told]
    if left and secret_slots(move.settings):
        left = [move.wording.some_of_that]  # words that were not understood may be a secret
    if left and not move.secret_spoken:
        move.amend(untaken=tuple(dict.fromkeys((*move.draft.untaken, *left))), read_back=None)


def _reopens(move: Move, understood: Understanding) -> bool:
    """As in "the time is wrong"."""
    question, text = move.visit.question, normalise(move.parse.text)
    expected = question and question.kind in ("change", "confirm") and not leans_yes(move.parse)
    slots = [slot for slot in understood.named if slot != move.asked_slot]
    if not slots or not (understood.correcting or expected):
        return False
    for slot in slots:
        removal = r"\b(?:no|without|remove|drop) (?:the )?" + names_of(slot)
        if not slot.required and search(removal, text):
            forget(move, slot)
            move.amend(skipped=move.draft.skipped | {slot.name})
            move.say(fill(move.wording.removed, label=slot.spoken))
        elif slot.type == "name" and slot.name in move.draft.values and not search("change", text):
            doubt(move, spelling_question(move, slot))
        else:
            doubt(move, slot_question(move, slot))
    return True


def _go_on(move: Move) -> None:
    corrections = move.draft.corrections
    repeated = corrections and corrections.count(corrections[-1]) >= PATIENCE
    if not (repeated and hand_over(move, "the same correction a third time")):
        advance(move)


def _miss(move: Move, understood: Understanding) -> None:
    slot, question = move.asked_slot, move.visit.question
    mere = is_only_assent(move.parse)
    move.note(misses=move.visit.misses + 1)
    correcting = understood.correcting or (question and question.kind == "change")
    missed = bool(correcting and move.draft.values) and not mere
    move.account(route="not understood", correction_missed=missed)
    menu = move.knowledge.menus[move.form.name].get(slot.name) if slot else None
    if slot and menu and understood.leftovers:
        move.say(not_listed(move, slot))
    elif understood.leftovers and not move.secret_spoken and (not slot or slot.type == "yes/no"):
        keep_leftovers(move, understood)
        return advance(move)
    elif not mere:
        move.say(move.wording.pardon)
    if question and question.kind == "which slot":
        move.note(question=None)  # the number may have been a noise; the read-back will show
    return resume(move)
