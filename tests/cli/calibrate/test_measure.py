"""The real programme and measurements, in simulated rooms that each have one thing wrong."""

from dataclasses import replace

import numpy as np
import pytest

from appliance.cli.calibrate.advice import advise
from appliance.cli.calibrate.measure import measure, programme
from appliance.cli.doctor.capture import Recording
from appliance.core.errors import ApplianceError
from appliance.core.sound import BLOCK, RATE, decibels
from appliance.hardware import Pickup, profile_for, profiles
from appliance.settings import Settings
from appliance.simulate.room import ROOMS, Room

PLAIN = profile_for("USB microphone")


@pytest.fixture(scope="module")
def sound():
    return programme(Settings())[: 7 * RATE]


def heard_in(sound, name="desk", **changes):
    room = Room(replace(ROOMS[name], **changes), seed=1)
    return np.concatenate([room.step(block) for block in sound.reshape(-1, BLOCK)])


def examine(sound, *channels, **changes):
    pickup = Pickup(tuple(range(len(channels))))
    take = Recording(np.column_stack(channels), "a (hw:1,0)", "a (hw:1,0)", PLAIN, pickup, 0)
    take = take._replace(**changes)
    measured = measure(take, sound, 0.5)
    return measured, [f"{found.text}: {found.cure}" for found in advise(measured, take)]


def test_a_good_desk_needs_no_change(sound):
    mic = heard_in(sound, delay_ms=80)
    measured, advice = examine(sound, mic)
    assert measured.delay_ms == pytest.approx(80, abs=3)
    assert measured.noise_db == pytest.approx(decibels(mic[:RATE].var()), abs=1)
    assert measured.erle_db > 20
    assert (measured.clipped_percent, measured.user_speech, advice) == (0, [], [])


def test_clipping_comes_first(sound):
    measured, advice = examine(sound, heard_in(sound, mic_db=30).clip(-1, 1))
    assert measured.clipped_percent > 1
    assert "clips" in advice[0] and "by 12 dB" in advice[0]


def test_a_silent_loudspeaker_is_named_unless_the_board_cancels_it(sound):
    mic = heard_in(sound, "headset")
    measured, advice = examine(sound, mic)
    assert measured.delay_ms is None
    assert len(advice) == 1 and "did not hear the loudspeaker" in advice[0]
    assert examine(sound, mic, pickup=Pickup(processed=True, cancelled=True))[1] == []


def test_each_of_several_faults_is_named(sound):
    mic = heard_in(sound, delay_ms=300, noise_db=-15, mic_db=12)
    board = next(p for p in profiles().values() if len(p.positions) == 4)
    _, advice = examine(sound, mic, mic / 100, xruns=2, output="b (hw:2,0)", profile=board)
    for cause in "channel 1", "broke up", "delay is long", "two cards", "background", "not in use":
        assert any(cause in line for line in advice), cause


def test_somebody_who_speaks_meanwhile_is_noticed(sound):
    mic = heard_in(sound)
    mic[5 * RATE :] += 0.5 * sound[5 * RATE :][::-1]
    measured, advice = examine(sound, mic)
    assert measured.user_speech and "heard a voice" in advice[0]


def test_a_dead_microphone_is_an_error(sound):
    with pytest.raises(ApplianceError, match="only zeros"):
        examine(sound, np.zeros_like(sound))
