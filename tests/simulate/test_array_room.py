"""Whole conversations through four raw microphones."""

from dataclasses import replace

import pytest

from appliance.core import events
from appliance.core.sound import RATE
from appliance.hardware import profiles
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken
from scripts.material.array_room import ArrayRoom

FOUR = profiles()["respeaker-xvf3000"].positions


@pytest.fixture
def is_answered(stage):
    def after_a_turn_from_90_degrees(text, voice, **how):
        settings = Settings(agent={"chat": False, "fallback": "Of course."})
        room = ArrayRoom(replace(ROOMS["desk"], delay_ms=30), FOUR, seed=1)
        with Simulation(settings, stage.engines(settings), room, Pace(fixed=True)) as sim:
            room.say(first := spoken("Could you help me?"), bearing=90)
            sim.run(len(first) / RATE + 2.8)
            room.say(second := spoken(text, voice), **how)
            sim.run(len(second) / RATE + 1.5)
        assert sim.emitted(events.TurnEnded)
        return len(sim.emitted(events.TurnEnded)) > 1

    return after_a_turn_from_90_degrees


@pytest.mark.parametrize(("bearing", "answered"), [(90, True), (200, False)])
def test_only_its_direction_gives_a_loud_bystander_away(is_answered, bearing, answered):
    text = "Did you remember to lock the back door?"
    assert is_answered(text, "kristin", db=-3, far=True, bearing=bearing) is answered


def test_a_visitor_who_has_moved_is_still_answered(is_answered):
    assert is_answered("And when does the last one leave?", "john", db=-4, bearing=230)
