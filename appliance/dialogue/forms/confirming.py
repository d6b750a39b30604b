"""The one way to a commit: a read-back whose every value was heard, and then a clear yes."""

from dataclasses import replace

from appliance.dialogue.forms.advancing import advance, lapsed_value, offer_to_go_back
from appliance.dialogue.forms.filling import spoken_values
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import ActionResult, Commit, Played, Turn
from appliance.dialogue.skills.handover import hand_over
from appliance.dialogue.state import Question, Waiting
from appliance.language.en.assent import Assent, assent, is_only_assent
from appliance.language.en.phrases import NEGATING, POSTPONING, RESERVING, WITHDRAWING
from appliance.language.en.slots.leftovers import foreign_words
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.text import search, words
from appliance.language.parse import COURTESY, Act, Clause
from appliance.settings.template import fill

LEAST_CONFIDENCE = 0.3
_SURELY_CHATTER = 0.8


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


def agrees(move: Move, understood: Understanding) -> bool:
    """A clear yes to the read-back. It may say again what it agrees to, and have chatter beside."""
    question, parse = move.visit.question, move.parse
    if not question or question.kind != "confirm" or understood.leftovers:
        return False
    held = move.draft.values
    same = all(held.get(g.slot.name) in g.options and not g.denied for g in understood.given)
    if not same or understood.unplaced or understood.several:
        return False
    rest = [clause for clause in parse.clauses if not _adds_nothing(move, clause)]
    return assent(parse.keeping(rest)) == "yes"


def _adds_nothing(move: Move, clause: Clause) -> bool:
    """As the second half of "yes, cancel it" does, in a form that cancels an appointment."""
    if any(listed.found_in(clause.text) for listed in (RESERVING, POSTPONING, NEGATING)):
        return False
    if clause.act is Act.CANCEL:
        return move.form.cancels and not WITHDRAWING.found_in(clause.text)
    alone = understand(clause.text, move.context())
    if clause.act is Act.ASIDE:
        idle = sum(clause.chances[act] for act in (Act.ASIDE, Act.REPORT, Act.YES, *COURTESY))
        return idle >= _SURELY_CHATTER and not (alone.has_values or alone.named)
    own = len(foreign_words(alone.rest, move.form)) < len(alone.rest)
    restates = (alone.has_values or own) and not (alone.leftovers or alone.correcting)
    cancels = search(r"\bcancel", clause.text) and not move.form.cancels
    return clause.act is Act.WISH and restates and not cancels


def answer(move: Move, turn: Turn, given: Assent | None) -> bool:
    """Take a turn with no new values as the reply to the read-back. Returns whether it was."""
    confirmation = move.draft.read_back
    if given == "no":
        move.account(correction_missed=not is_only_assent(move.parse))
        freeze(move)
        move.ask(Question("change", move.wording.what_to_change))
    elif given is None:
        return False
    elif not confirmation or confirmation.frozen or not confirmation.heard or move.visit.lapsed:
        advance(move)
    elif given == "yes" and _is_theirs(move, turn):
        _commit(move)
    elif "but" in words(turn.text):
        freeze(move)
        move.ask(Question("change", move.wording.what_to_change))
    else:
        move.note(misses=move.visit.misses + 1)
        move.ask(Question("confirm", move.wording.yes_or_no))
    return True


def _is_theirs(move: Move, turn: Turn) -> bool:
    return turn.confidence >= LEAST_CONFIDENCE and (move.visit.vouched or not turn.other_voice)


def _commit(move: Move) -> None:
    if lapsed_value(move):
        return advance(move)
    form, values = move.form, spoken_values(move)
    draft, told = move.draft, form.done or move.wording.done
    request = Commit(move.record(draft, "running"))
    move.close(None)
    move.note(committed_form=form.name, interruptions=0, vouched=False)
    return move.wait_for(Waiting(request, "commit", told, values, draft=draft))


def tell_outcome(move: Move, waiting: Waiting, result: ActionResult) -> None:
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


def take_back(move: Move) -> None:
    """The visitor objects to something that is committed, or on its way."""
    if not hand_over(move, "unclear whether it was called off"):
        move.account(route="too late")
        move.say(move.wording.too_late)
