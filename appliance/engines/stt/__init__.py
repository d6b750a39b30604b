"""Opens the recogniser that the settings name."""

import numpy as np

from appliance.core.sound import RATE
from appliance.engines.protocols import Recognizer
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.needs import recognition_model, require_extra


def open_recognizer(settings: Settings) -> Recognizer:
    """Load it and run it once, so that the first visitor does not wait for its buffers."""
    recognizer = _load(settings)
    for _ in recognizer.read(np.random.default_rng(0).normal(0, 0.01, RATE).astype(np.float32)):
        pass
    return recognizer


def _load(settings: Settings) -> Recognizer:
    if settings.recognition.engine == "moonshine":
        if settings.listening.mode == "wake":
            locate("wake-phones")  # to say at the start that it is missing
        return MoonshineRecognizer(locate(recognition_model(settings)), settings.interruption)
    require_extra("vosk")
    from appliance.engines.stt.vosk import VoskRecognizer

    return VoskRecognizer(locate(recognition_model(settings)), settings.interruption)
