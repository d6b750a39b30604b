"""A turn while a form is open."""

import re

from appliance.dialogue import answering, confirming
from appliance.dialogue.advancing import advance, offer_to_go_back, resume
from appliance.dialogue.escalation import PATIENCE, hand_over
from appliance.dialogue.filling import (
    MOST_CHOICES_SPOKEN,
    doubt,
    forget,
    in_words,
    not_listed,
    slot_question,
    spelling_question,
    store,
    take,
)
from appliance.dialogue.matching.topics import Topic
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Turn
from appliance.dialogue.secrets import SECRET, for_the_record
from appliance.dialogue.state import Draft, Question
from appliance.language.en import intents
from appliance.language.en.slots.mentions import Context, names_of
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.spoken import listed
from appliance.language.en.text import Value, content_words, search, words
from appliance.language.en.values.times import day_half
from appliance.settings.agent import Answer
from appliance.settings.forms import Form, Slot
from appliance.settings.template import fill

LONGEST_TEXT = 300


def pursue(move: Move, topics: list[Topic], text: str, whole: str) -> None:
    """Act on what `answering.find` found."""
    move.note(last_asked=whole, misses=0)
    if len(topics) > 1:
        answering.ask_which(move, text, *topics)
    elif isinstance(topics[0], Answer):
        answering.give(move, topics[0], text)
    else:
        _open(move, topics[0], text)


def _open(move: Move, form: Form, text: str) -> None:
    question, drafts = move.visit.question, move.visit.drafts
    if question and question.kind == "which answer":
        text = question.about or text
    aside = [draft for draft in drafts if draft.form != form.name]
    draft = next((d for d in drafts if d.form == form.name), None)
    said = for_the_record(move, text)
    draft = draft or Draft(move.new_id(), form.name, visitor_said=(said,))
    move.note(drafts=(*aside, draft), question=None, last_asked="")
    move.account(form=form.name)
    take(move, understand(text, _context(move)))
    if any(slot.secret and slot.name in move.draft.values for slot in form.slots):
        move.amend(visitor_said=(*move.draft.visitor_said[:-1], SECRET))
    if form.needs_person:
        hand_over(move, "the form needs a person", text)
    else:
        advance(move)


def _asked_slot(move: Move) -> Slot | None:
    question = move.visit.question
    return move.form.slot(question.slot) if question and question.slot and question.heard else None


def _context(move: Move, asked: str | None = None) -> Context:
    slot, draft = _asked_slot(move), move.draft
    asked = asked or (slot.name if slot else "")
    menus = move.knowledge.menus[draft.form]
    broke_in = move.visit.question is not None and not move.visit.question.heard
    return Context(move.form, menus, move.now, draft.values, asked, draft.recent, broke_in)


def take_turn(move: Move, turn: Turn, text: str) -> bool:
    """Returns False for a question that the file has no answer to."""
    if _steers(move, text) or _picks_option(move, text):
        return True
    understood = understand(turn.text, _context(move))
    if _checks_read_back(move, understood, text):
        advance(move)
        return True
    if _is_aside(move, understood, text):
        topics, whole = answering.find(move, turn.text)
        if topics and move.form not in topics:
            pursue(move, topics, turn.text, whole)
            return True
        if _asks_fact(move, understood, text):
            return _lists_choices(move, understood)
    misses = move.visit.misses
    if _fills(move, understood, turn, text) or _reopens(move, understood, text):
        move.note(misses=0, last_asked="")
        _go_on(move, turn.text)
    elif not _replies(move, turn, text):
        _miss(move, understood, text)
    if move.visit.misses > misses and move.visit.misses >= PATIENCE:
        hand_over(move, "not understood", turn.text)
    return True


def _steers(move: Move, text: str) -> bool:
    question = move.visit.question
    asked_to_cancel = question is not None and question.kind == "cancel"
    if intents.cancels(text, move.form.name) or (asked_to_cancel and intents.assent(text) == "yes"):
        move.close("cancelled")
        move.say(move.wording.cancelled)
        offer_to_go_back(move)
    elif asked_to_cancel and intents.assent(text) == "doubtful":
        if not hand_over(move, "unclear whether it was called off", text):
            move.ask(Question("cancel", fill(move.wording.cancel_it, form=move.form.name)))
    elif intents.starts_over(text):
        form = move.form
        move.close("cancelled")
        move.say(move.wording.starting_over)
        _open(move, form, "")
    elif intents.asks_to_wait(text):
        confirming.freeze(move)
        move.note(patient=True)
        move.say(move.wording.on_hold if move.draft.read_back else "")
        move.say(move.wording.take_your_time)
    elif intents.asks_to_go_on(text):
        advance(move)
    else:
        return False
    return True


