"""What happens between turns: replies are played, actions finish, time passes, visitors leave."""

from dataclasses import replace
from datetime import timedelta

from appliance.dialogue.forms import confirming
from appliance.dialogue.forms.advancing import looked_up, offer_to_go_back, proof_slot, resume
from appliance.dialogue.history import with_reply
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import ActionResult, Played, Tick, VisitEnded
from appliance.dialogue.skills import timers
from appliance.dialogue.state import Visit
from appliance.language.en.text import words
from appliance.settings.template import fill

LAPSE_SECONDS = 4  # time enough for one person to step away and the next to step up
SLOW_ACTION_SECONDS = 1.5
RETELL_SECONDS = 2
STILL_THERE = timedelta(minutes=2)  # how long a visitor might wait through a restart
MOST_LINES = 60  # of each of a draft's transcripts


def end_visit(move: Move) -> None:
    while move.visit.drafts:
        move.close("abandoned")
    move.state = replace(move.state, visit=Visit())
    move.effects.append(VisitEnded())


def lapse(move: Move) -> None:
    """Forget all that could be said to somebody else unasked. The drafts wait for their owner."""
    visit = move.visit
    move.note(lapsed=True, vouched=False)
    if visit.personal or move.personal or visit.restrictions:
        move.note(personal=True, history=(), last_said="", last_asked="", owed="")
    if visit.restrictions and not proof_slot(move):
        move.note(restrictions=(), restrictions_dropped=True)


def on_played(move: Move, played: Played) -> None:
    again = played.number == move.state.played
    move.state = replace(move.state, played=played.number)
    visit = move.visit
    if visit == Visit():
        return  # a goodbye, which is nothing to the next visitor
    cut = bool(played.cut and played.unheard)
    broke_in = played.cut in ("interruption", "stop word")
    move.note(
        history=with_reply(visit.history, played.heard, cut=bool(played.cut), replaces=again),
        last_said=visit.last_said or f"{played.heard} {played.unheard}".strip(),
        interruptions=visit.interruptions + 1 if broke_in else 0,
    )
    if visit.owed and _mostly_heard(visit.owed, played):
        move.note(owed="")
    if visit.question:
        heard = not cut or _mostly_heard(visit.question.text, played)
        move.note(question=replace(visit.question, heard=heard))
    if visit.drafts:
        earlier = move.draft.visitor_heard[: -1 if again else None]
        move.amend(visitor_heard=(*earlier, played.heard + "—" * cut)[-MOST_LINES:])
        told = all(confirming.contains(played.heard, words) for words in move.draft.untaken)
        if told and move.settings.binding(move.form):  # with no read-back, they wait for a yes
            move.amend(untaken=())
        confirming.note_played(move, played)


def _mostly_heard(text: str, played: Played) -> bool:
    said = words(text)
    return confirming.contains(played.heard, " ".join(said[: min(6, len(said) // 2 + 1)]))


def on_result(move: Move, result: ActionResult) -> None:
    waiting = move.visit.waiting
    if result.request in move.visit.calls and result.outcome != "done":
        move.note(calls=tuple(call for call in move.visit.calls if call != result.request))
        return move.say(move.wording.handover_failed)
    # The visitor has moved on, or has left; what they asked is nothing to the next one.
    if waiting is None or waiting.request != result.request:
        return None
    move.note(waiting=None)
    if waiting.purpose == "commit":
        return confirming.tell_outcome(move, waiting, result)
    if waiting.purpose == "look-up":
        return looked_up(move, waiting, result)
    if result.outcome == "done":
        move.guarded = waiting.guarded
        said = fill(waiting.template, **{**waiting.values, "result": result.text})
        move.say(said or waiting.otherwise or move.wording.done)
    elif result.outcome == "failed":
        move.say(move.wording.failed if result.request.irreversible else move.wording.no_result)
        move.say(result.text)
    else:
        move.say(move.wording.unknown if result.request.irreversible else move.wording.no_result)
    return resume(move) if move.visit.question else offer_to_go_back(move)


def on_tick(move: Move, tick: Tick) -> None:
    visit, quiet = move.visit, tick.quiet_seconds
    if visit.waiting:
        if quiet >= SLOW_ACTION_SECONDS and not visit.waiting.announced:
            move.note(waiting=replace(visit.waiting, announced=True))
            move.say(move.wording.one_moment)
        return
    if since := move.state.unknown_at:
        move.state = replace(move.state, unknown_at=None)
        if tick.now.timestamp() - since.timestamp() < STILL_THERE.total_seconds():
            move.say(move.wording.unknown)
    if visit.owed and quiet >= RETELL_SECONDS and not visit.patient:
        move.say(visit.owed)
        move.note(owed="")
        offer_to_go_back(move)
        return
    limit = move.settings.agent.visit_ends_after_s * (3 if visit.patient else 1)
    if quiet >= limit and visit != Visit():
        end_visit(move)
    elif quiet >= LAPSE_SECONDS and not visit.lapsed and visit != Visit():
        lapse(move)
    # Someone who has just been asked a question is about to answer it.
    answering = visit.question and quiet < 5
    if not answering and (rung := timers.ring(move, tick.now.timestamp())):
        move.say(rung)
        move.note(owed=rung)
        offer_to_go_back(move)
