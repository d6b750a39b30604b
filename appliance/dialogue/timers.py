"""Named timers. They live in the state, and ring on the first tick after they run out."""

from dataclasses import replace

from rapidfuzz import fuzz

from appliance.dialogue.english.spoken import spoken_duration
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Timer
from appliance.dialogue.state import Values
from appliance.settings.template import fill

MOST_TIMERS = 20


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
        return " ".join([*(_left(move, timer) for timer in meant), move.wording.which_timer])
    said = [fill(move.wording.timer_cancelled, name=_label(timer, move)) for timer in meant]
    _keep(move, [timer for timer in move.state.timers if timer not in meant])
    return " ".join(said)


def _start(move: Move, name: str, seconds: int) -> str:
    others = [timer for timer in move.state.timers if not name or timer.name != name]
    if len(others) >= MOST_TIMERS:
        return move.wording.failed
    _keep(move, [*others, Timer(name, seconds, move.now.timestamp() + seconds)])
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
