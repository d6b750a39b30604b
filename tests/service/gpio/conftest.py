import time

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPin

from appliance.service.gpio.controls import Controls
from appliance.settings import Settings


class WiredPin(MockPin):
    """A pull-up does not lift a pin that a switch holds to ground, as the mock's own would."""

    grounded = False
    broken = False

    def drive_high(self):
        if not self.grounded:
            super().drive_high()

    def close_contact(self):
        self.grounded = True
        self.drive_low()

    def open_contact(self):
        self.grounded = False
        self.drive_high()

    def _get_state(self):
        if self.broken:
            raise OSError("GPIO busy")
        return super()._get_state()


class Bench:
    """Controls on a clock of its own, with itself in the session's place."""

    def __init__(self):
        self.now, self.calls, self.muted = 100.0, [], None
        self.controls = None

    def start(self, mode="open", **board):
        self.stop()
        settings = Settings(board=board, listening={"mode": mode})
        self.controls = Controls(settings, lambda: self.now)
        self.wait(0)
        return self.controls

    def stop(self):
        if self.controls:
            self.controls.close()
        self.controls = None

    def wait(self, seconds):
        self.now += seconds
        self.controls.serve(self)

    def push(self, pin, seconds=0.1):
        pin.close_contact()
        self.wait(seconds)
        pin.open_contact()
        self.wait(0.1)

    def press(self, at):
        self.calls.append(("press", round(at - 100, 3)))

    def release(self, at):
        self.calls.append(("release", round(at - 100, 3)))

    def mute(self, muted):
        self.muted = muted


@pytest.fixture
def header(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    factory = MockFactory(pin_class=WiredPin)
    monkeypatch.setattr(Device, "pin_factory", factory)
    return factory


@pytest.fixture
def bench(header):
    bench = Bench()
    yield bench
    bench.stop()


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return wait
