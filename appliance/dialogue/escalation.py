"""Hands the visitor over to a person, where the operator has said how."""

from appliance.dialogue.filling import spoken_values
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Chat, Run
from appliance.language.en import intents

PATIENCE = 3  # corrections of one slot, interruptions in a row, or turns that were not understood


def reason_in(move: Move, text: str) -> str | None:
    if intents.asks_for_person(text):
        return "asked for a person"
    if intents.is_frustrated(text):
        return "frustrated"
    confirming = move.visit.drafts and move.draft.read_back
    if (confirming or move.visit.committed_form) and intents.disputes(text):
        return "disputed a confirmation"
    return None


def hand_over(move: Move, reason: str, text: str) -> bool:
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
    while move.visit.drafts:
        move.close("handed over")
    if move.visit.handover is None:
        said = "" if move.secret_spoken else text
        arguments = {"reason": reason, "text": said, "form": form, "values": values}
        request = Run(move.new_id(), move.now, handover.action or "", arguments, True, "handover")
        move.effects.append(request)
        move.note(handover=request)
    move.effects = [effect for effect in move.effects if not isinstance(effect, Chat)]
    move.sentences = [handover.say]
    move.note(question=None, interruptions=0, committed_form="")
    return True
