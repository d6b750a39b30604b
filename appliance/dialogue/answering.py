"""Finds what a turn asks for, on its own or as a follow-up, and gives the operator's answer."""

import re
from collections.abc import Sequence

from appliance.dialogue import timers
from appliance.dialogue.advancing import resume
from appliance.dialogue.matching.topics import Candidate, Topic
from appliance.dialogue.move import Move
from appliance.dialogue.state import Question, Waiting
from appliance.language.en import intents
from appliance.language.en.slots.mentions import Context
from appliance.language.en.slots.understanding import understand
from appliance.language.en.specifics import specifics, without
from appliance.language.en.spoken import spoken_date, spoken_time
from appliance.language.en.text import content_words, first_words, normalise, search, words
from appliance.settings.agent import Answer
from appliance.settings.forms import Form
from appliance.settings.template import PLACE, fill

_FOLLOWS = (
    r"^(?:\W*\b(?:and|no|nope|sorry|but|okay|ok|oh|wait|actually|thanks|so|um|uh|or|"
    r"i meant?|i said|(?:what|how) about)\b)*\W*"
)
_ALREADY_MADE = (
    r"(?<!can )(?<!may )(?<!could )\b(?:i|we)(?:'ve)? (?:already )?(?:have|had|got|made) an? "
    r"(?:\S+ ){0,2}(?:booking|reservation|appointment|order)|\b(?:i|we) (?:\w+ )?(?:booked|ordered)"
)
ALTERING = frozenset({"cancel", "change", "move", "reschedule", "modify", "amend", "postpone"})
# Stems of words with which any form is asked for: "is it available", "too late".
_OF_ANY_FORM = frozenset({"avai", "free", "poss", "work", "room", "spac", "suit", "late", "earl"})
_EVIDENCE = {"choice": 0.3, "date": 0.1, "time": 0.14, "number": 0.2, "duration": 0.12}


def find(move: Move, text: str) -> tuple[list[Topic], str]:
    """None, one or two topics, and the whole question that they were matched with."""
    topics, today = move.knowledge.topics, move.now.date()
    if topics is None:
        return [], text
    question = move.visit.question
    offered = question.options if question and question.kind == "which answer" else ()
    chosen = [topic for topic in topics.all if _key(topic) in offered] if offered else []
    chosen.sort(key=lambda topic: offered.index(_key(topic)))
    if chosen and (pick := _picked(text, chosen)):
        return [pick], pick.ask[0]
    ranked, whole = _follow_up(move, text, bool(offered))
    if ranked is None:
        bonus = {form.name: _evidence(move, text, form) for form in move.settings.forms}
        ranked, whole = topics.rank(text, today, bonus), text
    return [candidate.topic for candidate in topics.best(ranked, whole, today)], whole


def _picked(text: str, offered: Sequence[Topic]) -> Topic | None:
    if (index := intents.picks(text, len(offered))) is not None:
        return offered[index]
    said = set(content_words(text))
    fitting = [
        topic for topic in offered if said <= set(words(f"{_label(topic)} {' '.join(topic.ask)}"))
    ]
    return fitting[0] if len(fitting) == 1 and not search(r"\bnot\b", text) else None


def _follow_up(move: Move, text: str, offered: bool) -> tuple[list[Candidate] | None, str]:
    """Match "and on Sunday?" together with the question before it."""
    topics, today, earlier = move.knowledge.topics, move.now.date(), move.visit.last_asked
    fragment = re.sub(_FOLLOWS, "", text, flags=re.IGNORECASE)
    marked = bool(words(text[: len(text) - len(fragment)])) or offered
    fragment = re.sub(r"(?i)^not [\w ]+,|,? not [\w ]+|^not \w+day\b", "", fragment)
    if not topics or not earlier or len(words(fragment)) > 5 or topics.is_verbatim(text):
        return None, text
    if intents.is_question(fragment) or search(r"^(?:can|could|i|we|book|make|set)\b", fragment):
        return None, text
    named = specifics(f"of {fragment.lower() if fragment == text else fragment}", today)
    if named and len(content_words(without(f"of {fragment}", named))) <= marked:
        whole = f"{without(earlier, named).rstrip('?.')} {fragment}"
        return topics.rank(whole, today), whole
    if not marked or not content_words(fragment):
        return None, text
    # The earlier words alone would bring the earlier answer back: the new ones must add something.
    whole = f"{earlier.rstrip('?.')} {fragment}"
    before = {c.index: c.score for c in topics.rank(f"so {earlier}", today)}
    helped = [
        c
        for c in topics.rank(whole, today)
        if c.score > before.get(c.index, 0) + 0.03 and _key(c.topic) != move.visit.last_answer
    ]
    return (helped, whole) if helped else (None, text)


