"""Where the time between the end of a turn and the reply's first sound went."""

from collections.abc import Iterable, Iterator

from appliance.session.ports import Note

_MILESTONES = {"draft": "recognised", "first text": "first text", "first audio": "first audio"}


class LatencyMeter:
    """The stages overlap: the reply is made while the end of the turn is still being waited for."""

    def __init__(self) -> None:
        self._reached: dict[str, float] = {}
        self._voice_ended: float | None = None

    def follow(self, note: Note) -> dict[str, float] | None:
        """At an answer's first sound, the ms from the end of the user's voice to each milestone."""
        if note.kind == "draft" or (note.kind == "turn" and note.facts["request"] != "dialogue"):
            self._reached = {}
        if note.kind in _MILESTONES:
            self._reached.setdefault(_MILESTONES[note.kind], note.time)
        elif note.kind == "turn":
            self._reached["turn over"] = note.time
            self._voice_ended = note.time - note.facts["silence"]
        elif note.kind == "floor" and note.facts["cue"] != "turn over":
            ended, self._voice_ended = self._voice_ended, None
            if note.facts["cue"] == "first sound" and ended is not None:
                reached = self._reached | {"playing": note.time}
                return {name: (time - ended) * 1000 for name, time in reached.items()}
        return None


def gaps_by_stage(notes: Iterable[Note]) -> Iterator[dict[str, float]]:
    return filter(None, map(LatencyMeter().follow, notes))
