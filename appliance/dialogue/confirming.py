"""The one way to a commit: a read-back whose every value was heard, and then a clear yes."""

from dataclasses import replace

from appliance.dialogue.advancing import advance, lapsed_value, offer_to_go_back, read_back
from appliance.dialogue.escalation import hand_over
from appliance.dialogue.filling import spoken_values
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Commit, Played, Result, Turn
from appliance.dialogue.state import Question, Waiting
from appliance.language.en import intents
from appliance.language.en.text import words
from appliance.settings.template import fill

LEAST_CONFIDENCE = 0.3


def contains(heard: str, text: str) -> bool:
    return f" {' '.join(words(text))} " in f" {' '.join(words(heard))} "


def note_played(move: Move, played: Played) -> None:
    """The words themselves are compared, so another reply can never pass for the read-back."""
    confirmation = move.draft.read_back
    if confirmation is None:
        return
    whole = f"{played.heard} {played.unheard}"
    if not contains(whole, confirmation.essential):
        # After a reply that had been waiting for the floor, a yes may be meant for that one.
        if not contains(whole, move.visit.last_said):
            freeze(move)
        return
    heard = contains(played.heard, confirmation.essential)
    frozen = not heard or played.cut == "stop word"
    move.amend(
        read_back=replace(confirmation, heard=heard, frozen=frozen),
        reply_number=played.number,
        cut=played.cut or move.draft.cut,
    )


def freeze(move: Move) -> None:
    if confirmation := move.draft.read_back:
        move.amend(read_back=replace(confirmation, frozen=True))


def answer(move: Move, turn: Turn, text: str) -> bool:
    """Take a turn with no values in it as the reply to the read-back. Returns whether it was."""
    confirmation, assent = move.draft.read_back, intents.assent(text)
    if assent == "no":
        move.account(correction_missed=not intents.is_only_assent(text))
        move.amend(read_back=confirmation and replace(confirmation, frozen=True))
        move.ask(Question("change", move.wording.what_to_change))
    elif assent is None:
        return False
    elif confirmation is None or confirmation.frozen or not confirmation.heard:
        read_back(move)
    elif assent == "yes" and turn.confidence >= LEAST_CONFIDENCE:
        _commit(move)
    elif "but" in words(text):
        freeze(move)
        move.ask(Question("change", move.wording.what_to_change))
    else:
        move.note(misses=move.visit.misses + 1)
        move.ask(Question("confirm", move.wording.yes_or_no))
    return True


def _commit(move: Move) -> None:
    if lapsed_value(move):
        return advance(move)
    form, values = move.form, spoken_values(move)
    draft, told = move.draft, form.done or move.wording.done
    request = Commit(move.record(draft, "running"))
    move.close(None)
    move.note(committed_form=form.name, interruptions=0)
    return move.wait_for(Waiting(request, "commit", told, values, draft=draft))


def tell_outcome(move: Move, waiting: Waiting, result: Result) -> None:
    if result.outcome == "done":
        told = fill(waiting.template, result=result.text, **waiting.values) or move.wording.done
    else:
        told = move.wording.failed if result.outcome == "failed" else move.wording.unknown
    if result.outcome == "failed":
        move.note(committed_form="")
        told = f"{told} {result.text}".strip()
    if result.retry and waiting.draft:
        move.note(drafts=(*move.visit.drafts, waiting.draft))
        freeze(move)
    move.say(told)
    move.note(owed=told)
    offer_to_go_back(move)


def take_back(move: Move, text: str) -> None:
    """The visitor objects to something that is committed, or on its way."""
    if not hand_over(move, "unclear whether it was called off", text):
        move.account(route="too late")
        move.say(move.wording.too_late)
