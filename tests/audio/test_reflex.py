import math

import pytest

from appliance.audio.messages import CapturedBlock, Hold, ReflexPolicy
from appliance.audio.reflex import Reflex
from appliance.core.sound import silence

ARMED = ReflexPolicy(duck_after=2, pause_after=5, duck_gain=0.1)


def hear(reflex, blocks, speaking=True, level=-30.0, sounding=True):
    for _ in range(blocks):
        voice = reflex.hear(CapturedBlock(silence(0.01), speaking, level), sounding)
    return voice


@pytest.fixture
def reflex():
    reflex = Reflex()
    reflex.set_policy(ARMED)
    return reflex


def test_it_ducks_and_then_pauses_as_a_voice_lasts(reflex):
    gains = []
    for _ in range(9):
        hear(reflex, 1)
        gains.append(reflex.gain)
    assert gains == [1, 1, *[0.1] * 5, 0, 0]


def test_a_resume_for_an_earlier_overlap_is_ignored(reflex):
    hear(reflex, 3)
    first = reflex.overlap
    hear(reflex, 1, speaking=False)
    hear(reflex, 3)
    reflex.resume(first)
    assert reflex.hold is Hold.DUCKED
    reflex.resume(reflex.overlap)
    hear(reflex, 20)
    assert reflex.hold is Hold.NONE


def test_a_reply_does_not_start_under_a_voice():
    reflex = Reflex()
    hear(reflex, 10, sounding=False)
    assert reflex.hold is Hold.NONE
    reflex.set_policy(ARMED)
    hear(reflex, 1, sounding=False)
    assert reflex.hold is Hold.PAUSED


def test_a_guarded_reply_only_ducks(reflex):
    reflex.set_policy(ARMED._replace(pause_after=math.inf))
    hear(reflex, 100, sounding=False)
    assert reflex.hold is Hold.DUCKED


def test_a_tolerated_sound_is_heard_and_a_gated_one_is_not(reflex):
    reflex.set_policy(ARMED._replace(tolerate_db=-25, gate_db=-35))
    assert hear(reflex, 10, level=-30)
    assert not hear(reflex, 10, level=-40)
    assert reflex.hold is Hold.NONE


def test_the_gate_is_lower_for_a_voice_that_the_beam_sets_apart():
    reflex = Reflex()
    reflex.set_policy(ReflexPolicy(gate_db=-30, gate_bearing=350))
    voices = [CapturedBlock(None, True, -33, bearing) for bearing in (10, 100, float("nan"))]
    assert [reflex.hear(voice, sounding=False) for voice in voices] == [False, True, False]
