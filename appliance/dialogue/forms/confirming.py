"""The one way to a commit: a read-back whose every value was heard, and then a clear yes."""

from dataclasses import replace

from appliance.dialogue.forms.advancing import advance, lapsed_value, offer_to_go_back
from appliance.dialogue.forms.filling import spoken_values
from appliance.dialogue.protocol import ActionResult, Commit, Played, Turn
from appliance.dialogue.skills.handover import hand_over
from appliance.dialogue.state import PendingAction, Question
from appliance.dialogue.step_context import StepContext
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


def note_played(step: StepContext, played: Played) -> None:
    """The words themselves are compared, so another reply can never pass for the read-back."""
    confirmation = step.draft.read_back
    if confirmation is None:
        return
    whole = f"{played.heard} {played.unheard}"
    if not contains(whole, confirmation.essential):
        # After a reply that had been waiting for the floor, a yes may be meant for that one.
        if not contains(whole, step.visit.last_said):
            freeze(step)
        return
    heard = contains(played.heard, confirmation.essential)
    frozen = not heard or played.cut == "stop word"
    step.draft = replace(
        step.draft,
        read_back=replace(confirmation, heard=heard, frozen=frozen),
        reply_number=played.number,
        cut=played.cut or step.draft.cut,
    )


def freeze(step: StepContext) -> None:
    if confirmation := step.draft.read_back:
        step.draft = replace(step.draft, read_back=replace(confirmation, frozen=True))


def agrees(step: StepContext, understood: Understanding) -> bool:
    """A clear yes to the read-back. It may say again what it agrees to, and have chatter beside."""
    question, parse = step.visit.question, step.parse
    if not question or question.kind != "confirm" or understood.leftovers:
        return False
    held = step.draft.values
    same = all(held.get(g.slot.name) in g.options and not g.denied for g in understood.given)
    if not same or understood.unplaced or understood.several:
        return False
    rest = [clause for clause in parse.clauses if not _adds_nothing(step, clause)]
    return assent(parse.keeping(rest)) == "yes"


def _adds_nothing(step: StepContext, clause: Clause) -> bool:
    """As the second half of "yes, cancel it" does, in a form that cancels an appointment."""
    if any(listed.found_in(clause.text) for listed in (RESERVING, POSTPONING, NEGATING)):
        return False
    if clause.act is Act.CANCEL:
        return step.form.cancels and not WITHDRAWING.found_in(clause.text)
    alone = understand(clause.text, step.context())
    if clause.act is Act.ASIDE:
        idle = sum(clause.chances[act] for act in (Act.ASIDE, Act.REPORT, Act.YES, *COURTESY))
        return idle >= _SURELY_CHATTER and not (alone.has_values or alone.named)
    own = len(foreign_words(alone.rest, step.form)) < len(alone.rest)
    restates = (alone.has_values or own) and not (alone.leftovers or alone.correcting)
    cancels = search(r"\bcancel", clause.text) and not step.form.cancels
    return clause.act is Act.WISH and restates and not cancels


def answer(step: StepContext, turn: Turn, given: Assent | None) -> bool:
    """Take a turn with no new values as the reply to the read-back. Returns whether it was."""
    confirmation = step.draft.read_back
    if given == "no":
        step.routed = replace(step.routed, correction_missed=not is_only_assent(step.parse))
        freeze(step)
        step.ask(Question("change", step.wording.what_to_change))
    elif given is None:
        return False
    elif not confirmation or confirmation.frozen or not confirmation.heard or step.visit.lapsed:
        advance(step)
    elif given == "yes" and _is_theirs(step, turn):
        _commit(step)
    elif "but" in words(turn.text):
        freeze(step)
        step.ask(Question("change", step.wording.what_to_change))
    else:
        step.visit = replace(step.visit, misses=step.visit.misses + 1)
        step.ask(Question("confirm", step.wording.yes_or_no))
    return True


def _is_theirs(step: StepContext, turn: Turn) -> bool:
    return turn.confidence >= LEAST_CONFIDENCE and (step.visit.verified or not turn.other_voice)


def _commit(step: StepContext) -> None:
    if lapsed_value(step):
        return advance(step)
    form, values = step.form, spoken_values(step)
    draft, told = step.draft, form.done or step.wording.done
    request = Commit(step.record(draft, "running"))
    step.close(None)
    step.visit = replace(step.visit, committed_form=form.name, interruptions=0, verified=False)
    return step.wait_for(PendingAction(request, "commit", told, values, draft=draft))


def tell_outcome(step: StepContext, waiting: PendingAction, result: ActionResult) -> None:
    if result.outcome == "done":
        told = fill(waiting.template, result=result.text, **waiting.values) or step.wording.done
    else:
        told = step.wording.failed if result.outcome == "failed" else step.wording.unknown
    if result.outcome == "failed":
        step.visit = replace(step.visit, committed_form="")
        told = f"{told} {result.text}".strip()
    if result.retry and waiting.draft:
        step.visit = replace(step.visit, drafts=(*step.visit.drafts, waiting.draft))
        freeze(step)
    step.say(told)
    step.visit = replace(step.visit, owed=told)
    offer_to_go_back(step)


def take_back(step: StepContext) -> None:
    """The visitor objects to something that is committed, or on its way."""
    if not hand_over(step, "unclear whether it was called off"):
        step.route("too late")
        step.say(step.wording.too_late)
