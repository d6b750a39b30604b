from datetime import datetime

import pytest

from appliance.dialogue.protocol import ActionResult, Routed, Turn, VisitEnded


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Where can I park?"], {"route": "answer", "answer": 2, "topic": "Where can I park"}),
        (["Do you sell stamps?"], {"route": "fallback"}),
        (["Okay."], {"route": "small talk", "remark": "assent"}),
        (["Bye"], {"route": "goodbye"}),
        ([""], {"route": "mumble"}),
        (["A table for two, please"], {"route": "form", "form": "booking", "corrected": ()}),
        (["A table for two, please", "Where can I park?"], {"route": "answer"}),
        (["A table for two, please", "Make it three people"], {"corrected": ("people",)}),
        (["A table for two, please", "purple"], {"route": "not understood"}),
        (["A table for two, please", "No, I meant purple"], {"correction_missed": True}),
    ],
)
def test_each_turn_is_accounted_for_once(reception, turns, expected):
    reception.say(*turns)
    assert len(accounts := reception.of(Routed)) == len(turns)
    assert {name: getattr(accounts[-1], name) for name in expected} == expected


def test_a_newcomer_s_turn_comes_after_the_end_of_the_last_visit(reception):
    reception.say("A table for two, please")
    reception.wait(20)
    turn = Turn("Hello, I'd like to book a table", reception.now)
    _, effects = reception.dialogue.step(reception.state, turn)
    assert [type(effect) for effect in effects[:2]] == [VisitEnded, Routed]


def test_a_commit_that_could_not_be_begun_can_be_confirmed_again(reception, whole):
    reception.results = lambda request: ActionResult(request, "failed", retry=True)
    assert "didn't go through" in reception.say(whole, "yes")
    reception.results = lambda request: ActionResult(request, "done")
    assert "Is that correct?" in reception.say("yes")
    assert "booked" in reception.say("yes")


@pytest.mark.parametrize("day", ["today", "tomorrow", "on Friday", "in two days"])
@pytest.mark.parametrize("clock", [datetime(2030, 2, 25, 10), datetime(1970, 1, 1, 10)])
def test_37_a_wrong_clock_shows_since_dates_are_read_back_in_full(reception, whole, clock, day):
    reception.now = clock
    read_back = reception.say(whole.replace("on Tuesday", day))
    meant = datetime.fromisoformat(reception.slots["day"])
    assert f"{meant:%A} the {meant.day}" in read_back and f"of {meant:%B}" in read_back
