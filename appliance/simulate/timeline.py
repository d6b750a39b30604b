"""The timeline of a simulation."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from appliance.core.events import Event, FloorChanged, ReplyEnded
from appliance.core.sound import BLOCK_SECONDS, Samples
from appliance.journal import timeline
from appliance.journal.timeline import Label
from appliance.simulate.acting import Acted, Performance
from appliance.simulate.transcript import as_played


def draw_timeline(performance: Performance, path: Path) -> None:
    sim = performance.simulation

    def draw_tracks(axes: Axes) -> None:
        _draw_sound(axes, sim.microphone, timeline.MICROPHONE, timeline.MICROPHONE_COLOUR)
        _draw_sound(axes, sim.loudspeaker, timeline.LOUDSPEAKER, timeline.FLOOR_COLOURS["speaking"])

    start = max(0.0, performance.acted[0].start - 0.5) if performance.acted else 0.0
    floor = [(change.time, change.state) for change in sim.emitted(FloorChanged)]
    heard, said = list(map(_step, performance.acted)), list(_replies(sim.notes))
    timeline.draw(timeline.Timeline(start, sim.now, floor, heard, said, draw_tracks), path)


def _draw_sound(axes: Axes, blocks: list[Samples], middle: float, colour: str) -> None:
    peaks = np.abs(blocks).max(axis=1)
    peaks *= 0.5 / (peaks.max() or 1)
    times = np.arange(len(peaks)) * BLOCK_SECONDS
    axes.fill_between(times, middle - peaks, middle + peaks, color=colour, linewidth=0)


def _step(act: Acted) -> Label:
    step = act.step
    text = step.say or f"({step.sound or (step.play.name if step.play else 'quiet')})"
    return Label(act.start, act.end, text)


def _replies(events: Iterable[Event]) -> Iterator[Label]:
    began = 0.0
    for event in events:
        match event:
            case FloorChanged(state="thinking"):
                began = event.time
            case ReplyEnded():
                yield Label(began, event.time, as_played(event))
