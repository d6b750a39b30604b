"""The three kinds of lamp. Opening one gives a function that shows a colour."""

import contextlib
import math
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

from appliance.service.gpio import pins
from appliance.service.gpio.patterns import DIMMABLE, PLAIN, RGB, Colour, Look, Pattern

Show = Callable[[Colour], object]

_PIXEL_MARK, _FULL_CURRENT = 0b1110_0000, 31


class Led(NamedTuple):
    legs: tuple[int, ...]  # one pin, or those of red, green and blue
    to_ground: bool

    def __str__(self) -> str:
        kind = "LED" if len(self.legs) == 1 else "RGB LED"
        return f"the {kind} on GPIO{', '.join(map(str, self.legs))}"

    @property
    def patterns(self) -> dict[Look, Pattern]:
        return PLAIN if len(self.legs) == 1 else RGB

    @contextlib.contextmanager
    def opened(self) -> Iterator[Show]:
        factory = pins.factory()
        from gpiozero import LED

        def show(colour: Colour) -> None:
            for led, share in zip(leds, colour, strict=False):
                led.value = bool(share)

        with contextlib.ExitStack() as stack:
            leds = [
                stack.enter_context(LED(leg, active_high=self.to_ground, pin_factory=factory))
                for leg in self.legs
            ]
            yield show


class Pixels(NamedTuple):
    number: int
    brightness: float

    def __str__(self) -> str:
        return f"the {self.number} pixels on SPI0"

    @property
    def patterns(self) -> dict[Look, Pattern]:
        return DIMMABLE

    @contextlib.contextmanager
    def opened(self) -> Iterator[Show]:
        factory = pins.factory()
        # With SPI turned off gpiozero warns and drives the pins itself, which works. See `doctor`.
        with warnings.catch_warnings(action="ignore"):
            bus = factory.spi(port=0, device=0)
        with contextlib.closing(bus):
            yield lambda colour: bus.transfer(self.frame(colour))

    def frame(self, colour: Colour) -> list[int]:
        """Dimmed by the colours, since the chip's own dimming flickers."""
        red, green, blue = (math.ceil(255 * self.brightness * share) for share in colour)
        pixel = [_PIXEL_MARK | _FULL_CURRENT, blue, green, red]
        # Each pixel passes the data on half a clock late, and the SK9822 clone wants 32 more bits.
        return [0] * 4 + pixel * self.number + [0] * (4 + math.ceil(self.number / 16))


Lamp = Led | Pixels
