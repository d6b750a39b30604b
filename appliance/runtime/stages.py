"""Where the time between the end of a turn and the reply's first sound went."""

from collections.abc import Iterable, Iterator

from appliance.runtime.ports import Note

_MILESTONES = {"draft": "recognised", "first text": "first text", "first audio": "first audio"}


def gaps_by_stage(notes: Iterable[Note]) -> Iterator[dict[str, float]]:
    """For each answered turn, the ms from the end of the user's voice to each milestone.

    The stages overlap: the reply is made while the end of the turn is still being waited for.
    """
    reached: dict[str, float] = {}
    voice_ended = None
    for note in notes:
        if note.kind == "draft":
            reached = {}
        if note.kind in _MILESTONES:
            reached.setdefault(_MILESTONES[note.kind], note.time)
        elif note.kind == "turn":
            reached["turn over"] = note.time
            voice_ended = note.time - note.facts["silence"]
        elif note.kind == "floor" and note.facts["cue"] != "turn over":
            if note.facts["cue"] == "first sound" and voice_ended is not None:
                reached["playing"] = note.time
                yield {name: (time - voice_ended) * 1000 for name, time in reached.items()}
            voice_ended = None
