"""An emergency outranks whatever else is going on: one sentence, and no question after it."""

from appliance.dialogue.answers import answering
from appliance.dialogue.forms import confirming
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Run
from appliance.language.en.assent import is_leaving, is_only_assent
from appliance.language.en.slots.meant import meant
from appliance.language.en.text import words
from appliance.language.parse import Act
from appliance.settings.agent import Answer


def respond(move: Move) -> None:
    """A draft is kept, in case it was a false alarm, but no yes can commit it now."""
    move.account(route="emergency")
    if move.visit.drafts:
        confirming.freeze(move)
    waiting = move.visit.waiting
    if waiting and waiting.purpose != "commit":
        move.note(waiting=None)
    answer = _own_answer(move)
    said = answering.worded(move, answer) if answer else move.settings.emergency.say
    move.say(said)
    move.guarded = bool(answer and answer.guarded)
    move.note(emergency=said, question=None, owed="", committed_form="", interruptions=0)
    text = "" if move.secret_spoken else move.parse.text
    for action in (move.settings.emergency.action, answer and answer.action):
        if action and not any(call.action == action for call in move.visit.calls):
            move.call(Run(move.new_id(), move.now, action, {"text": text}, True, "emergency"))


def goes_on(move: Move) -> bool:
    """What follows is about the emergency too, until the visitor plainly turns to business."""
    parse = move.parse
    if not move.visit.emergency:
        return False
    if is_leaving(parse) or _is_business(move):
        move.note(emergency="")
        return False
    move.account(route="emergency")
    calm = is_only_assent(parse) or parse.only(Act.THANKS, beside=(Act.YES,))
    move.say("" if calm else move.visit.emergency)
    return True


def _is_business(move: Move) -> bool:
    parse = move.parse
    if parse.does(Act.GO_ON, Act.CANCEL, Act.START_OVER, Act.DISPUTE, Act.GREETING):
        return True
    if parse.has(Act.NO) and "emergency" in words(parse.text):
        return True
    if move.visit.drafts and (understood := meant(parse, move.context())).given:
        return not understood.leftovers
    return bool(answering.find(move, parse)[0])


def _own_answer(move: Move) -> Answer | None:
    """It must be an answer to emergencies: where the toilets are is none to a collapse in them."""
    topics, parse = move.knowledge.topics, move.parse
    for text in dict.fromkeys((parse.text, parse.keeping(parse.of(Act.EMERGENCY)).text)):
        for candidate in topics.rank(text, move.now.date())[:2] if topics else ():
            answer = candidate.topic
            if not isinstance(answer, Answer) or "{result}" in answer.say:
                continue
            if Act.EMERGENCY in move.knowledge.acts_of(answer):
                return answer
    return None
