"""The one way to a commit: a read-back whose every value was heard, and then a clear yes."""

from dataclasses import replace

from appliance.dialogue.bookings import changes
from appliance.dialogue.forms import next_best
from appliance.dialogue.forms.advancing import advance, lapsed_value, offer_to_go_back
from appliance.dialogue.forms.filling import values_to_tell
from appliance.dialogue.orders import placing
from appliance.dialogue.protocol import ActionResult, Commit, Played, Turn
from appliance.dialogue.skills.handover import hand_over
from appliance.dialogue.state import PendingAction, Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import VERY_SURE, Assent, assent, is_only_assent
from appliance.language.en.phrases import NEGATING, POSTPONING, RESERVING
from appliance.language.en.slots.leftovers import uses_own_words
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.text import search, words
from appliance.language.parse import Act, Clause, Stance
from appliance.settings.template import fill

LEAST_CONFIDENCE = 0.3
_NO_PLAIN_YES = (patterns.STILL_THERE, patterns.TO_SOMEBODY_ELSE, patterns.TO_GO)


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


def agrees(step: StepContext) -> bool:
    """A clear yes to the read-back. It may say again what it agrees to, and have chatter beside."""
    question, parse = step.visit.question, step.parse
    if not question or question.kind != "confirm" or _differs(step, step.meant()):
        return False
    if any(search(pattern, parse.text) for pattern in _NO_PLAIN_YES):
        return False
    rest = []
    for clause in parse.clauses:
        alone = understand(clause.text, step.context())
        # A remark on one of the values may be against it: "oh, Friday's my night shift".
        if alone.has_values and clause.act in (Act.ASIDE, Act.REPORT):
            return False
        if _differs(step, alone) and clause.wholly(Stance.AGREES, Stance.IDLE) < VERY_SURE:
            return False
        if alone.named and clause.act is Act.YES and not search(patterns.PLAIN_YES, parse.text):
            return False  # "the name's right" says nothing of the rest
        if not _restates(step, clause, alone):
            rest.append(clause)
    return assent(parse.keeping(rest), step.form.cancels) == "yes"


def _differs(step: StepContext, understood: Understanding) -> bool:
    """Words that only might be a name are left to the stance: "both names are right"."""
    held = step.draft.values
    given = [g for g in understood.given if g.options or g.denied or g.slot.type != "name"]
    same = all(held.get(g.slot.name) in g.options and not g.denied for g in given)
    return not same or bool(understood.unplaced or understood.several)


def _restates(step: StepContext, clause: Clause, alone: Understanding) -> bool:
    """As the second half of "yes, a table for four" does."""
    if any(listed.found_in(clause.text) for listed in (RESERVING, POSTPONING, NEGATING)):
        return False
    if clause.act is not Act.WISH or clause.mostly(Stance.OBJECTS, Stance.DROPS, Stance.KEEPS):
        return False
    own = alone.has_values or uses_own_words(alone.rest, step.form)
    cancels = search(patterns.CANCEL, clause.text) and not step.form.cancels
    return own and not (alone.leftovers or alone.correcting or cancels or _differs(step, alone))


def answer(step: StepContext, turn: Turn, given: Assent | None) -> bool:
    """Take a turn with no new values as the reply to the read-back. Returns whether it was."""
    confirmation = step.draft.read_back
    if given == "no":
        step.routed = replace(step.routed, correction_missed=not is_only_assent(step.parse))
        freeze(step)
        change = Question("change", step.wording.what_to_change)
        step.ask(change if turn.other_voice else next_best.after_no(step, change))
    elif given is None:
        return False
    elif not confirmation or confirmation.frozen or not confirmation.heard or step.visit.lapsed:
        advance(step)
    elif given == "yes" and _is_theirs(step, turn):
        _commit(step)
    elif search(patterns.BUT, turn.text):
        freeze(step)
        step.ask(Question("change", step.wording.what_to_change))
    else:
        step.visit = replace(step.visit, misses=step.visit.misses + 1)
        _ask_again(step)
    return True


def _ask_again(step: StepContext) -> None:
    """A yes to "shall I go ahead?" must not cancel a booking that they have asked to keep."""
    is_plain = is_only_assent(step.parse) or search(patterns.CANCEL, step.parse.text)
    if is_plain or step.form.does != "cancel":
        step.ask(Question("confirm", step.wording.yes_or_no))
    else:
        freeze(step)
        step.ask(Question("cancel", step.wording.leave_it))


def _is_theirs(step: StepContext, turn: Turn) -> bool:
    return turn.confidence >= LEAST_CONFIDENCE and (step.visit.verified or not turn.other_voice)


def _commit(step: StepContext) -> None:
    if lapsed_value(step) or (step.ordering and not placing.is_ready(step)):
        return advance(step)
    form, values = step.form, values_to_tell(step)
    draft, told = step.draft, form.done or _usual_done(step)
    request = Commit(replace(step.record(draft, "running"), change=changes.change_of(step)))
    if step.ordering:
        request, values = placing.numbered(step, request.record, values)
    if before := draft.search.chosen:
        step.visit = replace(step.visit, as_it_was=before.values)
    step.close(None)
    step.visit = replace(step.visit, known={name: draft.values[name] for name in form.find_by})
    step.visit = replace(step.visit, committed_form=form.name, interruptions=0, verified=False)
    return step.wait_for(PendingAction(request, "commit", told, values, draft=draft))


def _usual_done(step: StepContext) -> str:
    wording = step.wording
    own = {"move": wording.booking_moved, "cancel": wording.booking_cancelled}
    return own.get(step.form.does or "", wording.done)


def tell_outcome(step: StepContext, waiting: PendingAction, result: ActionResult) -> None:
    if waiting.draft and changes.is_conflict(step, waiting.draft, result):
        changes.reopen(step, waiting.draft)
        step.say(f"{step.wording.on_hold} {result.text}".strip())
        return advance(step)
    if result.outcome == "done":
        told = fill(waiting.template, **{**waiting.values, "result": result.text})
        told = told or step.wording.done
    elif result.stored:
        told = step.wording.not_passed_on
    else:
        told = step.wording.failed if result.outcome == "failed" else step.wording.unknown
    if result.outcome == "failed" and not result.stored:
        step.visit = replace(step.visit, committed_form="")
        told = f"{told} {result.text}".strip()
    if result.retry and waiting.draft:
        step.visit = replace(step.visit, drafts=(*step.visit.drafts, waiting.draft))
        freeze(step)
    step.say(told)
    step.visit = replace(step.visit, owed=told)
    return offer_to_go_back(step)


def take_back(step: StepContext) -> None:
    """The visitor objects to something that is committed, or on its way."""
    last = step.knowledge.forms.get(step.visit.committed_form)
    diary = last.diary if last and last.schedules and not step.visit.waiting else None
    errands = {form.does for form in step.settings.forms if form.diary == diary}
    if errands >= {"move", "cancel"} and not step.parse.has(Act.RESTRICTION):
        step.route("too late")
        step.say(step.wording.can_change)
    elif not hand_over(step, "unclear whether it was called off"):
        step.route("too late")
        step.say(step.wording.too_late)
