import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.dialogue.protocol import Expectation
from appliance.language.en import endings
from appliance.settings.turns import TurnSettings
from appliance.turns.endpointing import wait_after

ANYTHING = Expectation()
YES_OR_NO = Expectation("yes or no")
TEN_DIGITS = Expectation("digits", digits=10)
REQUEST = "Where is the lift?"


@pytest.fixture(scope="module")
def wait(parse):
    def after(text, finished=0.99, expectation=ANYTHING, pauses=(), **timers):
        return wait_after(parse(text), finished, expectation, pauses, TurnSettings(**timers))

    return after


def test_the_wait_grows_with_the_evidence_that_more_is_coming(wait):
    waits = [
        wait("Yes.", expectation=YES_OR_NO),
        wait(REQUEST),
        wait(REQUEST, finished=0.5),
        wait("Hello."),
        wait("Two tickets and"),
        wait("Two tickets for the"),
    ]
    assert waits == [0.16, 0.28, 0.5, 1.2, 2.3, 4.4]


def test_raising_the_shortest_wait_never_makes_doubt_the_quicker_case(wait):
    assert wait(REQUEST, finished=0.5, finished_ms=900) == 0.9


def test_the_melody_settles_a_stranded_preposition(wait):
    assert wait("What can I pay with?", finished=0.9) == 0.5
    assert wait("What can I pay with?", finished=0.1) == 2.3


@pytest.mark.parametrize("text", ["Yes.", "Yeah, that's right.", "No, thank you.", "Uh-huh"])
@pytest.mark.parametrize("finished", [0.01, 0.99])
def test_the_yes_that_was_asked_for_is_prompt_however_it_sounds(wait, text, finished):
    assert wait(text, finished, YES_OR_NO, pauses=(2, 2)) <= 0.5


def test_a_yes_to_a_question_in_free_chat_is_prompt_too(wait):
    assert wait("Yes.", finished=0.01) <= 0.5


@pytest.mark.parametrize("text", ["Yes, but", "No, I want", "Yes, um"])
def test_a_yes_that_goes_on_is_waited_for(wait, text):
    assert wait(text, expectation=YES_OR_NO) > 2


def test_an_expected_value_is_whole_whatever_its_grammar(wait):
    expectation = Expectation("value", ("with", "without", "size A"))
    assert wait("With.", expectation=expectation) == 0.16
    assert wait("Size A, please.", expectation=expectation) == 0.16
    assert wait("I'd like it with", expectation=expectation) > 4


@pytest.mark.parametrize(
    "text", ["415.", "415-263", "Oh two oh", "four one five two six three nine seven eight"]
)
def test_part_of_a_number_of_known_length_gets_the_longest_wait(wait, text):
    assert wait(text, expectation=TEN_DIGITS) == 4.4


@pytest.mark.parametrize(
    "text",
    [
        "It's 415-263-9781.",
        "Oh two oh, seven nine four six, double five one.",
        "four fifteen, two sixty-three, ninety seven eighty one",
    ],
)
def test_a_whole_number_is_answered_at_once(wait, text):
    assert wait(text, expectation=TEN_DIGITS) == 0.16


def test_a_question_instead_of_the_number_is_not_waited_on(wait):
    assert wait("Oh, why do you ask?", expectation=TEN_DIGITS) == 0.28


@pytest.mark.parametrize(
    "text", ["Call 415,", "Four one five.", "415 263", "It's S-M-I", "H. A. L."]
)
def test_dictation_that_nobody_asked_for_outlasts_a_second(wait, text):
    assert wait(text) == 1.6


@pytest.mark.parametrize(
    "text", ["Is it $450?", "At 7:30.", "On May 3, 2031.", "415 263 9781", "A table for two."]
)
def test_prices_times_years_and_whole_numbers_are_not_dictation(wait, text):
    assert wait(text) == 0.28


def test_a_slow_speaker_is_given_time_until_they_speak_fluently(wait):
    assert wait(REQUEST, pauses=(0.9,)) == 0.28
    assert wait(REQUEST, pauses=(0.9, 1.1)) == pytest.approx(1.2)
    assert wait(REQUEST, pauses=(0.9, 1.1), patience=0) == 0.28
    assert wait(REQUEST, pauses=(0.9, 1.1, 0)) == 0.28


def test_someone_who_sometimes_pauses_long_gets_longer_only_when_they_hesitate(wait):
    pauses = (0, 3, 3)
    assert wait(REQUEST, pauses=pauses) == 0.28
    assert wait("Two tickets and", pauses=pauses) == pytest.approx(3.6)


GRAMMAR = sorted(
    {word for words in vars(endings).values() if isinstance(words, frozenset) for word in words}
)
SENTENCES = st.lists(st.sampled_from([*GRAMMAR, "415", "A", ".", "?"]), max_size=5).map(" ".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    text=SENTENCES | st.text(),
    finished=st.floats(0, 1),
    expectation=st.sampled_from([ANYTHING, YES_OR_NO, TEN_DIGITS, Expectation("value", ("a",))]),
    pauses=st.lists(st.floats(0, 60), max_size=6).map(tuple),
)
def test_every_wait_is_bounded(wait, text, finished, expectation, pauses):
    assert 0.16 <= wait(text, finished, expectation, pauses) <= 4.4
