"""Acts a scene out, and says whether each step came out as expected."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from appliance.core.events import FloorChanged, ReplyEnded, TurnEnded
from appliance.core.sound import BLOCK, RATE, Samples, amplitude, silence
from appliance.core.sound_files import read_recording
from appliance.language.en.wordlists import plain
from appliance.session.jobs import Engine
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room, convolve, measured_paths
from appliance.simulate.scene import Outcome, RoomTable, Scene, Step
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import noise, spoken
from appliance.turns.floor import FloorState

_PATIENCE = 120.0
_TAP = 0.15
_AFTERMATH = 1.5  # seconds after a sound within which its effect has begun


@dataclass(frozen=True)
class Acted:
    step: Step
    start: float
    end: float


@dataclass(frozen=True)
class Performance:
    """A scene that has been acted out, with each expectation that it missed."""

    simulation: Simulation
    acted: list[Acted]
    failures: list[str]


def build_room(table: RoomTable) -> Room:
    changes = table.model_dump(exclude={"name", "seed", "measured", "measured_at_m"})
    background = noise("fan") if table.name == "kiosk" else None
    paths = None
    if table.measured is not None:
        paths, changes["user_metres"] = (
            measured_paths(read_recording(table.measured)),
            table.measured_at_m,
        )
    return Room(replace(ROOMS[table.name], **changes), table.seed, background, paths)


def perform(
    scene: Scene,
    settings: Settings,
    engines: Mapping[Engine, object],
    pace: Pace,
    journal: Path | None = None,
) -> Performance:
    acted: list[Acted] = []
    failures = []
    room = build_room(scene.room)
    with Simulation(settings, engines, room, pace, started=scene.date, journal=journal) as sim:
        for number, step in enumerate(scene.step, 1):
            if not _wait_for(sim, step):
                awaited = repr(step.at_word) if step.at_word else step.when
                failures.append(f"step {number}: waited in vain for {awaited}")
                break
            acted.append(_act(sim, step))
        sim.run(_AFTERMATH)
        if not sim.run_until(lambda: sim.at_rest, _PATIENCE):
            failures.append(f"still {sim.state.value} at the end")
    for number, act in enumerate(acted, 1):
        later = (other.start for other in acted[number:] if other.step.when != "next")
        until = next(later, sim.now)
        failures += [f"step {number}: {fault}" for fault in _check(act, until, sim)]
    if scene.committed is not None and not _holds(sim.runner.committed, scene.committed):
        failures.append(f"committed {sim.runner.committed}, not {list(scene.committed)}")
    return Performance(sim, acted, failures)


def _wait_for(sim: Simulation, step: Step) -> bool:
    history, since = sim.session.transcriber.history, sim.session.transcriber.history.now
    if step.at_word:
        came = sim.run_until(
            lambda: _says(history.words(since, history.now), step.at_word), _PATIENCE
        )
    elif step.when == "idle":
        sim.run(0.5)  # the last sound may not have been noticed yet
        came = sim.run_until(lambda: sim.at_rest, _PATIENCE)
    else:
        came = step.when == "next" or sim.run_until(lambda: sim.state is FloorState(step.when), 30)
    sim.run(step.delay)
    return came


def _sound_of(step: Step) -> Samples:
    if step.play is not None:
        return read_recording(step.play)
    if step.sound is not None:
        return noise(step.sound, step.voice)
    return spoken(step.say, step.voice) if step.say else silence(0)


def _act(sim: Simulation, step: Step) -> Acted:
    sound = _sound_of(step)[: round(step.seconds * RATE) if step.seconds else None]
    start = sim.now
    sim.room.turn_volume(step.turn_volume_db)
    if step.button:
        sim.session.press(sim.now)
    if step.button == "tap":
        sim.run(_TAP)
        sim.session.release(sim.now)
    path = sim.room.path(step.far, step.distance_m)
    if step.loop:
        sim.room.loop(convolve(sound, path)[: len(sound)].astype(np.float32), step.db)
    elif step.as_recorded:
        whole = np.pad(sound * amplitude(step.db), (0, -len(sound) % BLOCK))
        sim.added_sound.extend(whole.reshape(-1, BLOCK))
        sim.run(len(whole) / RATE)
    elif len(sound):
        sim.room.say_through(path, sound, step.db)
        sim.run(len(sound) / RATE)
    if step.button == "hold":
        sim.run(_TAP)
        sim.session.release(sim.now)
    return Acted(step, start, sim.now)


def _check(act: Acted, until: float, sim: Simulation) -> list[str]:
    turns = [turn for turn in sim.emitted(TurnEnded, act.start) if turn.time <= until]
    step, faults = act.step, []
    if step.expect and (outcome := _outcome(act, until, sim.emitted(FloorChanged))) != step.expect:
        faults.append(f"expected {step.expect!r}, got {outcome!r}")
    if step.heard and not (turns and _says(turns[-1].words, step.heard)):
        faults.append(f"heard {[turn.words for turn in turns]}, not {step.heard!r}")
    if step.reply:
        replies = sim.emitted(ReplyEnded, turns[-1].time if turns else act.start)
        answer = [reply for reply in replies if reply.time <= until] or replies[:1]
        played = " ".join(reply.words for reply in answer)
        if not _says(played, step.reply):
            faults.append(f"replied {played!r}, not {step.reply!r}")
    return faults


def _outcome(act: Acted, until: float, floors: list[FloorChanged]) -> Outcome | str:
    before = [floor.state for floor in floors if floor.time < act.start]
    was_speaking = before[-1] in ("speaking", "yielding")
    cues = [floor.cue for floor in floors if act.start <= floor.time <= until]
    cut = any(cue in ("interruption", "same turn goes on", "button or phrase") for cue in cues)
    # A turn that the user went on with, and that was taken back, does not count as answered.
    answers = cues.count("turn over") - cues.count("same turn goes on") * (not was_speaking)
    answered = answers > 0 and "first sound" in cues
    if answered and answers > 1:
        return f"answered {answers} times"
    if was_speaking and not answered:
        return "stops" if cut else "goes on"
    if was_speaking and cut:
        return "interrupts"
    return "answered" if answered else "unanswered"


def _says(text: str, phrase: str) -> bool:
    return plain(f" {phrase} ") in plain(f" {text} ")


def _holds(committed: list[dict[str, object]], wanted: tuple[dict[str, object], ...]) -> bool:
    return len(committed) == len(wanted) and all(
        values.items() <= done.items() for done, values in zip(committed, wanted, strict=True)
    )
