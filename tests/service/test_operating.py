"""What systemd and an operator see of the running service, and do to it."""

import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

from appliance.core.errors import ApplianceError
from appliance.service.control.client import ask, borrowed_card, events
from scripts.material.live_appliance import BOOKINGS, committed


@pytest.fixture
def told(tmp_path, monkeypatch):
    """The lines that systemd would get."""
    lines, address = [], tmp_path / "notify"
    monkeypatch.setenv("NOTIFY_SOCKET", str(address))
    monkeypatch.setenv("WATCHDOG_USEC", "800000")

    def listen():
        while message := systemd.recv(4096):
            lines.extend(message.decode().splitlines())

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(address))
        (thread := threading.Thread(target=listen)).start()
        yield lines
        systemd.shutdown(socket.SHUT_RD)
        thread.join()


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Sets which named devices ALSA lists, and so their numbers."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "alsa").mkdir()
    file = tmp_path / "alsa/asoundrc"
    return lambda *names: file.write_text("".join(f"pcm.{n} {{ type pulse }}\n" for n in names))


def test_scenes_29_and_30_it_waits_for_its_card_and_says_so(run, told, plug_in, wait_until):
    plug_in("webcam")
    appliance = run('agent.chat = false\naudio = { input = "kiosk", output = "kiosk" }')
    appliance.expect('service state=waiting for a device cause=the microphone "kiosk" is missing')
    assert [problem["kind"] for problem in ask("status")["problems"]] == ["device"]
    with pytest.raises(ApplianceError, match="cannot speak now"):
        ask("say", text="Hello.")
    wait_until(lambda: told.count("WATCHDOG=1") > 1 and told[-1].startswith("EXTEND_TIMEOUT"))
    assert any(line.startswith("STATUS=waiting for a device: the microphone") for line in told)
    assert "READY=1" not in told

    plug_in("kiosk", "webcam")
    appliance.expect("devices input=kiosk output=kiosk")
    assert "READY=1" not in told
    wait_until(lambda: "STATUS=listening" in told)
    assert "NOTIFY_SOCKET" not in appliance.child("service.worker").environ()

    plug_in("webcam")
    appliance.child("audio.process").suspend()
    fed = told.count("WATCHDOG=1")
    appliance.expect("audio lost cause=no sound")
    assert told.count("WATCHDOG=1") <= fed + 2  # it was due ten times
    appliance.expect("service state=waiting for a device")
    plug_in("webcam", "headset", "kiosk")
    appliance.expect("devices input=kiosk output=kiosk")
    appliance.expect("service state=listening")
    assert appliance.end(lambda pid: os.kill(pid, signal.SIGTERM)) == 0
    assert (told.count("READY=1"), told.count("STOPPING=1")) == (1, 1)
    assert appliance.log.count("devices") == 2
    assert "ALSA" not in appliance.log


def test_a_reload_loses_no_form_and_applies_no_invalid_file(room, run, visitor, tmp_path):
    appliance = run(BOOKINGS, "--verbose")
    appliance.expect("ready")
    room.say(visitor("I'd like a table for four people."))
    appliance.expect("reply .*Where")
    before = appliance.processes()

    second = [sys.executable, "-m", "appliance", "run", "--config", appliance.config]
    assert b"already running" in subprocess.run(second, capture_output=True, timeout=120).stderr

    (tmp_path / "damaged.onnx").write_text("no model")
    for invalid, cause in [("volum_db = 1", "volume_db"), ('model = "damaged.onnx"', "damaged")]:
        appliance.config.write_text(f"{BOOKINGS}[turns]\nopen_ms = 900\n[voice]\n{invalid}")
        with pytest.raises(ApplianceError, match=cause):
            ask("reload", timeout=120)
    assert "settings" in [warning["kind"] for warning in ask("status")["warnings"]]
    assert appliance.processes() == before

    changed = BOOKINGS.replace("Booked.", "Reserved.") + "[voice]\nvolume_db = -3\nrate = 1.3"
    appliance.config.write_text(changed)
    taken = ["voice.volume_db", "voice.rate"]
    assert ask("reload", timeout=120) == {"taken": taken, "waiting": ["form"], "restart": []}
    after = appliance.processes()
    assert (after["audio"], ask("status")["volume_db"]) == (before["audio"], -3)
    assert after["worker"] != before["worker"]

    room.say(visitor("Outside, please."))
    appliance.expect("reply .*Correct")
    room.say(visitor("Yes, that's right."))
    appliance.expect("reply .*Booked")
    assert committed() == [{"people": 4, "place": "outside"}]

    appliance.config.write_text(changed + "\n[audio]\nlatency_ms = 40")
    appliance.status(lambda status: status["floor"] == "idle")
    os.killpg(appliance.process.pid, signal.SIGHUP)
    appliance.expect("reload taken=audio.latency_ms$")  # the new form is in force already
    appliance.expect("devices")
    assert appliance.child("service.worker") == after["worker"]
    assert "lost" not in appliance.log.replace("cue=audio lost", "")


def test_scene_31_zeros_are_reported_and_the_card_can_be_lent(run):
    appliance = run("agent.chat = false")
    appliance.expect("ready")
    assert "microphone_db" in next(event for event in events() if event["event"] == "levels")
    appliance.expect("microphone condition=zeros")
    assert [problem["kind"] for problem in ask("status")["problems"]] == ["microphone"]

    ask("mute", muted=True)
    status = appliance.status(lambda status: status["microphone"] == "muted")
    assert (status["problems"], status["levels"]) == ([], None)

    audio = appliance.child("audio.process")
    with borrowed_card():
        assert not audio.is_running()
        assert ask("status")["state"] == "card lent"
    status = appliance.status(lambda status: status["state"] == "listening")
    assert (status["muted"], status["counts"]["audio_restarts"]) == (True, 0)
