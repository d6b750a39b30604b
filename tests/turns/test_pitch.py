import numpy as np
import pytest

from appliance.core.sound import RATE, silence
from appliance.simulate.room import convolve, impulse_response
from appliance.turns.pitch import pitches


def vowel(hertz, seconds=0.4):
    phase = 2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE
    harmonics = np.arange(1, 3500 // hertz)
    formant = 1 / (1 + ((harmonics * hertz - 600) / 400) ** 2)
    return (formant @ np.cos(np.outer(harmonics, phase))).astype(np.float32)


@pytest.mark.parametrize("hertz", [85, 120, 210, 300, 650])
def test_the_pitch_is_found_in_a_room_at_any_level(hertz):
    room = impulse_response(np.random.default_rng(hertz), 0.35, 6)
    sound = convolve(vowel(hertz), room).astype(np.float32)
    for gain in (1, 0.001):
        found = np.median(pitches(sound * gain))
        assert found == pytest.approx(12 * np.log2(hertz / 100), abs=0.7)


def test_hiss_silence_and_a_click_have_none():
    hiss = np.random.default_rng(0).standard_normal(RATE + 1, np.float32)
    assert len(pitches(hiss)) < 3
    assert pitches(silence(1)) == pitches(vowel(120, 0.02)) == pitches(silence(0)) == ()


def test_a_long_sound_is_only_sampled():
    assert 24 <= len(pitches(vowel(120, 5))) <= 48
