"""The microphone's level, and whether it is broken. Nothing here is done for each frame."""

from collections import deque

import numpy as np

from appliance.audio.messages import Frame
from appliance.core.events import Levels, MicrophoneCondition
from appliance.core.sound import BLOCK, RATE, Samples, blocks, shown_db

BAD_AFTER_SECONDS = 5
_LONGEST_BURST_SECONDS = 60
_LEAST_SWING = 2.5 / 32768  # a dead converter may still toggle its last bit

_SPAN = 40 * BLOCK
_TAPER = np.hanning(_SPAN).astype(np.float32)
_HERTZ = np.fft.rfftfreq(_SPAN, 1 / RATE)
_HARMONICS = [
    (np.abs(_HERTZ - mains * np.maximum(np.round(_HERTZ / mains), 1)) <= 5) & (_HERTZ < 2000)
    for mains in (50, 60)
]
_HUM_SHARE = 0.9

_COMPLAINTS = {
    "zeros": "the microphone gives only zeros: check its cable, its own mute switch, "
    "and the capture level in `alsamixer`",
    "hum": "the microphone gives only mains hum: check its cable and plug, and the power supply",
}


class Microphone:
    """Spots a broken microphone. Append every frame to `recent`, and `examine` once a second."""

    def __init__(self) -> None:
        self.recent: deque[Frame] = deque(maxlen=blocks(1))
        self.condition: MicrophoneCondition = "unknown"
        # Sound comes in bursts. A noise gate or a quiet room with some hum does that, and works.
        self.hears_at_times = False
        self._bad_seconds = self._good_seconds = 0
        self._was_bad = False

    @property
    def broken(self) -> bool:
        return self.condition in _COMPLAINTS and not self.hears_at_times

    @property
    def complaint(self) -> str:
        text = _COMPLAINTS.get(self.condition, "")
        if text and self.hears_at_times:
            return text.replace(":", " between sounds: if it misses people,", 1)
        return text

    def forget(self) -> None:
        """It is muted or gone, so its silence says nothing."""
        self.recent.clear()
        self.condition, self._bad_seconds = "unknown", 0

    def examine(self) -> None:
        if len(self.recent) < _SPAN // BLOCK:
            return
        found = judge(np.concatenate([frame.mic for frame in self.recent]))
        if found == "ok":
            self._good_seconds += 1
            self._bad_seconds, self.condition = 0, found
            self.hears_at_times = self._was_bad and self._good_seconds < _LONGEST_BURST_SECONDS
            return
        self._bad_seconds += 1
        if self._bad_seconds >= BAD_AFTER_SECONDS:
            self._good_seconds, self._was_bad, self.condition = 0, True, found

    def levels(self, seconds: float = 1.0) -> Levels | None:
        if not (frames := list(self.recent)[-blocks(seconds) :]):
            return None
        mic = np.concatenate([frame.mic for frame in frames])
        return Levels(
            microphone_db=shown_db(mic.var()),
            peak_db=shown_db(np.abs(mic).max() ** 2),
            loudspeaker_db=shown_db(np.concatenate([frame.out for frame in frames]).var()),
            voice=any(frame.voice for frame in frames),
        )


def judge(sound: Samples) -> MicrophoneCondition:
    if np.ptp(sound) < _LEAST_SWING:
        return "zeros"
    end = sound[-_SPAN:]
    if not 0.5 < end.var() / sound.var() < 2:
        return "ok"  # hum is steady
    power = np.abs(np.fft.rfft((end - end.mean()) * _TAPER)) ** 2
    hum = max(power[harmonics].sum() for harmonics in _HARMONICS)
    return "hum" if hum > _HUM_SHARE * power.sum() else "ok"
