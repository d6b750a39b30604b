from dataclasses import replace

from appliance.core import events
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken


def test_an_echo_too_late_to_cancel_is_named_and_never_answered(stage):
    settings = Settings(agent={"chat": False, "fallback": "The ferry leaves from the north pier."})
    room = Room(replace(ROOMS["kiosk"], delay_ms=800), seed=1)  # the device adds 50
    with Simulation(settings, stage.engines(settings), room, Pace(fixed=True)) as sim:
        sim.run(2)
        for _ in range(2):
            sim.room.say(spoken("Where is the ferry?"))
            sim.run(7)
    replies = [note.cut for note in sim.notes if isinstance(note, events.ReplyEnded)]
    (fault,) = (note.cause for note in sim.notes if isinstance(note, events.Fault))
    assert replies == [None, None] and "850 ms late" in fault
    assert not any(isinstance(note, events.HoldChanged) for note in sim.notes)
