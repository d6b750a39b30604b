import csv
import json

import numpy as np
import pytest
import soundfile
from scipy.signal import ShortTimeFFT, get_window

from appliance.core.sound import RATE, silence
from appliance.engines.turn_end.smart_turn import _FILTERS, HEARD, SmartTurn, log_mel
from appliance.models import locate


@pytest.fixture(scope="module")
def detector():
    return SmartTurn(locate("smart-turn"))


@pytest.mark.parametrize("length", [1, 12_345, HEARD - 100, HEARD + RATE])
def test_skipping_the_padding_changes_no_feature(length):
    audio = np.random.default_rng(0).normal(0.01, 0.1, length).astype(np.float32)
    padded = np.pad(audio.astype(float), (HEARD, 0))[-HEARD:]
    padded = (padded - padded.mean()) / np.sqrt(padded.var() + 1e-7)
    transform = ShortTimeFFT(get_window("hann", 400), 160, RATE)
    power = transform.spectrogram(padded, p0=0, p1=800, padding="even")
    bands = np.log10(np.maximum(_FILTERS @ power, 1e-10))
    expected = (np.maximum(bands, bands.max() - 8) + 4) / 4
    np.testing.assert_allclose(log_mel(audio), expected, atol=2e-3)


@pytest.mark.parametrize("seconds", [0, 20])
def test_silence_of_any_length_gives_a_probability(detector, seconds):
    assert 0 <= detector.finished(silence(seconds)) <= 1


def test_whole_requests_sound_more_finished_than_broken_ones(detector, shared):
    with (shared / "audio/manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if "unfinished_at" in row["extra"]][:12]
    whole, broken = [], []
    for row in rows:
        clip = soundfile.read(shared / "audio" / row["file"], dtype="float32")[0]
        cut = round(json.loads(row["extra"])["unfinished_at"] * RATE)
        whole.append(detector.finished(clip[: round((float(row["speech_end"]) + 0.1) * RATE)]))
        broken.append(detector.finished(np.concatenate([clip[:cut], silence(0.1)])))
    assert np.median(whole) > 0.9
    assert np.mean(whole) - np.mean(broken) > 0.25
