import subprocess
import sys

import pytest
from click.testing import CliRunner

from appliance.cli import main
from appliance.paths import models_folder

QUIET = "[agent]\nchat = false\n"


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "agent.toml").write_text(text)
        arguments = ["config", "check", "--config", str(tmp_path / "agent.toml")]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return check


def the_error(result):
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = [line for line in result.stderr.splitlines() if not line.startswith("Warning")]
    return line


def test_sound_settings_pass_with_or_without_a_sound_card(check):
    result = check(QUIET)
    assert (result.exit_code, result.stdout) == (0, "No faults found.\n")


def test_a_mistyped_key_is_one_line_that_cannot_drive_the_terminal(check):
    line = the_error(check('[agent]\n"chatt\\u001b\\n" = false'))
    assert line.endswith("line 2: agent.chatt  : unknown key: did you mean 'chat'?")


def test_a_named_device_must_exist(check):
    assert '"no such card" is missing' in the_error(check(f"{QUIET}[audio]\ninput='no such card'"))


def test_a_damaged_model_is_found_by_both_commands(check, tmp_path, monkeypatch):
    for name in "smart-turn", "moonshine-tiny", "ljspeech":
        (tmp_path / name).symlink_to(models_folder() / name)
    (tmp_path / "silero-vad").mkdir()
    (tmp_path / "silero-vad/silero_vad.onnx").write_bytes(b"half a download")
    monkeypatch.setenv("APPLIANCE_MODELS", str(tmp_path))
    expected = "Error: the model silero-vad is damaged: run `appliance models fetch silero-vad`"
    assert the_error(check(QUIET)) == expected
    verified = CliRunner().invoke(main, ["models", "verify"])
    assert (verified.exit_code, verified.stderr.strip()) == (1, expected)
    assert "ljspeech: intact" in verified.stdout
    listed = CliRunner().invoke(main, ["models"]).stdout.splitlines()
    assert listed[1].split() == ["silero-vad", "voice", "activity", "2", "MB", "MIT", "damaged"]


def test_an_operators_own_model_is_checked_by_loading_it(check, tmp_path):
    (tmp_path / "own.onnx").write_text("not a voice")
    assert str(tmp_path / "own.onnx") in the_error(check(f"{QUIET}[voice]\nmodel = 'own.onnx'"))


def test_help_loads_no_engine():
    script = (
        "import sys; from appliance.cli import main; main(['--help'], standalone_mode=False);"
        "print(*sys.modules, file=sys.stderr)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Check a settings file" in result.stdout
    assert not {"onnxruntime", "llama_cpp", "matplotlib"} & set(result.stderr.split())
