"""An emergency outranks whatever else is going on: one sentence, and no question after it."""

import re
from dataclasses import replace

from appliance.dialogue.answers import answering
from appliance.dialogue.documents.quoting import fact_in_emergency
from appliance.dialogue.forms import confirming
from appliance.dialogue.forms.advancing import resume
from appliance.dialogue.protocol import Run, Turn
from appliance.dialogue.skills import turns
from appliance.dialogue.state import Alert
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.assent import is_leaving, is_only_assent
from appliance.language.en.phrases import ALARMING, NEGATING, REQUESTING
from appliance.language.en.text import content_words, search
from appliance.language.parse import Act, Clause, Parse
from appliance.settings.agent import Answer

_WELL_HEARD, _SURE = 0.7, 0.85  # the recogniser's confidence, and the tagger's
_MOST_REPEATS = 3


def reread(step: StepContext) -> Parse:
    """After a false alarm, neither its denial nor the same complaint raises another."""
    alert, parse = step.visit.alert, step.parse
    if alert is None or not parse.has(Act.EMERGENCY):
        return parse
    slot = step.asked_slot if step.visit.drafts else None
    settled = alert.denied or (slot is not None and slot.type == "text")

    def calmed(clause: Clause) -> Clause:
        told = set(content_words(clause.text))
        same = 2 * len(told & alert.complaint) > len(alert.complaint)
        again = settled and same and not ALARMING.found_in(clause.text)
        if clause.act is not Act.EMERGENCY or not (again or _only_denies(parse.text)):
            return clause
        acts = (act for act in clause.chances if act is not Act.EMERGENCY)
        act = max(acts, key=clause.chances.__getitem__)
        return Parse(clause.text, (clause,)).taken_as(act).clauses[0]

    return Parse(parse.text, tuple(map(calmed, parse.clauses)))


def _only_denies(text: str) -> bool:
    """In "I'm okay, he's on the floor", somebody still needs help."""
    denial = f"{patterns.NO_EMERGENCY}|{patterns.ALL_WELL}"
    rest, denials = re.subn(denial, "", text.replace("\u2019", "'"), flags=re.IGNORECASE)
    return bool(denials) and all(word in REQUESTING for word in content_words(rest))


def respond(step: StepContext, turn: Turn) -> None:
    """A draft is kept, in case it was a false alarm, but no yes can commit it now."""
    step.route("emergency")
    if step.visit.drafts:
        confirming.freeze(step)
    waiting = step.visit.waiting
    if waiting and waiting.purpose != "commit":
        step.visit = replace(step.visit, waiting=None)
    answer = _own_answer(step)
    said = answering.worded(step, answer) if answer else step.settings.emergency.say
    step.say(said)
    step.say("" if answer else fact_in_emergency(step))
    step.guarded = bool(answer and answer.guarded)
    # A garbled sentence may read as an emergency. It is answered, but does not last.
    well_heard = turn.confidence >= _WELL_HEARD
    sure = any(clause.chances[Act.EMERGENCY] >= _SURE for clause in step.parse.clauses)
    again, cries = bool(step.visit.emergency), step.parse.of(Act.EMERGENCY)
    plain = ALARMING.found_in(step.parse.text) or again
    repeats = (_MOST_REPEATS if plain else 1) if sure or again or well_heard else 0
    complaint = frozenset(word for cry in cries for word in content_words(cry.text))
    step.visit = replace(step.visit, emergency=said, alert=Alert(complaint, repeats))
    step.visit = replace(step.visit, question=None, owed="", committed_form="", interruptions=0)
    text = "" if step.secret_spoken else step.parse.text
    actions = [*filter(None, (step.settings.emergency.action, answer.action if answer else None))]
    if step.settings.screen.port and not actions:
        actions = [""]  # only a record, which the staff's page shows
    called = [c.action for c in step.visit.calls if c.action or c.recorded_as == "emergency"]
    for action in dict.fromkeys(actions):
        if action not in called:
            step.call(Run(step.new_id(), step.now, action, {"text": text}, True, "emergency"))


def goes_on(step: StepContext) -> bool:
    """The next few turns are about the emergency too, unless they deny it or turn to business."""
    alert, said, parse = step.visit.alert, step.visit.emergency, step.parse
    if alert is None or not said:
        return False
    denied = bool(search(patterns.NO_EMERGENCY, parse.text))
    if _only_denies(parse.text):
        step.visit = replace(step.visit, emergency="", alert=replace(alert, denied=denied))
        step.route("small talk")
        step.say(step.wording.okay)
        resume(step)
        return True
    if denied or not alert.repeats or is_leaving(parse) or _is_business(step):
        step.visit = replace(step.visit, emergency="", alert=replace(alert, denied=denied))
        return False
    step.route("emergency")
    step.visit = replace(step.visit, alert=replace(alert, repeats=alert.repeats - 1))
    calm = is_only_assent(parse) or parse.only(Act.THANKS, beside=(Act.YES,))
    step.say("" if calm and not NEGATING.found_in(parse.text) else said)
    step.say(fact_in_emergency(step))
    return True


def _is_business(step: StepContext) -> bool:
    parse = step.parse
    if parse.does(Act.GO_ON, Act.CANCEL, Act.START_OVER, Act.DISPUTE, Act.GREETING):
        return True
    if step.visit.drafts and (understood := step.meant()).given:
        return not understood.leftovers
    if is_only_assent(parse):  # which may lie near some answer's wording by chance
        return False
    return bool(answering.find(step, parse)[0]) or turns.is_request(step)


def _own_answer(step: StepContext) -> Answer | None:
    """It must be an answer to emergencies: where the toilets are is none to a collapse in them."""
    topics, parse = step.knowledge.topics, step.parse
    for text in dict.fromkeys((parse.text, parse.keeping(parse.of(Act.EMERGENCY)).text)):
        for candidate in topics.rank(text, step.now.date())[:2] if topics else ():
            answer = candidate.topic
            if not isinstance(answer, Answer) or "{result}" in answer.say:
                continue
            if Act.EMERGENCY in step.knowledge.acts_of(answer):
                return answer
    return None
