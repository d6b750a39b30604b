"""Synthesised talkers for the wake phrase, and what they say.

Needs Debian's flite, espeak-ng and wordnet-base. Speech is kept in the cache folder.
"""

import hashlib
import io
import re
import subprocess
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from appliance.core import paths
from appliance.core.sound import BLOCK, RATE, Samples, block_power
from appliance.simulate.sounds import spoken

Random = np.random.Generator

WORDNET = Path("/usr/share/wordnet")
PIPER = ("ljspeech", "john", "kristin", "norman")
FLITE = ("flite:awb", "flite:slt", "flite:rms", "flite:kal16")
ESPEAK = tuple(
    f"espeak:{accent}+{variant}"
    for accent in ("en-us", "en-gb", "en-gb-x-rp", "en-us-nyc")
    for variant in ("m1", "m3", "m7", "f2", "f4", "klatt")
)
_JUDGED = re.compile("comput|alexa|glass", re.IGNORECASE)
_ONSETS = "b ch d f g h j k l m n p r s sh t th v w y z bl gr sk sn tr qu".split()  # noqa: SIM905
_RHYMES = "a o ee oo i ay oy ow ar er or an el is ix um ob ig ush ev az ing oke".split()  # noqa: SIM905


def seeded(*key: object) -> Random:
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def said(text: str, voice: str) -> Samples:
    """`voice` is "flite:NAME", "espeak:NAME" or a Piper voice. No silence is left at the ends."""
    folder = paths.cache_folder() / "wake-voices"
    file = folder / hashlib.sha256(repr((text, voice)).encode()).hexdigest()[:24]
    if not file.exists():
        audio = _synthesised(text, voice)
        power = block_power(audio)
        loud = np.flatnonzero(power > power.max() * 1e-4)
        audio = audio[loud[0] * BLOCK : (loud[-1] + 1) * BLOCK]
        folder.mkdir(parents=True, exist_ok=True)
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


@cache
def sentences(judged: bool = False) -> list[str]:
    """WordNet's examples of use, shuffled. They are natural, and have a wide vocabulary.

    Those with a word of a recorded phrase are `judged`, and the rest are not.
    """
    text = "".join(file.read_text() for file in sorted(WORDNET.glob("data.*")))
    found = set(re.findall(r'"([A-Za-z][a-z\']*(?:,? (?:I|[a-z][a-z\']*)){3,11})[.?!]?"', text))
    lines = sorted(line for line in found if bool(_JUDGED.search(line)) == judged)
    return [f"{line[0].upper()}{line[1:]}." for line in seeded().permutation(lines)]


@cache
def common_words() -> list[str]:
    """Those that occur in WordNet's tagged texts, but for the recorded phrases' own."""
    found = re.findall(r"^([a-z]{3,11})%", (WORDNET / "cntlist.rev").read_text(), re.MULTILINE)
    return sorted({word for word in found if not _JUDGED.search(word)})


def common_word(rng: Random) -> str:
    return common_words()[rng.integers(len(common_words()))]


def made_up_word(rng: Random) -> str:
    return "".join(rng.choice(_ONSETS) + rng.choice(_RHYMES) for _ in range(2))
