"""Gets at the header's pins through gpiozero, which is imported only when a pin is wanted."""

import contextlib
import fcntl
import functools
import importlib
import os
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from appliance.core.errors import ApplianceError
from appliance.core.files import kernel_text

DEVICES = Path("/dev")
MODEL = Path("/proc/device-tree/model")

# The chip's number moves between kernels, and its label does not. Pi 5, Pi 4, and earlier.
_HEADER_LABELS = (b"pinctrl-rp1", b"pinctrl-bcm2711", b"pinctrl-bcm2835")
_GET_CHIP_INFO, _CHIP_INFO = 0x8044B401, struct.Struct("32s32sI")


def pi_model() -> str:
    """Empty on any other computer."""
    model = kernel_text(MODEL).rstrip("\0")
    return model if model.startswith("Raspberry Pi") else ""


def has_header() -> bool:
    return bool(pi_model() or _named_factory())


def factory() -> Any:
    """Call it first from the main thread: see `_import_lgpio`."""
    if not has_header():
        raise ApplianceError("this is no Raspberry Pi: take the pins out of [board]")
    if not _named_factory():
        return _lgpio_factory()
    from gpiozero import Device

    Device.ensure_pin_factory()
    return Device.pin_factory


@contextlib.contextmanager
def explained(what: str) -> Iterator[None]:
    """Each of gpiozero's back ends has exceptions of its own, with no base in common."""
    try:
        yield
    except ApplianceError as error:
        raise ApplianceError(f"cannot use {what}, since {error}") from error
    except ImportError as error:
        cure = "run scripts/install again, or `pip install gpiozero lgpio`"
        raise ApplianceError(f"cannot use {what} ({error}): {cure}") from error
    except Exception as error:
        cure = "stop the program or overlay that holds the pin, or name another under [board]"
        raise ApplianceError(f"cannot use {what} ({error}): {cure}") from error


def header_chip() -> Path:
    refused = None
    for chip in sorted(DEVICES.glob("gpiochip*")):
        try:
            if _label(chip) in _HEADER_LABELS:
                return chip
        except PermissionError:
            refused = chip
    if refused:
        raise ApplianceError(f"{refused} is closed to this user: add the user to the group gpio")
    raise ApplianceError("no GPIO chip drives the header: use Raspberry Pi's own kernel")


def _label(chip: Path) -> bytes:
    with chip.open("rb", buffering=0) as device:
        info = fcntl.ioctl(device, _GET_CHIP_INFO, bytes(_CHIP_INFO.size))
    return bytes(_CHIP_INFO.unpack(info)[1]).rstrip(b"\0")


def _named_factory() -> bool:
    return os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() not in ("", "lgpio")


@functools.cache
def _lgpio_factory() -> Any:
    _import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(int(header_chip().name.removeprefix("gpiochip")))


@functools.cache
def _import_lgpio() -> None:
    """It makes a pipe in the working directory, which may be read-only or another program's.

    Both ends are open once the import is over, so the pipe needs its name no longer. This is tried
    only once, since it moves every thread; gpiozero's own import reports a failure.
    """
    os.environ.pop("LG_WD", None)
    with (
        contextlib.suppress(ImportError, OSError),
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
    ):
        importlib.import_module("lgpio")
