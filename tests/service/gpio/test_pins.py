import os
import subprocess
import sys

import pytest

from appliance.core.errors import ApplianceError
from appliance.service.gpio import pins


@pytest.fixture
def chips(tmp_path, monkeypatch):
    """Files whose content is the answer to the kernel's call."""

    def ioctl(device, _request, _buffer):
        if (label := device.read()) == b"closed":
            raise PermissionError
        return bytes(32) + label.ljust(36, b"\0")

    def make(labels):
        for number, label in labels.items():
            (tmp_path / f"gpiochip{number}").write_text(label)

    monkeypatch.setattr(pins, "DEVICES", tmp_path)
    monkeypatch.setattr(pins.fcntl, "ioctl", ioctl)
    return make


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        ({0: "gpio-brcmstb@107d508500", 1: "closed", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 10: "gpio-brcmstb@107d508500"}, 0),
        ({4: "gpio-brcmstb@107d508520", 15: "pinctrl-rp1"}, 15),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
    ],
)
def test_the_header_is_found_by_its_label(chips, labels, number):
    chips(labels)
    assert pins.header_chip().name == f"gpiochip{number}"


@pytest.mark.parametrize(("label", "cure"), [("closed", "group gpio"), ("INT34BB:00", "kernel")])
def test_no_other_chip_is_taken_in_its_place(chips, label, cure):
    chips({0: label})
    with pytest.raises(ApplianceError, match=cure):
        pins.header_chip()


def test_lgpio_leaves_no_pipe_behind(tmp_path):
    if subprocess.call([sys.executable, "-c", "import _lgpio"], stderr=subprocess.DEVNULL):
        pytest.skip("needs lgpio")
    script = (
        "import os, sys; from appliance.service.gpio import pins; pins._import_lgpio();"
        "print(sys.modules['lgpio']._notify_thread.is_alive(), os.getcwd())"
    )
    places = {"TMPDIR": str(tmp_path), "LG_WD": str(tmp_path)}
    command = [sys.executable, "-c", script]
    said = subprocess.check_output(command, cwd=tmp_path, env=os.environ | places, text=True)
    assert (said.strip(), list(tmp_path.iterdir())) == (f"True {tmp_path}", [])
