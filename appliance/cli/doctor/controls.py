"""Checks the button, the mute and the light. A running service holds the pins, so it is asked."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from appliance.cli.doctor.devices import HELD
from appliance.cli.doctor.finding import Finding, from_message, ok, skipped
from appliance.cli.doctor.privacy import own_mute
from appliance.cli.doctor.software import NEEDS_SETTINGS
from appliance.cli.doctor.target import Status, Target, service_status
from appliance.core.errors import ApplianceError
from appliance.hardware import Profile, cards, profile_for
from appliance.service.gpio import pins
from appliance.service.gpio.inputs import PinInput
from appliance.service.gpio.lamps import Pixels
from appliance.service.gpio.patterns import DARK
from appliance.service.gpio.wiring import Wiring, wiring_of

if TYPE_CHECKING:
    from appliance.settings import Settings

PRESS_SECONDS = 15

_HAT_PINS = {2, 3, 18, 19, 20, 21}  # I2C and I2S
_MUTED = Finding(
    "warning", "it is muted, and hears nothing", "use its button or switch, or `appliance mute off`"
)


def controls(subject: Target) -> Iterator[Finding]:
    if subject.unreachable:
        yield HELD
    elif subject.status:
        yield from _as_the_service_has_them(subject.status)
    elif subject.settings:
        yield from _tried(subject.settings)
    else:
        yield NEEDS_SETTINGS
    if subject.settings:
        yield from _wiring_doubts(subject.settings)


def button_press(subject: Target, prompt: Callable[[str], object]) -> Iterator[Finding]:
    """Only a finger can show that a button is wired to the pin that is named."""
    with _press_counter(subject) as count:
        if count is None:
            yield skipped("there is no button to press")
            return
        before, deadline = count(), time.monotonic() + PRESS_SECONDS
        prompt(f"Press the talk button within {PRESS_SECONDS} s.")
        while count() == before and time.monotonic() < deadline:
            time.sleep(0.05)
        if count() != before:
            yield ok("the press arrived")
        else:
            cure = "check its wires, and that [board] button is its GPIO number, not its place"
            yield Finding("failure", "no press arrived", cure)


@contextlib.contextmanager
def _press_counter(subject: Target) -> Iterator[Callable[[], int] | None]:
    def in_the_service() -> int:
        if (status := service_status()) is None:
            raise ApplianceError("the service stopped meanwhile: run this again")
        return int(status["board"]["inputs"]["button"]["presses"])

    def on_the_pin() -> int:
        button.edges()
        return button.presses

    if subject.status:
        yield in_the_service if "button" in subject.status["board"]["inputs"] else None
    elif (
        subject.settings and not subject.unreachable and (line := _wiring(subject.settings).button)
    ):
        with contextlib.closing(PinInput(line, time.monotonic)) as button:
            yield None if button.failure else on_the_pin
    else:
        yield None


def _as_the_service_has_them(status: Status) -> Iterator[Finding]:
    board = status["board"]
    yield from (from_message("failure", problem) for problem in board["problems"])
    if status["muted"]:
        yield _MUTED
    if not board["problems"]:
        parts = [f"the {role} on GPIO{line['pin']}" for role, line in board["inputs"].items()]
        yield _in_order([*parts, *board["lights"], *["the space bar"] * board["space_bar"]])


def _tried(settings: "Settings") -> Iterator[Finding]:
    wiring = _wiring(settings)
    faults = [*_button_faults(wiring), *_lamp_faults(wiring)]
    with own_mute(settings.board) as mute:
        faults += mute.problems
        if mute.on and not mute.blind:
            yield _MUTED
    yield from (from_message("failure", fault) for fault in faults)
    if settings.listening.mode == "button" and not wiring.button:
        text = "there is no button, so only the space bar at a terminal can give it the floor"
        yield Finding("warning", text, "set [board] button")
    if not faults:
        lines = wiring.button, wiring.mute_button, wiring.mute_switch
        yield _in_order([str(part) for part in (*lines, *wiring.lamps) if part])


def _in_order(parts: list[str]) -> Finding:
    return ok("; ".join(parts) or "no button, mute or light is set under [board]")


def _button_faults(wiring: Wiring) -> Iterator[str]:
    if wiring.button:
        with contextlib.closing(PinInput(wiring.button, time.monotonic)) as button:
            if button.failure or button.down:
                yield button.failure or wiring.button.stuck


def _lamp_faults(wiring: Wiring) -> Iterator[str]:
    for lamp in wiring.lamps:
        try:
            with pins.explained(str(lamp)), lamp.opened() as show:
                show(DARK)
        except ApplianceError as error:
            yield str(error)


def _wiring_doubts(settings: "Settings") -> Iterator[Finding]:
    profile = _profile(settings)
    is_hat = profile and (profile.button is not None or profile.pixels)
    for key, pin in settings.board.pins():
        if is_hat and pin in _HAT_PINS:
            text = f"[board] {key} is GPIO{pin}, which the HAT needs for its sound"
            yield Finding("failure", text, "use GPIO12 or GPIO13, on its Grove socket")
    has_pixels = any(isinstance(lamp, Pixels) for lamp in _wiring(settings).lamps)
    if has_pixels and pins.pi_model() and not (pins.DEVICES / "spidev0.0").exists():
        text = "SPI is off, so the processor drives the pixels bit by bit"
        yield Finding("warning", text, "run `sudo raspi-config nonint do_spi 0`, and reboot")


def _wiring(settings: "Settings") -> Wiring:
    return wiring_of(settings.board, _profile(settings))


def _profile(settings: "Settings") -> Profile | None:
    """A HAT's, found in the kernel's list, which needs no PortAudio and shows busy cards too."""
    if settings.audio.profile:
        return profile_for("", settings.audio.profile)
    wanted = settings.audio.input.casefold()
    sides = (s for s in cards.sides() if s.recording and wanted in f"{s.name} {s.id}".casefold())
    profiles = (profile_for(side.name) for side in sides)
    return next((p for p in profiles if p.button is not None or p.pixels), None)
