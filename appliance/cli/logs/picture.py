"""A visit's timeline. The journal holds lengths and levels, so voices are drawn as bars."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes

from appliance.core.terminal import moment
from appliance.journal import timeline
from appliance.journal.entries import FAULTS, SOUNDS, Entry
from appliance.journal.reading import Summary
from appliance.journal.timeline import LOUDSPEAKER, MICROPHONE, Label

_IGNORED, _MARK = "#d1495b", "#222222"
_QUIETEST_DB, _LOUDEST_DB = -70, -20
_MARKED = (*FAULTS, "xrun", "late audio", "mute")


def draw_visit(visit: Summary, entries: Sequence[Entry], path: Path) -> None:
    # The words of a sound that cut a reply are in its turn, and those of a first try in the second.
    sounds = [
        e for e in entries if e.kind in SOUNDS and not e.cuts and not e.fields.get("retracted")
    ]
    replies = [entry for entry in entries if entry.kind == "reply"]

    def draw_tracks(axes: Axes) -> None:
        for sound in sounds:
            share = (sound.fields["level_db"] - _QUIETEST_DB) / (_LOUDEST_DB - _QUIETEST_DB)
            colour = timeline.MICROPHONE_COLOUR if sound.kind == "turn" else _IGNORED
            _bar(axes, sound.at, sound.end, MICROPHONE, min(max(share, 0.1), 1), colour)
        for reply in replies:
            start = reply.fields.get("sounded", reply.end)
            _bar(axes, start, reply.end, LOUDSPEAKER, 0.6, timeline.FLOOR_COLOURS["speaking"])
        for entry in entries:
            _mark(axes, entry)

    drawn = timeline.Timeline(
        start=-0.5,
        end=visit.seconds + 1,
        floor=[(entry.at, entry.fields["state"]) for entry in entries if entry.kind == "floor"],
        heard=sorted(map(_heard, sounds)),
        said=list(map(_said, replies)),
        draw_tracks=draw_tracks,
        title=f"Visit {visit.id}, {moment(visit.time)}: {', '.join(visit.outcomes)}",
        legend=[("a turn (taller is louder)", timeline.MICROPHONE_COLOUR), ("no turn", _IGNORED)],
    )
    timeline.draw(drawn, path)


def _bar(axes: Axes, start: float, end: float, middle: float, height: float, colour: str) -> None:
    axes.broken_barh([(start, end - start)], (middle - height / 2, height), color=colour, lw=0)


def _mark(axes: Axes, entry: Entry) -> None:
    left, right = axes.get_xlim()
    if left <= entry.at < right and (entry.kind in _MARKED or entry.kind == "tool"):
        name = entry.fields["state"] if entry.kind == "tool" else entry.kind
        if name != "running":
            axes.vlines(entry.at, -0.36, 0.12, color=_MARK, linewidth=1)
            axes.text(entry.at, -0.15, f" {name}", va="top", fontsize=7.5, in_layout=False)


def _heard(entry: Entry) -> Label:
    made_of = entry.fields["route"] if entry.kind == "turn" else entry.fields["verdict"]
    return Label(entry.at, entry.end, f"{entry.words} [{made_of}]".strip())


def _said(entry: Entry) -> Label:
    cut = "the turn went on" if entry.fields.get("retracted") else entry.fields.get("cut")
    return Label(entry.at, entry.end, entry.words + f" — [cut: {cut}]" * bool(cut))
