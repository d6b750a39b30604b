import json
import math
from collections import deque

import numpy as np
import pytest

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.messages import AudioChunk, CapturedBlock, Flush, Hold, ReflexPolicy
from appliance.audio.numerics import SILENCE
from appliance.audio.webrtc.device import RemoteDevice
from appliance.audio.webrtc.opus import OpusDecoder, OpusEncoder
from appliance.core.sound import BLOCK
from appliance.models import locate


class Page:
    origin = 2**32 - 4800  # its timestamps wrap after ten blocks

    def __init__(self):
        self.commands, chunks = deque([Flush(1)]), deque([AudioChunk(1, 0, start_sound())])
        self.frames, self.packets, self.polls, self.blocks = [], [], [], 0
        sources = (lambda q=q: q.popleft() if q else None for q in (self.commands, chunks))
        capture = Capture(locate("silero-vad"), 0.5)
        self.device = RemoteDevice(capture, *sources, self.frames.append, lambda *_: None)
        self._encoder = OpusEncoder()

    def send_sound(self, packet, ticks):
        self.packets.append((ticks, packet))

    def send_text(self, text):
        self.polls.append(json.loads(text))

    def run(self, blocks):
        for n in range(self.blocks, self.blocks + blocks):
            self.device.buffer.put(n, 480 * n, self._encoder.encode(SILENCE), n / 100)
            self.device.step(self, n / 100)
        self.blocks += blocks
        return self.frames[-1]

    def answer(self, blocks, gaps=0):
        played = (self.origin + 480 * blocks) % 2**32
        clock = self.polls[-1]["clock"]
        text = json.dumps({"clock": clock, "played": played, "gaps": gaps})
        self.device.take_answer(text, self.origin, clock + 0.03)


def test_a_block_goes_out_for_each_that_comes_in():
    page = Page()
    page.run(100)
    ticks, packets = zip(*page.packets, strict=True)
    assert ticks == tuple(range(0, 48_000, 960))
    sound = np.concatenate(list(map(OpusDecoder().decode, packets)))
    assert sound.std() == pytest.approx(start_sound()[: len(sound)].std(), rel=0.3)


def test_the_timestamps_keep_time_through_an_outage():
    page = Page()
    page.run(20)
    page.blocks += 100
    page.run(20)
    assert page.packets[-1][0] == 138 * 480


def test_nothing_is_played_until_the_page_says_so():
    page = Page()
    assert page.run(40).sent == 0
    page.answer(25)
    quality, frame = page.device.quality, page.run(1)
    assert frame.sent == frame.played == 25 * BLOCK
    assert (quality.round_trip_ms, quality.far_buffer_ms) == (30, 120)


def test_a_flush_is_sent_at_once_and_again_until_it_is_over():
    page = Page()
    page.run(40)
    page.commands.append(Flush(2))
    page.polls.clear()
    page.run(1)
    page.run(10)
    assert [poll["dampers"] for poll in page.polls] == [[[page.origin + 41 * 480, 0]]] * 6
    page.answer(42)
    page.run(50)
    assert page.polls[-1]["dampers"] == []


def test_a_scrap_of_a_voice_pauses_the_reply(monkeypatch):
    page = Page()
    page.commands.append(ReflexPolicy(duck_after=3, pause_after=12))
    page.run(10)
    monkeypatch.setattr(Capture, "process", lambda *_: CapturedBlock(SILENCE, True, -40, math.nan))
    assert [page.run(1).hold for _ in range(2)] == [Hold.NONE, Hold.PAUSED]


def test_a_stretch_that_the_page_missed_is_played_again():
    page = Page()
    page.run(20)
    page.answer(10)
    page.run(60)
    page.answer(70, gaps=1)
    assert page.run(20).played == 10 * BLOCK
    again = next(frame.out for frame in page.frames[82:] if frame.out.any())
    assert again[-1] == start_sound()[11 * BLOCK - 1]


@pytest.mark.parametrize(
    "text",
    [
        *(b"\xff", "", "[" * 9999, "null", '{"clock": "x", "played": 0, "gaps": 0}'),
        *('{"clock": NaN, "played": 0, "gaps": 0}', '{"clock": 0, "played": 999999, "gaps": 0}'),
    ],
    ids=range(7),
)
def test_an_answer_that_makes_no_sense_confirms_nothing(text):
    page = Page()
    page.run(40)
    page.device.take_answer(text, page.origin, 1.0)
    assert page.run(1).played == 0
