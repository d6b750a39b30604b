"""The audio process alone, on devices whose own formats are not ours."""

import signal
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from appliance.audio.messages import AudioChunk
from appliance.core import events
from appliance.core.sound import RATE
from appliance.service.links import AudioLink
from appliance.service.supervisor import Supervisor
from appliance.settings import Settings

TONE = (0.3 * np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE)).astype(np.float32)


@pytest.fixture
def start_audio(room, monkeypatch, wait_until):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.setattr(AudioLink, "module", "fussy_card")
    for name, value in room.environment.items():
        monkeypatch.setenv(name, value)
    started = []

    def start(rate_in, rate_out, **settings):
        monkeypatch.setenv("RATE_IN", str(rate_in))
        monkeypatch.setenv("RATE_OUT", str(rate_out))
        started.append(audio := Supervisor(AudioLink, Settings(audio=settings), fail))
        wait_until(lambda: audio.check() or audio.link.frames.poll())
        return audio

    yield start
    for audio in started:
        audio.close()


def fail(death):
    pytest.fail(f"{death.cause}\n{death.output}")


def pitch_and_seconds(sound):
    hertz = np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound)
    return hertz, np.count_nonzero(np.abs(sound) > 0.5 * np.percentile(np.abs(sound), 99)) / RATE


@pytest.mark.parametrize(
    ("driver", "rate_in", "rate_out"),
    [
        ("sounddevice", 48_000, 48_000),
        ("sounddevice", 44_100, 44_100),
        ("sounddevice", 44_100, 48_000),
        ("pyaudio", 44_100, 44_100),
        ("pyaudio", 48_000, 44_100),
    ],
)
def test_pitch_and_length_are_kept(room, start_audio, wait_until, driver, rate_in, rate_out):
    pytest.importorskip(driver)
    link, frames = start_audio(rate_in, rate_out, driver=driver, latency_ms=60).link, []
    opened = link.reports.poll()
    assert (opened.input_rate, opened.output_rate) == (rate_in, rate_out)

    def played_and_heard():
        frames.extend(link.frames.drain())
        return sum(frame.played == len(TONE) for frame in frames) > 40

    with room.recording():
        wait_until(lambda: room.loudspeaker(0))
        link.playout.send(AudioChunk(0, 0, TONE))
        wait_until(played_and_heard)
    hertz, seconds = pitch_and_seconds(TONE)
    for chunks in ([chunk for _, chunk in room.loudspeaker(0)], [frame.mic for frame in frames]):
        found = pitch_and_seconds(np.concatenate(chunks))
        assert found == (pytest.approx(hertz, rel=0.01), pytest.approx(seconds, rel=0.2))


def test_after_an_xrun_it_is_counted_and_nothing_spins(start_audio, wait_until):
    audio = start_audio(RATE, RATE)
    child = psutil.Process(audio.child.pid)
    time.sleep(0.5)
    child.send_signal(signal.SIGSTOP)
    time.sleep(0.3)
    child.send_signal(signal.SIGCONT)
    reports = audio.link.reports
    wait_until(lambda: any(isinstance(r, events.AudioHealth) and r.xruns for r in reports.drain()))
    assert child.cpu_percent(interval=1) < 70
    assert any(
        isinstance(report, events.AudioHealth)
        for report in wait_until(lambda: list(reports.drain()))
    )
