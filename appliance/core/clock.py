"""Whether the wall clock can be believed. A Pi with no network boots with the time it stopped."""

import ctypes
import time
from datetime import datetime
from pathlib import Path

from appliance.core.events import ClockTrust
from appliance.core.files import kernel_text

_TIMEX_BYTES = 512  # more than the structure has; all zeros asks to change nothing
_UNSYNCHRONISED = 5  # adjtimex's TIME_ERROR
_SYNCHRONISED_ONCE = Path("/run/systemd/timesync/synchronized")
_HARDWARE_CLOCK = Path("/sys/class/rtc/rtc0/since_epoch")
_CLOCK_SOURCES = Path("/sys/devices/system/clocksource/clocksource0/available_clocksource")
_HOSTS_CLOCKS = ("kvm-clock", "hyperv", "xen")
_SLACK_SECONDS = 60
_LEAST_JUMP_SECONDS = 2
_CURE = "connect it to a network, or fit a clock battery"


def trust(latest_stored: float = 0.0) -> ClockTrust:
    """`latest_stored` is the Unix time of something that is known to be in the past."""
    if _synchronised():
        return ClockTrust(True, "set from the network")
    if time.time() < latest_stored - _SLACK_SECONDS:
        return ClockTrust(False, f"the clock is earlier than what is already stored: {_CURE}")
    # The kernel calls a clock unsynchronised again after nine hours with no network.
    if _SYNCHRONISED_ONCE.exists():
        return ClockTrust(True, "set from the network since boot")
    # A Pi 5 has a hardware clock even with no battery, but that one starts in 1970.
    if abs(float(kernel_text(_HARDWARE_CLOCK) or 0) - time.time()) < _SLACK_SECONDS:
        return ClockTrust(True, "kept by a hardware clock")
    if any(name in kernel_text(_CLOCK_SOURCES) for name in _HOSTS_CLOCKS):
        return ClockTrust(True, "set by the virtual machine's host")
    return ClockTrust(
        False, f"the clock has not been set since boot and may be days wrong: {_CURE}"
    )


def _synchronised() -> bool:
    state = ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES))
    return bool(0 <= state < _UNSYNCHRONISED)


class Calendar:
    """The wall clock, but it jumps only when asked to, so that timers can be moved with it."""

    def __init__(self) -> None:
        self._booted = time.time() - _since_boot()

    def now(self) -> datetime:
        return datetime.fromtimestamp(self._booted + _since_boot())

    def catch_up(self) -> float:
        """Returns the seconds by which it has jumped, which are nearly always none."""
        jump = time.time() - _since_boot() - self._booted
        if abs(jump) < _LEAST_JUMP_SECONDS:
            return 0.0
        self._booted += jump
        return jump


def _since_boot() -> float:
    """Unlike the monotonic clock it runs through a suspend, which is no jump."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
