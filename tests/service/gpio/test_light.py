import time

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockSPIDevice

from appliance.core import events
from appliance.service.gpio import light
from appliance.service.gpio.patterns import DIMMABLE, PLAIN, RGB, Look
from scripts.material.made_events import made


def tell(bench, kind, **fields):
    bench.controls.observe(made(kind, time=bench.now, **fields))
    bench.wait(0)
    return bench.controls.look


class Strip(MockSPIDevice):
    def __init__(self):
        super().__init__(11, 10, 9, 8)
        self.last = b""

    def on_select(self):
        if self.select_pin.state and self.rx_buf:
            self.last = self.rx_word().to_bytes(len(self.rx_buf) // 8)
        super().on_select()


@pytest.mark.parametrize("patterns", [PLAIN, RGB, DIMMABLE])
def test_every_lamp_tells_all_six_apart(patterns):
    assert len({patterns[look] for look in Look}) == 6


def test_a_plain_led_does_so_by_rhythm_alone():
    assert len({PLAIN[look].rhythm for look in Look}) == 6


def test_it_follows_the_floor_and_shows_a_passing_fault_for_a_while(bench):
    bench.start()
    tell(bench, events.AttentionChanged, open=True)
    for state in "listening", "thinking", "speaking", "idle":
        assert tell(bench, events.FloorChanged, state=state) is Look(state)
    assert tell(bench, events.Fault, cause="no progress") is Look.FAULT
    bench.wait(5)
    assert bench.controls.look is Look.IDLE


def test_it_shows_listening_while_a_follow_up_needs_no_phrase(bench):
    bench.start("wake")
    tell(bench, events.FloorChanged, state="idle")
    assert tell(bench, events.AttentionChanged, open=True) is Look.LISTENING
    assert tell(bench, events.AttentionChanged, open=False) is Look.IDLE


def test_muted_outranks_a_fault(bench):
    controls = bench.start()
    controls.out_of_order = True
    assert controls.look is Look.FAULT
    controls.set_muted(True)
    assert controls.look is Look.MUTED


def test_a_plain_led_blinks(bench, header, eventually):
    pin = header.pin(13)
    bench.start(led=13)
    eventually(lambda: [change.state for change in pin.states[:4]] == [0, 1, 0, 1])


@pytest.mark.parametrize(("leds_to", "red"), [("ground", [1, 0, 0]), ("3v3", [0, 1, 1])])
def test_an_rgb_led_is_red_when_muted(bench, header, eventually, leds_to, red):
    pins = [header.pin(number) for number in (22, 23, 24)]
    bench.start(rgb_led=[22, 23, 24], leds_to=leds_to).set_muted(True)
    bench.wait(0)
    eventually(lambda: [pin.state for pin in pins] == red)


def test_pixels_get_one_frame_a_change_and_are_left_dark(bench, eventually):
    strip = Strip()
    bench.start(pixels=3, brightness=0.5)
    tell(bench, events.FloorChanged, state="listening")
    eventually(lambda: strip.last == bytes(4) + 3 * bytes([255, 128, 0, 0]) + bytes(5))
    tell(bench, events.FloorChanged, state="idle")
    eventually(lambda: strip.last[4:8] == bytes([255, 0, 11, 0]))
    strip.last = b""
    for _ in range(20):
        bench.wait(1)
        time.sleep(0.005)
    assert strip.last == b""
    bench.stop()
    assert strip.last[4:16] == 3 * bytes([255, 0, 0, 0])


def test_a_lamp_that_cannot_be_opened_is_reported_until_it_can(bench, eventually, monkeypatch):
    monkeypatch.setattr(light, "RETRY_SECONDS", 0.01)
    with LED(13):
        controls = bench.start(led=13)
        eventually(lambda: controls.problems)
        assert controls.problems[0].startswith("cannot use the LED on GPIO13")
    eventually(lambda: not controls.problems)
