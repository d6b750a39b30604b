"""The [audio] table."""

from typing import Literal

from appliance.settings.section import Section


class AudioSettings(Section):
    driver: Literal["sounddevice", "pyaudio"] = "sounddevice"
    """The PortAudio binding."""
    input: str = ""
    """Part of the microphone's name. Empty means the system's default."""
    output: str = ""
    """Part of the loudspeaker's name. Empty means the system's default."""
