"""Named timers. They live in the state, and ring on the first tick after they run out."""

from dataclasses import replace

from rapidfuzz import fuzz

from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Timer
from appliance.language.en import intents
from appliance.language.en.slots.mentions import CORRECTING
from appliance.language.en.spoken import spoken_duration
from appliance.language.en.text import Values, blank, content_words, search, words
from appliance.language.en.values.times import find_durations
from appliance.settings.template import fill

MOST_TIMERS = 20
LONGEST_SECONDS = 366 * 86400


def operate(move: Move, operation: str, values: Values) -> str:
    """Returns what to say."""
    name, seconds = str(values.get("name", "")).lower(), int(values.get("duration", 0))
    if operation == "start":
        return _start(move, name, seconds)
    everything = name in ("all", "every")
    meant = [timer for timer in move.state.timers if everything or _is_meant(timer, name, seconds)]
    if not meant:
        return fill(move.wording.no_timer, name="" if everything else name)
    if operation == "list":
        return " ".join(_left(move, timer) for timer in meant)
    if len({_label(timer, move) for timer in meant}) > 1 and not everything:
        move.note(choosing_timer=True)
        return " ".join([*(_left(move, timer) for timer in meant), move.wording.which_timer])
    return _cancel(move, meant)


def follow_up(move: Move, text: str) -> bool:
    """Takes "no, five minutes" or "cancel it" after a timer was set, and a reply to "which?"."""
    timer, choosing, running = move.visit.timer_set, move.visit.choosing_timer, move.state.timers
    move.note(timer_set=None, choosing_timer=False)
    if choosing and (meant := _chosen(move, text)):
        move.say(_cancel(move, meant))
    elif timer and timer in running and intents.cancels(text):
        move.say(_cancel(move, [timer]))
    elif timer and timer in running and (seconds := _corrected(timer, text)):
        _keep(move, [other for other in running if other != timer])
        move.say(_start(move, timer.name, seconds))
        move.account(corrected=("timer",))
    else:
        return False
    move.account(route="timer")
    return True


def _chosen(move: Move, text: str) -> list[Timer]:
    said = {word.removesuffix("s") for word in content_words(text)} - {"cancel", "stop", "timer"}
    if search(r"\b(?:no|not|don't)\b", text):
        return []
    if said == {"both"} or (not said and search(r"\ball\b", text)):
        return list(move.state.timers)
    meant = []
    for timer in move.state.timers:
        label = {word.removesuffix("s") for word in words(_label(timer, move))}
        if said & label and said <= label | {"1"}:
            meant.append(timer)
    return meant if len(meant) == 1 else []


def _corrected(timer: Timer, text: str) -> int:
    """The new length, or 0. A bare number keeps the unit."""
    if not search(CORRECTING, text):
        return 0
    lengths = [f for f in find_durations(text) if not search(r"\bnot $", text[: f.start])]
    rest = text
    for length in find_durations(text):
        rest = blank(rest, length.start, length.end)
    others = [word for word in content_words(rest) if word not in ("change", "timer")]
    if len(lengths) == 1 and not others:
        return int(lengths[0].options[0])
    if not lengths and len(others) == 1 and others[0].isdecimal() and not search("not", rest):
        return int(others[0]) * next(u for u in (3600, 60, 1) if timer.seconds % u == 0)
    return 0


def _cancel(move: Move, meant: list[Timer]) -> str:
    said = [fill(move.wording.timer_cancelled, name=_label(timer, move)) for timer in meant]
    _keep(move, [timer for timer in move.state.timers if timer not in meant])
    return " ".join(said)


def _start(move: Move, name: str, seconds: int) -> str:
    others = [timer for timer in move.state.timers if not name or timer.name != name]
    if len(others) >= MOST_TIMERS or seconds > LONGEST_SECONDS:
        return move.wording.failed
    timer = Timer(name, seconds, move.now.timestamp() + seconds)
    _keep(move, [*others, timer])
    move.note(timer_set=timer)
    return fill(move.wording.timer_set, name=name, duration=spoken_duration(seconds))


def _is_meant(timer: Timer, name: str, seconds: int) -> bool:
    return (not name or fuzz.ratio(name, timer.name) >= 75) and seconds in (0, timer.seconds)


def _label(timer: Timer, move: Move) -> str:
    by_length = spoken_duration(timer.seconds).removesuffix("s")
    return timer.name or (by_length if len(move.state.timers) > 1 else "")


def _left(move: Move, timer: Timer) -> str:
    seconds = max(0, round(timer.due - move.now.timestamp()))
    return fill(
        move.wording.timer_left, name=_label(timer, move), duration=spoken_duration(seconds)
    )


def _keep(move: Move, timers: list[Timer]) -> None:
    move.state = replace(move.state, timers=tuple(timers))


def ring(move: Move, now: float) -> str:
    due = [timer for timer in move.state.timers if timer.due <= now]
    said = " ".join(fill(move.wording.timer_up, name=_label(timer, move)) for timer in due)
    if due:
        _keep(move, [timer for timer in move.state.timers if timer not in due])
    return said
