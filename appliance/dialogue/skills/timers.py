"""Named timers. They live in the state, and ring on the first tick after they run out."""

from dataclasses import replace

from rapidfuzz import fuzz

from appliance.dialogue.protocol import Timer
from appliance.dialogue.step_context import StepContext
from appliance.language.en.phrases import EVERYTHING
from appliance.language.en.spoken import spoken_duration
from appliance.language.en.text import Values
from appliance.language.en.values.timer_changes import TimerChange
from appliance.settings.template import fill

MOST_TIMERS = 20
LONGEST_SECONDS = 366 * 86400


def operate(step: StepContext, operation: str, values: Values) -> str:
    """Returns what to say."""
    name, seconds = str(values.get("name", "")).lower(), int(values.get("duration", 0))
    if operation == "start":
        return start(step, name, seconds)
    everything = EVERYTHING.found_in(name or ("" if seconds else step.parse.text))
    meant = [timer for timer in step.state.timers if everything or _is_named(timer, name, seconds)]
    if not meant:
        return fill(step.wording.no_timer, name="" if everything else name)
    if operation == "list":
        return time_left(step, *meant)
    if len({label_of(timer, step) for timer in meant}) > 1 and not everything:
        step.visit = replace(step.visit, choosing_timer=True)
        return f"{time_left(step, *meant)} {step.wording.which_timer}"
    return cancel(step, meant)


def retime(step: StepContext, timer: Timer, change: TimerChange) -> str:
    now = step.now.timestamp()
    changed = replace(timer, seconds=timer.seconds + change.seconds, due=timer.due + change.seconds)
    if change.anew:
        changed = replace(timer, seconds=change.seconds, due=now + change.seconds)
    if not 0 < changed.due - now <= LONGEST_SECONDS:
        return f"{step.wording.failed} {time_left(step, timer)}"
    keep(step, [changed if other == timer else other for other in step.state.timers])
    step.visit = replace(step.visit, timer_set=changed)
    return time_left(step, changed)


def cancel(step: StepContext, meant: list[Timer]) -> str:
    said = [fill(step.wording.timer_cancelled, name=label_of(timer, step)) for timer in meant]
    keep(step, [timer for timer in step.state.timers if timer not in meant])
    return " ".join(said)


def start(step: StepContext, name: str, seconds: int) -> str:
    others = [timer for timer in step.state.timers if not name or timer.name != name]
    if len(others) >= MOST_TIMERS or seconds > LONGEST_SECONDS:
        return step.wording.failed
    timer = Timer(name, seconds, step.now.timestamp() + seconds)
    keep(step, [*others, timer])
    step.visit = replace(step.visit, timer_set=timer)
    return fill(step.wording.timer_set, name=name, duration=spoken_duration(seconds))


def _is_named(timer: Timer, name: str, seconds: int) -> bool:
    return (not name or fuzz.ratio(name, timer.name) >= 75) and seconds in (0, timer.seconds)


def label_of(timer: Timer, step: StepContext) -> str:
    by_length = spoken_duration(timer.seconds).removesuffix("s")
    return timer.name or (by_length if len(step.state.timers) > 1 else "")


def time_left(step: StepContext, *timers: Timer) -> str:
    now, said = step.now.timestamp(), step.wording.timer_left
    left = ((label_of(t, step), spoken_duration(max(0, round(t.due - now)))) for t in timers)
    return " ".join(fill(said, name=name, duration=duration) for name, duration in left)


def keep(step: StepContext, timers: list[Timer]) -> None:
    step.state = replace(step.state, timers=tuple(timers))


def ring(step: StepContext, now: float) -> str:
    due = [timer for timer in step.state.timers if timer.due <= now]
    said = " ".join(fill(step.wording.timer_up, name=label_of(timer, step)) for timer in due)
    if due:
        keep(step, [timer for timer in step.state.timers if timer not in due])
    return said
