"""Which turns the hearing puts down to another voice, with the real engines in a room."""

import pytest

from appliance.recording import read_recording
from appliance.settings import Settings
from appliance.simulate.board import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken
from appliance.sound import RATE

BOOKING = ("I need a table for two people on Friday.", "My name is Robin Baker.")


@pytest.fixture
def sim(stage):
    settings = Settings(agent={"chat": False, "fallback": "Really?", "visit_ends_after_s": 10})
    room = Room(ROOMS["desk"], seed=1)
    with Simulation(settings, stage.engines(settings), room, Pace(fixed=True)) as simulation:
        yield simulation


def doubted(sim, sound, db=0.0, far=False):
    """None if it is no turn."""
    hearing, since, said = sim.conductor.hearing, sim.now, None
    sim.room.say(sound, db, far)
    while sim.now < since + len(sound) / RATE + 1 or not sim.at_rest:
        sim.run(0.01)
        said = (hearing.utterance and hearing.utterance.said()) or said
    return said.other_voice if sim.noted("turn", since) else None


def begin(sim, voice):
    assert [doubted(sim, spoken(line, voice)) for line in BOOKING] == [False, False]


@pytest.mark.parametrize("voice", ["john", "kristin"])
def test_no_yes_from_across_the_room_passes_for_the_visitors(sim, shared, voice):
    begin(sim, voice)
    paths = sorted((shared / "audio/words").glob("sc_yes_*"))[:12]
    outcomes = []
    for path in paths:
        outcomes.append(doubted(sim, read_recording(path), -8, far=True))
        assert doubted(sim, spoken("Yes, please.", voice), -2) is False
    assert True in outcomes
    assert False not in outcomes


def test_no_miaow_or_bark_passes_for_a_high_voice(sim, shared):
    begin(sim, "ljspeech")
    paths = [*shared.glob("audio/noises/*cat*"), *shared.glob("audio/noises/*dog*")]
    assert len(paths) > 5
    assert False not in [doubted(sim, read_recording(path)) for path in sorted(paths)]


def test_a_second_voice_is_doubted_until_it_has_said_two_sentences(sim):
    begin(sim, "norman")
    lines = ("Yes.", "Okay.", "Could we make it Saturday?", "And we need a high chair.", "Yes.")
    assert [doubted(sim, spoken(line, "ljspeech")) for line in lines] == [True] * 4 + [False]
    assert doubted(sim, spoken("Yes.", "norman")) is False


def test_a_quiet_yes_that_was_doubted_counts_when_said_louder(sim):
    begin(sim, "kristin")
    assert doubted(sim, spoken("Yes.", "kristin"), -10)
    assert doubted(sim, spoken("Yes.", "kristin"), -5) is False


def test_the_voice_is_forgotten_with_the_visit(sim):
    begin(sim, "norman")
    assert sim.run_until(lambda: sim.noted("visit ended"), 60)
    sim.run_until(lambda: sim.at_rest, 10)
    begin(sim, "ljspeech")
    assert doubted(sim, spoken("Yes.", "norman"))
