import numpy as np
import pytest

from appliance.core import events
from appliance.core.sound import BLOCK_SECONDS, RATE
from appliance.language.en.wordlists import plain
from appliance.settings import Settings
from appliance.simulate.acting import build_room
from appliance.simulate.cores import Pace
from appliance.simulate.scene import RoomTable
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken

SETTINGS = Settings(agent={"chat": False, "fallback": "At the desk."}, listening={"mode": "wake"})


def asleep(stage, slowdown=1, **options):
    room, pace = build_room(RoomTable()), Pace(slowdown, fixed=True)
    return Simulation(SETTINGS, stage.engines(SETTINGS), room, pace, **options)


def say(sim, sound, wait):
    sim.room.say(sound)
    sim.run(len(sound) / RATE + wait)


def test_nothing_from_before_the_phrase_is_noted_or_kept(stage):
    kept = []
    with asleep(stage, slowdown=4, keep_sound=kept.append) as sim:
        before = len(sim.notes)
        say(sim, spoken("My password is pineapple.", "kristin"), 0)
        assert not kept
        assert len(sim.notes) == before
        began = sim.now
        say(sim, spoken("Hello computer, where can I park?", "kristin"), 2)
    assert len(kept) * BLOCK_SECONDS == pytest.approx(sim.now - began, abs=0.2)
    assert [plain(turn.words).strip() for turn in sim.emitted(events.TurnEnded)] == [
        "where can i park"
    ]
    assert not [event for event in sim.notes if "apple" in repr(event) or "password" in repr(event)]


def test_its_own_voice_does_not_wake_it_even_with_no_echo_removed(stage):
    with asleep(stage) as sim:
        sim.session.say("Just say hello computer to begin.")
        sim.run_until(lambda: sim.emitted(events.WordStarted) or np.any(sim.loudspeaker[-1]), 3)
        # An echo that the canceller cannot know: the same words in another voice.
        say(sim, spoken("Just say hello computer to begin.", "kristin"), 1.5)
    assert "to begin" in sim.emitted(events.ReplyEnded)[-1].words
    assert not [event for event in sim.emitted(events.AttentionChanged) if event.open]
