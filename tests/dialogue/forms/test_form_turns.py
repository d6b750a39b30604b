import pytest

from appliance.dialogue.protocol import ActionResult, Run, Turn

HOTEL = """
[[form]]
name = "stay"
ask = ["I need a room", "Book a room"]
[[form.slot]]
name = "arrival"
type = "date"
cues = ["from {}", "arriving {}"]
[[form.slot]]
name = "departure"
type = "date"
cues = ["until {}", "leaving {}"]
[[form.slot]]
name = "wake"
type = "time"
[[form.slot]]
name = "breakfast"
type = "yes/no"
question = "With breakfast?"
[[form.slot]]
name = "card"
type = "digits"
min = 8
max = 8
secret = true
[[form.slot]]
name = "note"
type = "text"
required = false
question = "Anything else?"
"""
VISIT = """
[[form]]
name = "visit"
ask = ["I am here to see someone", "I have a meeting"]
[[form.slot]]
name = "host"
type = "name"
choices = ["Siobhan Clarke", "Anil Gupta", "Meera Gupta", "Stephen Wright"]
"""
LOOKUP = """
[action.free]
command = ["true"]
effect = "read-only"
[[form]]
name = "court"
ask = ["Book a tennis court"]
[[form.slot]]
name = "day"
type = "date"
[[form.slot]]
name = "time"
type = "time"
min = "09:00"
max = "20:00"
lookup = "free"
"""


@pytest.mark.parametrize(
    ("correction", "change", "said"),
    [
        ("Actually, make it Thursday", {"day": "2030-03-07"}, "day to Thursday"),
        ("not Tuesday, Thursday", {"day": "2030-03-07"}, "day to Thursday"),
        ("change it from Tuesday to Friday", {"day": "2030-03-08"}, "day to Friday"),
        ("yes, but at eight", {"time": "20:00"}, "time to 8 PM"),
        ("Can I change my booking to Friday?", {"day": "2030-03-08"}, "day to Friday"),
        ("no, my surname is King", {"name": "Ada King"}, "name to Ada King"),
        ("not four, five", {"people": 5}, "people to 5"),
        ("no, it's Biron", {"name": "Ada Biron"}, "name to Ada Biron"),
        ("no, the number ends in 4 3", {"phone": "5550143"}, "0 1 4 3"),
    ],
)
def test_a_correction_changes_one_slot_and_says_so(reception, whole, correction, change, said):
    reception.say(whole)
    before = reception.slots
    reply = reception.say(correction)
    assert reception.slots == before | change
    assert said in reply.split("That's")[0]
    assert not reception.committed


def test_a_bare_correction_is_for_the_last_value_and_not_for_the_question(reception):
    reception.say("Book a table on Friday", "seven", "no, eight")
    assert reception.slots == {"day": "2030-03-08", "time": "20:00"}


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("on the 31st of June", "isn't a possible day"),
        ("yesterday", "already passed"),
        ("at 11 pm", "up to 10 PM"),
        ("at 25:00", "isn't a possible time"),
        ("for 21 people", "up to 20"),
        ("for 0 people", "from 1"),
        ("for 4 or 5 people", "4 or 5"),
        ("on 4/5/2030", "5th of April or Saturday the 4th of May"),
        ("on Friday the 14th of March", "Thursday the 14th of March or Friday the 15th"),
        ("next Friday", "8th of March or Friday the 15th"),
    ],
)
def test_impossible_and_ambiguous_values_are_asked_about(reception, text, asks):
    assert asks in reception.say(f"Book a table {text}")
    assert reception.slots == {}


def test_a_time_that_has_passed_today_is_never_read_back(reception, whole):
    reception.now = reception.now.replace(hour=20)
    assert "7 PM has already passed" in reception.say(whole.replace("on Tuesday", "today"))
    assert "Is that correct" in reception.say("tomorrow then")


def test_a_number_that_fits_two_slots_is_asked_about(reception, whole):
    assert "the time, or the number of people" in reception.say(whole, "make it six")
    reception.say("the time")
    assert (reception.slots["time"], reception.slots["people"]) == ("18:00", 4)


def test_a_question_is_answered_and_its_words_fill_nothing(reception):
    reply = reception.say("Book a table on Friday", "Are you open on Sunday?")
    assert "last table" in reply and reply.endswith("At what time?")
    assert reception.say("Is there a quiz on Monday?").startswith("Sorry, I don't know")
    assert reception.slots == {"day": "2030-03-08"}


def test_cancel_and_start_over(reception, whole):
    assert reception.say(whole, "let's start over").endswith("Which day would you like?")
    assert reception.slots == {}
    assert "cancelled" in reception.say("Friday", "oh, never mind")
    assert [record.status for record in reception.records] == ["cancelled", "cancelled"]


def test_digits_may_come_in_several_turns(reception):
    reception.say("A table for two on Friday at six under Ada", "415", "555")
    reception.say("01", cut_at="for 2")
    reception.say("42")
    assert reception.slots["phone"] == "4155550142"


def test_an_unheard_question_is_asked_again_and_takes_no_answer(reception):
    reception.say("A table for two on Friday at six", cut_at="name should")
    assert reception.say("Lovely weather") == "What name should I put it under?"
    assert "name" not in reception.slots


