"""After a "no", the recogniser's second choice is offered before the visitor must say it again."""

import pytest

from appliance.dialogue.protocol import Turn
from appliance.engines.stt.second_pass import Alternative

TO_THE_NAME = "A table for four on Tuesday at seven"
OFFER = "Is the phone number 5 5 5, 0 1 4 3?"
ONE_SLOT = """
[[form]]
name = "call"
ask = ["Please call me back"]
slot = [{{ name = "entry", {} }}]
"""


def hear(talk, text, *others, chance=0.3):
    alternatives = tuple(Alternative(other, chance) for other in others)
    return talk.step(Turn(text, talk.now, alternatives=alternatives))


@pytest.fixture
def at_the_phone(reception):
    reception.say(TO_THE_NAME, "Ada Byron")
    return reception


def test_a_no_offers_it_and_it_is_read_back_before_it_commits(at_the_phone):
    hear(at_the_phone, "5550142", "5550143")
    assert at_the_phone.say("No.") == OFFER
    assert "0 1 4 3. Is that correct?" in at_the_phone.say("Yes.")
    assert not at_the_phone.committed
    at_the_phone.say("Yes.")
    assert at_the_phone.committed[0]["phone"] == "5550143"


def test_a_wrong_guess_at_the_slot_changes_nothing_and_is_not_made_twice(at_the_phone):
    hear(at_the_phone, "5550142", "5550143")
    assert at_the_phone.say("No.", "No.") == "What should I change?"
    assert at_the_phone.slots["phone"] == "5550142"
    assert at_the_phone.say("Make it Thursday.", "No.") == "What should I change?"


def test_an_unlikely_one_waits_until_its_slot_is_named(at_the_phone):
    hear(at_the_phone, "5550142", "5550143", chance=0.01)
    assert at_the_phone.say("No.") == "What should I change?"
    assert at_the_phone.say("The phone number.") == OFFER
    assert at_the_phone.say("No.") == "And your phone number?"


@pytest.mark.parametrize(
    ("reply", "slot", "value"),
    [("No, 555 0199.", "phone", "5550199"), ("No, make it Thursday.", "day", "2030-03-07")],
)
def test_a_value_may_be_given_in_reply_to_the_offer(at_the_phone, reply, slot, value):
    hear(at_the_phone, "5550142", "5550143")
    at_the_phone.say("No.", reply)
    assert at_the_phone.slots[slot] == value
    assert at_the_phone.slots["phone"] != "5550143"


def test_the_same_mishearing_twice_brings_the_offer(at_the_phone):
    hear(at_the_phone, "5550142", "5550143", chance=0.01)
    assert hear(at_the_phone, "No, my phone number is 5550142") == OFFER


def test_it_is_joined_to_the_digits_of_an_earlier_turn(at_the_phone):
    at_the_phone.say("555")
    hear(at_the_phone, "0142", "0143")
    assert at_the_phone.say("No.") == OFFER


def test_one_of_a_wrong_length_is_passed_over(at_the_phone):
    hear(at_the_phone, "5550142", "550142", "5550143")
    assert at_the_phone.say("No.") == OFFER


def test_it_lapses_with_the_value_that_it_stood_beside(at_the_phone):
    hear(at_the_phone, "5550142", "5550143")
    assert at_the_phone.say("No, my number is 555 0199.", "No.") == "What should I change?"


def test_a_name_is_offered_letter_by_letter_and_then_asked_to_be_spelled(reception):
    reception.say(TO_THE_NAME)
    hear(reception, "P-A-L-E", "V-A-L-E")
    assert reception.say("555 0142", "The name is wrong.") == "Is the name V-A-L-E?"
    assert "spell" in reception.say("No.")


@pytest.mark.parametrize(
    ("slot", "heard", "other"),
    [
        ('type = "digits", secret = true', "5550142", "5550143"),
        ('type = "name", choices = ["Ada Byron", "Eva Bryan"]', "Ada Byron", "Eva Bryan"),
    ],
)
def test_no_secret_and_no_listed_person_is_offered(talk_to, slot, heard, other):
    talk = talk_to(ONE_SLOT.format(slot))
    talk.say("Please call me back")
    hear(talk, heard, other)
    assert talk.say("No.") == "What should I change?"
