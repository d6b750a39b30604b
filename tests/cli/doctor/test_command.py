import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def doctor(tmp_path):
    """On a machine that has no models, and a library that will not load."""

    def run(library, error, *options):
        (tmp_path / f"{library}.py").write_text(f"raise {error}")
        path = os.pathsep.join([str(tmp_path), *sys.path])
        broken = {"PYTHONPATH": path, "APPLIANCE_MODELS": str(tmp_path)}
        command = [sys.executable, "-m", "appliance", "doctor", *options]
        return subprocess.run(command, env=os.environ | broken, capture_output=True, text=True)

    return run


def test_it_outlives_a_missing_portaudio_and_missing_models(doctor):
    result = doctor("sounddevice", "OSError('PortAudio library not found')", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["ok"]) == (1, "", False)
    last = {finding["check"]: finding for finding in report["findings"]}
    assert "apt install libportaudio2" in last["libraries"]["cure"]
    assert "appliance models fetch" in last["models"]["cure"]
    assert (last["speed"]["level"], last["disk"]["level"]) == ("skipped", "ok")
    assert all(f["cure"] for f in report["findings"] if f["level"] in ("failure", "warning"))


def test_it_outlives_a_broken_numpy_and_a_faulty_file(doctor, tmp_path):
    (tmp_path / "a.toml").write_text("[board]\nbutten = 17\n")
    result = doctor("numpy", "ImportError('wrong ELF class')", "--config", tmp_path / "a.toml")
    assert (result.returncode, result.stderr) == (1, "")
    words = " ".join(result.stdout.split())
    assert "did you mean 'button'" in words and "numpy cannot be loaded" in words
    assert "ok disk" in words
