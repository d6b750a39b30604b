"""Only a wish changes anything, and no part of a wish is lost in silence."""

import pytest

from appliance.dialogue.protocol import Run

CLINIC = """
[[form]]
name = "registration"
ask = ["I'd like to register", "Can I sign up as a patient?"]
slot = [{ name = "allergies", type = "yes/no", question = "Any allergies?" }]
[[form]]
name = "cancellation"
ask = ["I need to cancel my appointment", "Cancel my appointment"]
done = "Your appointment is cancelled."
slot = [{ name = "reference", type = "digits", min = 4, max = 4 }]
"""
LIGHTS = """
[[form]]
name = "light"
ask = ["Turn on the kitchen light", "Put the hall light on"]
action = "light"
slot = [{ name = "room", choices = ["kitchen", "hall"] }]
[action.light]
command = ["true"]
effect = "harmless"
"""
LAMP = """
[[answer]]
ask = ["Turn the lamp on", "Switch on the lamp"]
say = "There."
action = "lamp"
[action.lamp]
command = ["true"]
effect = "harmless"
"""


@pytest.fixture
def cafe(talk_to):
    return talk_to("drinks")


@pytest.mark.parametrize(
    ("turns", "allergen"),
    [
        (["a latte please, I'm allergic to soy"], "soy"),
        (["a latte please i can't have cream"], "cream"),
        (["a latte, my daughter has a severe nut allergy"], "nut"),
        (["I'm allergic to almonds and sesame", "a latte"], "sesame"),
        (["a nut-free latte please, it's for an allergy"], "nut"),
        (["a latte", "Is it safe for someone with a nut allergy?"], "nut"),
        (["a latte", "No peanuts, I'm allergic."], "peanuts"),
        (["a latte", "I have a nut allergy", "and soy"], "soy"),
        (["a latte", "allergic to nuts and also to soy"], "soy"),
        (["a latte", "I'm allergic to nuts", "sorry, I mean eggs"], "eggs"),
        (["a latte", "oh, I'm lactose intolerant"], "lactose"),
        (["a latte", "yes, but I'm allergic to soy"], "soy"),
        (["Dairy doesn't agree with me, cream especially, so a latte"], "cream"),
        (["I can't have nuts, almond milk least of all, a latte please"], "almond"),
    ],
)
def test_an_allergy_orders_nothing_and_is_read_back_and_kept(cafe, turns, allergen):
    said = cafe.say(*turns)
    assert allergen in said and said.endswith("One latte. Is that correct?") and not cafe.committed
    cafe.say("yes")
    (order,) = cafe.committed
    assert allergen in order.pop("stated_restrictions") and order == {"coffeeDrink": "latte"}


def test_a_read_back_that_was_cut_in_the_allergy_commits_nothing(cafe):
    cafe.say("a latte, I'm allergic to soy", cut_at="soy")
    assert "soy" in cafe.say("yes") and not cafe.committed


@pytest.mark.parametrize(
    "question",
    [
        "is there soy in that?",
        "does it come with sugar",
        "how much is a small one",
        "do you have soy",
    ],
)
def test_a_question_changes_no_order(cafe, question):
    cafe.say("a large latte", question)
    assert cafe.slots == {"coffeeDrink": "latte", "size": "large"} and not cafe.committed


@pytest.mark.parametrize(
    "text",
    [
        "how much is a large latte?",
        "what's in a mocha",
        "do you have cappuccino",
        "I ordered a latte ten minutes ago",
        "my sister loves your mocha",
        "That mocha, is it very sweet?",
        "so a cappuccino is that mostly foam",
    ],
)
def test_a_mention_opens_no_order(cafe, text):
    cafe.say(text)
    assert cafe.slots == {}


@pytest.mark.parametrize(
    "text",
    [
        "I have a table booked for two tomorrow at 7pm under Hill",
        "we reserved a table for six on friday",
        "I already booked for Friday, the name is Porter",
        "did I book a table for Friday",
    ],
)
def test_a_booking_that_exists_is_not_made_again(reception, text):
    reception.say(text)
    assert "booking" not in [draft.form for draft in reception.state.visit.drafts]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a decaf latte", "decaf"),
        ("a latte, lactose free milk", "lactose free milk"),
        ("a latte with caramel syrup", "caramel syrup"),
        ("an extra large latte", "extra large"),
        ("a latte with no foam", "no foam"),
        ("a latte in my own mug", "my own mug"),
    ],
)
def test_what_fits_no_slot_is_named_before_the_read_back(cafe, text, left):
    assert cafe.say(text) == f"Sorry, I can't take {left}. One latte. Is that correct?"


@pytest.mark.parametrize(
    "more", ["stick a couple rashers of bacon in", "bung a few marshmallows on"]
)
def test_the_second_half_of_an_order_does_not_vanish_for_sounding_like_a_report(cafe, more):
    assert "I can't take" in cafe.say(f"a large latte and {more}")


@pytest.mark.parametrize("more", ["outside", "by the window", "on the terrace"])
def test_a_wish_added_to_a_yes_is_not_answered_as_a_question(reception, whole, more):
    assert "I can't take" in reception.say(whole, f"yes, {more}")
    assert not reception.committed