def _picks_option(move: Move, text: str) -> bool:
    question = move.visit.question
    if not question or not question.options or question.kind == "which answer":
        return False
    index = intents.picks(text, len(question.options))
    if question.kind == "which slot":
        slots = [move.form.slot(str(name)) for name in question.options]
        named = [slot for slot in slots if search(names_of(slot), text)]
        if index is None and (len(named) != 1 or search(r"\d", text)):
            return False
        slot = named[0] if index is None else slots[index]
        take(move, understand(question.about, _context(move, slot.name)))
    else:
        slot = move.form.slot(question.slot)
        fitting = [option for option in question.options if _describes(move, text, slot, option)]
        if len(fitting) == 1:
            index = question.options.index(fitting[0])
        elif (
            len(question.options) == 1 and intents.is_only_assent(text) and intents.leans_yes(text)
        ):
            index = 0
        if index is None or not question.heard:
            return False
        store(move, slot, question.options[index])
    _go_on(move, text)
    return True


def _describes(move: Move, text: str, slot: Slot, option: Value) -> bool:
    """Whether "the evening" or "in January" fits an option."""
    said = content_words(text) or [word for word in words(text) if word == "am"]
    if slot.type == "time" and (half := day_half(text)) and not search(r"\d", text):
        said = ["am" if half == "am" else "pm"]
    said = [word.removesuffix("s") for word in said if word != "1" or len(said) == 1]
    described = {word.removesuffix("s") for word in words(in_words(move, slot, option))}
    return bool(said) and set(said) <= described and not search(r"\bnot\b", text)


def _checks_read_back(move: Move, understood: Understanding, text: str) -> bool:
    """ "Is that on Wednesday?" and "what time did you say?" change nothing."""
    question = move.visit.question
    if not question or question.kind != "confirm" or move.visit.lapsed:
        return False
    return intents.asks_what_was_said(text) and not set(understood.rest) - {"correct"}


def _asks_fact(move: Move, understood: Understanding, text: str) -> bool:
    if not intents.is_question(text):
        return False
    foreign = set(answering.foreign_words(understood.rest, move.form)) - answering.ALTERING
    return bool(
        foreign or not understood.has_values or search(r"\b(?:how much|what)\b(?! about)", text)
    )


def _is_aside(move: Move, understood: Understanding, text: str) -> bool:
    """Whether the turn may be about something else than this form's values."""
    question, slot = move.visit.question, _asked_slot(move)
    if intents.is_only_assent(text):
        return False
    if question and question.kind == "which answer":
        return True
    if move.visit.last_asked and search(r"^(?:and|(?:and )?what about)\b", text):
        return True
    if answering.ALTERING.intersection(understood.rest) and not search("^(?:wh|how)", text):
        return False  # it is this form that they want to change, and not one made earlier
    if intents.is_question(text):
        return True
    if slot and slot.type == "text":
        return False
    foreign = answering.foreign_words(understood.rest, move.form)
    if search(r"^(?:can|could|may) (?:i|we)\b", text) and foreign:
        return True
    if understood.has_values:
        return len(foreign) > 1 and not understood.correcting and not _gives(understood, slot)
    return not (understood.named and (understood.correcting or not foreign))


def _gives(understood: Understanding, slot: Slot | None) -> bool:
    return any(given.slot == slot for given in understood.given)


def _lists_choices(move: Move, understood: Understanding) -> bool:
    """Answers "what sizes are there?". A list of people's names is never read out."""
    asked = _asked_slot(move)
    wanted = {word.removesuffix("s") for word in understood.rest} - {"choice", "option", "kind"}
    named = [s for s in move.form.slots if s in understood.named or {s.spoken} == wanted]
    slot = named[0] if named else asked if not wanted else None
    if understood.has_values or not slot or slot.type != "choice" or slot.secret:
        return False
    choices = move.knowledge.menus[move.form.name][slot.name].values
    if not 0 < len(choices) <= 2 * MOST_CHOICES_SPOKEN:
        return False
    move.say(fill(move.wording.choices_are, options=listed(choices, "and")))
    resume(move)
    return True


