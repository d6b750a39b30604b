"""Finds what a turn asks for, on its own or as a follow-up, and gives the operator's answer."""

from collections.abc import Sequence
from dataclasses import replace

from appliance.dialogue.answers.follow_ups import completed
from appliance.dialogue.answers.topics import Candidate, Topic, Topics
from appliance.dialogue.answers.triggers import evidence, may_take
from appliance.dialogue.documents.quoting import quote
from appliance.dialogue.forms.advancing import resume
from appliance.dialogue.skills import timer_forms
from appliance.dialogue.state import PendingAction, Question
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.phrases import REQUESTING
from appliance.language.en.slots.meant import wishes
from appliance.language.en.spoken import spoken_date, spoken_time
from appliance.language.en.text import content_words, normalise, search
from appliance.language.en.values import picks
from appliance.language.parse import ASKING, Act, Clause, Parse, Scope
from appliance.settings.agent import Answer
from appliance.settings.forms import Form
from appliance.settings.template import PLACE, fill

_CHATTER = frozenset({Act.ASIDE, Act.GREETING, Act.THANKS, Act.REACTION, Act.GOODBYE, Act.WAIT})


def find(step: StepContext, parse: Parse) -> tuple[list[Topic], str]:
    """None, one or two topics, and the whole question that they were matched with."""
    topics, today, text = step.knowledge.topics, step.now.date(), parse.text
    if topics is None:
        return [], text
    if (offered := offered_topics(step)) and (pick := _picked(text, offered)):
        return [pick], pick.ask[0]
    ranked, whole = _follow_up(step, parse, bool(offered))
    if ranked is None:
        ranked, whole = _rank(step, topics, parse)
    return [candidate.topic for candidate in topics.best(ranked, whole, today)], whole


def offered_topics(step: StepContext) -> list[Topic]:
    """Those between which the visitor has been asked to choose."""
    question, topics = step.visit.question, step.knowledge.topics
    if not (topics and question and question.kind == "which answer"):
        return []
    offered = [topic for topic in topics.all if _key(topic) in question.options]
    return sorted(offered, key=lambda topic: question.options.index(_key(topic)))


def _rank(step: StepContext, topics: Topics, parse: Parse) -> tuple[list[Candidate], str]:
    """Chatter is left out, unless the rest says too little: "my dog's with me, is that okay?"."""
    if topics.is_verbatim(parse.text):
        return topics.rank(parse.text, step.now.date()), parse.text
    bonus = {form.name: evidence(step, parse, form) for form in step.settings.forms}
    ranked, text = [], parse.text
    for part in _parts(parse):
        ranked = topics.rank(part.text, step.now.date(), bonus)
        if ranked := [candidate for candidate in ranked if may_take(step, candidate.topic, part)]:
            return ranked, part.text
    return ranked, text


def _parts(parse: Parse) -> list[Parse]:
    """What to match, in turn. A request goes before a question that is asked beside it."""
    wished = wishes(parse)
    asked = parse.keeping([*wished, *parse.of(*ASKING, Act.PERSON, Act.CANCEL)])
    told = parse.keeping([c for c in parse.clauses if c.act not in _CHATTER or c in wished])
    parts = [parse.keeping(wished)] if wished and parse.has(Act.QUESTION) else []
    parts += [asked, told] if len(content_words(asked.text)) > 1 else [told, asked]
    if len(content_words(told.text)) < 3:
        parts.append(parse)
    return list(
        {part.text: part for part in parts if content_words(part.text) or part is parse}.values()
    )


def _picked(text: str, offered: Sequence[Topic]) -> Topic | None:
    index = picks.by_place(normalise(text), len(offered))
    if index is None:
        index = picks.by_description(text, [f"{_label(t)} {' '.join(t.ask)}" for t in offered])
    return None if index is None else offered[index]


