import select
import subprocess
import sys

import pytest

from appliance.hardware import profile_for
from appliance.service.gpio.patterns import Look
from appliance.settings import Settings

HAT = profile_for("seeed-2mic-voicecard")


def wakes(controls):
    return bool(select.select([controls], [], [], 0)[0])


def test_the_first_edge_wakes_the_loop_and_is_a_press(bench, header):
    controls = bench.start(button=17)
    assert not wakes(controls)
    header.pin(17).close_contact()
    assert wakes(controls)
    bench.wait(0)
    assert (bench.calls, wakes(controls)) == ([("press", 0)], False)


def test_a_tap_between_two_passes_of_the_loop_is_kept(bench, header):
    bench.start(button=17)
    for _ in range(3):
        header.pin(17).close_contact()
        bench.now += 0.001
        header.pin(17).open_contact()
    bench.wait(0.1)
    assert bench.calls == [("press", 0), ("release", 0.003)]


def test_a_button_held_at_boot_counts_only_once_it_has_been_let_go(bench, header):
    header.pin(17).close_contact()
    controls = bench.start("button", button=17)
    bench.wait(10)
    assert "stuck down" in controls.problems[0]
    assert controls.look is Look.FAULT
    header.pin(17).open_contact()
    bench.wait(1)
    assert (bench.calls, controls.problems) == ([], [])
    bench.push(header.pin(17))
    assert bench.calls == [("press", 11), ("release", 11.1)]


def test_a_button_that_sticks_later_is_reported(bench, header):
    controls = bench.start(button=17)
    header.pin(17).close_contact()
    bench.wait(30)
    assert controls.problems == []
    bench.wait(100)
    assert "stuck down" in controls.problems[0]


def test_a_lost_interrupt_does_not_leave_it_held(bench, header):
    bench.start(button=17)
    header.pin(17).close_contact()
    header.pin(17).edges = "none"
    header.pin(17).open_contact()
    bench.wait(2)
    bench.wait(0.1)
    assert bench.calls == [("press", 0), ("release", 2)]


def test_a_pin_that_fails_is_released_reported_and_tried_again(bench, header):
    controls, pin = bench.start(button=17), header.pin(17)
    pin.close_contact()
    pin.broken = True
    bench.wait(2)
    assert bench.calls == [("press", 0), ("release", 2)]
    assert "cannot use the button on GPIO17 (GPIO busy): stop" in controls.problems[0]
    pin.broken = False
    pin.open_contact()
    bench.wait(2)
    bench.push(pin)
    assert (len(bench.calls), controls.problems) == (4, [])


def test_a_button_to_3v3(bench, header):
    bench.start(button=17, buttons_to="3v3")
    header.pin(17).drive_high()
    bench.wait(0)
    assert bench.calls == [("press", 0)]


@pytest.mark.parametrize(
    ("board", "inputs", "lights"),
    [
        ({}, {"button": 17}, ["the 3 pixels on SPI0"]),
        ({"button": 12, "pixels": 0}, {"button": 12}, []),
        ({"button": False, "led": 10}, {}, ["the LED on GPIO10"]),
        ({"mute_button": 17, "pixels": 8}, {"mute button": 17}, ["the 8 pixels on SPI0"]),
    ],
)
def test_the_settings_come_before_the_profile(bench, board, inputs, lights):
    controls = bench.start(**board)
    controls.use_profile(HAT)
    status = controls.status()
    assert {role: line["pin"] for role, line in status["inputs"].items()} == inputs
    assert (status["lights"], status["problems"]) == (lights, [])


def test_a_restart_of_the_card_does_not_end_a_press_but_a_new_pin_does(bench, header):
    controls = bench.start()
    controls.use_profile(HAT)
    header.pin(17).close_contact()
    bench.wait(1)
    controls.use_profile(HAT)
    bench.wait(1)
    controls.reconfigure(Settings(board={"button": 12}))
    bench.wait(1)
    bench.push(header.pin(12))
    assert bench.calls == [("press", 0), ("release", 3), ("press", 3), ("release", 3.1)]


def test_button_mode_with_nothing_to_press_is_a_fault_once_the_card_is_known(bench):
    controls = bench.start("button")
    assert controls.problems == []
    controls.use_profile(profile_for("USB microphone"))
    assert "neither a button nor a terminal" in controls.problems[0]
    assert controls.look is Look.FAULT


def test_an_ordinary_computer_needs_no_gpiozero():
    script = """
import os, sys
from appliance.service.gpio import pins
from appliance.service.gpio.controls import Controls
from appliance.hardware import profile_for
from appliance.settings import Settings
os.environ.pop("GPIOZERO_PIN_FACTORY", None)
pins.MODEL = pins.MODEL / "absent"
controls = Controls(Settings())
controls.use_profile(profile_for("seeed-2mic-voicecard"))
print(controls.problems, controls.muted, "gpiozero" in sys.modules)
controls.reconfigure(Settings(board={"mute_switch": 5}))
print(controls.muted, controls.problems[0])
"""
    plain, wired = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert plain == "[] False False"
    assert wired.startswith("True") and "no Raspberry Pi" in wired
