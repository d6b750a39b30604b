from dataclasses import replace

import numpy as np
import pytest

from appliance.audio.chime import start_sound
from appliance.audio.echo.room_meter import RoomMeter
from appliance.core.sound import BLOCK, decibels, silence
from appliance.simulate.room import ROOMS, Room


def metered(**changes):
    meter, room = RoomMeter(), Room(replace(ROOMS["desk"], **changes))
    for block in np.concatenate([silence(0.2), start_sound(), silence(0.6)]).reshape(-1, BLOCK):
        meter.feed(room.step(block), block)
    return meter


def measure(**changes):
    return metered(**changes).response


@pytest.mark.parametrize("changes", [{}, {"delay_ms": 400}, {"mic_db": -15}])
def test_it_finds_how_far_the_reflections_lie_under_the_direct_sound(changes):
    response = measure(loudspeaker_direct_db=10, **changes)
    assert decibels(sum(10 ** (db / 10) for db in response)) == pytest.approx(-10, abs=2)


def test_a_hall_rings_longer_than_an_office():
    hall, office = measure(rt60=1.5), measure(rt60=0.3)
    assert hall.late_db - hall.early_db > office.late_db - office.early_db + 8


def test_a_headset_measures_nothing():
    assert measure(echo_db=None) is None


@pytest.mark.parametrize("changes", [{}, {"mic_db": -15}, {"rt60": 1.5}])
@pytest.mark.parametrize(("ms", "late"), [(30, None), (520, None), (600, 0.6), (990, 0.99)])
def test_it_gives_the_delay_of_an_echo_that_is_too_late_to_cancel(changes, ms, late):
    assert metered(delay_ms=ms, **changes).late_echo == pytest.approx(late, abs=0.02)


def test_a_headset_has_no_late_echo():
    assert metered(echo_db=None).late_echo is None
