"""Mock pins, the real controls, session and engines, and a simulated desk."""

import contextlib
from dataclasses import replace

import numpy as np
import pytest

from appliance.core import events
from appliance.core.sound import BLOCK_SECONDS, RATE
from appliance.language.en.wordlists import plain
from appliance.service.gpio.controls import Controls
from appliance.service.gpio.patterns import Look
from appliance.session.jobs import Engine
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken
from appliance.turns.floor import FloorState

TALK, MUTE = 17, 5
REPLY = "Somebody will be with you in a moment, so please take a seat by the window."
QUESTION = "What time is it?"


class Desk(Simulation):
    """Serves the controls at every step, as the service's loop does."""

    def __init__(self, settings, engines, header):
        self.header, self.kept, self.looks, self.now = header, [], [], 0.0
        self.controls = Controls(settings, lambda: self.now)
        room = Room(replace(ROOMS["desk"], delay_ms=30), seed=1)
        super().__init__(
            settings,
            engines,
            room,
            Pace(fixed=True),
            observe=self._observe,
            keep_sound=self.kept.append,
        )

    def _observe(self, event):
        self.notes.append(event)
        self.controls.observe(event)

    def _deliver(self):
        self.controls.serve(self.session)
        super()._deliver()
        if self.looks[-1:] != [self.controls.look]:
            self.looks.append(self.controls.look)

    def press(self, number=TALK):
        pin = self.header.pin(number)
        for bounce in pin.close_contact, pin.open_contact, pin.close_contact:
            bounce()

    def release(self, number=TALK):
        pin = self.header.pin(number)
        for bounce in pin.open_contact, pin.close_contact, pin.open_contact:
            bounce()

    def push(self, number, seconds=0.1):
        self.press(number)
        self.run(seconds)
        self.release(number)
        self.run(0.1)

    def say(self, text):
        self.room.say(spoken(text))
        self.run(len(spoken(text)) / RATE)

    def reach(self, state):
        assert self.run_until(lambda: self.state is state, 6), self.state

    def turns(self, since=0.0):
        return [plain(event.words).strip() for event in self.emitted(events.TurnEnded, since)]


@pytest.fixture
def desk(stage, header):
    @contextlib.contextmanager
    def start(mode, **tables):
        settings = Settings(
            agent={"chat": False, "fallback": REPLY},
            listening={"mode": mode},
            board={"button": TALK, "mute_button": MUTE},
            **tables,
        )
        sim = Desk(settings, stage.engines(settings), header)
        with contextlib.closing(sim.controls), sim:
            yield sim

    return start


def test_scene_24_only_held_sound_counts_from_the_instant_of_the_press(desk):
    with desk("button") as sim:
        sim.say("My bicycle is purple.")
        sim.run(0.2)
        assert not sim.kept
        sim.press()
        sim.say("Show me the way.")
        sim.run(3)
        assert sim.state is FloorState.LISTENING
        sim.say("I need to catch a train.")
        sim.release()
        sim.run(0.2)
        kept = len(sim.kept)
        sim.say("The weather is terrible.")
        assert (sim.state, len(sim.kept)) == (FloorState.SPEAKING, kept)
    assert sim.turns() == ["show me the way i need to catch a train"]
    assert not any(
        word in getattr(event, "words", "") for event in sim.notes for word in ("purple", "weather")
    )
    assert sim.looks[-4:] == [Look.IDLE, Look.LISTENING, Look.THINKING, Look.SPEAKING]


@pytest.mark.parametrize("seconds", [0.01, 2])
def test_scene_25_a_press_with_no_speech_asks_no_model_and_gets_no_reply(desk, seconds):
    with desk("button") as sim:
        sim.run_until(lambda: sim.at_rest, 1)
        sim.loudspeaker.clear()
        requests, dispatch = [], sim.session._dispatch
        send, dispatch._send = dispatch._send, lambda *o: (requests.append(o), send(*o))
        sim.push(TALK, seconds)
        assert sim.run_until(lambda: sim.at_rest, 10)
    assert not [name for name, request in requests if request.job and name is not Engine.VOICE]
    assert not (
        sim.emitted(events.TurnEnded) or sim.emitted(events.ReplyDrafted) or np.any(sim.loudspeaker)
    )


def test_scene_26_after_mute_and_unmute_in_every_state_the_next_request_works(desk):
    def over_the_reply():
        sim.reach(FloorState.SPEAKING)
        sim.run(1)
        sim.room.say(spoken("I have another question."))

    leads_to = {
        FloorState.IDLE: lambda: None,
        FloorState.SPEAKING: lambda: None,  # the last request's reply
        FloorState.YIELDING: over_the_reply,
        FloorState.LISTENING: lambda: sim.room.say(spoken(QUESTION)),
        FloorState.THINKING: lambda: sim.say(QUESTION),
        FloorState.STARTING: lambda: sim.session.audio_started(),
    }
    with desk("open") as sim:
        for state, lead in leads_to.items():
            lead()
            sim.reach(state)
            sim.push(MUTE)
            muted_at, kept = sim.now, len(sim.kept)
            sim.say("This is a secret.")
            sim.run(0.7)
            assert (sim.controls.look, len(sim.kept)) == (Look.MUTED, kept), state
            assert not [
                e for e in sim.emitted(events.Event, muted_at) if getattr(e, "words", "")
            ], state
            sim.push(MUTE)
            sim.reach(FloorState.IDLE)
            sim.run(0.3)
            sim.say(QUESTION)
            sim.reach(FloorState.SPEAKING)
            assert sim.turns(muted_at) == ["what time is it"], state


def test_scene_26_a_mute_under_a_held_button_drops_that_turn(desk):
    with desk("button") as sim:
        sim.press()
        sim.say("This is a secret.")
        sim.push(MUTE)
        sim.release()
        sim.push(TALK)
        sim.push(MUTE)
        assert sim.state is FloorState.IDLE
        sim.press()
        sim.say(QUESTION)
        sim.release()
        sim.reach(FloorState.SPEAKING)
    assert sim.turns() == ["what time is it"]


@pytest.mark.parametrize(("tap", "hesitation"), [(0, 0), (0.3, 2)])
def test_scene_38_a_tap_opens_one_turn(desk, tap, hesitation):
    with desk("button") as sim:
        sim.push(TALK, tap)
        sim.run(hesitation)
        sim.say(QUESTION)
        sim.reach(FloorState.SPEAKING)
        sim.say("Where is the station?")
        sim.run(1)
    assert sim.turns() == ["what time is it"]


def test_a_press_silences_a_reply_and_a_stuck_button_is_one_turn(desk):
    with desk("button", turns={"longest_turn_s": 5}) as sim:
        sim.session.say(REPLY)
        sim.reach(FloorState.SPEAKING)
        sim.run(1)
        sim.loudspeaker.clear()
        sim.press()
        sim.say(QUESTION)
        # On the virtual clock: 30 ms are the device's.
        assert not np.any(sim.loudspeaker[round(0.06 / BLOCK_SECONDS) :])
        sim.reach(FloorState.SPEAKING)
        sim.say("Where is the station?")
        sim.run(1)
    assert sim.turns() == ["what time is it"]
    assert "stuck" in sim.emitted(events.Fault)[0].cause
