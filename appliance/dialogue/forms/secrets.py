"""Tells which words may give away a secret slot's value."""

import re
from dataclasses import replace

from appliance.dialogue.step_context import StepContext
from appliance.language.en.slots.limits import spoken_end
from appliance.language.en.slots.understanding import understand
from appliance.language.en.text import normalise, search
from appliance.language.en.values.digits import as_dictation, find_digits
from appliance.settings import Settings
from appliance.settings.forms import Slot

SECRET = "[secret]"  # stands for a whole turn
HIDDEN = "#"  # stands for one word or number
TELLING = 3  # characters: fewer could be any time, day or count


def secret_slots(settings: Settings) -> list[Slot]:
    return [slot for form in settings.every_form for slot in form.slots if slot.secret]


def may_hold_secret(step: StepContext, said: str) -> bool:
    question = step.visit.question
    for form in step.settings.every_form:
        secrets = [slot.name for slot in form.slots if slot.secret]
        if not secrets:
            continue
        is_open = bool(step.visit.drafts) and step.draft.form == form.name
        figures = search(r"(?:\d\W*){4}", normalise(said))
        if is_open and (figures or (question and question.slot in secrets)):
            return True
        recent = step.draft.recent if is_open else ()
        understood = understand(said, replace(step.fresh_context(form), recent=recent))
        slots = [given.slot for given in understood.given]
        if any(s.secret for s in (*slots, *(s for _, some in understood.unplaced for s in some))):
            return True
    return False


def has_password(step: StepContext) -> bool:
    """Whether the open form has a secret that any words could be, unasked or as a correction."""
    return bool(step.visit.drafts) and any(
        slot.secret and slot.type in ("text", "name") for slot in step.form.slots
    )


def given_secrets(step: StepContext) -> list[str]:
    """The values in the open drafts, each with the end of it that is read aloud."""
    found = []
    for draft in step.visit.drafts:
        for slot in step.knowledge.forms[draft.form].slots:
            if slot.secret and slot.type != "yes/no" and slot.name in draft.values:
                value = str(draft.values[slot.name])
                found += [value] * (len(value) >= TELLING) + [spoken_end(slot, value)]
    return list(filter(None, found))


def long_numbers(said: str) -> list[str]:
    numbers = (str(found.options[0]) for found in find_digits(as_dictation(normalise(said))))
    return [number for number in numbers if len(number) >= TELLING]


def without_figures(said: str) -> str:
    """Number words and their sound-alikes go too. Words with no number are left as they are."""
    text = as_dictation(normalise(said))
    if not search(r"\d", text):
        return said
    for found in reversed(list(find_digits(text))):
        text = text[: found.start] + HIDDEN + text[found.end :]
    return re.sub(r"\d+", HIDDEN, text)


def for_the_record(step: StepContext, said: str) -> str:
    """A long number that was not taken for the secret may have been meant as it."""
    if step.secret_spoken or has_password(step):
        return SECRET
    return without_figures(said) if secret_slots(step.settings) and long_numbers(said) else said
