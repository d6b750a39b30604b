"""Named timers. They live in the state, and ring on the first tick after they run out."""

from dataclasses import replace

from rapidfuzz import fuzz

from appliance.dialogue.move import Move
from appliance.dialogue.protocol import Timer
from appliance.language.en.phrases import (
    EVERYTHING,
)
from appliance.language.en.spoken import spoken_duration
from appliance.language.en.text import (
    Values,
)
from appliance.language.en.values.timer_changes import TimerChange
from appliance.settings.template import fill

MOST_TIMERS = 20
LONGEST_SECONDS = 366 * 86400


def operate(move: Move, operation: str, values: Values) -> str:
    """Returns what to say."""
    name, seconds = str(values.get("name", "")).lower(), int(values.get("duration", 0))
    if operation == "start":
        return start(move, name, seconds)
    everything = EVERYTHING.found_in(name or ("" if seconds else move.parse.text))
    meant = [timer for timer in move.state.timers if everything or _is_named(timer, name, seconds)]
    if not meant:
        return fill(move.wording.no_timer, name="" if everything else name)
    if operation == "list":
        return " ".join(time_left(move, timer) for timer in meant)
    if len({label_of(timer, move) for timer in meant}) > 1 and not everything:
        move.note(choosing_timer=True)
        return " ".join([*(time_left(move, timer) for timer in meant), move.wording.which_timer])
    return cancel(move, meant)


def retime(move: Move, timer: Timer, change: TimerChange) -> str:
    now = move.now.timestamp()
    changed = replace(timer, seconds=timer.seconds + change.seconds, due=timer.due + change.seconds)
    if change.anew:
        changed = replace(timer, seconds=change.seconds, due=now + change.seconds)
    if not 0 < changed.due - now <= LONGEST_SECONDS:
        return f"{move.wording.failed} {time_left(move, timer)}"
    keep(move, [changed if other == timer else other for other in move.state.timers])
    move.note(timer_set=changed)
    return time_left(move, changed)


def cancel(move: Move, meant: list[Timer]) -> str:
    said = [fill(move.wording.timer_cancelled, name=label_of(timer, move)) for timer in meant]
    keep(move, [timer for timer in move.state.timers if timer not in meant])
    return " ".join(said)


def start(move: Move, name: str, seconds: int) -> str:
    others = [timer for timer in move.state.timers if not name or timer.name != name]
    if len(others) >= MOST_TIMERS or seconds > LONGEST_SECONDS:
        return move.wording.failed
    timer = Timer(name, seconds, move.now.timestamp() + seconds)
    keep(move, [*others, timer])
    move.note(timer_set=timer)
    return fill(move.wording.timer_set, name=name, duration=spoken_duration(seconds))


def _is_named(timer: Timer, name: str, seconds: int) -> bool:
    return (not name or fuzz.ratio(name, timer.name) >= 75) and seconds in (0, timer.seconds)


def label_of(timer: Timer, move: Move) -> str:
    by_length = spoken_duration(timer.seconds).removesuffix("s")
    return timer.name or (by_length if len(move.state.timers) > 1 else "")


def time_left(move: Move, timer: Timer) -> str:
    seconds = max(0, round(timer.due - move.now.timestamp()))
    return fill(
        move.wording.timer_left, name=label_of(timer, move), duration=spoken_duration(seconds)
    )


def keep(move: Move, timers: list[Timer]) -> None:
    move.state = replace(move.state, timers=tuple(timers))


def ring(move: Move, now: float) -> str:
    due = [timer for timer in move.state.timers if timer.due <= now]
    said = " ".join(fill(move.wording.timer_up, name=label_of(timer, move)) for timer in due)
    if due:
        keep(move, [timer for timer in move.state.timers if timer not in due])
    return said
