"""Keeps `doctor` and `calibrate` from recording while the appliance is muted."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.service.control import client
from appliance.service.gpio.inputs import PinInput
from appliance.service.gpio.mute import Mute
from appliance.service.gpio.wiring import wiring_of

if TYPE_CHECKING:
    from appliance.settings.board import BoardSettings


class Muted(ApplianceError):
    def __init__(self, why: str = "") -> None:
        cure = "unmute it with its button or switch, or with `appliance mute off`"
        super().__init__(f"the appliance is muted, so nothing is recorded: {why or cure}")


@contextlib.contextmanager
def mute_guard(board: "BoardSettings") -> Iterator[Callable[[], None]]:
    """Gives a function that raises Muted. Call it all through a recording."""
    if client.is_running():
        yield _ask_the_service
        return
    with own_mute(board) as mute:

        def read_the_pins() -> None:
            mute.poll()
            if mute.on:
                raise Muted(mute.blind)

        yield read_the_pins


@contextlib.contextmanager
def own_mute(board: "BoardSettings") -> Iterator[Mute]:
    """For when no service holds the pins."""
    wiring = wiring_of(board)
    with contextlib.ExitStack() as stack:
        button, switch = (
            stack.enter_context(contextlib.closing(PinInput(line, time.monotonic)))
            if line
            else None
            for line in (wiring.mute_button, wiring.mute_switch)
        )
        yield stack.enter_context(contextlib.closing(Mute(data_folder(), button, switch)))


def _ask_the_service() -> None:
    if client.ask("status")["muted"]:
        raise Muted
