"""Hands the visitor over to a person, where the operator has said how."""

from appliance.dialogue.forms.filling import spoken_values
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Chat, Run
from appliance.language.parse import Act
from appliance.settings.forms import RESTRICTIONS

PATIENCE = 3  # corrections of one slot, interruptions in a row, or turns that were not understood
_SURE, _VERY_SURE = 0.6, 0.9  # beside a request or a question, it may be only a grumble


def reason_in(move: Move) -> str | None:
    parse = move.parse
    if parse.sure_of(Act.PERSON, _SURE):
        return "asked for a person"
    if parse.sure_of(Act.ANGER, _SURE if parse.does(Act.ANGER) else _VERY_SURE):
        return "frustrated"
    confirming = move.visit.drafts and move.draft.read_back
    if (confirming or move.visit.committed_form) and parse.sure_of(Act.DISPUTE, _SURE):
        return "disputed a confirmation"
    return None


def hand_over(move: Move, reason: str) -> bool:
    """Returns whether there is anyone to hand over to. They are called once in a visit."""
    handover = move.settings.handover
    if handover is None:
        return False
    move.account(route="hand-over")
    form, values = move.visit.committed_form, {}
    if move.visit.drafts:
        form, masked = move.form.name, spoken_values(move)
        values = {
            name: masked[name] if move.form.slot(name).secret else value
            for name, value in move.draft.values.items()
        }
    if move.visit.restrictions:
        values[RESTRICTIONS] = "; ".join(move.visit.restrictions)
    while move.visit.drafts:
        move.close("handed over")
    if not any(call.recorded_as == "handover" for call in move.visit.calls):
        said = "" if move.secret_spoken else move.parse.text
        arguments = {"reason": reason, "text": said, "form": form, "values": values}
        move.call(Run(move.new_id(), move.now, handover.action or "", arguments, True, "handover"))
    move.effects = [effect for effect in move.effects if not isinstance(effect, Chat)]
    move.sentences = [handover.say]
    move.note(question=None, interruptions=0, committed_form="")
    return True
