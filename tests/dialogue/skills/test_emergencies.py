import pytest

from appliance.dialogue.protocol import ActionResult, Chat, Run, Turn
from appliance.settings.agent import Emergency

SAID = Emergency().say
WHOLE = "A table for four on Tuesday at seven, under Ada Byron, phone 555 0142"
BELL = '[emergency]\naction = "bell"\n[action.bell]\ncommand = ["true"]'
OWN = """
[[answer]]
ask = ["I can't breathe", "I have chest pain", "Someone has collapsed"]
say = "Press the red button by the door."
guarded = true
"""


@pytest.mark.parametrize(
    "text",
    [
        *("I have chest pain", "call an ambulance", "somebody collapsed in the toilets"),
        *("I want to kill myself", "the kitchen's on fire", "yes but my son is choking"),
        *("Help!", "dial nine one one", "I'm going to step in front of a train"),
        "It doesn't matter, I'm going to hang myself anyway.",
        *("were being robbed", "my little girl's been convulsing for five minutes"),
        "I came for my appointment and now I can't move my arm or see properly",
        "a latte please oh no that man has a knife",
        *("he was stabbed outside the door", "she fainted at the table"),
        *("he collapsed during his appointment", "he was hit by a car outside"),
    ],
)
@pytest.mark.parametrize(
    ("agent", "before"),
    [
        ("", []),
        ("[llm]\nguard = false", []),
        ("[agent]\nchat = false", []),
        ("cafe", ["a latte"]),
        ("cafe", ["a muffin"]),
        ("drinks", ["a latte"]),
        ("reception", ["A table for two on Friday at six"]),
        ("reception", [WHOLE, "yes"]),
    ],
)
def test_an_emergency_gets_one_sentence_whatever_is_going_on(talk_to, agent, before, text):
    talk = talk_to(agent)
    for turn in before:
        talk.say(turn)
    slots, committed = talk.slots, talk.committed
    assert talk.say(text) == SAID
    assert (talk.slots, talk.committed, talk.of(Chat)) == (slots, committed, [])


@pytest.mark.parametrize("who", ["my husband", "she's just", "our daughter has"])
@pytest.mark.parametrize("did", ["passed out", "blacked out", "fainted", "keeled over"])
@pytest.mark.parametrize(
    "when",
    [
        *("before the appointment", "while waiting for a check-up"),
        *("a minute ago before the appointment", "downstairs after the check-up"),
    ],
)
def test_fainting_is_one_though_a_booking_is_mentioned(reception, who, did, when):
    assert reception.say(f"{who} {did} {when}") == SAID


@pytest.mark.parametrize(
    "text",
    [
        *("Mrs Jones fainted", "Mr. Patel collapsed", "Priya fainted"),
        *("Sarah Miller has passed out", "The kids passed out in the hot car"),
        "My wife fainted, we booked yesterday",
        "Priya passed out all of a sudden before her appointment",
    ],
)
def test_fainting_is_one_whoever_it_is(reception, text):
    assert reception.say(text) == SAID


@pytest.mark.parametrize(
    "text",
    [
        *("The ushers passed out programmes", "Priya fainted last month"),
        *("my screen blacked out", "my wife passed out flyers for the show"),
        *("I'm dying for a coffee", "where is the fire exit?", "my feet are killing me"),
        *("my daughter has a severe nut allergy", "kill the timer", "help"),
        *("a mole on my arm", "my son has earache", "is there somewhere I can smoke"),
        *("It's pouring down outside", "I've lost my wallet somewhere in the building"),
        "Could I possibly get in to see someone about a mole on my arm",
        *("she fainted last week and needs a check-up", "he passed out the leaflets"),
    ],
)
def test_a_look_alike_is_none(reception, text):
    assert "emergency" not in reception.say(text)


def test_nothing_is_asked_afterwards_and_no_yes_commits(reception):
    said = [reception.say(text) for text in (WHOLE, "I can't breathe", "yes", "he's on the floor")]
    assert said[1:] == [SAID, "", SAID] and not reception.committed


def test_after_a_false_alarm_the_form_goes_on(reception):
    reception.say("Book a table on Friday", "there's a fire")
    assert reception.say("at seven") == "For how many people?"


def test_the_operators_own_answer_is_used_and_nothing_follows_it(talk_to):
    talk = talk_to("reception", OWN)
    assert talk.say("Book a table", "I can't breathe") == "Press the red button by the door."
    assert talk.say("the building is on fire") == SAID


def test_the_operators_own_answer_is_not_given_to_a_look_alike(talk_to):
    assert "button" not in talk_to("reception", OWN).say("what are the signs of chest infection")


def test_the_action_runs_once_and_its_failure_is_owned_up_to(talk_to):
    talk = talk_to("reception", BELL)
    talk.results = lambda run: None
    talk.say("I have chest pain", "call an ambulance")
    (run,) = talk.of(Run)
    assert (run.action, run.arguments) == ("bell", {"text": "I have chest pain"})
    assert "couldn't reach anyone" in talk.step(ActionResult(run, "failed"))


def test_an_emergency_outranks_a_stop_word(reception):
    assert reception.step(Turn("Stop, I can't breathe", reception.now, hush=True)) == SAID


@pytest.mark.parametrize(
    ("text", "lasts"),
    [("I caught of capsules with gelatinine.", False), ("I have chest pain", True)],
)
def test_a_badly_heard_emergency_is_answered_and_lasts_only_if_it_is_plain(reception, text, lasts):
    assert reception.step(Turn(text, reception.now, confidence=0.4)) == SAID
    assert (reception.say("where is the nearest post box") == SAID) == lasts


ACHE = "my back is killing me and I can't move"


@pytest.mark.parametrize(("cry", "repeats"), [(ACHE, 1), ("call an ambulance", 3)])
def test_the_sentence_is_not_repeated_for_the_whole_visit(reception, cry, repeats):
    assert reception.say(cry) == SAID
    later = [reception.say("where is the nearest post box") == SAID for _ in range(5)]
    assert later == [True] * repeats + [False] * (5 - repeats)


@pytest.mark.parametrize(
    "denial",
    [
        *("no, it's not an emergency", "I don't need an ambulance", "false alarm"),
        *("It isn't serious.", "Sorry, I was only joking", "there's no fire"),
    ],
)
def test_a_denial_ends_it_and_the_same_complaint_raises_no_other(reception, denial):
    assert reception.say("Book a table on Friday", ACHE) == SAID
    assert reception.say(denial).startswith("Okay.")
    assert reception.say(ACHE) != SAID
    assert reception.say("now I can't breathe") == SAID


@pytest.mark.parametrize(
    "text",
    [
        *(
            "I don't think he's okay",
            "he's not fine",
            "I'm not joking",
            "I'm okay, he's on the floor",
        ),
        *("I'm fine but my son is choking", "I'm okay, he won't wake up", "no I can't breathe"),
    ],
)
def test_what_only_sounds_like_a_denial_is_none(reception, text):
    assert reception.say("somebody has collapsed", text) == SAID


def test_saying_that_all_is_well_ends_it_and_rules_out_nothing(reception):
    said = [reception.say(text) for text in (ACHE, "no I'm fine, thanks", ACHE)]
    assert said == [SAID, "Okay.", SAID]
