"""Operators' files began as copies of the first release's starters, so those must keep working."""

from pathlib import Path

import pytest


@pytest.fixture
def released(talk_to):
    return lambda name: talk_to((Path(__file__).parent / "released" / f"{name}.toml").read_text())


def test_the_cafe_takes_an_order(released):
    cafe = released("cafe")
    cafe.say("a large latte with some soy milk", "make it small", "yes")
    order = {"coffeeDrink": "latte", "size": "small", "milkAmount": "some soy milk"}
    assert cafe.committed == [order]


def test_the_reception_answers_and_books(released, whole):
    reception = released("reception")
    assert reception.say("what time do you shut").startswith("We are open")
    assert reception.say(whole, "yes") == "Your table is booked. See you then."


def test_the_desk_keeps_timers(released):
    desk = released("desk")
    desk.say("set a pasta timer for eight minutes", "set a timer for ten minutes")
    desk.say("did you cancel the pasta timer?", "add two minutes to the pasta timer")
    assert desk.say("cancel the pasta timer") == "I've cancelled your pasta timer."
    assert desk.say("what time is it") == "It's 10 AM."
    assert [timer.seconds for timer in desk.state.timers] == [600]
