"""The [recognition] table."""

from typing import Literal

from pydantic import Field

from appliance.settings.paths import ModelName
from appliance.settings.section import Section

# Each recogniser's class, under appliance.engines.stt, and its default model.
RECOGNIZERS = {
    "moonshine": ("moonshine.recognizer:MoonshineRecognizer", "moonshine-tiny"),
    "vosk": ("vosk:VoskRecognizer", "vosk-small-en"),
}


class RecognitionSettings(Section):
    engine: Literal[*RECOGNIZERS] = "moonshine"  # type: ignore[valid-type]
    """The recogniser."""
    model: ModelName = ""
    """A model from `appliance models`, or a folder. Empty means the engine's default."""
    second_pass: Literal["values", "all", "off"] = "values"
    """Which turns are recognised again: those with digits or a name, every one, or none."""
    second_model: Literal["auto", "parakeet", "none"] = "auto"
    """The larger recogniser for that. "auto" is Parakeet, if it is fetched and suits the board."""
    second_wait_ms: int = Field(default=2500, ge=0, le=10000)
    """The longest that a reply is held back for it. Then the first pass's words are used."""
