import pytest

from appliance.dialogue.protocol import ClockJudged
from appliance.settings.wording import Wording

NO_CLOCK, DOUBTED = Wording().no_clock, Wording().clock_doubted
OWN = '[[answer]]\nask = ["What time is it?"]\nsay = "It is {time}."'


@pytest.fixture
def unset(talk_to):
    def unset(*agent):
        talk = talk_to(*agent)
        talk.step(ClockJudged(False))
        return talk

    return unset


@pytest.mark.parametrize(
    ("agent", "text"),
    [
        ("desk", "What time is it?"),
        ("desk", "How many days until Christmas?"),
        ('[agent]\nprompt = "You are a guide."', "What's tomorrow's date?"),
        (OWN, "What time is it?"),
    ],
)
def test_the_time_is_told_only_once_the_clock_is_set(unset, agent, text):
    talk = unset(agent)
    assert talk.say(text) == NO_CLOCK
    talk.step(ClockJudged(True))
    assert any(map(str.isdigit, talk.say(text)))


def test_the_weeks_hours_stand_in_for_whether_it_is_open_now(unset):
    said = unset("clinic").say("Are you open now?")
    assert "Monday" in said and NO_CLOCK in said and DOUBTED not in said


def test_a_booking_is_warned_of_once_and_goes_through(unset, whole):
    desk = unset("reception")
    said = [desk.say(text) for text in ("Where can I park?", whole, "make it 8 pm", "yes")]
    assert [DOUBTED in reply for reply in said] == [False, True, False, False] and desk.committed


@pytest.mark.parametrize(
    ("agent", "text", "warned"),
    [
        ("desk", "Wake me at half past six", True),
        ("desk", "Set a timer for ten minutes", False),
        ("cafe", "a porridge", True),
        ("cafe", "a latte", False),
    ],
)
def test_only_what_goes_by_the_clock_is_warned_of(unset, agent, text, warned):
    assert unset(agent).say(text).startswith(DOUBTED) == warned


def test_the_operator_may_vouch_for_it(unset):
    assert unset(f"[agent]\ntrust_clock = true\n{OWN}").say("What time is it?") == "It is 10 AM."