def _follow_up(
    step: StepContext, parse: Parse, offered: bool
) -> tuple[list[Candidate] | None, str]:
    """Match "and on Sunday?" together with the question before it."""
    topics, today, earlier = step.knowledge.topics, step.now.date(), step.visit.last_asked
    text = parse.text
    whole, replaces = completed(text, earlier, today, offered)
    if not topics or not whole or topics.is_verbatim(text):
        return None, text
    if replaces:
        return [c for c in topics.rank(whole, today) if may_take(step, c.topic, parse)], whole
    # The earlier words alone would bring the earlier answer back: the new ones must add something.
    before = {c.index: c.score for c in topics.rank(f"so {earlier}", today)}
    helped = [
        c
        for c in topics.rank(whole, today)
        if c.score > before.get(c.index, 0) + 0.03
        and _key(c.topic) != step.visit.last_answer
        and may_take(step, c.topic, parse)
    ]
    return (helped, whole) if helped else (None, text)


def _key(topic: Topic) -> str:
    """Finds it again even if the answers are reloaded meanwhile."""
    return f"{topic.ask[0]} {topic.say}" if isinstance(topic, Answer) else topic.name


def _label(topic: Topic) -> str:
    return (isinstance(topic, Answer) and topic.topic) or topic.ask[0].rstrip("?.")


def ask_which(step: StepContext, about: str, first: Topic, second: Topic) -> None:
    text = fill(step.wording.which_answer, first=_label(first), second=_label(second))
    if isinstance(first, Form) and isinstance(second, Form) and _are_errands(first, second):
        text = fill(step.wording.move_or_cancel, form=first.diary)
        first, second = (second, first) if first.cancels else (first, second)
    step.route("which")
    step.ask(Question("which answer", text, options=(_key(first), _key(second)), about=about))


def _are_errands(first: Form, second: Form) -> bool:
    return {first.does, second.does} == {"move", "cancel"} and first.diary == second.diary


def note_nearest(step: StepContext, text: str) -> None:
    """It tells the operator whether an answer is missing, or only a wording."""
    if step.knowledge.topics is not None:
        nearest = step.knowledge.topics.nearest(text)
        topic, score = _label(nearest.topic), round(nearest.score, 2)
        step.routed = replace(step.routed, topic=topic, score=score)


def worded(step: StepContext, answer: Answer, **more: str) -> str:
    if _lacks_the_time(step, answer):
        return step.wording.no_clock
    values = _moment(step) | more
    return PLACE.sub(lambda place: values.get(place[1], place[0]), answer.say)


def _lacks_the_time(step: StepContext, answer: Answer) -> bool:
    return not step.knows_the_time and any(f"{{{key}}}" in answer.say for key in _moment(step))


def _moment(step: StepContext) -> dict[str, str]:
    today = step.now.date()
    return {"time": spoken_time(f"{step.now:%H:%M}"), "date": spoken_date(today, today)}


def give(step: StepContext, answer: Answer) -> None:
    number = next((n for n, own in enumerate(step.settings.answers, 1) if own is answer), None)
    step.routed = replace(step.routed, route="answer", topic=_label(answer), answer=number)
    step.visit = replace(step.visit, last_answer=_key(answer))
    step.guarded = answer.guarded
    action = step.settings.actions.get(answer.action or "")
    if action and action.timer:
        step.say(worded(step, answer, result=timer_forms.operate(step, action.timer, {})))
    elif answer.action and not _lacks_the_time(step, answer):
        request = step.request(answer.action, {"text": step.parse.text})
        waiting = PendingAction(request, "say", answer.say, _moment(step), guarded=answer.guarded)
        return step.wait_for(waiting)
    else:
        step.say(worded(step, answer))
    return resume(step)


def answer_by_the_way(step: StepContext, parse: Parse) -> None:
    """A question beside a request: "a latte, and where are the toilets?"."""
    asked = parse.keeping([c for c in parse.of(Act.QUESTION) if not _is_idle(c)])
    if not asked.clauses or not wishes(parse):
        return
    topics, _ = find(step, asked)
    if len(topics) == 1 and isinstance(topics[0], Answer) and not topics[0].action:
        step.say(worded(step, topics[0]))
    elif not topics and quote(step, asked):
        return
    elif asked.scope is not Scope.GENERAL and step.form not in topics:
        step.say(step.wording.dont_know)


def _is_idle(question: Clause) -> bool:
    """As "is that possible?" is."""
    telling = [word for word in content_words(question.text) if word not in REQUESTING]
    return not telling and not search(patterns.FOR_A_FACT, question.text)
