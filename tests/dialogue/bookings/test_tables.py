"""The `reception` starter: seats, any minute, and a party that changes."""

import pytest

HILL = "A table for four on Friday at seven, under Ada Hill, phone 555 0142"


@pytest.fixture
def desk(open_desk):
    desk = open_desk("reception")
    desk.visit(HILL, "yes")
    return desk


def test_it_asks_as_a_plain_form_does_and_takes_any_minute(desk):
    said = [desk.visit("I'd like to book a table"), *map(desk.say, ("Friday", "7:20 pm", "two"))]
    assert said == [slot.question for slot in desk.settings.forms[0].slots[:4]]
    assert desk.slots["time"] == "19:20"


@pytest.mark.parametrize(
    ("turns", "told"),
    [
        (["Can I add two people to my booking?", "Hill", "555 0142"], "for 6 on Friday"),
        (["Change my booking", "Hill", "555 0142", "one less"], "for 3 on Friday"),
        (["When is my reservation?", "Hill", "555 0142", "we'll be six people now"], "for 6 on"),
        (["Can I push our table back to nine", "Hill", "555 0142"], "8th of March at 9 PM"),
    ],
)
def test_a_change_keeps_the_rest_of_the_booking(desk, turns, told):
    assert told in desk.visit(*turns)
    assert "changed" in desk.say("yes")


def test_what_it_could_not_take_is_said_once(desk):
    assert desk.visit("A candlelit table for two on Friday at six").count("candlelit") == 1


@pytest.mark.parametrize(
    "said", ["I spoke too soon, seven's too early", "Scrap that, it's too early for the kids"]
)
def test_second_thoughts_with_a_reason_may_be_a_move(open_desk, said):
    desk = open_desk("reception")
    desk.visit(HILL, "yes")
    assert "Shall I cancel" not in desk.say(said)
    desk.say("change it")
    assert "at 8 PM, under Ada Hill" in desk.say("eight pm")


@pytest.mark.parametrize(
    "said", ["I had a table for six last Sunday", "We booked a table here for our wedding in May"]
)
def test_a_report_opens_no_booking(desk, said):
    assert "would you like" not in desk.visit(said)


FOUND = ["When is my reservation?", "Hill", "555 0142"]


@pytest.mark.parametrize("before", [[], FOUND])
@pytest.mark.parametrize(
    "said",
    [
        "My sister cancelled her booking last week",
        "Last time I had to move our table",
        "Did you cancel my booking?",
        "How late can I cancel my booking?",
        "Please don't cancel my reservation",
        "I was going to cancel my booking but we're coming after all",
        "I might have to cancel if the babysitter's ill",
        "If two more people came, would that be a problem?",
        "In case we can't make it, who do I ring?",
        "We're not here yet, I'm just passing by",
    ],
)
def test_talk_of_a_change_drafts_none(desk, before, said):
    reply = desk.visit(*before, said)
    assert {draft.form for draft in desk.state.visit.drafts} <= {"enquiry"}
    assert not desk.state.visit.drafts or not before
    assert desk.state.visit.drafts or not reply.endswith("?")


@pytest.mark.parametrize(
    ("said", "form"),
    [
        ("Is it possible to cancel my booking?", "cancellation"),
        ("My wife asked me to cancel our booking", "cancellation"),
        ("I was wondering if I could move my table to nine", "change"),
        ("Can I move my booking to Saturday if you have room?", "change"),
        ("I've got a booking on Friday, could we do Saturday instead?", "change"),
        ("Two of our party have dropped out", "change"),
        ("I booked for Friday but I can't remember what time I said", "enquiry"),
        ("I had to cancel my booking last week, can I book a table for Sunday?", "booking"),
    ],
)
def test_a_request_need_not_be_blunt(desk, said, form):
    desk.visit(said)
    assert [draft.form for draft in desk.state.visit.drafts] == [form]


@pytest.mark.parametrize(
    ("turns", "told"),
    [
        (["We haven't booked, have you got room for three now?"], "I have Monday the 4th"),
        (["A table for two", "today", "now"], "I have Monday the 4th of March at 11 AM"),
        (["A table for two this evening", "as early as possible"], "4th of March at 5 PM"),
        (["Have you got anything around lunchtime on Saturday for four?"], "I have noon"),
        (["What's the latest we could get a table for two on Friday?"], "I have Friday"),
        (["I'd like to book a table with my wife on Tuesday for our anniversary"], "At what time?"),
        (["Are you fully booked on Saturday?"], "At what time?"),
        (["I'd like to add a high chair to my booking"], "high chairs"),
        (["When is my reservation?"], "What name is the booking under?"),
        (["We can't come on Friday"], "move the booking, or cancel it?"),
        (["We can't come on Friday", "Ada Hill", "555 0142", "cancel it"], "Shall I cancel it?"),
        (["Move our Friday booking to Wednesday", "Hill", "555 0142"], "6 PM, 7 PM or 8 PM"),
        (["Can we come half an hour earlier on Friday?", "Hill", "555 0142"], "6:30 PM"),
        (["My sister can't come, so we'll be three", "Hill", "555 0142"], "for 3 on Friday"),
        (["We can't make it on Friday", "move it", "Hill", "555 0142"], "What should I change?"),
        ([HILL.replace("Ada", "Bo"), "yes", "oh sorry, I meant Wednesday"], "Wednesday"),
        (["A table for three in an hour and a half"], "What name"),
        (["Two for dinner, please", "Saturday", "sevenish"], "What name"),
    ],
)
def test_what_guests_commonly_say(desk, turns, told):
    reply = desk.visit(*turns)
    assert told in reply and "Sorry" not in reply


def test_too_large_a_party_is_told_so_at_once(desk):
    assert "up to 20" in desk.visit("We're about thirty people, can you fit us in?")


def test_a_booking_just_made_is_not_said_to_be_past_changing(open_desk):
    assert "ask me to change it" in open_desk("reception").visit(HILL, "yes", "No, that's wrong")


def test_a_table_of_the_past_is_not_looked_up(desk):
    assert "?" not in desk.visit("I had a table for six last Sunday")
