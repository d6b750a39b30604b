import numpy as np
import pytest
import soundfile
import soxr
from click.testing import CliRunner

from appliance.cli import main
from appliance.core.sound import RATE, silence
from appliance.simulate.sounds import spoken


@pytest.fixture
def appliance(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "agent.toml").write_text('[agent]\nchat = false\nfallback = "Please ask inside."')
    return lambda *args: CliRunner().invoke(main, [*args, "--config", "agent.toml"])


def test_replay_puts_the_reply_after_the_request(appliance):
    request = np.concatenate([silence(1), spoken("Where can I park my car?") * 0.2])
    soundfile.write("in.wav", np.stack([soxr.resample(request, RATE, 44100)] * 2, 1), 44100)
    result = appliance("replay", "in.wav", "out.wav")
    assert "park my car" in result.output
    out, rate = soundfile.read("out.wav")
    assert rate == RATE
    assert np.flatnonzero(np.abs(out) > 0.01)[0] > np.flatnonzero(np.abs(request) > 0.01)[-1]


def test_a_wrong_expectation_fails_and_is_drawn(appliance, tmp_path):
    scene = '[[step]]\nsay = "Where can I park my car?"\nexpect = "unanswered"'
    (tmp_path / "scene.toml").write_text(scene)
    result = appliance("simulate", "scene.toml", "--fixed-times", "--plot", "plots")
    assert result.exit_code == 1
    assert "step 1: expected 'unanswered', got 'answered'" in result.output
    assert (tmp_path / "plots/scene.png").read_bytes().startswith(b"\x89PNG")


def test_a_mistyped_key_in_a_scene_is_named(appliance, tmp_path):
    (tmp_path / "scene.toml").write_text('[[step]]\nsay = "Hello"\nexpects = "answered"')
    result = appliance("simulate", "scene.toml")
    assert result.exit_code == 1
    assert "line 3" in result.output
    assert "expects" in result.output


def test_replay_refuses_what_is_not_sound(appliance):
    result = appliance("replay", "agent.toml", "out.wav")
    assert result.exit_code == 1
    assert "not a sound file" in result.output
