"""Hands the visitor over to a person, where the operator has said how."""

from dataclasses import replace

from appliance.dialogue.forms.filling import spoken_values
from appliance.dialogue.protocol import Chat, Run
from appliance.dialogue.step_context import StepContext
from appliance.language.parse import Act
from appliance.settings.forms import RESTRICTIONS

PATIENCE = 3  # corrections of one slot, interruptions in a row, or turns that were not understood
_SURE, _VERY_SURE = 0.6, 0.9  # beside a request or a question, it may be only a grumble


def reason_in(step: StepContext) -> str | None:
    parse = step.parse
    if parse.sure_of(Act.PERSON, _SURE):
        return "asked for a person"
    if parse.sure_of(Act.ANGER, _SURE if parse.does(Act.ANGER) else _VERY_SURE):
        return "frustrated"
    confirming = step.visit.drafts and step.draft.read_back
    if (confirming or step.visit.committed_form) and parse.sure_of(Act.DISPUTE, _SURE):
        return "disputed a confirmation"
    return None


def hand_over(step: StepContext, reason: str) -> bool:
    """Returns whether there is anyone to hand over to. They are called once in a visit."""
    handover = step.settings.handover
    if handover is None:
        return False
    step.route("hand-over")
    form, values = step.visit.committed_form, {}
    if step.visit.drafts:
        form, masked = step.form.name, spoken_values(step)
        values = {
            name: masked[name] if step.form.slot(name).secret else value
            for name, value in step.draft.values.items()
        }
        values = step.values(step.draft) | values
    if step.visit.restrictions:
        values[RESTRICTIONS] = "; ".join(step.visit.restrictions)
    while step.visit.drafts:
        step.close("handed over")
    if not any(call.recorded_as == "handover" for call in step.visit.calls):
        said = "" if step.secret_spoken else step.parse.text
        arguments = {"reason": reason, "text": said, "form": form, "values": values}
        step.call(Run(step.new_id(), step.now, handover.action or "", arguments, True, "handover"))
    step.effects = [effect for effect in step.effects if not isinstance(effect, Chat)]
    step.sentences = [handover.say]
    step.visit = replace(step.visit, question=None, interruptions=0, committed_form="")
    return True
