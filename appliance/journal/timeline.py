"""Draws a conversation against time: both voices, their words, and who had the floor."""

import textwrap
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from appliance.core.terminal import printable

FLOOR_COLOURS = {
    "listening": "#3b7dd8",
    "thinking": "#b9b9b9",
    "speaking": "#2f9e6b",
    "yielding": "#f0a030",
}
MICROPHONE_COLOUR = "#5f6f86"
MICROPHONE, LOUDSPEAKER = 0.7, -0.7  # the heights of their tracks

_ROW_SECONDS, _MOST_ROWS = 20, 40
_ROW_LETTERS = 170


class Label(NamedTuple):
    start: float
    end: float
    text: str


class Timeline(NamedTuple):
    start: float
    end: float
    floor: Sequence[tuple[float, str]]  # each change
    heard: Sequence[Label]
    said: Sequence[Label]
    draw_tracks: Callable[[Axes], object]
    title: str = ""
    legend: Sequence[tuple[str, str]] = ()  # further names, with their colours


def draw(timeline: Timeline, path: Path) -> None:
    length = timeline.end - timeline.start
    rows = min(int(length // _ROW_SECONDS) + 1, _MOST_ROWS)
    width = length / rows
    figure = Figure(figsize=(12, 2.5 * rows + 0.4), layout="constrained")
    for row, axes in enumerate(figure.subplots(rows, squeeze=False)[:, 0]):
        left = timeline.start + row * width
        axes.set(xlim=(left, left + width), ylim=(-2.3, 2.1))
        axes.set_yticks([MICROPHONE, 0, LOUDSPEAKER], ["microphone", "floor", "loudspeaker"])
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_formatter("{x:g} s")
        axes.spines[["top", "right", "left"]].set_visible(False)
        timeline.draw_tracks(axes)
        _draw_floor(axes, timeline)
        _write(axes, timeline.heard, 1.25, "bottom")
        _write(axes, timeline.said, -1.25, "top")
    colours = (*FLOOR_COLOURS.items(), *timeline.legend)
    legend = [Patch(color=colour, label=name) for name, colour in colours]
    figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), frameon=False)
    if timeline.title:
        figure.suptitle(timeline.title, fontsize=11)
    figure.savefig(path, dpi=90, format="png")


def _draw_floor(axes: Axes, timeline: Timeline) -> None:
    for (start, state), (end, _) in pairwise([*timeline.floor, (timeline.end, "")]):
        if colour := FLOOR_COLOURS.get(state):
            axes.broken_barh([(start, end - start)], (-0.12, 0.24), color=colour, linewidth=0)


def _write(axes: Axes, labels: Sequence[Label], height: float, side: str) -> None:
    left, right = axes.get_xlim()
    per_second = _ROW_LETTERS / (right - left)
    here = [label for label in labels if left <= label.start < right]
    for (start, end, text), following in zip(here, [*here[1:], None], strict=False):
        start = min(start, right - min(len(text), 30) / per_second)
        width = max(30, int((min(end, right) - start) * per_second))
        if following is not None:
            width = max(10, min(width, int((following.start - start) * per_second) - 2))
        lines = textwrap.fill(printable(text), width, max_lines=5, placeholder="…")
        axes.text(start, height, lines, va=side, fontsize=8.5, parse_math=False, in_layout=False)
