"""Puts what was understood into the draft. What is impossible or ambiguous becomes a question."""

from collections.abc import Sequence

from appliance.dialogue.move import Move
from appliance.dialogue.state import Question
from appliance.language.en.slots.limits import bounds, in_range, refusal, spoken
from appliance.language.en.slots.understanding import Given, Understanding
from appliance.language.en.spoken import listed
from appliance.language.en.text import Value
from appliance.language.en.values.directory import is_partial
from appliance.language.en.values.name_sounds import sound_the_same
from appliance.settings.forms import Slot
from appliance.settings.template import fill

MOST_OPTIONS_SPOKEN = 4
MOST_CHOICES_SPOKEN = 6


def in_words(move: Move, slot: Slot, value: Value) -> str:
    return spoken(slot, value, move.now.date(), move.wording)


def spoken_values(move: Move) -> dict[str, str]:
    values = move.draft.values
    return {s.name: in_words(move, s, values[s.name]) for s in move.form.slots if s.name in values}


def slot_question(move: Move, slot: Slot, preface: str = "") -> Question:
    asking = fill(
        slot.question or move.wording.ask_slot, **spoken_values(move) | {"label": slot.spoken}
    )
    return Question("slot", f"{preface} {asking}".strip(), slot.name)


def options_question(move: Move, slot: Slot, options: Sequence[Value], template: str) -> Question:
    if slot.secret or len(options) > MOST_OPTIONS_SPOKEN:
        return slot_question(move, slot, move.wording.pardon)
    text = fill(template, options=listed([in_words(move, slot, option) for option in options]))
    return Question("slot", text, slot.name, tuple(options))


def not_listed(move: Move, slot: Slot) -> str:
    said = slot.refusal or move.wording.not_a_choice
    values = move.knowledge.menus[move.form.name][slot.name].values
    if slot.type == "choice" and not slot.secret and 0 < len(values) <= MOST_CHOICES_SPOKEN:
        said += " " + fill(move.wording.choices_are, options=listed(values, "and"))
    return said


def doubt(move: Move, question: Question) -> None:
    others = [other for other in move.draft.doubts if other.slot != question.slot]
    move.amend(doubts=(*others, question), read_back=None)


def take(move: Move, understood: Understanding) -> None:
    before = move.draft.values
    if understood.several:
        move.say(fill(move.wording.one_at_a_time, label=understood.several.spoken))
        if understood.several.name in before and not understood.correcting:
            return
    move.amend(doubts=tuple(other for other in move.draft.doubts if other.slot))
    for given in understood.given:
        insists = understood.correcting and len(understood.given) == len(given.options) == 1
        if insists and before.get(given.slot.name) == given.options[0]:
            _insist(move, given.slot)
        elif given.slot.type == "digits" and len(given.options) == 1:
            _take_digits(move, given, understood.correcting)
        elif given.options and given.slot.type == "name" and _has_list(move, given.slot):
            _take_person(move, given, understood.correcting)
        else:
            _take_one(move, given)
    for written, slots in understood.unplaced:
        value = "that" if move.secret_spoken else written
        first, second = slots[:2]
        text = fill(move.wording.which_slot, value=value, first=first.spoken, second=second.spoken)
        doubt(move, Question("which slot", text, "", (first.name, second.name), written))
    if changed := [name for name, value in move.draft.values.items() if before.get(name) != value]:
        move.amend(recent=tuple(changed))


def spelling_question(move: Move, slot: Slot) -> Question:
    return Question("slot", fill(move.wording.spell_it, label=slot.spoken), slot.name)


def _insist(move: Move, slot: Slot) -> None:
    """They correct a value to what it already is, so it was probably misheard twice."""
    move.amend(corrections=(*move.draft.corrections, slot.name))
    move.account(correction_missed=True)
    if slot.type == "name":
        doubt(move, spelling_question(move, slot))
    else:
        store(move, slot, move.draft.values[slot.name])


def _take_one(move: Move, given: Given) -> None:
    slot, today = given.slot, move.now.date()
    options = [option for option in given.options if in_range(slot, option, today)]
    if len(options) > 1:
        options = [option for option in options if option not in given.denied] or options
        options = _in_same_half_of_day(slot, options, move.draft.values.get(slot.name))
    if len(options) == 1:
        store(move, slot, options[0])
    elif options:
        doubt(move, options_question(move, slot, options, move.wording.which_value))
    elif given.options:
        why = refusal(slot, given.options[-1], today, move.wording)
        doubt(move, slot_question(move, slot, why))
    elif given.unclear:
        doubt(move, (spelling_question if slot.type == "name" else slot_question)(move, slot))
    elif given.impossible and _has_list(move, slot):
        doubt(move, slot_question(move, slot, not_listed(move, slot)))
    elif given.impossible:
        doubt(move, slot_question(move, slot, fill(move.wording.impossible, label=slot.spoken)))
    else:
        _deny(move, given)


