"""Runs the audio core on a caller's packets. It does no I/O, and reads no clock but to time itself.

The caller's microphone is the only clock: a block goes out for each that comes in, as on one card.

With its packets, the page gets polls on a data channel, and answers each at once:

    {"clock": 81.52, "dampers": [[RTP timestamp, gain], ...]}
    {"clock": 81.52, "played": RTP timestamp, "gaps": 0}

`gaps` counts the times that it missed a stretch of sound.
"""

import contextlib
import json
import math
import time
from collections.abc import Callable
from typing import Protocol

import numpy as np

from appliance.audio.capture import Capture
from appliance.audio.core import AudioCore, Command
from appliance.audio.echo.reference import Alignment
from appliance.audio.io.duplex import Account
from appliance.audio.messages import AudioChunk, Frame, NetworkQuality, ReflexPolicy
from appliance.audio.numerics import SILENCE
from appliance.audio.webrtc.jitter import JitterBuffer, difference
from appliance.audio.webrtc.opus import RTP_RATE, OpusEncoder
from appliance.audio.webrtc.playout import RemotePlayout
from appliance.core.sound import BLOCK, BLOCK_SECONDS, Samples

_TICKS_A_BLOCK = round(RTP_RATE * BLOCK_SECONDS)
_BLOCKS_A_PACKET = 2
_QUIET_POLL_BLOCKS = 50  # between polls while nothing plays
# The way from the microphone and back to the loudspeaker is about this much longer than on a card.
_HEAD_START_BLOCKS = 14
# The browser's canceller lets only scraps of a soft first sound through, such as the s of "stop".
_SCRAP_BLOCKS = 2
_SMOOTHING = 0.1


class FarEnd(Protocol):
    @property
    def origin(self) -> int:
        """The RTP timestamp of the first packet that it was sent."""

    def send_sound(self, packet: bytes, ticks: int) -> None: ...

    def send_text(self, text: str) -> None: ...


class RemoteDevice:
    """One caller's microphone and loudspeaker. Each call gets a new one, to learn its echo."""

    def __init__(
        self,
        capture: Capture,
        next_command: Callable[[], Command | None],
        next_chunk: Callable[[], AudioChunk | None],
        report: Callable[[Frame], object],
        account: Account,
    ) -> None:
        self.buffer = JitterBuffer()
        self._next_command, self._account = next_command, account
        self._playout = RemotePlayout(next_chunk)
        self._core = AudioCore(capture, self._next_for_a_call, self._playout, report)
        self._encoder = OpusEncoder()
        self._heard: Samples = SILENCE[:0]
        self._unsent: list[Samples] = []
        self._round_trip = self._far_buffer = 0.0
        self._gaps = self._skipped = 0

    @property
    def quality(self) -> NetworkQuality:
        buffer = self.buffer
        times = (buffer.jitter, buffer.delay, max(self._far_buffer, 0), self._round_trip)
        return NetworkQuality(round(100 * buffer.loss, 1), *(round(1000 * t) for t in times))

    def step(self, far_end: FarEnd, now: float) -> None:
        """Process all the sound that the buffer has ready."""
        for sound in self.buffer.take(now):
            # Our timestamps skip as the caller's did, or the browser would take it for delay.
            packets = (self.buffer.skipped - self._skipped) // (_BLOCKS_A_PACKET * BLOCK)
            self._playout.blocks += packets * _BLOCKS_A_PACKET
            self._skipped = self.buffer.skipped
            self._heard = np.concatenate((self._heard, sound))
            while len(self._heard) >= BLOCK:
                block, self._heard = self._heard[:BLOCK], self._heard[BLOCK:]
                began = time.perf_counter()
                self._send(self._core.process(block[:, None]), far_end, now)
                self._account(time.perf_counter() - began, False)

    def take_answer(self, text: str | bytes, origin: int, now: float) -> None:
        with contextlib.suppress(ValueError, RecursionError):
            match json.loads(text):
                case {"clock": int() | float() as clock, "played": int(played), "gaps": int(gaps)}:
                    sent = origin + self._playout.blocks * _TICKS_A_BLOCK
                    behind = math.ceil(difference(sent, played, 32) / _TICKS_A_BLOCK)
                    if behind >= 0 and 0 <= clock <= now:
                        self._follow(behind, gaps, now - clock)

    def _follow(self, behind: int, gaps: int, round_trip: float) -> None:
        if gaps > self._gaps:
            self._gaps = gaps
            self._playout.take_back()
        self._playout.confirm(self._playout.blocks - behind)
        self._round_trip = _smoothed(self._round_trip, round_trip)
        self._far_buffer = _smoothed(self._far_buffer, behind * BLOCK_SECONDS - round_trip)

    def _send(self, out: Samples, far_end: FarEnd, now: float) -> None:
        playout = self._playout
        self._unsent.append(out)
        whole = len(self._unsent) == _BLOCKS_A_PACKET
        if whole:
            start = (playout.blocks - _BLOCKS_A_PACKET) * _TICKS_A_BLOCK
            far_end.send_sound(self._encoder.encode(np.concatenate(self._unsent)), start)
            self._unsent.clear()
        # Every poll repeats the dampers, so a lost one costs no more than the time to the next.
        urgent = playout.dampers and playout.dampers[-1].until >= playout.blocks
        if urgent or (whole and playout.unconfirmed) or playout.blocks % _QUIET_POLL_BLOCKS == 0:
            dampers = [(far_end.origin + at * _TICKS_A_BLOCK, gain) for at, gain in playout.dampers]
            far_end.send_text(json.dumps({"clock": now, "dampers": dampers}))

    def _next_for_a_call(self) -> Command | None:
        # The browser has cancelled the echo. What it leaves comes at no fixed delay, and is not
        # linear, so the filter is never aligned, and only the residual estimate deals with it.
        while isinstance(command := self._next_command(), Alignment):
            pass
        if isinstance(command, ReflexPolicy):
            return command._replace(
                duck_after=max(command.duck_after - _SCRAP_BLOCKS, 0),
                pause_after=max(command.pause_after - _HEAD_START_BLOCKS, 0),
            )
        return command


def _smoothed(mean: float, latest: float) -> float:
    return mean + _SMOOTHING * (latest - mean) if mean else latest
