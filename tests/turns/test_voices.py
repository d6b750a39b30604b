import pytest

from appliance.engines.overlap import Hypothesis
from appliance.turns.utterance import Over, Utterance
from appliance.turns.verdict import CERTAIN, Verdict
from appliance.turns.voices import Sample, Voices

LOW, HIGH, MIAOW = 1.0, 12.0, 30.0


def sound(text, db=0.0, pitch=LOW, nearness=3.0, speech=1.0, bearing=None, trust=0.0):
    melody = () if pitch is None else tuple(pitch + step / 4 for step in range(-6, 7))
    bearings = () if bearing is None else (bearing,) * 40
    hypothesis = Hypothesis(text, speech, nearness=nearness)
    return Sample(hypothesis, 0.35 * len(text.split()), db - 36, melody, bearings, trust)


def yes(**how):
    return sound("Yes.", **how)


def sentence(**how):
    return sound("A table for two, please.", **{"nearness": 6.0} | how)


def after(*turns):
    voices = Voices()
    for turn in turns:
        voices = voices.learn(turn, worded=turn.hypothesis.text != "Yes.")
    return voices


def test_the_first_turn_of_a_visit_is_never_doubted():
    assert not Voices().doubts(yes(db=-20, pitch=MIAOW, nearness=-5, speech=0.6))


@pytest.mark.parametrize(
    "how", [{}, {"db": -4}, {"db": 9}, {"pitch": LOW + 3}, {"pitch": LOW - 3}, {"pitch": None}]
)
def test_the_visitors_own_yes_may_vary(how):
    assert not after(sentence()).doubts(yes(**how))


@pytest.mark.parametrize(
    "how",
    [
        {"db": -8, "nearness": 0},
        {"db": -8, "nearness": -2, "pitch": None},
        {"db": -4, "nearness": -4},
        {"pitch": HIGH},
        {"pitch": MIAOW},
        {"speech": 0.7},
        {"speech": 0.95, "pitch": None},
    ],
)
def test_a_far_yes_another_throat_and_a_noise_are_doubted(how):
    assert after(sentence()).doubts(yes(**how))


def test_the_level_is_held_against_this_visitors_own():
    assert not after(sentence(db=-12)).doubts(yes(db=-13))


def test_an_array_tells_a_like_voice_from_elsewhere():
    voices = after(sentence(bearing=10.0))
    assert voices.doubts(yes(bearing=120.0))
    assert not voices.doubts(yes(bearing=350.0))
    assert voices.doubts(yes(bearing=10.0, pitch=HIGH))


def test_the_button_shows_that_somebody_is_near_but_not_who():
    voices = after(sentence())
    assert not voices.doubts(yes(db=-12, nearness=-2, trust=CERTAIN))
    assert voices.doubts(yes(pitch=HIGH, trust=CERTAIN))


def test_speaking_up_ends_a_doubt_and_saying_the_same_again_does_not():
    soft, louder = yes(db=-7, nearness=0), yes(db=-4.8, nearness=0)
    assert after(sentence()).doubts(louder)
    assert not after(sentence(), soft).doubts(louder)
    assert after(sentence(), soft, soft, soft).doubts(soft)


def test_a_far_voice_gains_nothing_by_following_a_fainter_one():
    assert after(sentence(), yes(db=-14, nearness=-2)).doubts(yes(db=-7, nearness=0))


def test_doubted_words_and_far_sentences_teach_nothing():
    assert after(sentence(), *[sound("Hello.", pitch=HIGH)] * 6).doubts(yes(pitch=HIGH))
    far = {"db": -8, "nearness": -1}
    assert after(sentence(), *[sentence(**far)] * 6).doubts(yes(**far))


def test_a_noise_read_as_a_word_does_not_become_the_visits_voice():
    assert not after(sound("Oh.", pitch=MIAOW, speech=0.6)).doubts(sentence())


def test_a_companion_joins_with_a_second_sentence():
    first, companion = sentence(), sentence(pitch=HIGH)
    assert after(first, companion).doubts(yes(pitch=HIGH))
    together = after(first, companion, first, companion)
    assert not together.doubts(yes(pitch=HIGH))
    assert not together.doubts(yes())
    assert together.doubts(yes(pitch=MIAOW))


def test_two_passers_by_do_not_add_up_to_a_companion():
    voices = after(sentence(), sentence(pitch=HIGH), sentence(pitch=HIGH + 9))
    assert voices.doubts(yes(pitch=HIGH))
    assert voices.doubts(yes(pitch=HIGH + 9))


def test_a_turn_that_goes_on_is_not_compared_with_its_own_first_half():
    first = Utterance(100, Over.SILENCE, Voices())
    rest = Utterance(200, Over.REPLY_START, after(sentence(db=20)))
    for segment in (first.latest, rest.latest):
        segment.final, segment.level_db = Verdict.WORDS, -36
    assert rest.said().other_voice
    rest.follow(first)
    assert not rest.said().other_voice