def test_mumbles_are_asked_about_only_twice(reception):
    assert reception.say("") == ""
    reception.say("Book a table")
    assert [bool(reception.say("")) for _ in range(4)] == [True, True, False, False]


def test_two_dates_a_flag_a_secret_and_free_text(talk_to):
    hotel = talk_to(HOTEL)
    hotel.say("I need a room until Friday, arriving Wednesday")
    assert hotel.say("seven") == "Do you mean 7 AM or 7 PM?"
    hotel.say("in the morning", "no thanks")
    assert hotel.dialogue.expects(hotel.state).digits == 8
    reply = hotel.say("1234 5678", "A quiet room for 2, {please}")
    assert "card ending in 7 8" in reply and "1 2 3" not in reply
    assert "1234" not in repr((hotel.records[0].visitor_said, hotel.state.visit.history))
    hotel.say("yes")
    assert hotel.committed == [
        {
            "arrival": "2030-03-06",
            "departure": "2030-03-08",
            "wake": "07:00",
            "breakfast": False,
            "card": "12345678",
            "note": "A quiet room for 2, {please}",
        }
    ]


@pytest.mark.parametrize(
    ("turns", "host"),
    [
        (["Steven Right"], "Stephen Wright"),
        (["C L A R K E"], "Siobhan Clarke"),
        (["Mr Gupta", "Meera"], "Meera Gupta"),
        (["Boris Johnson"], None),
    ],
)
def test_listed_names_are_matched_by_sound_or_spelling(talk_to, turns, host):
    lobby = talk_to(VISIT)
    lobby.say("I have a meeting", *turns)
    assert lobby.slots.get("host") == host


def test_a_look_up_refuses_offers_and_runs_again_when_the_day_changes(talk_to):
    club = talk_to(LOOKUP)
    club.results = lambda run: ActionResult(
        run, "done", refused=run.arguments["time"] == "18:00", offers=("17:00", "19:30")
    )
    reply = club.say("Book a tennis court on Friday at six")
    assert reply == "Sorry, 6 PM isn't available. Would 5 PM or 7:30 PM do?"
    assert "Is that correct" in club.say("the later one")
    club.say("make it Saturday")
    assert club.of(Run)[-1].arguments == {"day": "2030-03-09", "time": "19:30"}


@pytest.mark.parametrize("result", [lambda run: ActionResult(run, "failed"), lambda run: None])
def test_a_value_that_could_not_be_looked_up_is_never_confirmed(talk_to, result):
    club = talk_to(LOOKUP)
    club.results = result
    club.say("Book a tennis court on Friday at six", "yes", "yes", "yes")
    assert not club.committed


def test_the_menu_guides_recognition_before_the_form_is_open(talk_to):
    cafe = talk_to("drinks")
    assert {"latte", "lots of soy milk"} <= set(cafe.dialogue.expects(cafe.state).phrases)


def test_a_step_leaves_the_old_state_untouched(reception, whole):
    reception.say(whole)
    before = repr(reception.state)
    for text in ("make it Friday", "yes", "cancel", "goodbye"):
        reception.dialogue.step(reception.state, Turn(text, reception.now))
    assert repr(reception.state) == before


def test_a_name_that_is_misheard_twice_is_asked_for_by_letter(reception, whole):
    assert "spell the name" in reception.say(whole, "no, my name is Ada Byron")
    reception.say("I D A then B I R O N")
    assert reception.slots["name"] == "Ida Biron"


@pytest.mark.parametrize("text", ["Sorry, make that sudden people", "The N. S. C. it.", "No. 1."])
def test_a_misheard_turn_changes_nothing(reception, whole, text):
    reception.say(whole)
    before = reception.slots
    reception.say(text)
    assert reception.slots == before


LOCKER = """
[[form]]
name = "locker"
ask = ["Open my locker"]
slot = [
    { name = "number", type = "number" },
    { name = "password", type = "text", cues = ["password is {}"] },
]
"""


@pytest.mark.parametrize(
    "turns",
    [
        ("Open my locker, the password is green giraffe", "twelve"),
        ("Open my locker", "twelve", "red fox", "no the password is green giraffe"),
        ("Open my locker", "twelve", "red fox", "My password is green giraffe"),
        ("Open my locker", "twelve", "red fox", "The password is wrong", "green giraffe"),
    ],
)
def test_a_cue_gives_free_text_though_it_reads_like_a_remark(talk_to, turns):
    talk = talk_to(LOCKER)
    talk.say(*turns)
    assert talk.slots == {"number": 12, "password": "green giraffe"}


@pytest.mark.parametrize(
    "turns",
    [
        ("Open my locker with a purple towel",),
        ("Open my locker", "twelve", "red fox", "add a purple towel"),
    ],
)
def test_a_form_with_a_password_tells_of_words_left_over_without_repeating_them(talk_to, turns):
    said = talk_to(LOCKER.replace('cues = ["password is {}"]', "secret = true")).say(*turns)
    assert "I can't take some of that" in said and "towel" not in said
