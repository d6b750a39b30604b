"""What is on which pin: the settings decide first, and then the hardware profile."""

from typing import TYPE_CHECKING, NamedTuple

from appliance.hardware import Profile
from appliance.service.gpio import pins
from appliance.service.gpio.inputs import PinLine
from appliance.service.gpio.lamps import Lamp, Led, Pixels

if TYPE_CHECKING:
    from appliance.settings.board import BoardSettings


class Wiring(NamedTuple):
    button: PinLine | None
    mute_button: PinLine | None
    mute_switch: PinLine | None
    lamps: tuple[Lamp, ...]


def wiring_of(board: "BoardSettings", profile: Profile | None = None) -> Wiring:
    def line(role: str, pin: int | None, down_when_open: bool = False) -> PinLine | None:
        to_ground = board.buttons_to == "ground"
        return PinLine(role, pin, to_ground, settle, down_when_open) if pin else None

    settle, named = board.debounce_ms / 1000, {pin for _, pin in board.pins()}
    button, pixels = line("button", board.button), board.pixels
    if profile and pins.has_header():
        if board.button is None and profile.button is not None and profile.button not in named:
            button = PinLine("button", profile.button, True, settle)
        if pixels is None and board.leaves_spi_free:
            pixels = profile.pixels
    legs = ((board.led,) if board.led else (), board.rgb_led)
    lamps: list[Lamp] = [Led(numbers, board.leds_to == "ground") for numbers in legs if numbers]
    if pixels:
        lamps.append(Pixels(pixels, board.brightness))
    return Wiring(
        button,
        line("mute button", board.mute_button),
        line("mute switch", board.mute_switch, board.mute_when == "open"),
        tuple(lamps),
    )
