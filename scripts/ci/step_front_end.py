"""For scripts/ci/check_aarch64: imports the whole package, and steps the audio front end."""

import importlib
import pkgutil
import platform
from importlib.util import find_spec

import numpy as np

import appliance
from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.offline import calibrate
from appliance.core.sound import BLOCK, RATE
from appliance.hardware import profile_for
from appliance.models import locate

DELAY_MS = 60


def import_everything() -> None:
    names = [module.name for module in pkgutil.walk_packages(appliance.__path__, "appliance.")]
    for name in names:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != "llama_cpp":  # it is compiled on the board
                raise
    libraries = ["onnxruntime", "piper", "sounddevice", "tokenizers", "gpiozero", "vosk", "lgpio"]
    libraries = [name for name in libraries if find_spec(name) and importlib.import_module(name)]
    print(f"Imported {len(names)} modules, and {', '.join(libraries)}")


def cancel_an_echo() -> None:
    played = np.resize(start_sound(), 5 * RATE)
    echo = 0.5 * np.pad(played, (DELAY_MS * RATE // 1000, 0))[: len(played)]
    mic = (echo + np.random.default_rng(0).normal(0, 1e-3, len(played))).astype(np.float32)
    found = calibrate(mic, played, locate("silero-vad"), 0.5)
    print(f"An echo after {DELAY_MS} ms: {found}")
    assert abs(found.delay_ms - DELAY_MS) < 2 and found.erle_db > 15


def form_a_beam() -> None:
    positions = profile_for("ReSpeaker 4 Mic Array").positions
    capture = Capture(locate("silero-vad"), 0.5, positions)
    blocks = np.random.default_rng(0).normal(0, 0.01, (100, BLOCK, len(positions)))
    heard = [capture.process(mic, np.zeros(BLOCK, np.float32)) for mic in blocks.astype(np.float32)]
    print(f"Noise at -40 dB on {len(positions)} microphones: {heard[-1].level_db:.0f} dB")
    assert len(positions) == 4 and -55 < heard[-1].level_db < -35


if __name__ == "__main__":
    print(f"{platform.machine()}, Python {platform.python_version()}")
    import_everything()
    cancel_an_echo()
    form_a_beam()
