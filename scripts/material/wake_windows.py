"""The windows of a sound that the appliance would search for the wake phrase."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from appliance.audio.capture import Capture
from appliance.audio.messages import CapturedBlock
from appliance.core.sound import BLOCK, BLOCK_SECONDS, Samples, block_power
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine
from appliance.session.wake import WakeListener
from appliance.settings.listening import ListeningSettings
from appliance.turns.audio_history import AudioHistory


class Window(NamedTuple):
    audio: Samples
    new: int  # samples that the last one lacked
    ends_at: float  # seconds


def windows(blocks: Iterable[CapturedBlock]) -> Iterator[Window]:
    """As on a board that searches each one at once."""
    history, dispatch = AudioHistory(), Dispatch(lambda *_: None, print)
    listener = WakeListener(ListeningSettings(), history, dispatch)
    for block in blocks:
        history.append(block)
        if history.now % 5:
            continue
        listener.advance()
        if job := dispatch.job(Engine.RECOGNIZER):
            dispatch.cancel(Engine.RECOGNIZER)
            yield Window(job.audio, job.new, history.now * BLOCK_SECONDS)


def captured(mic: Samples, capture: Capture) -> Iterator[CapturedBlock]:
    """Through the capture chain, while nothing plays."""
    nothing = np.zeros(BLOCK, np.float32)
    return (capture.process(block[:, None], nothing) for block in _blocks(mic))


def labelled(mic: Samples, voice: Samples) -> Iterator[CapturedBlock]:
    """Far cheaper than the capture chain: there is speech wherever `voice` is loud."""
    power = block_power(voice)
    loud = (power > power.max() / 300).tolist()
    return (CapturedBlock(*pair, 0.0) for pair in zip(_blocks(mic), loud, strict=True))


def _blocks(audio: Samples) -> Samples:
    return audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK)
