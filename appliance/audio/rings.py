"""The rings between main and the audio process. Sound has fixed layouts: pickle is too slow.

The decoded arrays are read-only.
"""

import struct
from typing import NamedTuple

import numpy as np

from appliance.audio.core import Command
from appliance.audio.io.health import Absent
from appliance.audio.messages import AudioChunk, CapturedBlock, Frame, Hold
from appliance.core.events import AudioHealth, DevicesOpened
from appliance.core.ring import Ring
from appliance.core.sound import BLOCK, Samples

_FRAME = struct.Struct("=??Bxddqqqq")
_STRETCH = struct.Struct("=qq")


def _bytes(sound: Samples) -> bytes:
    return sound.astype(np.float32, copy=False).tobytes()


class FrameLayout:
    def encode(self, message: Frame) -> bytes:
        (clean, speaking, *measures), voice, mic, out, *positions, hold, overlap = message
        head = _FRAME.pack(speaking, voice, hold, *measures, *positions, overlap)
        return b"".join((head, _bytes(clean), _bytes(mic), _bytes(out)))

    def decode(self, data: bytes) -> Frame:
        speaking, voice, hold, level, bearing, take, sent, played, overlap = _FRAME.unpack_from(
            data
        )
        sound = np.frombuffer(data, np.float32, offset=_FRAME.size)
        clean, mic, out = sound[:BLOCK], sound[BLOCK : 2 * BLOCK], sound[2 * BLOCK :]
        heard = CapturedBlock(clean, speaking, level, bearing)
        return Frame(heard, voice, mic, out, take, sent, played, Hold(hold), overlap)


class ChunkLayout:
    def encode(self, message: AudioChunk) -> bytes:
        take, position, audio = message
        return _STRETCH.pack(take, position) + _bytes(audio)

    def decode(self, data: bytes) -> AudioChunk:
        take, position = _STRETCH.unpack_from(data)
        return AudioChunk(take, position, np.frombuffer(data, np.float32, offset=_STRETCH.size))


class AudioRings(NamedTuple):
    commands: Ring[Command]
    playout: Ring[AudioChunk]
    frames: Ring[Frame]
    reports: Ring[Absent | DevicesOpened | AudioHealth]
