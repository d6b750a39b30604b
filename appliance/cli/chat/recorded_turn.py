"""Reads a recording as one turn, with no audio process to find the voice in it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from appliance.audio.vad.silero import Silero
from appliance.core.sound import BLOCK, Samples, silence
from appliance.engines import finish
from appliance.engines.overlap import Hypothesis, OverlapScorer
from appliance.models import locate

MARGIN_BLOCKS = 50


def read_turn(scorer: OverlapScorer, sound: Samples, expected: Sequence[str]) -> Hypothesis:
    """Its text is empty unless both the voice detector and the recogniser take it for speech."""
    blocks = np.concatenate([sound, silence(0.1)])
    blocks = blocks[: len(blocks) // BLOCK * BLOCK].reshape(-1, BLOCK)
    detector = Silero(locate("silero-vad"))
    voiced = np.flatnonzero([detector.step(block, 0.0) >= 0.5 for block in blocks])
    if not len(voiced):
        return Hypothesis("", speech=0.0)
    start, end = max(0, voiced[0] - MARGIN_BLOCKS), voiced[-1] + MARGIN_BLOCKS
    heard = finish(scorer.score(sound[start * BLOCK : end * BLOCK], "", expected))
    return heard if heard.speech >= 0.5 else replace(heard, text="")
