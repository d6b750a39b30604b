"""Keeps the recogniser's second choice for a number or a name, and offers it after a "no"."""

from dataclasses import replace

from appliance.dialogue.protocol import Turn
from appliance.dialogue.state import NextBest, Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en.assent import is_only_assent
from appliance.language.en.slots.limits import in_range
from appliance.language.en.slots.mentions import Context
from appliance.language.en.slots.understanding import understand
from appliance.language.en.spoken import spoken_digits, spoken_letters
from appliance.settings.forms import Slot
from appliance.settings.template import fill

# A bare "no" may be about any value, so it takes this much doubt to guess which.
_DOUBTFUL = 0.1


def remember(step: StepContext, turn: Turn, before: Context) -> None:
    """Call it when the turn's values are stored. `before` is what the turn was read against."""
    for slot in filter(lambda slot: _may_be_offered(step, slot), step.form.slots):
        held, heard = str(step.draft.values.get(slot.name, "")), _value(turn.text, before, slot)
        if not heard or heard not in held:
            continue
        for text, chance in turn.alternatives:
            other = _value(text, before, slot)
            value = other.join(held.rsplit(heard, 1))  # the turn may have given only a part
            if (
                other
                and value not in (held, *step.draft.offered)
                and in_range(slot, value, step.now.date())
            ):
                kept = {**step.draft.next_best, slot.name: NextBest(held, value, chance)}
                step.draft = replace(step.draft, next_best=kept)
                break


def after_no(step: StepContext, otherwise: Question) -> Question:
    """The read-back is wrong, and the visitor has not said where."""
    least = _DOUBTFUL if len(step.draft.values) > 1 else 0.0
    chances = {s.name: best.chance for s in step.form.slots if (best := _next_best(step, s))}
    name = max(chances, key=lambda name: chances[name], default=None)
    if name is None or chances[name] < least or not is_only_assent(step.parse):
        return otherwise
    return offer(step, step.form.slot(name), otherwise)


def offer(step: StepContext, slot: Slot, otherwise: Question) -> Question:
    """A name is spelled, since it may sound just like the wrong one."""
    if (best := _next_best(step, slot)) is None:
        return otherwise
    step.draft = replace(step.draft, offered=step.draft.offered | {best.value, best.instead_of})
    said = (spoken_digits if slot.type == "digits" else spoken_letters)(best.value)
    text = fill(step.wording.next_best, label=slot.spoken, value=said)
    return Question("slot", text, slot.name, (best.value,), if_declined=otherwise)


def has_one(step: StepContext, slot: Slot) -> bool:
    return _next_best(step, slot) is not None


def _next_best(step: StepContext, slot: Slot) -> NextBest | None:
    best = step.draft.next_best.get(slot.name)
    is_current = best and best.instead_of == step.draft.values.get(slot.name)
    return best if best and is_current and best.value not in step.draft.offered else None


def _may_be_offered(step: StepContext, slot: Slot) -> bool:
    """Nobody hears a secret, or learns from a question who is on a list."""
    is_listed = slot.name in step.knowledge.menus[step.form.name]
    return slot.type in ("digits", "name") and not (slot.secret or is_listed)


def _value(text: str, context: Context, slot: Slot) -> str:
    options = [
        o for given in understand(text, context).given if given.slot == slot for o in given.options
    ]
    return str(options[0]) if len(options) == 1 else ""
