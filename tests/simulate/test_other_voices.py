"""Which turns the hearing puts down to another voice, with the real engines in a room."""

from unittest import mock

import pytest

from appliance.core import events
from appliance.core.sound import RATE
from appliance.core.sound_files import read_recording
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken

BOOKING = ("I need a table for two people on Friday.", "My name is Robin Baker.")


@pytest.fixture
def simulate(stage):
    def start(visit_s):
        agent = {"chat": False, "fallback": "Really?", "visit_ends_after_s": visit_s}
        settings, room = Settings(agent=agent), Room(ROOMS["desk"], seed=1)
        return Simulation(settings, stage.engines(settings), room, Pace(fixed=True))

    return start


@pytest.fixture
def sim(simulate):
    with simulate(visit_s=600) as simulation:
        yield simulation


def doubted(sim, sound, db=0.0, far=False):
    """None if it is no turn."""
    transcriber = sim.session.transcriber
    with mock.patch.object(transcriber, "accept", wraps=transcriber.accept) as accept:
        sim.room.say(sound, db, far)
        sim.run(len(sound) / RATE + 1)
        assert sim.run_until(lambda: sim.at_rest, 30)
    return accept.call_args.args[1].other_voice if accept.called else None


def begin(sim, voice):
    assert [doubted(sim, spoken(line, voice)) for line in BOOKING] == [False, False]


@pytest.mark.parametrize("voice", ["john", "kristin"])
def test_a_yes_from_across_the_room_is_doubted_and_the_visitors_own_is_not(sim, shared, voice):
    begin(sim, voice)
    assert doubted(sim, spoken("Yes, please.", voice), -2) is False
    outcomes = []
    for path in sorted((shared / "audio/words").glob("sc_yes_*"))[:30]:
        outcomes.append(doubted(sim, read_recording(path), -8, far=True))
        sim.run(1.5)
    assert outcomes.count(True) >= 4
    # One recording is mostly hiss, so that its vowel comes out only 2 dB under the visitor.
    assert outcomes.count(False) <= 1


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


def test_the_visitors_own_yes_may_be_soft(sim):
    begin(sim, "kristin")
    assert doubted(sim, spoken("Yes, please.", "kristin"), -6) is False


def test_the_voice_is_forgotten_with_the_visit(simulate):
    with simulate(visit_s=10) as sim:
        begin(sim, "norman")
        assert sim.run_until(lambda: sim.emitted(events.VisitClosed) and sim.at_rest, 60)
        begin(sim, "ljspeech")
        assert doubted(sim, spoken("Yes.", "norman"))
