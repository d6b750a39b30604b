"""A simulation's conversation as lines of text."""

from collections.abc import Iterable, Iterator

from appliance.session.ports import Note


def transcript(notes: Iterable[Note]) -> Iterator[str]:
    for note in notes:
        if note.kind == "turn":
            line = f"visitor    {note.words}"
        elif note.kind == "reply":
            cut = note.facts["cut"]
            line = f"appliance  {note.words}" + (f" — [cut: {cut}]" if cut else "")
        elif note.kind == "dismissed":
            line = f"           [let pass: {note.facts['verdict']}]"
        elif note.kind == "fault":
            line = f"           [fault: {note.facts['cause']}]"
        else:
            continue
        yield f"{note.time:6.1f} s  " + "".join(filter(str.isprintable, line))
