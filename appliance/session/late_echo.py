"""Falls back to half duplex where the echo comes too late to be cancelled.

Otherwise the appliance would hear each reply as a visitor's turn, and answer itself for ever.
"""

from appliance.core.events import Fault
from appliance.core.sound import blocks
from appliance.session.ports import Ports

_RINGS_SECONDS = 0.4  # the room's reverberation, after the echo itself


def complaint(delay: float | None) -> str:
    if delay is None:
        return ""
    return (
        f"the echo comes {round(1000 * delay, -1):.0f} ms late, which is too late to cancel, so a "
        "voice cannot interrupt a reply: use a wired loudspeaker, not Bluetooth or a television"
    )


class LateEcho:
    """Knows whether the microphone may still be hearing the loudspeaker."""

    def __init__(self, ports: Ports) -> None:
        self._ports = ports
        self._delay: float | None = None
        self._left = 0  # blocks

    @property
    def is_heard(self) -> bool:
        return self._left > 0

    def track(self, delay: float | None, playing: bool) -> None:
        """Call it for each block. The delay is None while the echo can be cancelled."""
        is_new, self._delay = delay != self._delay, delay
        if delay is not None and is_new:
            self._ports.emit(Fault(complaint(delay)))
        if delay is not None and (playing or is_new):  # the start sound has only just ended
            self._left = blocks(delay + _RINGS_SECONDS)
        elif self._left:
            self._left -= 1
