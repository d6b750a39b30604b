import io

import pytest

from appliance.runtime.ports import Note
from appliance.service.log import Log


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
    text = logged(Note(0, "turn", {"wait": 0.2}, "my secret"), stream=stream, verbose=verbose)
    assert "turn wait=0.2" in text
    assert ("my secret" in text) == shown


def test_words_cannot_drive_the_terminal_or_forge_a_line():
    text = logged(Note(0, "turn", {"cause": "\x9b2J"}, "\x1b[2Ja\nb\r"), verbose=True)
    assert text.removesuffix("\n").isprintable()


def test_nothing_says_ready_before_it_is():
    early = (Note(0, "ready"), Note(0, "devices", {"input": "Ready Mic"}))
    assert "ready" not in logged(*early).lower()
    assert "ready" in logged(*early, Note(0, "listening")).splitlines()[-1]
