"""The real command, with real models, through real PortAudio."""

import shutil

import pytest

from appliance.simulate.sound_server import sound_server
from appliance.simulate.sounds import spoken
from scripts.material.live_appliance import Appliance, wait_until


@pytest.fixture(name="wait_until")
def _wait_until():
    return wait_until


@pytest.fixture
def room():
    if not (shutil.which("pulseaudio") and shutil.which("pacat")):
        pytest.skip("needs the packages pulseaudio, pulseaudio-utils and libasound2-plugins")
    with sound_server() as room:
        yield room


@pytest.fixture
def visitor():
    return spoken


@pytest.fixture
def run(room, tmp_path):
    started = []

    def start(config, *options):
        started.append(Appliance(tmp_path, room.environment, config, options))
        return started[-1]

    yield start
    for appliance in started:
        appliance.close()
