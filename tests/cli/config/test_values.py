import shlex

import pytest

from appliance.cli.config.keys import find
from appliance.cli.config.values import value_of
from appliance.core.errors import ApplianceError

DOCUMENT = {"answer": [{}], "form": [{"name": "booking", "slot": [{"name": "day"}]}]}


def read(line):
    key, *words = shlex.split(line)
    return value_of(words, find(key, DOCUMENT))


@pytest.mark.parametrize(
    ("key", "expected", "spellings"),
    [
        ("voice.volume_db", -6, ["-6", "-6dB", "-6 dB", "\u22126", "-6.0"]),
        ("finished_ms", 1500, ["1500", "1_500", "1500ms", "1.5s", "1,5 s"]),
        ("agent.chat", False, ["false", "False", "no", "OFF", "0"]),
        ("agent.fallback", "Room #4, left", ["Room '#4,' left", """'"Room #4, left"'"""]),
        ("agent.fallback", "42", ["42"]),
        ("agent.fallback", '"Hi" # there', ["""'"Hi" # there'"""]),
        ("listening.mode", "wake", ["wake", "Wake"]),
        ("stop_words", ["stop", "hold on"], ["stop, hold on", "stop,hold on", "stop 'hold on'"]),
        ("stop_words", ["stop", "no"], ["""'["stop", "no"]'""", '["stop", "no"]', "'stop, no'"]),
        ("stop_words", [], ["''", "[]"]),
        ("answer.1.ask", ["Hi, where?", "Lift"], ["'Hi, where?' Lift"]),
        ("form.booking.slot.day.weekdays", ["Monday", "Friday"], ["monday,friday"]),
        ("form.1.slot.day.max", "21:30", ["21:30"]),
        ("form.1.slot.day.max", 12, ["12"]),
        ("action.a.command", ["./a", "--b", "c,d"], ["./a --b c,d", "'./a --b c,d'"]),
    ],
)
def test_values_as_people_type_them(key, expected, spellings):
    values = [read(f"{key} {typed}") for typed in spellings]
    assert [(type(v), v) for v in values] == [(type(expected), expected)] * len(spellings)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("turns.finshed_ms 1", "did you mean 'finished_ms'"),
        ("turn.finished_ms 1", "did you mean 'turns'"),
        ("voice.finished_ms 1", "did you mean turns.finished_ms"),
        ("finshed_ms 1", "did you mean turns.finished_ms"),
        ("model john", "or voice.model"),
        ("turns 1", "is a table"),
        ("turns..x 1", "not a key"),
        ("turns.join_ms.x 1", "no keys inside"),
        ("answer.2.say x", "from 1 to 1"),
        ("form.bookin.done x", "give 'booking'"),
        ("turns.join_ms 1,500", "two ways"),
    ],
)
def test_a_slip_gets_its_cure(line, cure):
    with pytest.raises(ApplianceError, match=cure):
        read(line)
