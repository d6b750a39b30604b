"""The [listening] table."""

from typing import Literal

from pydantic import Field

from appliance.settings.section import Section


class ListeningSettings(Section):
    mode: Literal["open", "wake", "button"] = "open"
    """How a visitor takes the floor: by speaking, by the wake phrase, or by the button."""
    wake_phrase: str = Field(default="hello computer", max_length=60)
    """Any words, spelled as they sound. At least two syllables; three or more work best."""
    wake_threshold: float = Field(default=0.8, gt=0, lt=1)
    """How sure it must be of the phrase. Lower hears it more often, and wakes for similar words."""
    follow_up_s: float = Field(default=8, ge=1, le=30)
    """How long it waits for speech after the phrase, a tap or, in wake mode, a reply."""
    tap_ms: int = Field(default=500, ge=0, le=2000)
    """A shorter press with no words in it is a tap, which opens one turn. 0 turns taps off."""
