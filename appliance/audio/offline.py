"""The capture chain on a recording, for measuring it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from appliance.audio.capture import Capture
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.echo.reference import Alignment
from appliance.core.sound import BLOCK, BLOCK_SECONDS, RATE, Samples, decibels

SETTLING_SECONDS = 3
_BRIDGED_BLOCKS = 20


@dataclass(frozen=True)
class Calibration:
    delay_ms: float | None  # None when no echo was found
    erle_db: float  # removed after the settling time, before gain control
    user_speech: list[tuple[float, float]]  # seconds


def calibrate(mic: Samples, played: Samples, vad_model: Path, vad_threshold: float) -> Calibration:
    """Find the delay, as the start-up sound would have, and then make one pass from cold."""
    capture, tracker = Capture(vad_model, vad_threshold), EchoTracker()
    first = _first_lasting_alignment(mic, played)
    if first:
        capture.align(first)
    levels, speaking, delays = [], [], []
    for mic_block, played_block in _blocks(mic, played):
        heard = capture.process(mic_block[:, None], played_block)
        alignment = tracker.feed(mic_block, played_block)
        if first and alignment and alignment.path >= first.path:
            capture.align(alignment)
        if first and tracker.alignment and tracker.alignment.path >= first.path:
            delays.append(tracker.alignment.delay_ms)
        levels.append(heard.level_db)
        speaking.append(heard.speaking)
    left = np.mean(10 ** (np.array(levels[SETTLING_SECONDS * RATE // BLOCK :]) / 10))
    removed = decibels(float(np.var(mic[SETTLING_SECONDS * RATE :]))) - decibels(float(left))
    delay_ms = round(float(np.median(delays)), 1) if delays else None
    return Calibration(delay_ms, round(removed, 1), speech_spans(speaking))


def speech_spans(speaking: list[bool]) -> list[tuple[float, float]]:
    """Start and end, in seconds, of each run of speech; the gaps between words are bridged."""
    blocks = np.flatnonzero(speaking)
    runs = np.split(blocks, np.flatnonzero(np.diff(blocks) > _BRIDGED_BLOCKS) + 1)
    return [
        (round(int(run[0]) * BLOCK_SECONDS, 2), round(int(run[-1] + 1) * BLOCK_SECONDS, 2))
        for run in runs
        if len(run)
    ]


def _first_lasting_alignment(mic: Samples, played: Samples) -> Alignment | None:
    """The first alignment of the path that the tracker kept for longest."""
    tracker = EchoTracker()
    paths: dict[int, list[Alignment]] = {}
    for blocks in _blocks(mic, played):
        tracker.feed(*blocks)
        if tracker.alignment:
            paths.setdefault(tracker.alignment.path, []).append(tracker.alignment)
    return max(paths.values(), key=len)[0] if paths else None


def _blocks(mic: Samples, played: Samples) -> Iterator[tuple[Samples, Samples]]:
    for start in range(0, len(mic) - BLOCK + 1, BLOCK):
        yield mic[start : start + BLOCK], played[start : start + BLOCK]
