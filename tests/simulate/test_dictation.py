"""The second pass within a whole conversation. The engines are the real ones."""

import numpy as np
import pytest

from appliance.core import events
from appliance.core.sound import RATE, silence
from appliance.dialogue.protocol import Turn
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken

SLOT = {"name": "phone", "type": "digits", "min": 7, "max": 7}
FORM = {"name": "call", "ask": ["Please call me back"], "slot": [SLOT]}
GROUPS = "Four, one, five.", "Two, nine, six, three."


def dictate(stage, slowdown=1, **recognition):
    turns = {"unfinished_ms": 1600}
    settings = Settings.model_validate({"form": [FORM], "recognition": recognition, "turns": turns})
    pace, room = Pace(slowdown, fixed=True), Room(ROOMS["desk"], seed=1)
    with Simulation(settings, stage.engines(settings), room, pace) as sim:
        conversation = sim.session.conversation
        conversation.adopt(
            conversation.attempt(Turn(FORM["ask"][0], conversation.ports.calendar()))
        )
        sound = np.concatenate([spoken(GROUPS[0]), silence(1), spoken(GROUPS[1])])
        sim.room.say(sound)
        sim.run(len(sound) / RATE)
        assert sim.run_until(lambda: sim.emitted(events.ReplyStarted), 8)
    (turn,) = sim.emitted(events.TurnEnded)
    return turn.words, [event.outcome for event in sim.emitted(events.TurnRevised)]


@pytest.mark.parametrize("model", ["none", "parakeet"])
def test_groups_a_second_apart_are_searched_as_one_number(stage, request, model):
    if model == "parakeet":
        request.getfixturevalue("parakeet_folder")
    words, outcomes = dictate(stage, second_model=model)
    assert (words, outcomes[-1]) == ("4152963", "rewritten")


def test_a_slow_board_answers_from_the_first_pass(stage):
    assert dictate(stage, slowdown=15, second_wait_ms=0)[1][-1] == "late"


def test_it_can_be_turned_off(stage):
    assert dictate(stage, second_pass="off")[1] == []
