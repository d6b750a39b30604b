"""Chooses the best scorer that the recogniser allows."""

import numpy as np

from appliance.core.sound import RATE
from appliance.engines import finish
from appliance.engines.overlap import OverlapScorer
from appliance.engines.overlap.from_text import TextScorer, VoskScorer
from appliance.engines.overlap.moonshine import MoonshineScorer
from appliance.engines.stt import Recognizer
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer
from appliance.engines.stt.opening import open_recognizer
from appliance.engines.stt.vosk import VoskRecognizer
from appliance.settings import Settings


def open_scorer(settings: Settings, recognizer: Recognizer | None = None) -> OverlapScorer:
    """It is run once with its recogniser, so that the first visitor waits for no buffers."""
    match recognizer := recognizer or open_recognizer(settings):
        case MoonshineRecognizer():
            scorer: OverlapScorer = MoonshineScorer(recognizer, settings.interruption)
        case VoskRecognizer():
            scorer = VoskScorer(recognizer, settings.interruption)
        case _:
            scorer = TextScorer(recognizer, settings.interruption)
    finish(scorer.score(np.random.default_rng(0).normal(0, 0.01, RATE).astype(np.float32)))
    return scorer
