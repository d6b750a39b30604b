"""`calibrate` and `doctor` beside the live service, in a room whose echo is real."""

import json
import threading

import pytest
from click.testing import CliRunner

from appliance.cli import main
from appliance.cli.calibrate import measure as calibration
from appliance.cli.doctor import controls, devices
from appliance.cli.doctor.capture import record
from appliance.cli.doctor.privacy import Muted
from appliance.cli.doctor.target import Target
from appliance.core.sound import silence
from appliance.service.control.client import ask
from appliance.settings import Settings


def test_they_work_while_the_service_holds_the_card_and_never_while_muted(
    run, room, wait_until, monkeypatch
):
    for name, value in (room.environment | {"GPIOZERO_PIN_FACTORY": "mock"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(calibration, "_SENTENCES", ["This is a test."])
    appliance = run("[agent]\nchat = false\n[board]\nbutton = 17\n")
    appliance.expect("ready")

    subject = Target(None, ask("status"))
    assert [found.text for found in controls.controls(subject)] == ["the button on GPIO17"]
    assert [found.level for found in devices.devices(subject)] == ["ok"]
    monkeypatch.setattr(controls, "PRESS_SECONDS", 0.1)
    assert [found.text for found in controls.button_press(subject, print)] == ["no press arrived"]

    result = CliRunner().invoke(main, ["calibrate", "--json"], catch_exceptions=False)
    measured = json.loads(result.stdout)
    assert list(measured)[:3] == ["delay_ms", "erle_db", "user_speech"]
    assert 10 < measured["delay_ms"] < 200 and measured["clipped_percent"] == 0
    assert measured["xruns"] or (measured["erle_db"] > 20 and not measured["user_speech"])

    mute = threading.Timer(0.5, ask, ["mute"], {"muted": True})
    with pytest.raises(Muted):
        record(Settings(), silence(600), announce=mute.start)
    with pytest.raises(Muted):
        record(Settings(), silence(1), announce=pytest.fail)
    wait_until(lambda: ask("status")["state"] == "listening")
