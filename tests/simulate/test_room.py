from dataclasses import replace

import numpy as np
import pytest

from appliance.core.sound import BLOCK, RATE, USER_DBFS, amplitude, decibels
from appliance.simulate.room import LOUDSPEAKER_DBFS, ROOMS, Room

HISS = np.random.default_rng(0).standard_normal(2 * RATE, np.float32) * amplitude(LOUDSPEAKER_DBFS)


def microphone(room, played):
    return np.concatenate([room.step(block) for block in played.reshape(-1, BLOCK)])


def lag(mic):
    return int(np.fft.irfft(np.fft.rfft(mic) * np.fft.rfft(HISS).conj()).argmax())


@pytest.mark.parametrize("lifelike", [False, True])
def test_the_echo_has_its_stated_level_and_delay(lifelike):
    room = Room(replace(ROOMS["desk"], echo_db=10, mic_db=-6, lifelike=lifelike), 1)
    mic = microphone(room, HISS)
    assert decibels(mic[RATE:].var()) == pytest.approx(USER_DBFS + 10 - 6, abs=0.5)
    assert lag(mic) == 0.08 * RATE


def test_a_headset_hears_the_user_and_not_the_loudspeaker():
    room = Room(ROOMS["headset"], 1)
    assert decibels(microphone(room, HISS).var()) == pytest.approx(-70, abs=0.5)
    room.say(HISS, db=-8)
    assert decibels(microphone(room, HISS).var()) == pytest.approx(USER_DBFS - 8, abs=0.5)


def test_the_delay_jumps_and_drifts():
    room = Room(replace(ROOMS["desk"], drift_ppm=100), 1)
    room.jump_delay(20)
    microphone(room, np.zeros(9 * RATE, np.float32))
    assert lag(microphone(room, HISS)) == pytest.approx(0.1 * RATE + 16, abs=2)
