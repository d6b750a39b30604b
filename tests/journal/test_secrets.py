"""The events that the journal, the log and `watch` all get."""

import re

import pytest

from appliance.core.paths import data_folder

BANK = """
[[form]]
name = "payment"
ask = ["I want to pay", "Make a payment"]
done = "Paid."
slot = [
    { name = "guests", type = "number", question = "For how many?" },
    { name = "card", type = "digits", min = 8, max = 8, secret = true, question = "Which card?" },
    { name = "note", type = "text", required = false, question = "Any message?" },
]
"""
DOOR = """
[[form]]
name = "entry"
ask = ["Let me in", "Open the door"]
slot = [{ name = "password", type = "text", secret = true, cues = ["password is {}"] }]
"""
OPEN = ("I want to pay", "two")
DIGITS = r"(?i)[3-9]|three|four|five|six|seven|eight|nine"


def said(desk):
    return " ".join(getattr(e, name, "") for e in desk.events for name in ("words", "unheard"))


@pytest.mark.parametrize(
    "turns",
    [
        (*OPEN, "4837 5969", "none", "yes"),
        (*OPEN, "four eight", "three seven", "five nine six nine", "none"),
        (*OPEN, "for eight three seven five nine six nine", "none"),
        ("I want to pay with card 48375969", "two", "none"),
        ("Is the museum on bus 48?", "the weather four eight three seven", *OPEN),
        ("I want to pay, 4837", "two", "5969"),
        (*OPEN, "4837 5969", "none", "no, it ends in 43", "No, 48375977", "yes"),
        (*OPEN, "4837 5969", "none", "Is the museum on bus 59?"),
        (*OPEN, "483", "what?", "cancel", "it was 75969"),
        (*OPEN, "4837 5969", "I gave four eight three seven five nine six nine"),
    ],
)
def test_no_digit_of_a_secret_is_in_any_event(open_desk, turns):
    desk = open_desk(agent=BANK)
    desk.visit(*turns)
    assert not re.search(DIGITS, said(desk)), said(desk)


def test_sounds_that_are_no_turn_and_cut_read_backs_are_masked(open_desk, appliance):
    desk = open_desk(agent=BANK)
    desk.ignore("four eight")
    desk.say(*OPEN)
    desk.ignore("for ate tree")
    desk.say("4837 5969")
    reply = desk.say("none", cut_after=8)
    assert "ending in 6 9" in reply
    desk.visit("no, 48375977")
    assert not re.search(f"{DIGITS}|tree", said(desk))
    assert '"two"' in (told := appliance("logs", 1)) and "ending in #" in told


def test_a_secret_in_words(open_desk):
    desk = open_desk(agent=DOOR)
    desk.say("Let me in, the password is bluebird")
    desk.ignore("Blue bird, I said")
    desk.visit("no", "the password", "nightjar")
    assert not re.search("(?i)blue|bird|night|r d|a r\\b", said(desk)), said(desk)


@pytest.mark.parametrize(
    "turns",
    [
        ("Let me in, bluebird",),
        ("Open the door. Bluebird.", "cancel"),
        ("Let me in", "bluebird", "two", "nightjar", "yes"),
        ("Let me in", "two, and it's bluebird"),
        ("Let me in", "two", "nightjar", "No, it's bluebird", "Bluebird"),
    ],
)
def test_a_password_that_comes_unasked_is_stored_nowhere(open_desk, turns):
    desk = open_desk(
        agent=DOOR.replace("slot = [", 'slot = [{ name = "guests", type = "number" }, ')
    )
    desk.visit(*turns)
    desk.close()
    assert "form" in {getattr(event, "route", None) for event in desk.events}
    assert "blue" not in said(desk).lower(), said(desk)
    assert not [f for f in data_folder().glob("*.sqlite*") if b"luebird" in f.read_bytes()]


def test_a_number_that_was_not_understood_stays_out_of_the_records(open_desk):
    desk = open_desk(agent=BANK)
    desk.visit("I want to pay", "two", "4837 5969", "none", "blue 969")
    desk.close()
    assert b"blue 969" not in (data_folder() / "records.sqlite").read_bytes()


def test_an_agent_with_no_secret_masks_nothing(desk):
    desk.say("Do you have 4837 stamps?")
    assert "Do you have 4837 stamps?" in said(desk)