def _has_list(move: Move, slot: Slot) -> bool:
    return slot.name in move.knowledge.menus[move.form.name]


def _take_person(move: Move, given: Given, correcting: bool) -> None:
    """Nobody learns from a question who is on the list."""
    slot, question = given.slot, move.visit.question
    people = move.knowledge.menus[move.form.name][slot.name].people
    said = str(given.options[0])
    fitting = list(dict.fromkeys(p for option in given.options for p in people.find(str(option))))
    earlier = question.about if question and question.slot == slot.name else ""
    if earlier and is_partial(said) and not set(people.find(earlier)) <= set(fitting):
        joined = people.find(f"{said} {earlier}") or people.find(f"{earlier} {said}")
        if joined or not correcting:
            said, fitting = f"{said} {earlier}", joined
    if len(fitting) == 1:
        store(move, slot, fitting[0])
    elif not fitting:
        doubt(move, slot_question(move, slot, not_listed(move, slot)))
    elif len(given.options) > 1 and not sound_the_same(*fitting[:2]):
        doubt(move, slot_question(move, slot))
    elif is_partial(said):
        first = all(people.is_first_name(said, person) for person in fitting)
        text = move.wording.which_surname if first else move.wording.which_first_name
        doubt(move, Question("slot", text, slot.name, about=said))
    else:
        doubt(move, spelling_question(move, slot))


def _in_same_half_of_day(slot: Slot, options: list[Value], current: Value | None) -> list[Value]:
    """After 7 PM, "make it eight" is in the evening too."""
    if slot.type != "time" or current is None or len(options) != 2:
        return options
    hours = [int(str(clock)[:2]) for clock in (*options, current)]
    if abs(hours[0] - hours[1]) != 12:
        return options
    return [
        o for o, hour in zip(options, hours, strict=False) if abs(hour - hours[2]) <= 3
    ] or options


def _deny(move: Move, given: Given) -> None:
    slot, current = given.slot, move.draft.values.get(given.slot.name)
    if current is not None:
        alike = any(
            str(denied) in str(current) if slot.type in ("choice", "name") else denied == current
            for denied in given.denied
        )
        if not alike:
            return
        forget(move, slot)
        move.correct(slot.name)
    if not slot.required:
        move.amend(skipped=move.draft.skipped | {slot.name})
        if current is not None:
            move.say(fill(move.wording.removed, label=slot.spoken))


def _take_digits(move: Move, given: Given, correcting: bool) -> None:
    slot, digits = given.slot, str(given.options[0])
    least, _ = bounds(slot)
    partial, whole = move.draft.partial_digits, given.amends or move.draft.values.get(slot.name)
    question = move.visit.question
    asked_anew = question and question.slot == slot.name and not given.amends
    wrong = str(given.denied[0]) if given.denied else ""
    if len(digits) < least and wrong and wrong in str(whole or ""):
        digits = digits.join(str(whole).rsplit(wrong, 1))  # "444, not 555"
    elif len(digits) < least and partial and not (correcting or digits.startswith(partial)):
        digits = partial + digits
    elif len(digits) < least and whole and question and not (question.heard or correcting):
        digits = f"{whole}{digits}"  # they had only paused
    elif len(digits) < min(least, 5) and whole and not asked_anew:
        digits = str(whole)[: -len(digits)] + digits  # "no, it ends in 4 3"
    move.amend(partial_digits=digits if len(digits) < least else "")
    if len(digits) < least:
        doubt(
            move, Question("slot", fill(move.wording.rest_of_digits, label=slot.spoken), slot.name)
        )
    else:
        _take_one(move, Given(slot, (digits,)))


def store(move: Move, slot: Slot, value: Value) -> None:
    draft = move.draft
    move.amend(doubts=tuple(other for other in draft.doubts if other.slot != slot.name))
    if slot.name not in draft.values:
        move.note(interruptions=0)
    elif draft.values[slot.name] == value:
        return
    else:
        move.correct(slot.name)
        move.say(fill(move.wording.changed, label=slot.spoken, value=in_words(move, slot, value)))
    merged = {**draft.values, slot.name: value}
    ordered = {s.name: merged[s.name] for s in move.form.slots if s.name in merged}
    move.amend(values=ordered, recent=(slot.name,), read_back=None)


def forget(move: Move, slot: Slot) -> None:
    values = {name: value for name, value in move.draft.values.items() if name != slot.name}
    move.amend(values=values, read_back=None)
