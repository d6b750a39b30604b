"""Scenes that need more than a scene file can say. The engines are the real ones."""

from dataclasses import replace

import numpy as np
import pytest

from appliance.core import events
from appliance.core.sound import RATE
from appliance.session.latency import gaps_by_stage
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import noise, spoken
from appliance.turns.floor import FloorState

COUNT = (
    "One, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, and so to twenty."
)


@pytest.fixture
def simulate(stage):
    def start(reply, acoustics=ROOMS["desk"], slowdown=1):
        settings = Settings(agent={"chat": False, "fallback": reply})
        room = Room(replace(acoustics, delay_ms=30), seed=1)
        return Simulation(settings, stage.engines(settings), room, Pace(slowdown, fixed=True))

    return start


def say(sim, text):
    sim.room.say(spoken(text))
    sim.run(len(spoken(text)) / RATE)


def ask(sim, text="Could you count for me, please?"):
    say(sim, text)
    assert sim.run_until(lambda: sim.state is FloorState.SPEAKING, 6)


def test_scene_10_cut_at_five_the_history_ends_at_five(simulate):
    with simulate(COUNT) as sim:
        ask(sim)
        player = sim.session.player
        sim.run_until(lambda: player.reply.words_heard == 4, 10)
        sim.run_until(lambda: player.position >= player.reply.words[4].end - RATE // 5, 10)
        assert len(player.reply.words) > 8
        ask(sim, "Thank you, but what time is it?")
    assert sim.emitted(events.ReplyEnded)[0].words == "One, two, three, four, five,"


def test_scene_12_fifty_interruptions_leave_no_backlog(simulate):
    with simulate(COUNT) as sim:
        for _ in range(51):
            ask(sim, "What time is it?")
            sim.run(1.7)
        assert sim.run_until(lambda: sim.at_rest, 20)
    assert [event.cut for event in sim.emitted(events.ReplyEnded)] == ["interruption"] * 50 + [None]
    # The clock is virtual and the costs fixed, so this measures queueing and not the machine.
    gaps = [gap["playing"] for gap in gaps_by_stage(sim.notes)]
    assert np.median(gaps[-5:]) < np.median(gaps[:5]) + 100


def test_scene_19_zeros_and_then_a_fan_are_no_turn(simulate):
    with simulate(COUNT, replace(ROOMS["desk"], noise_db=-300)) as sim:
        sim.run(600)
        sim.room.loop(noise("fan"), -10)
        sim.run(600)
        assert not sim.emitted(events.TurnEnded)
        ask(sim)


def test_a_run_with_fixed_times_repeats_exactly(simulate):
    def history():
        with simulate("Somebody will help you.", slowdown=4) as sim:
            ask(sim)
            sim.run(1)
        return np.concatenate(sim.loudspeaker)

    history()  # fills the cache of speech, which changes how many steps the voice takes
    np.testing.assert_array_equal(history(), history())
