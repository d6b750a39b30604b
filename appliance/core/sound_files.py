"""Sound files in and out."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, Samples

LONGEST_SECONDS = 1800


def read_channels(path: Path, longest_seconds: float = LONGEST_SECONDS) -> Samples:
    """The file as [samples, channels], at the appliance's own rate."""
    try:
        with path.open("rb") as opened, soundfile.SoundFile(opened) as file:
            if file.frames > longest_seconds * file.samplerate:
                raise ApplianceError(f"{path} is over the limit of {longest_seconds:g} s: cut it")
            sound, rate = file.read(dtype="float32", always_2d=True), file.samplerate
    except OSError as error:
        raise ApplianceError(f"{path}: {error.strerror}: name a readable sound file") from None
    except soundfile.LibsndfileError:
        raise ApplianceError(f"{path} is not a sound file: use WAV, FLAC, Ogg or MP3") from None
    return np.asarray(soxr.resample(np.nan_to_num(sound).clip(-1, 1), rate, RATE), np.float32)


def read_recording(path: Path, longest_seconds: float = LONGEST_SECONDS) -> Samples:
    return np.asarray(read_channels(path, longest_seconds).mean(axis=1), np.float32)


def write_recording(path: Path, sound: Samples) -> None:
    if path.suffix[1:].upper() not in soundfile.available_formats():
        raise ApplianceError(f"{path} names no sound format: end it with .wav or .flac")
    with path.open("wb") as file:
        soundfile.write(file, sound.clip(-1, 1), RATE)
