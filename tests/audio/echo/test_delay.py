import pickle
from dataclasses import replace

import numpy as np
import pytest

from appliance.audio.chime import start_sound
from appliance.audio.echo.canceller import EchoCanceller
from appliance.audio.echo.delay import EchoTracker
from appliance.core.sound import BLOCK, RATE, active_level, amplitude, decibels, silence
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.sounds import spoken

DESK = replace(ROOMS["desk"], lifelike=True, noise_db=-45)


class Tracked:
    """The linear canceller and its tracker in a room, just after the start-up sound."""

    def __init__(self, acoustics):
        self.room, self.tracker, self.canceller = Room(acoustics, 3), EchoTracker(), EchoCanceller()
        self.play(np.concatenate([start_sound(), silence(0.5)]))

    def play(self, sound):
        """Gives the decibels removed by the linear filter."""
        before = after = 0.0
        for played in sound[: len(sound) // BLOCK * BLOCK].reshape(-1, BLOCK):
            mic = self.room.step(played)
            cancelled = self.canceller.cancel(mic, played)
            before += cancelled.mic.var()
            after += (cancelled.mic - cancelled.estimate).var()
            if alignment := self.tracker.feed(mic, played):
                self.canceller.align(pickle.loads(pickle.dumps(alignment)))
        return decibels(before) - decibels(after)


def test_the_start_sound_is_short_and_no_louder_than_speech():
    assert len(start_sound()) <= 2.5 * RATE
    assert active_level(start_sound()) <= amplitude(-16)


@pytest.mark.parametrize("delay_ms", [0, 7, 130, 333, 500])
def test_the_start_sound_finds_the_delay_and_trains_the_filter(reply, delay_ms):
    tracked = Tracked(replace(DESK, delay_ms=delay_ms))
    assert tracked.tracker.alignment.delay_ms == pytest.approx(delay_ms, abs=0.5)
    assert tracked.play(reply[: 2 * RATE]) > 20


@pytest.mark.parametrize("ms", [-30, 3, 10, 187])
def test_a_jump_in_mid_reply_keeps_the_filter(reply, ms):
    tracked = Tracked(DESK)
    tracked.play(reply[:RATE])
    tracked.room.jump_delay(ms)
    tracked.play(reply[RATE : 2 * RATE])
    assert tracked.tracker.alignment.delay_ms == pytest.approx(80 + ms, abs=0.5)
    assert tracked.play(reply[2 * RATE : 3 * RATE]) > 18


def test_playback_that_stops_under_a_voice_is_no_jump(reply):
    tracked = Tracked(DESK)
    for turn in range(24):
        at = RATE + turn * 17 * BLOCK
        tracked.play(reply[at - RATE : at])
        tracked.room.say(spoken("Where can I park my car?", "kristin")[turn * BLOCK :], db=3)
        ducked = reply[at : at + 25 * BLOCK] * np.repeat([1, 0.1], [11 * BLOCK, 14 * BLOCK])
        tracked.play(np.concatenate([ducked.astype(np.float32), silence(1.5)]))
        assert tracked.tracker.alignment.delay_ms == pytest.approx(80, abs=0.5)


def test_a_jump_is_not_a_voice(front_end, reply):
    end = front_end(DESK).play(reply[:RATE])
    end.room.jump_delay(40)
    assert end.play(reply[RATE : 4 * RATE]).speaking.sum() < 10


@pytest.mark.parametrize("ppm", [100, -100])
def test_drift_is_followed_through_a_silence(reply, ppm):
    tracked = Tracked(replace(DESK, drift_ppm=ppm))
    tracked.play(np.concatenate([reply[: 4 * RATE], silence(20)]))
    assert tracked.tracker.alignment.drift * 1e6 == pytest.approx(ppm, abs=5)
    assert tracked.play(reply[4 * RATE : 7 * RATE]) > 18


def test_a_moved_device_is_learned_again(reply):
    tracked = Tracked(DESK)
    tracked.room.move()
    tracked.play(reply[: 6 * RATE])
    assert tracked.tracker.alignment.path == 1
    assert tracked.play(reply[6 * RATE :]) > 20


def test_saturation_is_cancelled_too(reply):
    tracked = Tracked(replace(DESK, saturation=2.0))
    tracked.play(reply[: 3 * RATE])
    assert tracked.play(reply[3 * RATE : 6 * RATE]) > 24


def test_a_voice_over_a_headset_is_not_taken_for_echo(reply):
    tracked = Tracked(ROOMS["headset"])
    tracked.room.say(reply[::-1])
    assert tracked.play(reply) == 0
    assert tracked.tracker.alignment is None


def test_a_shout_into_a_weak_microphone_does_not_cost_the_filter(reply):
    tracked = Tracked(replace(DESK, mic_db=-15))
    tracked.room.say(reply[:RATE], db=40)
    tracked.play(silence(2))
    assert tracked.play(reply[: 2 * RATE]) > 20