@pytest.mark.parametrize("said", ["I'm next in line.", "I'm a different customer."])
def test_who_says_that_they_are_somebody_else_hears_no_details(reception, whole, said):
    assert "Byron" not in reception.say(whole, f"{said} Can you repeat that?")


@pytest.mark.parametrize("text", ["hold the whipped cream", "with no whipped cream"])
def test_a_denial_reaches_over_a_word_that_describes_the_value(cafe, text):
    assert "with cream" not in cafe.say(f"a mocha, {text}")


def test_no_need_for_a_timer_sets_none_and_cancels_a_running_one(talk_to):
    desk = talk_to("desk")
    for before in [], ["Set a ten minute timer"]:
        desk.say(*before, "No need for the ten minute timer")
        assert not desk.state.timers


@pytest.mark.parametrize(("reply", "day"), [("yes", "2030-03-07"), ("no", "2030-03-05")])
def test_asking_whether_another_day_is_free_changes_nothing_unasked(reception, whole, reply, day):
    assert reception.say(whole, "is Thursday free?") == "Would Thursday the 7th of March do?"
    assert reception.slots["day"] == "2030-03-05"
    assert reception.say(reply).endswith("Is that correct?") and reception.slots["day"] == day


def test_what_was_not_taken_is_told_until_it_is_heard(cafe):
    cafe.say("a decaf latte", cut_at="decaf")
    assert "decaf" in cafe.say("yes") and not cafe.committed
    assert "decaf" not in cafe.say("make it large")


@pytest.mark.parametrize(
    "turns",
    [
        ["a latte", "nothing with soy in it please"],
        ["a latte", "I don't want anything with almond milk"],
        ["a latte with soy milk", "take the soy milk out"],
    ],
)
def test_what_is_refused_is_not_ordered(cafe, turns):
    cafe.say(*turns)
    assert cafe.slots == {"coffeeDrink": "latte"}


@pytest.mark.parametrize("text", ["a sugar free latte", "a cream-free latte please"])
def test_free_of_it_is_without_it(cafe, text):
    assert cafe.say(text) == "One latte. Is that correct?"


@pytest.mark.parametrize(
    "text",
    [
        "gosh it's freezing out there, could I get a latte please",
        "my friend had the mocha yesterday but I'll take a latte",
        "hi there how are you I'm dying for a latte thanks",
    ],
)
def test_chatter_costs_nothing(cafe, text):
    assert cafe.say(text) == "One latte. Is that correct?"


def test_a_question_beside_a_request_is_answered_too(reception):
    said = reception.say("I'd like to book a table for two, and where can I park?")
    assert said == "There is free parking behind the building. Which day would you like?"


@pytest.mark.parametrize(
    "reply",
    [
        *("could you send the manager?", "order the tea", "book the taxi", "yes, decaf"),
        *("yes and another one", "yes, is it hot?", "that's right, make it a mocha"),
        *("Sure, once my wife gets here.", "sure in a bit"),
    ],
)
def test_a_request_is_no_yes(cafe, reply):
    cafe.say("a latte", reply)
    assert not cafe.committed


@pytest.mark.parametrize(
    "reply",
    [
        *("You bet, yep.", "It all looks good.", "that's what I ordered thanks", "no problem"),
        *("Yes, a latte.", "Yep, no issues.", "yes please it's been a long day"),
    ],
)
def test_a_yes_has_many_wordings(cafe, reply):
    cafe.say("a latte", reply)
    assert cafe.committed == [{"coffeeDrink": "latte"}]


@pytest.mark.parametrize(
    "reply",
    [
        *("Yes, splendid, I'll go and tell the others.", "great yes thats one job off my list"),
        *(
            "Wonderful, yes, the kids will be thrilled.",
            "yes it is that was easier than i expected",
        ),
        *("That's right, gosh, you're quick.", "Yes, I'd better find something to wear."),
    ],
)
def test_chatter_beside_a_yes_costs_no_turn(reception, whole, reply):
    reception.say(whole, reply)
    assert len(reception.committed) == 1


@pytest.mark.parametrize("reply", ["no, that's wrong", "wait, no", "I didn't order that"])
def test_a_no_after_the_commit_is_told_that_it_is_too_late(cafe, reply):
    assert "already been sent" in cafe.say("a latte", "yes", reply)


@pytest.mark.parametrize(
    "reply",
    [
        *("yes, cancel it", "yes please cancel my appointment", "yes"),
        *("yes, scrap it, I don't need it any more", "Yes, get rid of it, I'm better now."),
    ],
)
def test_a_form_that_cancels_is_confirmed_by_its_own_verb(talk_to, reply):
    clinic = talk_to(CLINIC)
    assert clinic.say("Cancel my appointment", "4821", reply) == "Your appointment is cancelled."


