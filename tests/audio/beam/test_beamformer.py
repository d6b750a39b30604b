"""Raw arrays through the whole capture chain. python -m scripts.bench.array counts the words."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.echo.canceller import EchoCanceller
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.echo.reference import Alignment
from appliance.core.sound import BLOCK, RATE, decibels, silence
from appliance.hardware import profiles
from appliance.models import locate
from appliance.simulate.room import ROOMS
from appliance.turns.direction import main_bearing
from scripts.material.array_room import ArrayRoom

HAT, ROUND, SQUARE = (
    profiles()[f"respeaker-{name}"].positions for name in ("2mic", "xvf3000", "xvf3800")
)
NO_ECHO = replace(ROOMS["desk"], echo_db=None)


@pytest.fixture(scope="module")
def question(spoken):
    return spoken("john", "Could you tell me when the last boat leaves for the island?")


def record(positions, played, *voices, acoustics=NO_ECHO):
    """Each voice is its start in seconds, its sound and its bearing."""
    room, mics = ArrayRoom(acoustics, positions, seed=3), []
    for start, sound, bearing in voices:
        room.say(np.concatenate([silence(start), sound]), bearing=bearing)
    for block in played[: len(played) // BLOCK * BLOCK].reshape(-1, BLOCK):
        mics.append(room.step(block))
    return mics


def listen(positions, mics, played=None, visitor=math.nan):
    capture, tracker = Capture(locate("silero-vad"), 0.5, positions), EchoTracker()
    capture.aim(visitor)
    heard, in_transit = [], deque([None] * 3)
    for n, mic in enumerate(mics):
        out = silence(0.01) if played is None else played[n * BLOCK :][:BLOCK]
        heard.append(capture.process(mic, out))
        in_transit.append(tracker.feed(mic[:, 0], out))
        if alignment := in_transit.popleft():
            capture.align(alignment)
    return heard


def level(heard):
    return decibels(np.mean([10 ** (block.level_db / 10) for block in heard]))


def bearing(heard):
    return main_bearing([block.bearing for block in heard])


@pytest.mark.parametrize(("positions", "truth"), [(ROUND, 200), (SQUARE, 35), (HAT, 120)])
def test_a_lone_talker_is_found_and_left_as_one_microphone_hears_them(question, positions, truth):
    mics = record(positions, silence(3.5), (0.5, question, truth))
    array, single = listen(positions, mics), listen((), mics)
    assert bearing(array) == pytest.approx(truth, abs=15)
    assert all(np.array_equal(a.clean, b.clean) for a, b in zip(array, single, strict=True))
    assert math.isnan(bearing(single)) and math.isnan(array[10].bearing)


@pytest.mark.parametrize("positions", [ROUND, SQUARE])
def test_it_turns_to_a_new_talker_and_stays_off_an_endless_rival(question, reply, positions):
    mics = record(positions, silence(9), (0.2, reply, 10), (5, question, 100))
    array, single = listen(positions, mics, visitor=100), listen((), mics)
    turn = slice(500, 500 + len(question) // BLOCK)
    after = slice(turn.stop + 10, None)
    assert bearing(array[turn]) == pytest.approx(100, abs=15)
    assert level(array[turn]) == pytest.approx(level(single[turn]), abs=3)
    assert level(array[after]) < level(single[after]) - 6
    assert bearing(array[after]) == pytest.approx(10, abs=20)


def test_echo_does_not_draw_the_beam_and_barge_in_is_as_with_one_microphone(question, reply):
    played = np.concatenate([start_sound(), silence(0.5), reply])[: 8 * RATE]
    mics = record(ROUND, played, (5.5, question, 90), acoustics=ROOMS["kiosk"])
    array, single = listen(ROUND, mics, played), listen((), mics, played)
    assert [block.speaking for block in array] == [block.speaking for block in single]
    assert math.isnan(bearing(array[300:550]))
    assert bearing(array[550:]) == pytest.approx(90, abs=15)


def test_the_echo_is_cancelled_at_every_microphone(reply):
    played = np.concatenate([start_sound(), reply])[: 6 * RATE]
    mics = record(SQUARE, played, acoustics=replace(ROOMS["desk"], saturation=0.1))
    canceller, left = EchoCanceller(others=3), []
    canceller.align(Alignment(0.081 * RATE))
    for mic, block in zip(mics, played.reshape(-1, BLOCK), strict=True):
        canceller.cancel(mic[:, 0], block)
        left.append(np.transpose(canceller.cancel_all(mic.T)))
    before, after = (np.concatenate(sound[400:]).var(axis=0) for sound in (mics, left))
    assert (10 * np.log10(before / after)).min() > 15


@pytest.mark.parametrize(
    "fault",
    [lambda mic: mic * [1, 1, 0, 1], lambda mic: mic[:, [0] * 4], lambda mic: mic * 200 + 0.3],
    ids=["one dead", "all the same", "clipped and offset"],
)
def test_a_faulty_array_still_gives_sound(question, reply, fault):
    mics = record(ROUND, silence(2.5), (0.2, reply, 0), (1, question, 90))
    mics = [fault(mic).clip(-1, 1).astype(np.float32) for mic in mics] + [0 * mics[0]] * 30
    array = listen(ROUND, mics)
    assert np.isfinite([block.clean for block in array]).all()
    assert {block.clean.dtype for block in array} == {np.dtype(np.float32)}
    assert level(array) > level(listen((), mics)) - 10
