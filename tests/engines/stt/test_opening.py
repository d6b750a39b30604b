"""A recogniser that only transcribes, added as one file and one line, works everywhere."""

from pathlib import Path

import numpy as np
import pytest

from appliance.core.sound import RATE, silence
from appliance.engines import finish, stt
from appliance.engines.overlap.from_text import TextScorer
from appliance.engines.stt.opening import open_recognizer
from appliance.engines.wake.from_text import TextSpotter
from appliance.language.en.wordlists import plain
from appliance.session.jobs import Engine
from appliance.session.workers import open_engines
from appliance.settings import Settings
from appliance.settings.recognition import RECOGNIZERS, RecognitionSettings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken
from appliance.turns.floor import FloorState

REPLY = "The desk is on the first floor, at the far end of the hall, beside the two glass lifts."
QUESTION = "Could you tell me where the desk is?"


def settings_with(**tables):
    """The settings took their choices from the table at import, so this name is not validated."""
    settings = Settings(agent={"chat": False, "fallback": REPLY}, **tables)
    recognition = RecognitionSettings.model_construct(engine="plain")
    return settings.model_copy(update={"recognition": recognition})


@pytest.fixture(scope="module", autouse=True)
def _added():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stt, "__path__", [*stt.__path__, str(Path(__file__).parent)])
        patch.setitem(RECOGNIZERS, "plain", ("plain_text:PlainRecognizer", "moonshine-tiny"))
        yield


@pytest.fixture(scope="module")
def engines(_added):
    return open_engines(settings_with())


def simulation(engines, **tables):
    return Simulation(settings_with(**tables), engines, Room(ROOMS["desk"]), Pace(fixed=True))


def say(sim, text):
    sim.room.say(sound := spoken(text))
    sim.run(len(sound) / RATE)


def is_answered(sim, text):
    say(sim, text)
    return sim.run_until(lambda: sim.state is FloorState.SPEAKING, 3)


def test_it_gets_the_scorer_and_the_spotter_that_need_only_text(engines):
    assert list(map(type, engines[Engine.RECOGNIZER][:2])) == [TextScorer, TextSpotter]


@pytest.mark.parametrize(
    ("text", "goes_on"), [("Stop.", False), ("Wait.", False), ("Okay.", True), ("I see.", True)]
)
def test_a_stop_word_ends_a_reply_and_a_backchannel_does_not(engines, text, goes_on):
    with simulation(engines) as sim:
        assert is_answered(sim, QUESTION)
        reply = sim.session.player.reply
        sim.run(1)
        say(sim, text)
        sim.run(1.2)
        assert sim.state is (FloorState.SPEAKING if goes_on else FloorState.IDLE)
        assert not goes_on or sim.session.player.reply is reply


def test_only_the_phrase_wakes_it(engines):
    with simulation(engines, listening={"mode": "wake"}) as sim:
        assert not is_answered(sim, QUESTION)
        assert not is_answered(sim, f"Hello conductor. {QUESTION}")
        assert is_answered(sim, f"Hello computer. {QUESTION}")


def test_a_long_sound_is_transcribed_whole():
    audio = np.concatenate([spoken(QUESTION), silence(2)] * 3)
    assert len(audio) > 10 * RATE
    text, confidence = finish(open_recognizer(Settings()).transcribe(audio, "", ()))
    assert plain(text).split() == plain(QUESTION).split() * 3
    assert confidence > 0.5
