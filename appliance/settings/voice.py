"""The [voice] table."""

from pydantic import Field

from appliance.settings.paths import ModelName
from appliance.settings.section import Section


class VoiceSettings(Section):
    model: ModelName = "ljspeech"
    """A voice from `appliance models`, a path, or hf:OWNER/REPO/FILE."""
    sentence_pause_ms: int = Field(default=180, ge=0, le=2000)
    """Silence between sentences. Longer gives the user more room to come in, and drags."""
    pronunciations: dict[str, str] = Field(default_factory=dict)
    """Written words, and what to say for them."""
