"""Synthesised talkers for judging the wake phrase.

Needs Debian's flite, espeak-ng and fortunes. Speech is kept in the cache folder.
"""

import hashlib
import io
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from appliance.core import paths
from appliance.core.sound import BLOCK, RATE, Samples, block_power
from appliance.simulate.sounds import spoken

FORTUNES = Path("/usr/share/games/fortunes")
ESPEAK = [
    f"espeak:{accent}+{variant}"
    for accent in ("en-us", "en-gb", "en-gb-x-rp", "en-us-nyc")
    for variant in ("m1", "m3", "m7", "f2", "f4", "klatt")
]


def cache_file(*key: object) -> Path:
    folder = paths.cache_folder() / "wake-bench"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / hashlib.sha256(repr(key).encode()).hexdigest()[:24]


def said(text: str, voice: str) -> Samples:
    """`voice` is "flite:NAME", "espeak:NAME" or a Piper voice. No silence is left at the ends."""
    file = cache_file(text, voice)
    if not file.exists():
        audio = _synthesised(text, voice)
        power = block_power(audio)
        loud = np.flatnonzero(power > power.max() * 1e-4)
        audio = audio[loud[0] * BLOCK : (loud[-1] + 1) * BLOCK]
        soundfile.write(file, audio * (0.7 / np.abs(audio).max()), RATE, format="WAV")
    return soundfile.read(file, dtype="float32")[0]


def _synthesised(text: str, voice: str) -> Samples:
    program, _, name = voice.rpartition(":")
    if not program:
        return spoken.__wrapped__(text, voice)
    command = {
        "flite": ["flite", "-voice", name, "-o", "/dev/stdout", "-t", text],
        "espeak": ["espeak-ng", "-v", name, "-s", "160", "--stdout", text],
    }[program]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    audio, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    return soxr.resample(audio, rate, RATE)


def sentences(*topics: str) -> Iterator[str]:
    """Those that hold nothing but plain words."""
    for topic in topics:
        text = " ".join((FORTUNES / topic).read_text(errors="ignore").split())
        yield from re.findall(r"(?<=[.?!%] )[A-Z][a-z',]*(?: [A-Za-z][a-z',]*){3,24}[.?!]", text)
