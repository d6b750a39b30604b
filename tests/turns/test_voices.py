import math

import numpy as np
import pytest

from appliance.engines.overlap import Hypothesis
from appliance.turns.utterance import Over, Utterance
from appliance.turns.verdict import CERTAIN, Verdict
from appliance.turns.voices import Sample, Voices

LOW, HIGH, MIAOW = 1.0, 12.0, 30.0
NEAR = -6.0


def sound(text, db=0.0, pitch=LOW, far=NEAR, speech=1.0, bearing=None, cosine=None):
    """`cosine` is that with the first visitor's embedding."""
    melody = () if pitch is None else tuple(pitch + step / 4 for step in range(-6, 7))
    bearings = () if bearing is None else (bearing,) * 40
    embedding = None if cosine is None else np.array([cosine, math.sqrt(1 - cosine**2)])
    seconds = 0.35 * len(text.split())
    return Sample(Hypothesis(text, speech), seconds, db - 36, embedding, melody, bearings, far)


def yes(**how):
    return sound("Yes.", **how)


def sentence(**how):
    return sound("A table for two, please.", **how)


def after(*turns):
    voices = Voices()
    for turn in turns:
        voices = voices.learn(turn, worded=turn.hypothesis.text != "Yes.")
    return voices


def test_the_first_turn_of_a_visit_is_never_doubted():
    assert not Voices().doubts(yes(db=-20, pitch=MIAOW, far=5, speech=0.6))


@pytest.mark.parametrize(
    "how", [{}, {"db": -4}, {"db": 9}, {"pitch": LOW + 3}, {"pitch": LOW - 3}, {"pitch": None}]
)
def test_the_visitors_own_yes_may_vary(how):
    assert not after(sentence()).doubts(yes(**how))


@pytest.mark.parametrize(
    "how",
    [
        {"far": -1},
        {"far": 2, "pitch": None},
        {"pitch": HIGH},
        {"pitch": MIAOW},
        {"speech": 0.7},
        {"speech": 0.95, "pitch": None},
    ],
)
def test_a_far_yes_another_throat_and_a_noise_are_doubted(how):
    assert after(sentence()).doubts(yes(**how))


def test_the_embedding_tells_two_voices_of_one_pitch_apart():
    voices = after(sentence(cosine=1))
    assert not voices.doubts(sentence(cosine=0.75))
    assert voices.doubts(sentence(cosine=0.5))


def test_less_likeness_is_asked_of_one_word_than_of_a_sentence():
    voices = after(sentence(cosine=1))
    assert voices.doubts(sentence(cosine=0.53))
    assert not voices.doubts(yes(cosine=0.53))


def test_a_known_voice_counts_for_a_sound_and_an_unknown_one_not_against_it():
    voices = after(sentence(cosine=1))
    assert voices.familiarity(sentence(cosine=0.8)) > 2
    assert voices.familiarity(sentence(cosine=0.3)) == Voices().familiarity(sentence()) == 0


def test_an_array_tells_a_like_voice_from_elsewhere():
    voices = after(sentence(bearing=10.0))
    assert voices.doubts(yes(bearing=120.0))
    assert not voices.doubts(yes(bearing=350.0))
    assert voices.doubts(yes(bearing=10.0, pitch=HIGH))


def test_the_button_shows_that_somebody_is_near_but_not_who():
    voices = after(sentence())
    assert not voices.doubts(yes(far=3 - CERTAIN))
    assert voices.doubts(yes(pitch=HIGH, far=-CERTAIN))


def test_speaking_up_ends_a_doubt_and_saying_the_same_again_does_not():
    soft, louder = yes(db=-7, far=0), yes(db=-4.8, far=-2.5)
    assert after(sentence()).doubts(louder)
    assert not after(sentence(), soft).doubts(louder)
    assert after(sentence(), soft, soft, soft).doubts(soft)


def test_a_far_voice_gains_nothing_by_following_a_fainter_one():
    assert after(sentence(), yes(db=-14, far=6)).doubts(yes(db=-7, far=1))


def test_doubted_words_and_far_sentences_teach_nothing():
    assert after(sentence(), *[sound("Hello.", pitch=HIGH)] * 6).doubts(yes(pitch=HIGH))
    far = {"db": -8, "far": 0}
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
    rest = Utterance(200, Over.REPLY_START, after(sentence(pitch=HIGH)))
    for segment in (first.latest, rest.latest):
        segment.final, segment.pitches = Verdict.WORDS, sentence().pitches
    assert rest.said().other_voice
    rest.follow(first)
    assert not rest.said().other_voice
