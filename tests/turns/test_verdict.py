from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.engines.overlap import Hypothesis
from appliance.settings.interruption import InterruptionSettings
from appliance.turns.levels import UserLevels
from appliance.turns.verdict import SoundEvidence, Verdict, judge

USUAL = -36
KNOWN = reduce(UserLevels.learn, [USUAL] * 8, UserLevels())
REQUEST = "Where can I park?"


def verdict(
    text,
    seconds=1.0,
    ended=True,
    db=0,
    playing="",
    users=KNOWN,
    min_words=2,
    idle=False,
    **hypothesis,
):
    hypothesis = Hypothesis(text, **{"nearness": 2.0, "confidence": 0.7} | hypothesis)
    evidence = SoundEvidence(hypothesis, seconds, ended, USUAL + db, playing, not idle)
    return judge(evidence, users, InterruptionSettings(min_words=min_words))


def test_listed_words_go_by_their_scores_and_not_by_the_text():
    assert verdict("Stuff.", 0.4, stop=0.6) is Verdict.STOP
    assert verdict("Write.", 0.4, backchannel=0.6) is Verdict.BACKCHANNEL


def test_a_doubtful_stop_word_counts_over_a_reply_but_not_as_an_answer():
    assert verdict("Nine.", 0.4, stop=0.35) is Verdict.STOP
    assert verdict("Nine.", 0.4, stop=0.35, idle=True) is Verdict.WORDS


def test_a_lone_content_word_takes_the_floor_once_it_has_ended():
    assert verdict("Thursday.", 0.7, ended=False) is Verdict.UNDECIDED
    assert verdict("Thursday.", 0.7, ended=False, min_words=1) is Verdict.WORDS
    assert verdict("Thursday.", 0.7) is Verdict.WORDS


def test_half_a_word_does_not():
    assert verdict("Act", 0.2, confidence=0.5) is Verdict.NOISE


def test_a_long_noise_is_let_go_before_it_ends():
    assert verdict("", 0.35, ended=False, speech=0.05) is Verdict.NOISE


def test_a_mumble_is_one_only_from_the_user():
    assert verdict("Mwah the", confidence=0.05, idle=True) is Verdict.MUMBLE
    assert verdict("Mwah the", confidence=0.05, db=-12, nearness=-2) is Verdict.BYSTANDER


def test_reverberation_tells_a_soft_user_from_a_bystander():
    assert verdict(REQUEST, db=-9) is Verdict.WORDS
    assert verdict(REQUEST, db=-9, nearness=-2) is Verdict.BYSTANDER


def test_a_doubtful_voice_cancels_nothing_while_it_goes_on():
    assert verdict(REQUEST, 0.7, ended=False, db=-9) is Verdict.UNDECIDED


@pytest.mark.parametrize("db", [-30, 0, 20])
def test_the_first_request_is_answered_at_any_level(db):
    assert verdict(REQUEST, db=db, users=UserLevels(), nearness=-1, idle=True) is Verdict.WORDS


def test_no_level_locks_out_a_near_voice_or_one_that_repeats_itself():
    assert verdict(REQUEST, db=-25, nearness=4, idle=True) is Verdict.WORDS
    assert verdict(REQUEST, db=-25, nearness=-4, users=KNOWN.ignore(REQUEST)) is Verdict.WORDS


def test_the_words_being_played_are_echo():
    playing = "and the bus will stop at the old harbour"
    assert verdict("Bus will stop at the", playing=playing) is Verdict.ECHO
    assert verdict("Stop.", 0.3, db=-15, playing=playing, stop=0.99) is Verdict.ECHO
    assert verdict("The nerve.", 0.2, playing="The night train", stop=0.2) is Verdict.ECHO


def test_a_user_may_say_a_word_of_the_reply():
    assert verdict("Stop.", 0.3, playing="the bus will stop", stop=0.99) is Verdict.STOP
    assert verdict("Thursday.", 0.5, playing="Tuesday or Thursday?") is Verdict.WORDS
    assert verdict("Thursday at six, please.", playing="or Thursday at six") is Verdict.WORDS


share = st.floats(0, 1)


@settings(derandomize=True, deadline=None)
@given(
    st.text(max_size=20), st.floats(0, 9), st.floats(-60, 30), share, share, share, st.booleans()
)
def test_an_ended_sound_is_always_decided(text, seconds, db, speech, stop, confidence, idle):
    hypothesis = {"speech": speech, "stop": stop, "confidence": confidence}
    assert verdict(text, seconds, db=db, idle=idle, **hypothesis) is not Verdict.UNDECIDED