@pytest.mark.parametrize("reply", ["never mind", "no, don't cancel it"])
def test_calling_off_a_cancellation_claims_none(talk_to, reply):
    clinic = talk_to(CLINIC)
    said = clinic.say("Cancel my appointment", "4821", reply)
    assert said == "Okay, I've left things as they were." and not clinic.committed


@pytest.mark.parametrize("reply", ["yes, keep it", "yeah, I can come after all", "yes, move it"])
def test_a_yes_that_keeps_the_appointment_cancels_none(talk_to, reply):
    clinic = talk_to(CLINIC)
    clinic.say("Cancel my appointment", "4821", reply)
    assert not clinic.committed


@pytest.mark.parametrize("reply", ["no idea", "no, just nuts", "not sure", "none except shellfish"])
def test_a_flag_takes_only_a_plain_no_as_no(talk_to, reply):
    clinic = talk_to(CLINIC)
    clinic.say("I'd like to register", reply)
    assert clinic.slots.get("allergies") is not False


@pytest.mark.parametrize("reply", ["yes, penicillin", "I'm allergic to penicillin"])
def test_the_allergy_that_a_flag_asks_about_is_kept(talk_to, reply):
    clinic = talk_to(CLINIC)
    clinic.say("I'd like to register", reply, "yes")
    (record,) = clinic.committed
    assert record["allergies"] is True and "penicillin" in record["stated_restrictions"]


@pytest.mark.parametrize(
    ("text", "pasta"),
    [
        ("time left on the ten minute timer", 480),
        ("did you cancel the pasta timer?", 480),
        ("is the pasta timer still running", 480),
        ("pause the ten minute timer", 480),
        ("hold the pasta timer for a moment", 480),
        ("cancel everything except the pasta timer", 480),
        ("keep the pasta timer and cancel the other one", 480),
        ("stop the pasta timer when it rings", 480),
        ("add two minutes to the pasta timer", 600),
        ("give the pasta another five minutes", 780),
        ("take three minutes off the pasta timer", 300),
        ("change the pasta timer to six minutes", 360),
    ],
)
def test_only_a_wish_to_cancel_ends_a_timer(talk_to, text, pasta):
    desk = talk_to("desk")
    desk.say("set a pasta timer for eight minutes", "set a timer for ten minutes", text)
    left = {timer.name: timer.due - desk.now.timestamp() for timer in desk.state.timers}
    assert left == {"pasta": pasta, "": 600}


def test_a_question_runs_no_action(talk_to):
    room = talk_to(LAMP)
    room.say("is the lamp on?", "did you switch on the lamp")
    assert not room.of(Run)
    assert room.say("could you put the lamp on") == "There."


@pytest.mark.parametrize("text", ["turn the lamp off", "turn the lamp on in ten minutes"])
def test_an_action_does_not_run_for_its_opposite_or_too_soon(talk_to, text):
    room = talk_to(LAMP)
    room.say(text)
    assert not room.of(Run)


@pytest.mark.parametrize("text", ["Turn on the kitchen oven", "hall light on when I leave"])
@pytest.mark.parametrize(("reply", "runs"), [("no", 0), ("yes", 1)])
def test_a_form_with_no_read_back_asks_before_it_drops_words(talk_to, text, reply, runs):
    home = talk_to(LIGHTS)
    assert home.say(text).endswith("Shall I go ahead anyway?") and not home.of(Run)
    home.say(reply)
    assert len(home.of(Run)) == runs


@pytest.mark.parametrize(
    "text", ["how many times a day does the shuttle run?", "is the manager's special any good"]
)
def test_a_question_calls_no_staff(talk_to, text):
    talk = talk_to("reception", '[handover]\nsay = "I\'ll get a colleague."')
    talk.say(text)
    assert not talk.of(Run)


@pytest.mark.parametrize("text", ["I have a meeting with Raj Patel", "Raj Patel is expecting me"])
def test_a_report_opens_a_form_that_is_about_something_existing(talk_to, text):
    lobby = talk_to("""
        [[form]]
        name = "visit"
        ask = ["I'm here to see someone", "I'm here for a meeting"]
        slot = [{ name = "host", type = "name", choices = ["Raj Patel", "Jo Smith"] }]
    """)
    lobby.say(text)
    assert lobby.slots == {"host": "Raj Patel"}


@pytest.mark.parametrize("reply", ["well the recipe says fifty minutes", "it needs fifty minutes"])
def test_a_remark_may_give_the_value_that_was_asked_for(talk_to, reply):
    desk = talk_to("desk")
    desk.say("Set a timer", reply)
    assert [timer.seconds for timer in desk.state.timers] == [3000]


@pytest.mark.parametrize(("reply", "then"), [("yes", "cancelled"), ("555 0142", "Is that correct")])
def test_a_required_slot_that_is_refused_has_a_way_out(talk_to, reply, then):
    desk = talk_to("""
        [[form]]
        name = "call"
        ask = ["Please call me back"]
        slot = [{ name = "number", type = "digits", min = 7 }]
    """)
    assert "can't go on without the number" in desk.say("Please call me back", "skip that")
    assert desk.say("I'd rather not say", "skip").endswith("Shall I cancel the call?")
    assert then in desk.say(reply)
