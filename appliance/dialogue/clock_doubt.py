"""Warns a visitor when something must go by a clock that may be wrong.

The time itself is then not told at all. A booking or an alarm cannot do without it, and its
visitor can check the day that is read back.
"""

from dataclasses import replace

from appliance.dialogue.state import DialogueState
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.text import search


def warn_of_the_clock(step: StepContext, before: DialogueState) -> None:
    """Once in a visit, ahead of the first reply that rests on it."""
    if step.knows_the_time or step.visit.told_of_clock or not (step.sentences and step.in_visit):
        return
    is_owned_up_to = step.wording.no_clock in step.sentences
    if step.routed.route != "emergency" and not is_owned_up_to and _goes_by_the_clock(step, before):
        step.sentences.insert(0, step.wording.clock_doubted)
        step.visit = replace(step.visit, told_of_clock=True)


def _goes_by_the_clock(step: StepContext, before: DialogueState) -> bool:
    forms = (step.knowledge.forms[draft.form] for draft in step.visit.drafts + before.visit.drafts)
    items = step.knowledge.card.items.values() if step.knowledge.card else ()
    new_alarms = (a for a in step.state.agenda.alarms if a not in before.agenda.alarms)
    looked_up = step.routed.route == "document" or step.routed.topic == "opening hours"
    reply = " ".join(step.sentences).lower()
    return (
        any(form.day or form.is_errand for form in forms)
        or any(item.hours and item.name.lower() in reply for item in items)
        or (step.routed.route == "skill" and any(alarm.at for alarm in new_alarms))
        or (looked_up and bool(search(patterns.FROM_TODAY, step.parse.text)))
    )
