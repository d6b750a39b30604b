import io

import pytest

from appliance.service.log import Log
from appliance.session.ports import Note


class Terminal(io.StringIO):
    def isatty(self):
        return True


def logged(*notes, stream=io.StringIO, verbose=False):
    log = Log(written := stream(), verbose)
    for note in notes:
        log(note)
    return written.getvalue()


@pytest.mark.parametrize(
    ("stream", "verbose", "shown"),
    [(io.StringIO, False, False), (io.StringIO, True, True), (Terminal, False, True)],
)
def test_words_stay_out_of_a_system_log(stream, verbose, shown):
    notes = (Note(0, kind, {"wait": 0.2}, "my secret") for kind in ("turn", "fault"))
    text = logged(*notes, stream=stream, verbose=verbose)
    assert "fault wait=0.2" in text
    assert ("my secret" in text) == shown


def test_a_conversation_writes_nothing_to_the_system_log():
    kinds = ("reading", "word", "saying", "floor", "turn", "reply", "child output", "a later kind")
    assert logged(*(Note(0, kind) for kind in kinds)) == ""


def test_a_lasting_fault_does_not_flood_it():
    xruns = [Note(second, "xrun", {"count": 1}) for second in range(601)]
    lines = logged(*xruns[:300], Note(300, "fault", {"cause": "rare"}), *xruns[300:]).splitlines()
    assert len(lines) == 23
    assert "rare" in lines[20]
    assert "left out 580 more of the kind: xrun" in lines[21]


def test_words_cannot_drive_the_terminal_or_forge_a_line():
    text = logged(Note(0, "turn", {"cause": "\x9b2J"}, "\x1b[2Ja\nb\r"), verbose=True)
    assert text.removesuffix("\n").isprintable()


def test_nothing_says_ready_before_it_is():
    early = (Note(0, "ready"), Note(0, "devices", {"input": "Ready Mic"}))
    assert "ready" not in logged(*early).lower()
    assert "ready" in logged(*early, Note(0, "listening")).splitlines()[-1]
