from collections import deque

import numpy as np
import pytest

from appliance.audio.messages import AudioChunk, Flush
from appliance.audio.playout import Playout
from appliance.core.sound import BLOCK, RATE

TONE = (0.5 * np.cos(2 * np.pi * 100 * np.arange(RATE) / RATE)).astype(np.float32)
STEEPEST = 2 * np.abs(np.diff(TONE)).max()


def playing(sound, latency=0):
    ring = deque(AudioChunk(1, at, sound[at : at + 777]) for at in range(0, len(sound), 777))
    playout = Playout(lambda: ring.popleft() if ring else None, latency)
    playout.flush(Flush(1))
    return playout, ring


def run(playout, *gains):
    return np.concatenate([playout.block(gain) for gain in gains])


def test_sound_passes_unchanged_and_is_counted():
    playout, _ = playing(TONE, latency=3)
    out = run(playout, *[1] * 10)
    np.testing.assert_array_equal(out[BLOCK:], TONE[BLOCK : 10 * BLOCK])
    assert (playout.sent, playout.played) == (10 * BLOCK, 7 * BLOCK)


def test_duck_pause_and_resume_take_one_block_and_do_not_click():
    playout, _ = playing(TONE)
    out = run(playout, 1, 1, 0.1, 0.1, 0, 0, 0, 1, 1)
    peaks = np.abs(out).reshape(-1, BLOCK).max(axis=1)
    assert peaks[3] == pytest.approx(0.05, rel=0.01)
    assert not peaks[5:7].any()
    np.testing.assert_array_equal(out[-BLOCK:], TONE[6 * BLOCK : 7 * BLOCK])
    assert np.abs(np.diff(out, prepend=0)).max() < STEEPEST


def test_nothing_of_a_flushed_take_is_heard_after_one_block():
    playout, ring = playing(TONE)
    before = run(playout, 1, 1)
    playout.flush(Flush(2))
    after = run(playout, 1, 1, 1)
    assert not after[BLOCK // 2 :].any()
    assert not ring
    assert np.abs(np.diff(np.concatenate((before, after)))).max() < STEEPEST


def test_sound_that_overtakes_its_flush_waits_for_it():
    playout, ring = playing(TONE[:0])
    ring.append(AudioChunk(2, 500, TONE[:800]))
    assert not run(playout, 1, 1).any()
    playout.flush(Flush(2, 500))
    assert run(playout, *[1] * 6).any()
    assert playout.played == 1300


@pytest.mark.parametrize("length", [3 * BLOCK, 3 * BLOCK + 1, 3 * BLOCK + 90])
def test_a_ring_that_runs_dry_does_not_click(length):
    playout, _ = playing(TONE[:length])
    assert np.abs(np.diff(run(playout, *[1] * 6))).max() < STEEPEST
    assert playout.played == length
