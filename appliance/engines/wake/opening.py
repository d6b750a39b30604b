"""Chooses the best spotter that the recogniser allows."""

from appliance.engines.stt import Recognizer
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer
from appliance.engines.stt.vosk import VoskRecognizer
from appliance.engines.wake import WakeSpotter
from appliance.engines.wake.from_text import TextSpotter, VoskSpotter
from appliance.engines.wake.moonshine import MoonshineSpotter


def open_spotter(recognizer: Recognizer) -> WakeSpotter:
    if isinstance(recognizer, MoonshineRecognizer):
        return MoonshineSpotter(recognizer.model)
    if isinstance(recognizer, VoskRecognizer):
        return VoskSpotter(recognizer)
    return TextSpotter(recognizer)
