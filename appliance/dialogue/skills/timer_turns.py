"""What a turn says about the timers. They have no read-back, so a question must change none."""

import re
from dataclasses import replace

from appliance.dialogue.protocol import Timer
from appliance.dialogue.skills import timers
from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.phrases import (
    BRIEFLY,
    CANCELLING,
    EVERYTHING,
    NEGATING,
    PAUSING,
    REQUESTING,
    RETIMING,
    SPARING,
    TIMER,
)
from appliance.language.en.slots.meant import wishes
from appliance.language.en.slots.mentions import CORRECTING
from appliance.language.en.text import (
    FUNCTION_WORDS,
    blank_all,
    content_words,
    first_words,
    normalise,
    search,
    words,
)
from appliance.language.en.values.durations import find_durations
from appliance.language.en.values.timer_changes import find_change
from appliance.language.parse import ASKING, Act, Parse
from appliance.settings.agent import Answer
from appliance.settings.forms import Form
from appliance.settings.template import fill


def is_meant(step: StepContext, operation: str, topic: Form | Answer, parse: Parse) -> bool:
    """Timers are worked with no read-back, so the wish must say in so many words what it wants."""
    wished = normalise(parse.keeping([*wishes(parse), *parse.of(Act.CANCEL)]).text)
    verbs = first_words(topic.ask) - FUNCTION_WORDS
    cancels = CANCELLING.found_in(wished) and not search(patterns.RINGING, wished)
    if _pauses(wished) or search(patterns.LEAVING_ALONE, wished):
        return False
    if operation == "cancel":
        known = {*words(" ".join((*topic.ask, *(t.name for t in step.state.timers))))}
        others = [w for w in content_words(wished) if w not in known and w not in REQUESTING]
        elsewhere = not TIMER.found_in(wished) and not all(w in CANCELLING for w in others)
        return not elsewhere and (cancels or bool(verbs.intersection(words(wished)[:3])))
    return bool(wished) and not (cancels and not verbs.intersection(words(wished)))


def _spares_one(wished: str) -> bool:
    """In "cancel all but the pasta timer", the one that is named is to be kept."""
    return SPARING.found_in(re.sub(patterns.JOINING, "", wished, flags=re.IGNORECASE))


def _names_nothing_else(wished: str) -> bool:
    """As "pause it" and "hold the ten minute one" do."""
    return bool(find_durations(wished)) or PAUSING.make_up(" ".join(content_words(wished)))


def _pauses(wished: str) -> bool:
    """Or asks for something else that a timer cannot do: to stop for a while, or later."""
    qualified = BRIEFLY.found_in(wished) or search(patterns.TIMER_FOR_LATER, wished)
    return PAUSING.found_in(wished) or bool(CANCELLING.found_in(wished) and qualified)


def take_turn(step: StepContext, operators_own: bool) -> bool:
    """Takes what is said about a timer that is already running."""
    if not any(action.timer for action in step.settings.actions.values()):
        return False
    timer, choosing, running = step.visit.timer_set, step.visit.choosing_timer, step.state.timers
    step.visit = replace(step.visit, timer_set=None, choosing_timer=False)
    parse, text = step.parse, normalise(step.parse.text)
    cancels = parse.does(Act.CANCEL) and not search(patterns.SPARES_IT, text)
    if choosing and not parse.has(*ASKING) and (meant := _chosen(step, text)):
        step.say(timers.cancel(step, meant))
    elif timer and timer in running and cancels:
        step.say(timers.cancel(step, [timer]))
    elif timer and timer in running and wishes(parse) and (seconds := _corrected(timer, text)):
        timers.keep(step, [other for other in running if other != timer])
        step.say(timers.start(step, timer.name, seconds))
        step.routed = replace(step.routed, corrected=("timer",))
    elif not operators_own and (said := _about_running(step, text, timer)):
        step.say(said)
    else:
        return False
    step.route("timer")
    return True


def _about_running(step: StepContext, text: str, latest: Timer | None) -> str:
    """A question, or a change short of cancelling. Empty for anything else."""
    parse, running = step.parse, step.state.timers
    named = [
        timer for timer in running if timer.name and search(rf"\b{re.escape(timer.name)}", text)
    ]
    wished = normalise(parse.keeping(wishes(parse)).text)
    change = find_change(wished)
    spoken_of = TIMER.found_in(text) or (_pauses(wished) and _names_nothing_else(wished))
    if not running and not wished and search(patterns.SOME_TIMER, text):
        return fill(step.wording.no_timer) if parse.has(*ASKING) else ""
    if not running or not (spoken_of or named or (change and not change.other_words)):
        return ""
    lengths = {length.options[0] for length in find_durations(text) if length.options}
    meant = named or [timer for timer in running if timer.seconds in lengths and not change]
    meant = meant or [t for t in running if change and change.of == t.seconds]
    keeps = search(patterns.LEAVING_ALONE, wished)
    if not wished or (keeps and not change):  # "don't cancel it"
        asks = parse.has(*ASKING) and (spoken_of or search(patterns.TIME_LEFT, text))
        return timers.time_left(step, *meant or running) if asks or keeps else ""
    if _pauses(wished):
        return step.wording.timer_fixed
    if not change and CANCELLING.found_in(wished) and _spares_one(wished):
        step.visit = replace(step.visit, choosing_timer=True)
        return f"{timers.time_left(step, *running)} {step.wording.which_timer}"
    if not change:
        return ""
    if not meant and not change.other_words:
        meant = [latest] if latest in running and latest else list(running)
    if len(meant) != 1:
        return f"{timers.time_left(step, *running)} {step.wording.name_timer}"
    return timers.retime(step, meant[0], change)


def _chosen(step: StepContext, text: str) -> list[Timer]:
    said = {word.removesuffix("s") for word in content_words(text)} - {*CANCELLING.all, *TIMER.all}
    if NEGATING.found_in(text):
        return []
    if said <= {*EVERYTHING.all} and EVERYTHING.found_in(text):
        return list(step.state.timers)
    meant = []
    for timer in step.state.timers:
        label = {word.removesuffix("s") for word in words(timers.label_of(timer, step))}
        if said & label and said <= label | {"1"}:
            meant.append(timer)
    return meant if len(meant) == 1 else []


def _corrected(timer: Timer, text: str) -> int:
    """The new length, or 0. A bare number keeps the unit."""
    if not search(CORRECTING, text) or search(patterns.NO_NEED, text):
        return 0
    lengths = [f for f in find_durations(text) if not search(patterns.ENDS_IN_NOT, text[: f.start])]
    rest = blank_all(text, find_durations(text))
    others = [word for word in content_words(rest) if word not in (*RETIMING.all, *TIMER.all)]
    if len(lengths) == 1 and len(lengths[0].options) == 1 and not others:
        return int(lengths[0].options[0])
    bare = not lengths and len(others) == 1 and others[0].isdecimal()
    if bare and not search(patterns.NOT, rest):
        return int(others[0]) * next(u for u in (3600, 60, 1) if timer.seconds % u == 0)
    return 0
