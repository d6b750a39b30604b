import subprocess
import sys
from dataclasses import FrozenInstanceError
from typing import Any, Literal, NamedTuple

import pytest

from appliance.core import events


class Guess(NamedTuple):
    text: str


def event_with(hint):
    return type("Made", (events.Event,), {"__annotations__": {"said": hint}}, kind="made")


@pytest.mark.parametrize(
    "hint",
    [str, str | None, list[str], dict[str, int], dict, Any, Guess, "str", events.Heard | None],
)
def test_a_field_that_can_hold_undeclared_text_is_refused(hint):
    with pytest.raises(TypeError, match="said can hold text"):
        event_with(hint)


@pytest.mark.parametrize("hint", [events.Heard, events.Spoken, events.Private])
def test_words_are_given_only_when_asked_for_and_not_empty(hint):
    kind = event_with(hint)
    assert kind("hello").as_dict() == kind("").as_dict(words=True) == {}
    assert kind("hello").as_dict(words=True) == {"said": "hello"}


@pytest.mark.parametrize(
    ("hint", "value"),
    [(events.Safe[str], ""), (int | None, None), (Literal["a", "b"], "a"), (list[float], [])],
)
def test_a_safe_field_is_always_given(hint, value):
    assert event_with(hint)(value).as_dict() == {"said": value}


def test_an_event_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        events.Fault("none").cause = "another"


def test_events_load_nothing_slow():
    script = "import sys, appliance.core.events; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pydantic"} & set(loaded)
