"""Draws what happened in a simulation: both voices, and who had the floor."""

import textwrap
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from appliance.runtime.ports import Note
from appliance.simulate.acting import Performance
from appliance.sound import BLOCK_SECONDS, Samples

_FLOOR_COLOURS = {
    "listening": "#3b7dd8",
    "thinking": "#b9b9b9",
    "speaking": "#2f9e6b",
    "yielding": "#f0a030",
}
_ROW_SECONDS = 20
_ROW_LETTERS = 170


def draw_timeline(performance: Performance, path: Path) -> None:
    sim = performance.simulation
    start = max(0.0, performance.acted[0].start - 0.5) if performance.acted else 0.0
    rows = int((sim.now - start) // _ROW_SECONDS) + 1
    width = (sim.now - start) / rows
    figure = Figure(figsize=(12, 2.5 * rows + 0.4), layout="constrained")
    for row, axes in enumerate(figure.subplots(rows, squeeze=False)[:, 0]):
        left = start + row * width
        axes.set(xlim=(left, left + width), ylim=(-2.3, 2.1))
        axes.set_yticks([0.7, 0, -0.7], ["microphone", "floor", "loudspeaker"])
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_formatter("{x:g} s")
        axes.spines[["top", "right", "left"]].set_visible(False)
        _draw_sound(axes, sim.microphone, 0.7, "#5f6f86")
        _draw_sound(axes, sim.loudspeaker, -0.7, _FLOOR_COLOURS["speaking"])
        _draw_floor(axes, sim.noted("floor"), sim.now)
        _write_words(axes, performance)
    legend = [Patch(color=colour, label=state) for state, colour in _FLOOR_COLOURS.items()]
    figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), frameon=False)
    figure.savefig(path, dpi=90, format="png")


def _draw_sound(axes: Axes, blocks: list[Samples], middle: float, colour: str) -> None:
    peaks = np.abs(blocks).max(axis=1)
    peaks *= 0.5 / (peaks.max() or 1)
    times = np.arange(len(peaks)) * BLOCK_SECONDS
    axes.fill_between(times, middle - peaks, middle + peaks, color=colour, linewidth=0)


def _draw_floor(axes: Axes, changes: list[Note], end: float) -> None:
    for change, following in pairwise([*changes, Note(end, "end")]):
        if colour := _FLOOR_COLOURS.get(change.facts["state"]):
            span = (change.time, following.time - change.time)
            axes.broken_barh([span], (-0.12, 0.24), color=colour, linewidth=0)


def _write_words(axes: Axes, performance: Performance) -> None:
    for act in performance.acted:
        step = act.step
        label = step.say or f"({step.sound or (step.play.name if step.play else 'quiet')})"
        _label(axes, act.start, act.end, 1.25, label, "bottom")
    began = 0.0
    for note in performance.simulation.notes:
        if note.kind == "floor" and note.facts["state"] == "thinking":
            began = note.time
        elif note.kind == "reply":
            ending = f" — [cut: {note.facts['cut']}]" if note.facts["cut"] else ""
            _label(axes, began, note.time, -1.25, note.words + ending, "top")


def _label(axes: Axes, start: float, end: float, height: float, text: str, side: str) -> None:
    left, right = axes.get_xlim()
    if left <= start < right:
        per_second = _ROW_LETTERS / (right - left)
        start = min(start, right - min(len(text), 30) / per_second)
        width = max(18, int((min(end, right) - start) * per_second))
        lines = textwrap.fill(text, width, max_lines=5, placeholder="…")
        axes.text(start, height, lines, va=side, fontsize=8.5, parse_math=False, in_layout=False)
