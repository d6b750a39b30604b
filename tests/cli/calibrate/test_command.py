import json
import statistics

import numpy as np
import pytest
import soundfile
import soxr
from click.testing import CliRunner

from appliance.cli import main
from appliance.core.sound import RATE

NOISE = np.random.default_rng(0).normal(0, 0.1, (5 * RATE, 2))


def calibrate(file, *options):
    arguments = ["calibrate", "--from", str(file), *options]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def measured(file):
    return json.loads(calibrate(file, "--json").stdout)


def test_real_devices_leave_no_voice_and_little_echo(shared):
    results = [measured(file) for file in (shared / "audio/echo").glob("*singletalk*")]
    assert statistics.median(result["erle_db"] for result in results) >= 25
    assert [span for result in results for span in result["user_speech"] if span[1] > 3] == []


def test_somebody_who_talks_over_a_real_device_is_found(shared):
    for file in (shared / "audio/echo").glob("*doubletalk.flac"):
        assert sum(end - start for start, end in measured(file)["user_speech"]) > 3


def test_any_rate_gives_the_same_delay(tmp_path):
    played = NOISE[:, 0]
    sound = np.column_stack([0.3 * np.pad(played, (1600, 0))[: len(played)], played])
    soundfile.write(tmp_path / "take.wav", soxr.resample(sound, RATE, 44100), 44100)
    result = measured(tmp_path / "take.wav")
    assert list(result) == ["delay_ms", "erle_db", "user_speech"]
    assert (result["delay_ms"], result["user_speech"]) == (100, [])


def test_no_echo_is_said_plainly(tmp_path):
    soundfile.write(tmp_path / "take.wav", NOISE, RATE)
    assert "no echo found" in calibrate(tmp_path / "take.wav").stdout


@pytest.mark.parametrize(
    ("sound", "cause"),
    [
        (NOISE[:, 0], "one channel"),
        (NOISE[:RATE], "too short"),
        (NOISE * [0, 1], "unmute"),
        (NOISE * [1, 0], "while something plays"),
    ],
)
def test_an_unfit_recording_is_refused(tmp_path, sound, cause):
    soundfile.write(tmp_path / "take.wav", sound, RATE)
    result = calibrate(tmp_path / "take.wav", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
