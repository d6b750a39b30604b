"""Scene 31."""

from types import SimpleNamespace

import numpy as np
import pytest

from appliance.core.sound import BLOCK, RATE, amplitude
from appliance.service.microphone import BAD_AFTER_SECONDS, Microphone, judge

SECONDS = np.arange(RATE) / RATE
HISS = np.random.default_rng(0).standard_normal(RATE)
RUMBLE = np.convolve(HISS, np.ones(200) / 14, "same")
ZEROS = np.zeros(RATE)


def hum(hertz, harmonics=1):
    return sum(0.05 / n * np.sin(2 * np.pi * hertz * n * SECONDS) for n in range(1, harmonics + 1))


def hear(microphone, sound, seconds):
    for _ in range(seconds):
        for block in sound.astype(np.float32).reshape(-1, BLOCK):
            microphone.recent.append(SimpleNamespace(mic=block, out=0 * block, voice=False))
        microphone.examine()


@pytest.mark.parametrize(
    ("sound", "condition"),
    [
        (ZEROS, "zeros"),
        (ZEROS + 0.2, "zeros"),
        ((HISS > 0) / 32768, "zeros"),
        (hum(50), "hum"),
        (hum(60, 20) + HISS * amplitude(-60), "hum"),
        (hum(49.8, 9) + 0.1, "hum"),
        (hum(120), "hum"),
        (HISS * amplitude(-80), "ok"),
        (RUMBLE * amplitude(-50), "ok"),
        (hum(50) + HISS * 0.03, "ok"),
        (hum(50) + HISS * 0.3 * (SECONDS < 0.2), "ok"),
        (hum(135, 9), "ok"),
    ],
)
def test_a_second_of_sound_is_judged(sound, condition):
    assert judge(sound.astype(np.float32)) == condition


@pytest.mark.parametrize(("sound", "word"), [(ZEROS, "zeros"), (hum(50, 5), "hum")])
def test_it_is_broken_after_some_seconds_and_well_at_once(sound, word):
    microphone = Microphone()
    hear(microphone, HISS / 100, 3)
    hear(microphone, sound, BAD_AFTER_SECONDS - 1)
    assert not microphone.broken
    hear(microphone, sound, 1)
    assert microphone.broken and word in microphone.complaint
    hear(microphone, HISS / 100, 1)
    assert (microphone.condition, microphone.complaint) == ("ok", "")
    assert microphone.levels().microphone_db == pytest.approx(-40, abs=0.5)


@pytest.mark.parametrize(("seconds_of_sound", "broken"), [(3, False), (70, True)])
def test_a_noise_gate_is_told_from_a_second_failure(seconds_of_sound, broken):
    microphone = Microphone()
    for sound, seconds in ((ZEROS, 10), (HISS / 100, seconds_of_sound), (ZEROS, 10)):
        hear(microphone, sound, seconds)
    assert (microphone.condition, microphone.broken) == ("zeros", broken)
