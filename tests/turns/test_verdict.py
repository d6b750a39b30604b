"""The shipped overlap model and the real parser, on evidence such as a desk gives."""

from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.audio.echo.room_meter import RoomResponse
from appliance.engines.overlap import Hypothesis
from appliance.settings.interruption import InterruptionSettings
from appliance.turns.evidence import SoundEvidence
from appliance.turns.levels import Closeness, UserLevels
from appliance.turns.verdict import CERTAIN, Verdict, judge

USUAL_DB, NEAR, FAR = -36, 6.0, -3.0
DESK, HALL = RoomResponse(-16, -25), RoomResponse(-13, -15)
KNOWN = reduce(UserLevels.learn, [Closeness(USUAL_DB, NEAR)] * 8, UserLevels())
REQUEST = "Where can I park?"
SCORES = ("speech", "stop", "backchannel", "nearness", "confidence", "reaction")


@pytest.fixture(scope="module")
def verdict(parse):
    def of(text, seconds=1.0, ended=True, db=0, idle=False, lists=None, **facts):
        scores = {name: facts.pop(name) for name in SCORES if name in facts}
        hypothesis = Hypothesis(text, **{"nearness": NEAR, "confidence": 0.8} | scores)
        playing = {} if idle else {"over_reply": True, "playing": "leaves from", "words_under": 1}
        facts = {"users": KNOWN, "room": DESK} | playing | facts
        evidence = SoundEvidence(hypothesis, seconds, ended, USUAL_DB + db, **facts)
        return judge(evidence, parse(text), InterruptionSettings(**lists or {})).verdict

    return of


def test_listed_words_go_by_their_scores_and_not_by_the_text(verdict):
    assert verdict("Stuff.", 0.4, stop=0.6) is Verdict.STOP
    assert verdict("Write.", 0.4, backchannel=0.6) is Verdict.BACKCHANNEL


@pytest.mark.parametrize("text", ["Nice.", "Oh, wow.", "That makes sense.", "How lovely."])
def test_an_unlisted_reaction_passes(verdict, text):
    assert verdict(text, 0.7) is Verdict.BACKCHANNEL


def test_a_misread_reaction_passes_where_a_stock_one_fits_the_sound(verdict):
    assert verdict("Of mice.", 0.7, reaction=0.9) is Verdict.BACKCHANNEL
    assert verdict("Of mice.", 0.7, reaction=0.01) is Verdict.WORDS


def test_a_garbled_sentence_does_not_pass_for_a_reaction(verdict):
    assert verdict("You will see that piece", 1.1, confidence=0.2, reaction=0.5) is Verdict.WORDS


@pytest.mark.parametrize(
    "text", ["That's wrong.", "Which one?", "Not Tuesday.", "Nice, but when?", "Sorry."]
)
def test_a_short_objection_takes_the_floor(verdict, text):
    assert verdict(text, 0.7) is Verdict.WORDS


def test_a_misread_request_to_wait_is_a_stop(verdict):
    assert verdict("Then wait,", 0.8, stop=0.06, confidence=0.45) is Verdict.STOP


def test_the_operators_lists_outrank_the_model(verdict):
    assert verdict("Proceed.", 0.6, backchannel=0.95) is Verdict.BACKCHANNEL
    assert (
        verdict("Go ahead.", backchannel=0.3, lists={"backchannels": ("go ahead",)})
        is Verdict.BACKCHANNEL
    )
    assert verdict("Lovely.", 0.6, stop=0.95) is Verdict.STOP
    assert verdict("Great.", 0.5, lists={"backchannels": ("okay",)}) is Verdict.WORDS
    assert verdict("Nice.", 0.5, lists={"backchannels": ()}) is Verdict.WORDS
    assert verdict("Wait.", 0.4, lists={"stop_words": ("stop",)}) is Verdict.WORDS


def test_a_reply_is_cut_only_for_enough_words_until_the_sound_ends(verdict):
    text = "Where can I leave my"
    assert verdict(text, 1.3, ended=False) is Verdict.WORDS
    assert verdict(text, 1.3, ended=False, lists={"min_words": 6}) is Verdict.UNDECIDED
    assert verdict("Thursday.", 0.7, ended=False) is Verdict.UNDECIDED
    assert verdict("Thursday.", 0.7) is Verdict.WORDS


def test_a_noise_and_a_bystander_are_let_go_before_they_end(verdict):
    assert verdict("", 0.35, ended=False, speech=0.02, confidence=0) is Verdict.NOISE
    assert verdict("Did you", 0.35, ended=False, db=-12, nearness=FAR) is Verdict.BYSTANDER


def test_a_mumble_is_one_only_from_the_user(verdict):
    assert verdict("Mwah the", confidence=0.05, idle=True) is Verdict.MUMBLE
    assert verdict("Mwah the", confidence=0.05, db=-12, nearness=FAR) is Verdict.BYSTANDER


def test_reverberation_tells_a_soft_user_from_a_bystander(verdict):
    assert verdict(REQUEST, db=-8) is Verdict.WORDS
    assert verdict(REQUEST, db=-10, nearness=FAR) is Verdict.BYSTANDER


@pytest.mark.parametrize(
    ("db", "nearness", "room"),
    [(-15, NEAR, DESK), (20, NEAR, DESK), (0, -6, HALL), (-5, -2, HALL), (0, -2, None)],
)
def test_a_lone_visitor_is_answered_in_any_room_at_any_gain(verdict, db, nearness, room):
    first = {"users": UserLevels(), "idle": True}
    assert verdict(REQUEST, db=db, nearness=nearness, room=room, **first) is Verdict.WORDS


def test_nothing_locks_out_who_repeats_themselves_or_holds_the_button(verdict):
    far = {"db": -20, "nearness": -6}
    assert verdict(REQUEST, **far) is Verdict.BYSTANDER
    assert verdict(REQUEST, users=KNOWN.ignore(REQUEST), **far) is Verdict.WORDS
    assert verdict(REQUEST, user_odds=CERTAIN, **far) is Verdict.WORDS


def test_words_that_are_meant_for_the_agent_are_heard_from_further_off(verdict):
    def heard(addressed):
        tries = (verdict(REQUEST, db=-db, nearness=0, addressed=addressed) for db in range(20))
        return sum(outcome is Verdict.WORDS for outcome in tries)

    assert heard(True) > heard(False)


def test_the_words_being_played_are_echo(verdict):
    playing = {"playing": "and the bus will stop at the old harbour", "words_under": 4}
    assert verdict("Bus will stop at the", **playing) is Verdict.ECHO


def test_a_user_may_say_a_word_of_the_reply(verdict):
    assert verdict("Stop.", 0.35, playing="the bus will stop", stop=0.99) is Verdict.STOP
    assert verdict("Thursday.", 0.5, playing="Tuesday or Thursday?") is Verdict.WORDS
    assert verdict("Afternoon.", 0.6, playing="Morning or afternoon?") is Verdict.WORDS


share = st.floats(0, 1)


@settings(derandomize=True, deadline=None)
@given(
    st.text(max_size=20), st.floats(0, 9), st.floats(-60, 30), share, share, share, st.booleans()
)
def test_an_ended_sound_is_always_decided(verdict, text, seconds, db, speech, stop, sure, idle):
    scores = {"speech": speech, "stop": stop, "confidence": sure}
    assert verdict(text, seconds, db=db, idle=idle, **scores) is not Verdict.UNDECIDED
