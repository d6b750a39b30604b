import json
import math

import pyte
import pytest

from appliance.cli.watch.screen import Screen, print_plainly
from appliance.cli.watch.transcript import Transcript
from appliance.core import events
from appliance.core.terminal import json_line
from appliance.service.control.stream import event_of, message_of
from scripts.material.made_events import made

STATUS = {"state": "listening", "floor": "idle", "muted": False, "problems": []}
OVERLAP = {"verdict": "stop", "level_db": -30, "outcome": "cut", "silent_ms": 210, "words": "Stop"}


def streamed(kind, **fields):
    """The event as a watcher gets it."""
    return event_of(json.loads(json_line(message_of(made(kind, **fields)))))


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Takes an event, and gives the rows on an 80 by 6 terminal, without their times."""
    monkeypatch.setenv("LINES", "6")
    glass, transcript = pyte.HistoryScreen(80, 6), Transcript()
    screen, stream = Screen(transcript), pyte.Stream(glass)

    def show(kind, **fields):
        screen.show(transcript.take(streamed(kind, **fields)))
        stream.feed(capsys.readouterr().out.replace("\n", "\r\n"))
        above = ["".join(row[n].data for n in range(80)) for row in glass.history.top]
        rows = [row.rstrip() for row in above + glass.display if row.strip()]
        return [row[9:] for row in rows[1:-1]] + rows[-1:]

    show(events.Connected, status=dict(STATUS))
    return show


def test_words_appear_as_played_and_the_unheard_part_is_cleared(terminal):
    assert terminal(events.ReplyStarted, words="One two three four")[0] == "agent"
    for index, word in enumerate(["One", "two", "three"]):
        rows = terminal(events.WordStarted, index=index, words=word)
    assert rows[0] == "agent   One two three"
    terminal(events.OverlapJudged, **OVERLAP)
    assert terminal(events.ReplyEnded, words="One two", unheard="three four", cut="stop word") == [
        "agent   One two --| cut by stop word, 2 words unheard",
        "sound   [stop word, -30 dB: the reply was cut, silent in 210 ms]",
        "idle",
    ]


def test_a_resumed_reply_repeats_no_word(terminal):
    for index in 0, 1, 2, 1:
        rows = terminal(events.WordStarted, index=index, words=str(index))
    assert rows[0] == "agent   0 1"


def test_a_reply_taller_than_the_terminal_is_printed_once(terminal):
    words = [f"w{n}{'-' * 25}" for n in range(20)]
    for index, word in enumerate(words):
        terminal(events.WordStarted, index=index, words=word)
    assert " ".join(terminal(events.ReplyEnded, words=" ".join(words))).split() == [
        "agent",
        *words,
        "idle",
    ]


def test_the_gauge_follows_level_floor_and_mute(terminal):
    terminal(events.FloorChanged, state="listening")
    (gauge,) = terminal(events.Levels, microphone_db=-40, voice=True)
    assert gauge == "listening  microphone [##########          ]  -40 dB  voice"
    assert terminal(events.MuteChanged, muted=True)[-1] == "listening, muted"


def test_a_visitors_words_cannot_drive_it(terminal):
    terminal(events.SoundTranscribed, verdict="words", words="first")
    rows = terminal(events.TurnEnded, verdict="words", level_db=-math.inf, words="a\x1b[2Jb\u202ec")
    assert rows == ["visitor a [2Jb c [speech]", "idle"]


def test_a_pipe_gets_whole_lines_and_no_escapes(capsys):
    transcript = Transcript()
    for event in streamed(events.WordStarted, words="Hel\x1blo"), streamed(events.Disconnected):
        print_plainly(transcript.take(event))
    lines = [line[9:] for line in capsys.readouterr().out.splitlines()]
    assert lines == ["agent   Hel lo ...", "        The appliance is gone. Waiting for it"]
