"""Each number goes to the slot that it is about, or to none. The sentences are model-written."""

import pytest

from appliance.language.en.slots.mentions import Context, Scanner
from appliance.language.en.slots.scanning import scan_values
from appliance.language.en.text import content_words

LEAD_UP = ["I'd like to book a table", "Friday", "7 pm", "three people", "Ada Byron", "555 0199"]
ASKED = ["day", "time", "people", "name", "phone", "read-back"]
OUTING = """
[[form]]
name = "outing"
ask = ["I'd like to join the trip"]
slot = [
    { name = "people", type = "number", units = ["people"] },
    { name = "children", type = "number", units = ["children", "kids"], required = false },
    { name = "nights", type = "number" },
    { name = "age", type = "number", question = "How old is the youngest?" },
]
[[form]]
name = "call"
ask = ["Please call me back"]
slot = [{ name = "time", type = "time" }]
"""


def changes(talk, asked, text):
    talk.say(*LEAD_UP[: ASKED.index(asked) + 1])
    before = talk.slots
    talk.say(text)
    assert before.keys() <= talk.slots.keys()
    return {name: value for name, value in talk.slots.items() if before.get(name) != value}


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("six, two of them kids", 6),
        ("six two of them are vegetarian", 6),
        ("seven, one is a baby", 7),
        ("seven, of which two are children", 7),
        ("six, two kids", 6),
        ("five, two adults three kids", 5),
        ("five including me", 5),
        ("ten including two toddlers", 10),
        ("four not including me", 5),
        ("three plus me", 4),
        ("four plus two kids", 6),
        ("four plus a highchair", 4),
        ("4 plus 2 highchairs", 4),
        ("two adults and a two year old", 3),
        ("five, the kids are four and six", 5),
        ("four and one needs a wheelchair", 4),
        ("five, and my wife is vegan", 5),
        ("four, we have a train at ten", 4),
        ("we're six but one might not come", 6),
        ("six give or take", 6),
    ],
)
def test_a_party_keeps_its_size_whatever_is_said_of_its_members(reception, text, size):
    assert changes(reception, "people", text) == {"people": size}


def test_people_who_may_or_may_not_be_counted_are_asked_about(reception):
    assert reception.say(*LEAD_UP[:3], "six with two kids") == "Do you mean 6 or 8?"


@pytest.mark.parametrize(
    "text",
    [
        "five five five oh one four two, call after six",
        "five five five oh one four two ring me between two and four",
        "five five five oh one four two two of them are kids",
        "555 0142 ext. 204",
        "555 0142, that's my mobile, any time before 9",
        "555 0142 but not after 8 pm",
        "555 0142, 9 to 5 only",
        "555 0142, text me tomorrow",
        "555 0142, one more thing",
        "I have two phones, use 555 0142",
        "555, um, and then 0142",
    ],
)
def test_a_dictated_number_takes_no_other_number_in(reception, text):
    assert changes(reception, "phone", text) == {"phone": "5550142"}


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("phone", "call after six"),
        ("phone", "555 0142 and my work one is 555 0177"),
        ("read-back", "extension 4417"),
        ("read-back", "my daughter is seven"),
        ("read-back", "I was born in 1985"),
        ("read-back", "my train leaves at 9 pm"),
        ("read-back", "one of them is a child"),
    ],
)
def test_a_stray_number_changes_nothing(reception, asked, text):
    assert changes(reception, asked, text) == {}
    assert not reception.state.visit.drafts[-1].partial_digits


@pytest.mark.parametrize(
    ("asked", "text", "changed"),
    [
        ("people", "eight tonight", {"day": "2030-03-04", "time": "20:00"}),
        ("people", "four, but make it 8 pm", {"people": 4, "time": "20:00"}),
        ("people", "four at eight", {"people": 4, "time": "20:00"}),
        ("phone", "555 0142, sorry, make it five people", {"phone": "5550142", "people": 5}),
        ("phone", "555 0142, oh and make it 8 pm", {"phone": "5550142", "time": "20:00"}),
        ("name", "I need the table for five", {"people": 5}),
        ("people", "four, and is 8 pm available", {"people": 4, "time": "20:00"}),
        ("read-back", "at eight", {"time": "20:00"}),
        ("read-back", "could we push it to 8 pm", {"time": "20:00"}),
    ],
)
def test_a_change_that_is_meant_is_made(reception, asked, text, changed):
    assert changes(reception, asked, text) == changed


def test_a_form_that_wants_such_a_number_gets_it(talk_to):
    outing = talk_to(OUTING)
    outing.say("I'd like to join the trip", "six, two of them kids", "for three", "she's seven")
    assert outing.slots == {"people": 6, "children": 2, "nights": 3, "age": 7}
    assert "6 PM" in talk_to(OUTING).say("Please call me back at 6 pm")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("six, two of them kids", []),
        ("five including me", []),
        ("four plus a highchair", ["plus", "highchair"]),
        ("six, two of us are vegan", ["vegan"]),
    ],
)
def test_only_words_that_were_not_understood_are_left(reception, text, left):
    scanner = Scanner(text, Context(reception.settings.forms[0], {}, reception.now, asked="people"))
    scan_values(scanner)
    assert content_words(scanner.rest) == left


@pytest.mark.parametrize(
    ("text", "people"),
    [
        *(("two grown ups and three little ones", 5), ("four adults and two wee ones", 6)),
        *(("Only two, a quiet one", 2), ("just three, a relaxed one", 3)),
        *(("us four plus two more", 6), ("My husband, four children and myself", 6)),
    ],
)
def test_a_party_is_counted_whole_and_its_words_give_no_time(reception, text, people):
    reception.say(*LEAD_UP[:3], text)
    assert (reception.slots["people"], reception.slots["time"]) == (people, "19:00")
