"""The [recognition] table."""

from typing import Literal

from appliance.settings.paths import ModelName
from appliance.settings.section import Section

# Each recogniser's class, under appliance.engines.stt, and its default model.
RECOGNISERS = {
    "moonshine": ("moonshine.recognizer:MoonshineRecognizer", "moonshine-tiny"),
    "vosk": ("vosk:VoskRecognizer", "vosk-small-en"),
}


class RecognitionSettings(Section):
    engine: Literal[*RECOGNISERS] = "moonshine"  # type: ignore[valid-type]
    """The recogniser."""
    model: ModelName = ""
    """A model from `appliance models`, or a folder. Empty means the engine's default."""