def _evidence(move: Move, text: str, form: Form) -> float:
    """A sentence full of a form's values is likely to be asking for that form."""
    understood = understand(text, Context(form, move.knowledge.menus[form.name], move.now))
    slots = [given.slot for given in understood.given if given.options or given.impossible]
    own_refusal = any(search(r"\b(?:don't|not)\b", wording) for wording in form.ask)
    if not own_refusal and intents.declines(normalise(text), first_words(form.ask)):
        return -1
    # Words that the form has no use for speak against it: "how much is a latte?"
    foreign = foreign_words(understood.rest, form)
    if search(_ALREADY_MADE, text) or ALTERING.intersection(foreign):
        return -0.3
    if not slots:
        return 0
    if intents.is_question(text) and (foreign or search(r"^(?:how much|what)\b", text)):
        return 0 if len(slots) > 1 else -0.1
    weight = sum(_EVIDENCE.get(slot.type, 0.08) * (1 if slot.required else 0.6) for slot in slots)
    own = len(understood.rest) - len(foreign)
    if len(foreign) < 2 * own + any(slot.required for slot in slots):
        weight += 0.3
    return weight / (1 + len(foreign) / 4)


def foreign_words(rest: Sequence[str], form: Form) -> list[str]:
    own = {word[:4] for wording in (form.name, *form.ask) for word in words(wording)}
    return [word for word in rest if word[:4] not in own | _OF_ANY_FORM]


def _key(topic: Topic) -> str:
    """Finds it again even if the answers are reloaded meanwhile."""
    return f"{topic.ask[0]} {topic.say}" if isinstance(topic, Answer) else topic.name


def _label(topic: Topic) -> str:
    return (isinstance(topic, Answer) and topic.topic) or topic.ask[0].rstrip("?.")


def ask_which(move: Move, about: str, first: Topic, second: Topic) -> None:
    text = fill(move.wording.which_answer, first=_label(first), second=_label(second))
    move.account(route="which")
    move.ask(Question("which answer", text, options=(_key(first), _key(second)), about=about))


def note_nearest(move: Move, text: str) -> None:
    """It tells the operator whether an answer is missing, or only a wording."""
    if move.knowledge.topics is not None:
        nearest = move.knowledge.topics.nearest(text)
        move.account(topic=_label(nearest.topic), score=round(nearest.score, 2))


def give(move: Move, answer: Answer, text: str) -> None:
    numbers = (number for number, own in enumerate(move.settings.answers, 1) if own is answer)
    move.account(route="answer", topic=_label(answer), answer=next(numbers, None))
    move.note(last_answer=_key(answer))
    move.guarded = answer.guarded
    values = {
        "time": spoken_time(f"{move.now:%H:%M}"),
        "date": spoken_date(move.now.date(), move.now.date()),
    }
    action = move.settings.actions.get(answer.action or "")
    if action and action.timer:
        values["result"] = timers.operate(move, action.timer, {})
    elif answer.action:
        request = move.request(answer.action, {"text": text})
        return move.wait_for(Waiting(request, "say", answer.say, values, guarded=answer.guarded))
    move.say(PLACE.sub(lambda place: values.get(place[1], place[0]), answer.say))
    return resume(move)
