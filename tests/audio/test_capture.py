import ctypes
from dataclasses import replace

import numpy as np
import pytest

from appliance.audio.capture import Capture
from appliance.audio.echo import speex
from appliance.core.errors import ApplianceError
from appliance.core.sound import BLOCK, RATE, block_power, decibels, silence
from appliance.models import locate
from appliance.simulate.room import ROOMS

DESK, KIOSK = ROOMS["desk"], ROOMS["kiosk"]
BLIP = 10  # blocks: a duck this short never becomes a pause


@pytest.fixture(scope="module")
def request_(spoken):
    return spoken("norman", "Never mind, I would rather walk.")


def removed_db(end):
    return decibels(end.mic.var()) - decibels(np.mean(10 ** (end.level_db / 10)))


@pytest.mark.parametrize("acoustics", [DESK, replace(KIOSK, lifelike=True)], ids=["desk", "kiosk"])
def test_a_long_first_reply_is_never_a_voice(front_end, reply, acoustics):
    end = front_end(acoustics).play(np.concatenate([reply, reply, silence(1)]))
    assert not end.speaking.any()
    assert removed_db(end) > 30


def test_a_late_tail_is_not_an_answer(front_end, reply):
    end = front_end(replace(KIOSK, delay_ms=280))
    assert not end.play(np.concatenate([reply[: 3 * RATE], silence(1.5)])).speaking.any()


def test_echo_is_no_voice_even_from_cold(front_end, reply):
    assert front_end(KIOSK, cold=True).play(reply[: 6 * RATE]).speaking.sum() < BLIP


@pytest.mark.parametrize("db", [8, -10])
def test_the_volume_knob_is_not_a_voice(front_end, reply, db):
    end = front_end(DESK).play(reply[: 2 * RATE])
    end.room.turn_volume(db)
    assert end.play(reply[2 * RATE : 6 * RATE]).speaking.sum() < BLIP


def test_ducking_pausing_and_resuming_are_not_a_voice(front_end, reply):
    parts = np.split(reply[: 6 * RATE], 6)
    sound = [parts[0], parts[1] / 10, parts[2], silence(2), parts[3], silence(0.3), *parts[4:]]
    assert not front_end(KIOSK).play(np.concatenate(sound)).speaking.any()


@pytest.mark.parametrize("mic_db", [-15, 12])
@pytest.mark.parametrize("room", ROOMS)
def test_a_voice_over_playback_is_found_at_once_and_let_go(
    front_end, reply, request_, room, mic_db
):
    end = front_end(replace(ROOMS[room], mic_db=mic_db)).play(reply[:RATE])
    end.room.say(request_)
    spoke = np.flatnonzero(end.play(reply[RATE : 2 * RATE + len(request_)]).speaking)
    length = len(request_) // BLOCK
    assert spoke[0] < 15
    assert len(spoke) > 0.7 * length
    assert spoke[-1] < length + 15


@pytest.mark.parametrize("voice", ["john", "kristin", "norman", "ljspeech"])
def test_a_long_sentence_in_a_hall_is_heard_to_its_end(front_end, spoken, voice):
    end = front_end(replace(DESK, rt60=1.5, user_direct_db=-4, lifelike=True))
    sentence = spoken(
        voice, "I would like a medium coffee with a little brown sugar and warm milk."
    )
    end.room.say(sentence)
    speaking = end.play(silence(len(sentence) / RATE + 2)).speaking
    power = block_power(sentence)
    loud = np.flatnonzero(power > power.max() / 100)
    assert speaking[loud + 4].mean() > 0.9
    assert abs(np.flatnonzero(speaking)[-1] - loud[-1]) < 35


def test_a_voice_over_playback_keeps_its_first_sounds(front_end, reply, request_):
    starts = []
    for sound in (reply, 0 * reply):
        end = front_end(DESK).play(sound[:RATE])
        end.room.say(request_)
        starts.append(end.play(sound[RATE:][: 30 * BLOCK]).clean)
    over, alone = starts
    assert decibels(alone.var()) - decibels((over - alone).var()) > 12


def test_with_nothing_playing_the_sound_is_only_amplified(front_end, request_):
    end = front_end(DESK)
    end.room.say(request_)
    end.play(silence(2.5))
    cut = speex.BassCut()
    plain = np.concatenate([cut.step(block) for block in end.mic.reshape(-1, BLOCK)])
    clean, plain = end.clean[4 * BLOCK :], plain[3 * BLOCK : -BLOCK]
    assert np.allclose(clean, plain * clean.std() / plain.std(), atol=1e-4)


@pytest.mark.parametrize("mic_db", [-15, 15])
def test_any_microphone_is_brought_to_a_working_level(front_end, request_, mic_db):
    end = front_end(replace(DESK, mic_db=mic_db), cold=True)
    for _ in range(4):
        end.room.say(request_)
        end.play(silence(len(request_) / RATE + 1.5))
    assert -34 < decibels(end.clean[: len(request_)].var()) < -22
    assert end.level_db.max() == pytest.approx(-30 + mic_db, abs=4)


def test_zeros_and_then_a_fan_are_not_a_voice():
    capture, nothing = Capture(locate("silero-vad"), 0.5), silence(0.01)
    seconds = np.arange(20 * RATE) / RATE
    rush = np.convolve(np.random.default_rng(0).normal(0, 0.002, len(seconds)), np.ones(12), "same")
    fan = rush + 0.004 * np.sin(2 * np.pi * 120 * seconds)
    mic = np.concatenate([silence(10), fan], dtype=np.float32).reshape(-1, BLOCK, 1)
    speaking = [capture.process(block, nothing).speaking for block in mic]
    assert sum(speaking) < BLIP
    assert not any(speaking[:1000] + speaking[1050:])


def test_a_muted_microphone_does_not_cost_the_filter(front_end, reply, capfd):
    end = front_end(DESK)
    live = end.room.acoustics
    end.room.acoustics = replace(live, mic_db=-1000)
    end.play(reply[: 3 * RATE])
    end.room.acoustics = live
    assert end.play(reply[3 * RATE : 5 * RATE]).speaking.sum() < BLIP
    assert removed_db(end) > 25
    assert capfd.readouterr().err == ""


def test_a_missing_library_is_named(monkeypatch):
    real = ctypes.CDLL
    monkeypatch.setattr(ctypes, "CDLL", lambda name: real(name + ".absent"))
    with pytest.raises(ApplianceError, match="apt install libspeexdsp1"):
        speex.library.__wrapped__()


def test_a_voice_does_not_leave_the_echo_passing_for_one(front_end, reply, request_):
    end = front_end(DESK).play(reply[:RATE])
    end.room.say(request_)
    end.play(np.concatenate([reply[RATE:][: RATE // 10], reply[: RATE // 5] / 10, silence(3.5)]))
    assert not end.play(reply[: 4 * RATE]).speaking.any()
