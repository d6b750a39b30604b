"""The [interruption] table."""

from pydantic import Field

from appliance.settings.section import Section


class InterruptionSettings(Section):
    stop_words: tuple[str, ...] = (
        "stop",
        "no",
        "wait",
        "hold on",
        "hang on",
        "quiet",
        "be quiet",
        "shut up",
        "enough",
    )
    """Said alone, these bring silence and no reply."""
    backchannels: tuple[str, ...] = (
        *("mm-hm", "uh-huh", "mm", "yeah", "yes", "yep", "okay", "right", "alright"),
        *("sure", "I see", "got it", "that's right", "oh", "ah"),
        *("great", "cool", "wonderful", "exactly", "of course"),
    )
    """Said over a reply, these let it go on."""
    vad_threshold: float = Field(default=0.5, gt=0, lt=1)
    """How sure it must be of a voice. Lower hears soft voices sooner, and ducks for more noises."""
    min_speech_ms: int = Field(default=30, ge=0, le=1000)
    """How long a detected voice must last before the reply ducks. Adds directly to the yield."""
    pause_after_ms: int = Field(default=120, ge=0, le=5000)
    """How long a voice must outlast the duck before the reply pauses."""
    min_words: int = Field(default=2, ge=1, le=10)
    """Words that interrupt while the user is still speaking. A stop word always does."""
    duck_db: float = Field(default=20, ge=0, le=60)
    """How far the reply drops under a voice. Deeper makes the user's first words easier to read."""
