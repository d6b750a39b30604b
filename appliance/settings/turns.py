"""The [turns] table."""

from pydantic import Field

from appliance.settings.section import Section


class TurnSettings(Section):
    early_ms: int = Field(40, ge=10, le=1000)
    """Silence after which the reply is prepared, to be held until the turn is over."""
    join_ms: int = Field(1200, ge=0, le=5000)
    """A user who resumes this soon after the reply began is still on the same turn."""
    longest_turn_s: float = Field(30, ge=3, le=120)
    """A turn ends after this long, even if the talk does not."""
