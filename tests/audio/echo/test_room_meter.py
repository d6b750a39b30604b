from dataclasses import replace

import numpy as np
import pytest

from appliance.audio.chime import start_sound
from appliance.audio.echo.room_meter import RoomMeter
from appliance.core.sound import BLOCK, decibels, silence
from appliance.simulate.room import ROOMS, Room


def measure(**changes):
    meter, room = RoomMeter(), Room(replace(ROOMS["desk"], **changes))
    for block in np.concatenate([silence(0.2), start_sound(), silence(0.6)]).reshape(-1, BLOCK):
        meter.feed(room.step(block), block)
    return meter.response


@pytest.mark.parametrize("changes", [{}, {"delay_ms": 400}, {"mic_db": -15}])
def test_it_finds_how_far_the_reflections_lie_under_the_direct_sound(changes):
    response = measure(loudspeaker_direct_db=10, **changes)
    assert decibels(sum(10 ** (db / 10) for db in response)) == pytest.approx(-10, abs=2)


def test_a_hall_rings_longer_than_an_office():
    hall, office = measure(rt60=1.5), measure(rt60=0.3)
    assert hall.late_db - hall.early_db > office.late_db - office.early_db + 8


def test_a_headset_measures_nothing():
    assert measure(echo_db=None) is None
