import io

import pytest

from appliance.core import events
from appliance.service.log import Log
from scripts.material.made_events import made


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Complaint(events.SystemEvent, kind="complaint"):
    wait: float
    words: events.Heard
    name: events.Heard


class Novelty(events.Event, kind="a later kind"):
    pass


def logged(*emitted, stream=io.StringIO, verbose=False):
    log = Log(written := stream(), verbose)
    for event in emitted:
        log(event)
    return written.getvalue()


@pytest.mark.parametrize(
    ("stream", "verbose", "shown"),
    [(io.StringIO, False, False), (io.StringIO, True, True), (Terminal, False, True)],
)
def test_words_stay_out_of_a_system_log(stream, verbose, shown):
    emitted = (made(events.TurnEnded, words="my secret"), Complaint(0.2, "my secret", "my name"))
    text = logged(*emitted, stream=stream, verbose=verbose)
    assert "complaint wait=0.2" in text
    assert ("my secret" in text, "my name" in text) == (shown, shown)


def test_a_conversation_writes_nothing_to_the_system_log():
    kinds = [events.SoundTranscribed, events.WordStarted, events.ReplyStarted, events.FloorChanged]
    kinds += [events.TurnEnded, events.ReplyEnded, events.ChildOutput, Novelty]
    assert logged(*map(made, kinds)) == ""


def test_a_lasting_fault_does_not_flood_it():
    xruns = [events.Xrun(1, 20, time=second) for second in range(601)]
    lines = logged(*xruns[:300], events.Fault("rare", time=300), *xruns[300:]).splitlines()
    assert len(lines) == 23
    assert "rare" in lines[20]
    assert "left out 580 more of the kind: xrun" in lines[21]


def test_words_cannot_drive_the_terminal_or_forge_a_line():
    text = logged(Complaint(0, "\x1b[2Ja\nb\r", "\x9b2J"), verbose=True)
    assert text.removesuffix("\n").isprintable()


def test_nothing_says_ready_before_it_is():
    early = (events.EchoLearned(), made(events.DevicesOpened, input="Ready Mic"))
    assert "ready" not in logged(*early).lower()
    assert "ready" in logged(*early, events.ServiceReady("")).splitlines()[-1]
