"""The real command, with real models, through real PortAudio. Waits are long, and none is a bar."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from appliance.engines.piper import open_voice
from appliance.settings.voice import VoiceSettings
from appliance.simulate.sound_server import sound_server

PATIENCE = 120


def wait_until(condition, describe=str):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{describe()}"
        time.sleep(0.05)
    return result


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Appliance:
    def __init__(self, folder, environment, config, options):
        (folder / "agent.toml").write_text(config)
        self._log, self._read = folder / "log", 0
        command = [sys.executable, "-m", "appliance", "run", "--config", folder / "agent.toml"]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, *options],
                env=os.environ | environment,
                stdout=log,
                stderr=log,
                process_group=0,
            )

    @property
    def log(self):
        return self._log.read_text()

    def expect(self, pattern):
        """Wait for a line that comes after the one that was last expected."""

        def search():
            assert self.process.poll() is None, self.log
            return re.compile(rf"(?m)^\S+ {pattern}.*\n").search(self.log, self._read)

        found = wait_until(search, lambda: f"for {pattern!r} in\n{self.log}")
        self._read = found.end()
        return found.group()

    def child(self, module):
        def find():
            for child in psutil.Process(self.process.pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    if any(word.endswith(module) for word in child.cmdline()):
                        return child
            return None

        return wait_until(find, lambda: self.log)

    def end(self, send):
        """Return its exit status, once it and both its children are gone."""
        children = [self.child("audio.process"), self.child("service.worker")]
        send(self.process.pid)
        status = self.process.wait(PATIENCE)
        wait_until(lambda: not any(map(is_alive, children)))
        return status


@pytest.fixture(name="wait_until")
def _wait_until():
    return wait_until


@pytest.fixture
def room():
    if not (shutil.which("pulseaudio") and shutil.which("pacat")):
        pytest.skip("needs the packages pulseaudio, pulseaudio-utils and libasound2-plugins")
    with sound_server() as room:
        yield room


@pytest.fixture(scope="session")
def visitor():
    voice = open_voice(VoiceSettings(model="john"))
    return lambda text: np.concatenate([speech.audio for speech in voice.speak(text)])


@pytest.fixture
def run(room, tmp_path):
    started = []

    def start(config, *options):
        started.append(Appliance(tmp_path, room.environment, config, options))
        return started[-1]

    yield start
    for appliance in started:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(appliance.process.pid, signal.SIGKILL)
        appliance.process.wait()
