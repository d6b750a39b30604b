"""What `calibrate` plays, and what it measures in the recording."""

from dataclasses import dataclass

import numpy as np

from appliance.audio import chime, offline
from appliance.cli.doctor.capture import Recording
from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, Samples, active_level, amplitude, limit, shown_db, silence
from appliance.engines.tts.opening import open_voice
from appliance.models import locate
from appliance.service.microphone import judge
from appliance.settings import Settings

_QUIET_SECONDS = 2
_SENTENCES = (
    "This is how loud my answers will be.",
    "Please stay quiet while I measure my own echo in this room.",
)
_FULL_SCALE = 0.98


@dataclass(frozen=True)
class Measured:
    """Levels are in dBFS, at the microphone."""

    delay_ms: float | None
    erle_db: float
    user_speech: list[tuple[float, float]]  # seconds from the start of the sound
    noise_db: float
    hum: bool
    echo_db: float
    peak_db: float
    clipped_percent: float
    channels_db: list[float]
    xruns: int


def programme(settings: Settings) -> Samples:
    """Quiet, the start sound and then speech, so that the echo is learned and met as in service."""
    voice = open_voice(settings.voice)
    parts = [silence(_QUIET_SECONDS), chime.start_sound()]
    parts.append(silence(offline.SETTLING_SECONDS - chime.SECONDS))
    for sentence in _SENTENCES:
        parts += [speech.audio for speech in voice.speak(sentence)]
        parts.append(silence(0.2))
    sound = np.concatenate(parts)
    volume_db = settings.voice.volume_db
    return limit(sound * amplitude(volume_db)) if volume_db else sound


def measure(take: Recording, played: Samples, vad_threshold: float) -> Measured:
    start = _QUIET_SECONDS * RATE
    quiet, loud = take.mic[:start, 0], take.mic[start:]
    if judge(take.mic[:, 0]) == "zeros" and not take.pickup.processed:
        raise ApplianceError(
            f'the microphone "{take.input}" gives only zeros: check its cable, its own mute '
            "switch, and the capture level in `alsamixer`"
        )
    first = np.ascontiguousarray(loud[:, 0])
    echo = offline.calibrate(first, played[start:], locate("silero-vad"), vad_threshold)
    speech = first[offline.SETTLING_SECONDS * RATE :]
    return Measured(
        echo.delay_ms,
        echo.erle_db,
        # The service too ignores what it hears during the start sound.
        [span for span in echo.user_speech if span[1] > offline.SETTLING_SECONDS],
        # The median of tenths of a second leaves out a door, or the Enter key.
        noise_db=shown_db(np.median(quiet.reshape(-1, RATE // 10).var(axis=1))),
        hum=judge(quiet) == "hum",
        echo_db=shown_db(active_level(speech - speech.mean()) ** 2),
        peak_db=shown_db(np.abs(loud).max() ** 2),
        clipped_percent=round(100 * float((np.abs(loud) >= _FULL_SCALE).mean(axis=0).max()), 2),
        channels_db=[shown_db(power) for power in loud.var(axis=0)],
        xruns=take.xruns,
    )
