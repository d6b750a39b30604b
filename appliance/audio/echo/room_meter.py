"""Measures how reverberant the room is, from the echo of the start sound."""

from typing import NamedTuple

import numpy as np

from appliance.audio import chime
from appliance.audio.echo.reference import LONGEST_DELAY
from appliance.core.sound import RATE, Samples, blocks, decibels

_MS = RATE // 1000
_DIRECT, _EARLY, _LATE = 4 * _MS, 60 * _MS, 300 * _MS  # where each part of the response ends
_BEFORE = slice(-350 * _MS, -50 * _MS)  # nothing comes before the direct sound, so this is noise
_STANDS_OUT = 300  # the direct sound's energy, in samples' worth of that noise
_LEAST_DB = -40.0
_LATEST_FOUND = 2 * RATE  # of a later echo, too little falls within the measurement
_AUDIBLE_DB = -55  # an echo's gain, below which it is not taken for a voice
MEASURED_BLOCKS = blocks(chime.SECONDS + 0.5)


class RoomResponse(NamedTuple):
    """The path from the loudspeaker to the microphone."""

    early_db: float  # the reflections of the first 60 ms, against the direct sound
    late_db: float  # those from then until 300 ms


class RoomMeter:
    """Make a new one whenever the start sound is played."""

    def __init__(self) -> None:
        self.response: RoomResponse | None = None
        self.late_echo: float | None = None  # its delay in seconds, if that is too long to cancel
        self._blocks: list[Samples] = []
        self._measured = False

    def feed(self, mic: Samples, played: Samples) -> None:
        if self._measured or not (self._blocks or played.any()):
            return
        self._blocks.append(np.stack([mic, played]))
        if len(self._blocks) == MEASURED_BLOCKS:
            energy = np.square(_impulse_response(*np.concatenate(self._blocks, axis=1)))
            self.late_echo = _late_echo(energy)
            self.response = None if self.late_echo else _measure(energy)
            self._blocks, self._measured = [], True


def _late_echo(energy: Samples) -> float | None:
    delay = int(energy[:_LATEST_FOUND].argmax())
    energy = np.roll(energy, _MS - delay)
    direct, noise = float(energy[:_DIRECT].sum()), float(energy[_BEFORE].mean())
    is_echo = direct > _STANDS_OUT * noise and decibels(direct) > _AUDIBLE_DB
    return delay / RATE if is_echo and delay >= LONGEST_DELAY else None


def _measure(energy: Samples) -> RoomResponse | None:
    """None where no echo comes back: with a headset, or a board that cancels it itself."""
    energy = np.roll(energy, _MS - int(energy[:LONGEST_DELAY].argmax()))
    noise = float(energy[_BEFORE].mean())
    direct, early, late = (
        float(energy[start:end].sum()) - noise * (end - start)
        for start, end in ((0, _DIRECT), (_DIRECT, _EARLY), (_EARLY, _LATE))
    )
    if direct <= _STANDS_OUT * noise:
        return None
    early_db, late_db = (max(decibels(max(part, 0) / direct), _LEAST_DB) for part in (early, late))
    return RoomResponse(early_db, late_db)


def _impulse_response(mic: Samples, played: Samples) -> Samples:
    """Within the band that a small loudspeaker and a voice share."""
    size = 1 << (len(mic) + _LATE).bit_length()
    heard, sent = np.fft.rfft(mic, size), np.fft.rfft(played, size)
    power = np.square(np.abs(sent))
    band = np.interp(np.fft.rfftfreq(size, 1 / RATE), [100, 500, 3500, 6000], [0, 1, 1, 0])
    # Without the smoothed power, the bins in which little was played would be all noise.
    least = 0.1 * np.convolve(power, np.ones(65) / 65, "same") + 1e-12
    return np.fft.irfft(heard * sent.conj() * band / (power + least)).astype(np.float32)