def _fills(move: Move, understood: Understanding, turn: Turn, text: str) -> bool:
    slot = _asked_slot(move)
    if slot and not slot.required and slot.type != "yes/no" and intents.skips(text):
        forget(move, slot)
        move.amend(skipped=move.draft.skipped | {slot.name})
        return True
    corrects = understood.correcting and len(understood.rest) < 2
    if slot and slot.type == "text" and not (corrects and (understood.given or understood.named)):
        if intents.is_only_assent(text):
            return False
        store(
            move,
            slot,
            re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", turn.text)[:LONGEST_TEXT].strip(" ."),
        )
        return True
    if slot and slot.type == "name" and intents.may_cancel(text):
        return False
    if slot and slot.type == "yes/no" and not _gives(understood, slot):
        refused = intents.assent(text) == "no" and not understood.has_values
        if refused or intents.leans_yes(text):
            store(move, slot, not refused)
            take(move, understood)
            return True
    if understood.has_values:
        take(move, understood)
    return understood.has_values


def _reopens(move: Move, understood: Understanding, text: str) -> bool:
    """As in "the time is wrong"."""
    question = move.visit.question
    expected = question and question.kind in ("change", "confirm") and not intents.leans_yes(text)
    slots = [slot for slot in understood.named if slot != _asked_slot(move)]
    if not slots or not (understood.correcting or expected):
        return False
    for slot in slots:
        if not slot.required and search(
            r"\b(?:no|without|remove|drop) (?:the )?" + names_of(slot), text
        ):
            forget(move, slot)
            move.amend(skipped=move.draft.skipped | {slot.name})
            move.say(fill(move.wording.removed, label=slot.spoken))
        elif slot.type == "name" and slot.name in move.draft.values and not search("change", text):
            doubt(move, spelling_question(move, slot))
        else:
            doubt(move, slot_question(move, slot))
    return True


def _go_on(move: Move, text: str) -> None:
    corrections = move.draft.corrections
    repeated = corrections and corrections.count(corrections[-1]) >= PATIENCE
    if not (repeated and hand_over(move, "the same correction a third time", text)):
        advance(move)


def _replies(move: Move, turn: Turn, text: str) -> bool:
    """Take a turn with no values as the reply to a question that wants a yes or a no."""
    question, assent = move.visit.question, intents.assent(text)
    kind = question.kind if question else "go back"
    if intents.may_cancel(text) and not search(r"\b(?:don't|not) cancel", text):
        confirming.freeze(move)
        unclear = move.draft.read_back and assent == "doubtful"
        if not (unclear and hand_over(move, "unclear whether it was called off", turn.text)):
            move.ask(Question("cancel", fill(move.wording.cancel_it, form=move.form.name)))
    elif kind == "confirm":
        return confirming.answer(move, turn, text)
    elif kind == "go back" and assent == "no":
        move.ask(Question("cancel", fill(move.wording.cancel_it, form=move.form.name)))
    elif kind in ("go back", "cancel", "change") and (assent or intents.skips(text)):
        if kind == "change" and not (intents.leans_yes(text) or search("nothing", text)):
            return False
        advance(move)
    elif question and question.options and question.slot and assent == "no":
        move.ask(slot_question(move, move.form.slot(question.slot)))
    elif question and (not question.heard or intents.is_greeting(text) or intents.is_thanks(text)):
        resume(move)
    else:
        return False
    return True


def _miss(move: Move, understood: Understanding, text: str) -> None:
    slot, question = _asked_slot(move), move.visit.question
    move.note(misses=move.visit.misses + 1)
    correcting = understood.correcting or (question and question.kind == "change")
    missed = bool(correcting and move.draft.values) and not intents.is_only_assent(text)
    move.account(route="not understood", correction_missed=missed)
    menu = move.knowledge.menus[move.form.name].get(slot.name) if slot else None
    if slot and menu and answering.foreign_words(understood.rest, move.form):
        move.say(not_listed(move, slot))
    elif not intents.is_only_assent(text):
        move.say(move.wording.pardon)
    if question and question.kind == "which slot":
        move.note(question=None)  # the number may have been a noise; the read-back will show
    resume(move)
