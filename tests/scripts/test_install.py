"""The unit, and what the installer refuses. scripts/ci/check_install runs both under systemd."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from appliance.core import paths

INSTALL = Path(__file__).parents[2] / "scripts/install"
UNIT = paths.shipped("systemd").joinpath(paths.UNIT).read_text()


def values(key):
    return " ".join(re.findall(rf"(?m)^{key}=(.*)", UNIT)).split()


@pytest.fixture
def analyze():
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd")
    return lambda *words: subprocess.run(
        ["systemd-analyze", *words], capture_output=True, text=True
    )


@pytest.fixture
def unit_file(tmp_path):
    """With a program that exists here."""
    (tmp_path / paths.UNIT).write_text(UNIT.replace(values("ExecStart")[0], sys.executable))
    return tmp_path / paths.UNIT


def test_the_unit_is_clean(analyze, unit_file):
    result = analyze("verify", unit_file)
    assert result.returncode == 0
    assert paths.UNIT not in result.stdout + result.stderr


def test_the_screens_unit_is_clean(analyze):
    result = analyze("verify", paths.shipped("systemd") / f"{paths.KIOSK_USER}.service")
    assert paths.KIOSK_USER not in result.stdout + result.stderr


def test_its_exposure_is_3_or_lower(analyze, unit_file):
    result = analyze("security", "--offline=true", "--threshold=30", unit_file)
    assert result.returncode == 0, result.stdout


def test_its_filter_passes_the_calls_that_the_service_makes(analyze):
    def expanded(names):
        for name in names:
            if name.startswith("@"):
                lines = analyze("syscall-filter", name).stdout.splitlines()[1:]
                yield from expanded(line.strip() for line in lines if "#" not in line)
            else:
                yield name

    needed = {"memfd_create", "eventfd2", "mlockall", "sched_setscheduler", "sched_setparam"}
    needed |= {"prctl", "prlimit64", "setpriority", "clock_adjtime", "ioctl", "execve", "flock"}
    assert not any(name.startswith("~") for name in values("SystemCallFilter"))
    assert needed <= set(expanded(values("SystemCallFilter")))


def test_its_sandbox_lets_sound_and_pins_through():
    assert {"char-alsa", "char-gpiochip", "char-spi"} <= set(values("DeviceAllow"))
    for key in "PrivateDevices", "RestrictRealtime", "MemoryDenyWriteExecute", "ProcSubset":
        assert not values(key)


def test_it_runs_where_the_commands_look():
    assert values("User") == [paths.SERVICE_USER]
    assert values("ExecStart")[-1] == f"/{paths.SERVICE_CONFIG}/config.toml"
    assert f"var/lib/{values('StateDirectory')[0]}" == paths.SERVICE_DATA


def test_scene_32_it_starts_at_boot_and_belongs_to_no_login():
    assert values("WantedBy") == ["multi-user.target"]
    assert values("Restart") + values("StartLimitIntervalSec") == ["always", "0"]
    # A login's folders, which go at logout, are out of its sight; so is its sound server.
    assert values("ProtectHome") == ["yes"]
    assert not values("PAMName")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--agent", "needs a value"),
        ("--bundle --with chat", "needs a value"),
        ("--agent=kiosk", "give desk, reception, clinic"),
        ("--with llama", "give chat, vosk, pyaudio or browser"),
        ("--bundle absent/bundle.tar", "a folder that exists"),
        ("--remove", "no option --remove"),
    ],
)
def test_a_mistyped_option_stops_the_installer(options, message, tmp_path):
    # Were the option let through, --help would still keep this from installing.
    command = [INSTALL, "--with", "chat", *options.split(), "--help"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert message in result.stderr
