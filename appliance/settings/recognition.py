"""The [recognition] table."""

from typing import Literal

from appliance.settings.paths import ModelName
from appliance.settings.section import Section


class RecognitionSettings(Section):
    engine: Literal["moonshine", "vosk"] = "moonshine"
    """The recogniser."""
    model: ModelName = ""
    """A model from `appliance models`, or a folder. Empty means the engine's default."""
