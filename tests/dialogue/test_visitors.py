"""The first visitor leaves at the read-back, or only pauses there."""

import pytest

from appliance.dialogue.protocol import Turn
from appliance.starters import starter

TAXI = """
[[form]]
name = "taxi"
ask = ["I need a taxi", "Can you order me a cab?"]
slot = [{ name = "time", type = "time" }]
"""
THEIRS = ("Byron", "5 5 5")


def tells(*replies):
    return any(detail in reply for reply in replies for detail in THEIRS)


@pytest.mark.parametrize("last_words", ["", "Stop!", "hang on"])
@pytest.mark.parametrize("seconds", [5, 40, 100])
@pytest.mark.parametrize(
    "turns",
    [
        ["Hello", "yes", "yes"],
        ["Okay", "okay", "okay"],
        ["Sorry, what was that?", "go on", "louder"],
        ["Two people tomorrow at six", "yes"],
        ["make it eight", "Grace Hopper", "Ada King", "yes"],
        ["What name did you put down?", "read it back", "Where can I park?", "yes"],
    ],
)
def test_a_newcomer_is_told_nothing_and_commits_nothing(
    reception, whole, last_words, seconds, turns
):
    reception.say(whole)
    if last_words:
        reception.step(Turn(last_words, reception.now, hush=True))
    reception.wait(seconds)
    assert not tells(*map(reception.say, turns)) and not reception.committed


def test_a_newcomers_booking_has_only_their_own_values(reception, whole):
    reception.say(whole)
    reception.step(Turn("Stop!", reception.now, hush=True))
    reception.wait(100)
    reception.say("Two people tomorrow at six", "Grace Hopper", "555 0199", "yes")
    assert [(b["name"], b["phone"]) for b in reception.committed] == [("Grace Hopper", "5550199")]


@pytest.mark.parametrize(
    "text", ["Hello", "Hi, I'd like to book a table", "I want to book a table"]
)
def test_a_greeting_or_a_fresh_request_is_a_new_visitor_at_once(reception, whole, text):
    reception.say(whole)
    assert not tells(reception.say(text), reception.say("yes")) and not reception.committed


@pytest.mark.parametrize(
    ("turns", "time"),
    [
        (["yes", "Ada Byron"], "19:00"),
        (["Hello?", "yes that's right", "it's Biron"], "19:00"),
        (["I'm back, it's Ada Byron"], "19:00"),
        (["actually make it 8 pm", "Ada"], "20:00"),
    ],
)
def test_whoever_only_paused_gives_the_name_and_goes_on(reception, whole, turns, time):
    reception.say(whole)
    reception.wait(30)
    assert tells(reception.say(*turns))
    reception.say("yes")
    assert [(b["name"], b["time"]) for b in reception.committed] == [("Ada Byron", time)]


def test_a_dictated_number_is_kept_and_proves_nothing(reception):
    reception.say("A table for two on Friday at six under Ada Byron")
    reception.wait(30)
    assert not tells(reception.say("555 0142"))
    reception.say("Ada Byron", "yes")
    assert [booking["phone"] for booking in reception.committed] == ["5550142"]


@pytest.mark.parametrize(
    "turns",
    [
        ["Table for two.", "yes", "yes"],
        ["seven", "two", "yes", "Carl Young"],
        ["Tomorrow at seven for two.", "yes", "yes"],
    ],
)
def test_an_answer_that_anybody_could_give_brings_nothing_out(reception, turns):
    reception.say("A table on Friday, under Ada Byron, phone 555 0142")
    reception.wait(30)
    assert not tells(*map(reception.say, turns)) and not reception.committed


def test_a_slow_visitor_is_asked_for_the_name_only_once(reception):
    said = [reception.say("I'd like a table, under Ada Byron, phone 555 0142")]
    for turn in ("Friday", "seven", "four"):
        reception.wait(10)
        said.append(reception.say(turn))
    assert ["unfinished" in reply for reply in said] == [False, False, False, True]
    reception.say("Ada Byron", "yes")
    assert [booking["people"] for booking in reception.committed] == [4]


def test_a_newcomer_with_another_errand_is_not_asked_whose_the_form_is(talk_to, whole):
    desk = talk_to("reception", TAXI)
    desk.say(whole)
    desk.wait(10)
    assert desk.say("Can you order me a taxi for 6 pm?").startswith("Your taxi: time 6 PM")


@pytest.mark.parametrize("greeting", ["", "Hello there. "])
def test_a_name_in_the_first_request_is_not_withheld_from_its_owner(reception, whole, greeting):
    reception.say("Where can I park?")
    reception.wait(10)
    assert tells(reception.say(greeting + whole))


def test_a_prompt_yes_commits(reception, whole):
    reception.say(whole)
    reception.wait(3)
    reception.say("yes")
    assert len(reception.committed) == 1


def test_another_voice_commits_nothing_and_hears_nothing(reception, whole):
    reception.say(whole)
    turns = [Turn(text, reception.now, other_voice=True) for text in ("yes", "yes", "pardon?")]
    assert not tells(*map(reception.step, turns)) and not reception.committed


def test_a_doubted_no_locks_nobody_out_and_tells_nothing(reception, whole):
    reception.say(whole)
    assert reception.step(Turn("No.", reception.now, other_voice=True)) == "What should I change?"
    assert "Byron" in reception.say("make it five people")


def test_a_late_yes_to_an_order_has_it_read_back_first(talk_to):
    cafe = talk_to("drinks")
    cafe.say("a latte")
    cafe.wait(10)
    assert cafe.say("okay") == "One latte. Is that correct?" and not cafe.committed


def test_a_newcomers_order_inherits_nothing(talk_to):
    cafe = talk_to("drinks")
    cafe.say("a large latte with soy milk, I'm allergic to nuts")
    cafe.wait(10)
    assert "nuts" not in cafe.say("can I get a mocha")
    cafe.say("yes")
    assert cafe.committed == [{"coffeeDrink": "mocha"}]


def test_an_allergy_does_not_pass_to_whoever_greets_next(talk_to):
    cafe = talk_to("drinks")
    said = cafe.say("A latte, I'm allergic to soy.", "Yes.", "Hi, can I get a mocha?")
    cafe.say("yes")
    assert "soy" not in said and cafe.committed[1] == {"coffeeDrink": "mocha"}


def test_an_allergy_from_before_a_silence_is_asked_for_again(talk_to):
    cafe = talk_to("drinks")
    cafe.say("I'm allergic to nuts")
    cafe.wait(10)
    assert cafe.say("a mocha").startswith("If you have an allergy, please tell me now. One mocha")


def test_a_name_in_the_outcome_is_not_repeated_to_the_next(talk_to, whole):
    desk = talk_to(starter("reception").replace("See you then.", "See you, {name}."))
    assert tells(desk.say(whole, "yes"))
    desk.wait(6)
    assert not tells(desk.say("say that again"))
