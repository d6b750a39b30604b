"""Checks the power supply, the temperature, the clock and the disk."""

import contextlib
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from appliance.cli.doctor.finding import Finding, Level, from_message, ok, skipped
from appliance.cli.doctor.target import Target
from appliance.core import clock as wall_clock
from appliance.core.events import ClockTrust
from appliance.core.paths import data_folder
from appliance.core.terminal import size
from appliance.service.disk import complaint, examine
from appliance.service.gpio import pins

CLASSES = Path("/sys/class")

# The firmware's flags. Each is repeated 16 bits higher for "at some time since boot".
_UNDER_VOLTAGE, _SLOWED, _SINCE_BOOT = 0b0001, 0b1110, 16
_HOT_CELSIUS = 80
_SUPPLY = "use the official supply (27 W for a Pi 5), and give the loudspeaker one of its own"
_COOLING = "fit a fan or the Active Cooler, and give the case vents"


def power(_: Target) -> Iterator[Finding]:
    if not pins.pi_model():
        yield skipped("only a Raspberry Pi reports throttling")
        return
    flags, celsius = _firmware_flags(), _number(CLASSES / "thermal/thermal_zone0/temp") / 1000
    # The kernel's own alarm needs no rights, and remembers only the last two seconds.
    alarm = any(map(_number, CLASSES.glob("hwmon/*/in0_lcrit_alarm")))
    now, earlier = (flags or 0) | alarm, (flags or 0) >> _SINCE_BOOT
    found = []
    if (now | earlier) & _UNDER_VOLTAGE:
        level, tense = _when(now & _UNDER_VOLTAGE)
        found.append(Finding(level, f"the supply's voltage {tense} too low", _SUPPLY))
    # Low voltage slows the processor too, and no fan cures that.
    if celsius >= _HOT_CELSIUS or (not found and (now | earlier) & _SLOWED):
        level, tense = _when(now & _SLOWED or celsius >= _HOT_CELSIUS)
        text = f"the processor {tense} slowed by heat, and is at {celsius:.0f} C"
        found.append(Finding(level, text, _COOLING))
    if not found and flags is None:
        cure = "run this with sudo, after `sudo apt install raspi-utils`"
        found.append(Finding("warning", "vcgencmd did not say if it has been throttled", cure))
    yield from found or [ok(f"no throttling or low voltage since boot; {celsius:.0f} C")]


def clock(subject: Target) -> Iterator[Finding]:
    """The service also knows the time of the last thing that it stored."""
    trust = ClockTrust(**subject.status["clock"]) if subject.status else wall_clock.trust()
    yield ok(trust.why) if trust.trusted else from_message("warning", trust.why)


def disk(_: Target) -> Iterator[Finding]:
    folder = data_folder().absolute()
    found = examine(folder)
    if found.condition == "ok":
        yield ok(f"{size(found.free_mb * 1e6)} free for {folder}")
    else:
        level: Level = "warning" if found.condition == "low" else "failure"
        yield from_message(level, complaint(found, folder))


def _when(now: object) -> tuple[Level, str]:
    return ("failure", "is") if now else ("warning", "has at times been")


def _firmware_flags() -> int | None:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = ["vcgencmd", "get_throttled"]
        answer = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, timeout=5)
        if flags := re.search(r"throttled=(0x[0-9a-fA-F]+)", answer):
            return int(flags[1], 16)
    return None


def _number(path: Path) -> int:
    try:
        return int(path.read_text())
    except (OSError, ValueError):
        return 0
