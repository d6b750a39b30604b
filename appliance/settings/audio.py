"""The [audio] table."""

from typing import Literal

from pydantic import Field

from appliance.settings.section import Section


class AudioSettings(Section):
    driver: Literal["sounddevice", "pyaudio"] = "sounddevice"
    """The PortAudio binding. PyAudio is an extra, and ignores `latency_ms`."""
    input: str = ""
    """Part of the microphone's name. Empty means the system's default."""
    output: str = ""
    """Part of the loudspeaker's name. Empty means the system's default."""
    latency_ms: float = Field(default=20, ge=10, le=200)
    """The devices' buffer. Less stops and answers sooner; raise it if the log shows xruns."""
