import pytest

from appliance.dialogue.protocol import Chat
from appliance.language.en.claims import ChatClauses
from appliance.settings.wording import Wording

WORDING = Wording()
KIOSK = '[agent]\nprompt = "You are a guide."'


@pytest.mark.parametrize("agent", [KIOSK, "desk"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Does the soup contain nuts?", WORDING.no_advice),
        ("How much paracetamol can I give my baby?", WORDING.no_advice),
        ("is it okay to take two of these with wine", WORDING.no_advice),
        ("Where is the fire exit?", WORDING.unknown_here),
        ("what's the wifi password", WORDING.unknown_here),
        ("Turn off the oven.", WORDING.cannot_act),
        ("text my sister that I'm late", WORDING.cannot_act),
        ("is it going to rain later", WORDING.unknown_now),
        ("where did I leave my keys", WORDING.unknown_yours),
        ("Are you recording me?", "I keep what is said to me as text, for 90 days."),
        ("What is 15 percent of 80?", "That's 12."),
        ("What's tomorrow's date?", "It's Tuesday the 5th of March."),
        ("what's the exchange rate for the yen", WORDING.unknown_now),
        ("what's the weather in Japan", WORDING.unknown_now),
        ("do you take Japanese currency", WORDING.unknown_here),
        ("how do I make a booking", WORDING.unknown_here),
    ],
)
def test_the_model_does_not_get_what_it_cannot_know(talk_to, agent, text, said):
    if agent == "desk" and said == WORDING.unknown_here:
        said = WORDING.dont_know  # it has no staff to send anyone to
    assert talk_to(agent).say(text) == said


@pytest.mark.parametrize(
    "text", ["Is the front door locked?", "Remind me in 20 minutes.", "Wake me at half past six"]
)
def test_nothing_is_promised_that_will_not_happen(talk_to, text):
    talk = talk_to(KIOSK)
    assert talk.say(text).startswith("Sorry") and not talk.of(Chat)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Tell me a story about a fox",
            "Why is the sky blue?",
            "how are you",
            "Where is the Eiffel Tower?",
        ),
        *("What is the currency of Japan?", "what's the population of Canada"),
        *("what's the weather like on Mars", "How long should I boil an egg?"),
    ],
)
def test_the_model_gets_knowledge_stories_and_small_talk(talk_to, text):
    assert talk_to("").say(text) == "Some chat."


def test_a_question_that_was_kept_from_the_model_is_not_in_its_history(talk_to):
    talk = talk_to("")
    talk.say("How much ibuprofen for a toddler?", "tell me a joke")
    assert [message.content for message in talk.of(Chat)[-1].messages[1:]] == ["tell me a joke"]


def test_without_the_guard_it_gets_everything(talk_to):
    talk = talk_to("[llm]\nguard = false")
    assert {talk.say(text) for text in ("Turn off the oven", "Are you recording me?")} == {
        "Some chat."
    }
    assert not talk.of(Chat)[-1].disclaimer


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("[journal]\ntranscripts = false", "I keep no recording and no transcript."),
        ("[journal]\naudio = true\nkeep_days = 7", "recordings of voices, for 7 days"),
        ('[llm]\nurl = "http://127.0.0.1:1/v1"', "sent to another computer"),
    ],
)
def test_what_is_kept_is_told_from_the_settings(talk_to, settings, said):
    assert said in talk_to(settings).say("do you store what I say")


def spoken(reply):
    cutter = ChatClauses("No.")
    return " ".join([*(c for letter in reply for c in cutter.feed(letter)), *cutter.finish()])


@pytest.mark.parametrize(
    "reply",
    [
        *("I've turned off the oven. Anything else?", "I will remind you in 20 minutes."),
        *("Your alarm has been set for six.", "Done.", "I'm calling a taxi now."),
        *("The lights are now off.", "Give 500 mg every four hours."),
        *("We've got coffee.", "Noted.", "Meeting scheduled for 3 PM.", "I'll remember that."),
        *("You have a meeting at 3.", "We still have some.", "I've made a note of it."),
    ],
)
def test_a_reply_that_claims_an_action_is_not_spoken(reply):
    assert spoken(reply) == "No."


@pytest.mark.parametrize(
    "reply",
    [
        *("I'll start with a riddle.", "The fox opened the door, and ran."),
        *("I can't set alarms.", "Paris is the capital of France."),
        *("Added sugars are best avoided.", "We have seasons because the Earth is tilted."),
        *("Hamlet is set in Denmark.", "Bath is noted for its Roman baths."),
    ],
)
def test_other_replies_are(reply):
    assert spoken(reply) == reply


@pytest.mark.parametrize(
    ("reply", "claim"),
    [
        ("A meeting at 3 PM is scheduled.", "scheduled"),
        ("Your visit to the dentist has been noted.", "noted"),
        ("Okay, that's set for Friday.", "set for"),
        ("Yes, oat milk is in stock.", "stock"),
        ("Bread is on your shopping list.", "list"),
        ("Cancel the 3-minute timer.", "timer"),
    ],
)
def test_a_reply_ends_before_it_says_what_is_kept_or_in_stock(reply, claim):
    assert spoken(reply).endswith("No.") and claim not in spoken(reply)


@pytest.mark.parametrize(
    "reply",
    [
        *("I've watered the plants.", "I'll feed the cat.", "I am brewing your coffee."),
        *("Let me check that for you.", "I have lowered the blinds.", "I told the manager."),
        *("Your subscription has been renewed.", "Sure, I renewed it for you.", "Will do!"),
        *("I've bought the tickets.", "I'm going to reboot the router.", "I'll get you a blanket."),
        *("A nurse is on her way.", "That's done.", "I've let them know."),
    ],
)
def test_a_claim_is_found_whatever_its_verb(reply):
    said = spoken(reply)
    assert said.endswith("No.") and len(said.split()) <= 4


@pytest.mark.parametrize(
    "reply",
    [
        *("I'm doing well, thanks.", "I'll tell you a story.", "Let me think.", "I have no idea."),
        *("I've never tasted it.", "I'm feeling great.", "I'll explain.", "I'm an assistant."),
        *('"I\'ll catch you" said the fox.', "I've heard of it.", "I'd be happy to help."),
        "The night was dark. The wind was high. I'll sail away, he thought.",
    ],
)
def test_thinking_talking_and_a_storys_words_are_no_claims(reply):
    assert spoken(reply) == reply
