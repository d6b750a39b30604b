import pytest

from appliance.language.en.slots.mentions import Context
from appliance.language.en.slots.understanding import understand

# Today is Monday 2030-03-04.
VALUES = {
    "day": {
        "tomorrow": "2030-03-05",
        "tonight": "2030-03-04",
        "the day after tomorrow": "2030-03-06",
        "Friday": "2030-03-08",
        "Monday": "2030-03-11",
        "this Monday": "2030-03-04",
        "Friday next week": "2030-03-15",
        "a week from Friday": "2030-03-15",
        "in a fortnight": "2030-03-18",
        "the twenty-first": "2030-03-21",
        "the 2nd": "2030-04-02",
        "the third of May": "2030-05-03",
        "Jan 9": "2031-01-09",
        "Sat, 16 Mar 2030": "2030-03-16",
        "2030-06-07": "2030-06-07",
        "3/25/30": "2030-03-25",
        "the last Friday of next month": "2030-04-26",
        "not Tuesday, Thursday": "2030-03-07",
        "Thursday instead of Tuesday": "2030-03-07",
        "Tuesday, no, Wednesday": "2030-03-06",
        "Sunday, 4/7/2030": "2030-04-07",
        "May 5th, which is a Sunday": "2030-05-05",
        "12": "2030-03-12",
        "the day before Friday": "2030-03-07",
        "two days before Christmas Eve": "2030-12-22",
        "Friday in two weeks": "2030-03-22",
    },
    "time": {
        "seven": "19:00",
        "eleven": "11:00",
        "7.30": "19:30",
        "730": "19:30",
        "seven forty-five": "19:45",
        "nine, thirty,": "21:30",
        "At five, four to five, please.": "17:45",
        "eight oh five": "20:05",
        "half past six": "18:30",
        "half six": "18:30",
        "a quarter to one": "12:45",
        "ten to eight": "19:50",
        "noon": "12:00",
        "12 p.m.": "12:00",
        "nineteen thirty": "19:30",
        "6ish": "18:00",
        "in two hours": "12:00",
        "7 pm, sorry, 8": "20:00",
        "is seven free?": "19:00",
    },
    "people": {
        "two, no, three": 3,
        "just me": 1,
        "a dozen": 12,
        "me and my husband": 2,
        "my sister and I": 2,
        "myself, my parents and two friends": 5,
        "three adults and a baby": 4,
        "two couples": 4,
        "six of us, including two kids": 6,
        "four people, I think": 4,
        "a party of nine": 9,
    },
    "name": {
        "Ada Byron": "Ada Byron",
        "ada byron": "Ada Byron",
        "Um, it's Zoë O'Neill, thanks": "Zoë O'Neill",
        "put it under Dr. Okafor please": "Dr Okafor",
        "Will Young": "Will Young",
        "K-O-W-A-L": "Kowal",
        "Jon Smith, that's S M Y T H": "Jon Smyth",
        "B as in bravo, E, double L": "Bell",
        "Miller, no, Muller": "Muller",
        "Mary-Jane Lloyd-Webb": "Mary-Jane Lloyd-Webb",
        "J K Okafor": "J K Okafor",
    },
    "phone": {
        "five five five, oh one four two": "5550142",
        "For one five Two, six, three, nine seven eight one.": "4152639781",
        "(415) 555-0142": "4155550142",
        "oh seven double seven, triple one, 23": "077711123",
        "eight hundred five five five zero one four two": "8005550142",
        "5 5 5 0 1 for 2 9": "55501429",
        "555 0142, sorry, 0143": "5550143",
        "555 0142 extension 12": "5550142",
    },
}
LEAD_UP = ["Book a table", "March 20th", "9:55 pm", "19 people", "Zed Zed"]


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [(slot, text, value) for slot, cases in VALUES.items() for text, value in cases.items()],
)
def test_a_reply_gives_its_value_and_nothing_else(reception, slot, text, value):
    reception.say(*LEAD_UP[: list(VALUES).index(slot) + 1])
    before = reception.slots
    reception.say(text)
    assert reception.slots == {**before, slot: value}


@pytest.mark.parametrize(
    ("slot", "text"),
    [
        ("day", "any day but Friday"),
        ("day", "the Friday after Easter"),
        ("day", "a Friday in April"),
        ("day", "for three days"),
        ("time", "7-8"),
        ("time", "table 5 please"),
        ("people", "five to six"),
        ("people", "two and a half"),
        ("name", "hmm, let me see"),
        ("name", "a window seat please"),
        ("phone", "555 0142 or 555 0177"),
    ],
)
def test_a_reply_that_gives_no_one_value_is_asked_about(reception, slot, text):
    reception.say(*LEAD_UP[: list(VALUES).index(slot) + 1])
    before = reception.slots
    reception.say(text)
    assert reception.slots == before
    assert reception.state.visit.question.slot == slot


@pytest.mark.parametrize(
    "text",
    [
        "I'm Ada Byron, 555 0142, and I need a table for 4 at 7 on Friday",
        "Friday at seven, a table for four, the name is Ada Byron, my number is 5550142",
        "table for 4 march 8 7pm under the name ada byron phone 555-0142",
    ],
)
def test_one_sentence_fills_slots_in_any_order(reception, text):
    reception.say(text)
    assert list(reception.slots.values()) == ["2030-03-08", "19:00", 4, "Ada Byron", "5550142"]


@pytest.mark.parametrize(
    "text", ["wait a second", "may I sit down", "that one", "my first name", "we sat there"]
)
def test_everyday_words_are_no_values(reception, text):
    context = Context(reception.settings.forms[0], {}, reception.now)
    assert not understand(text, context).has_values


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("A medium-roast, medium latte", {"size": "medium", "roast": "medium roast"}),
        ("one 12oz lattay please", {"size": "twelve ounce"}),
        ("latte with a little bit of sore milk", {"milkAmount": "a little bit of soy milk"}),
        ("latte with some milk, no sugar", {"milkAmount": "some milk"}),
        ("a latte, no milk or sugar", {}),
        ("a latte without cream and sugar", {}),
        ("a latte without sugar and with milk", {"milkAmount": "milk"}),
        ("a mocha, sorry, a latte without cream", {}),
    ],
)
def test_choices_are_matched_by_sound_and_the_longest_wins(talk_to, text, slots):
    cafe = talk_to("drinks")
    cafe.say(text)
    assert cafe.slots == {"coffeeDrink": "latte", **slots}
