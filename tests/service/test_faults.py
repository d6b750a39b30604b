import contextlib
import os
import signal
import subprocess
import sys

import psutil
import pytest

from appliance.actions.damage import set_aside_in
from appliance.cli.status.health import examine
from appliance.core.paths import data_folder
from scripts.material.live_appliance import (
    BOOKINGS,
    committed,
    is_alive,
    speech_cache_that_hangs,
    wait_until,
)

PLAIN = '[agent]\nchat = false\nfallback = "Please ask at the desk."\n'


def is_in_group(process, group):
    with contextlib.suppress(ProcessLookupError):
        return os.getpgid(process.pid) == group and is_alive(process)
    return False


def test_a_form_survives_the_loss_of_each_child(room, run, visitor):
    appliance = run(BOOKINGS, "--verbose")
    appliance.expect("ready")
    wait_until(lambda: len(list((data_folder() / "speech").glob("*.npz"))) > 3)
    room.say(visitor("I'd like a table for four people."))
    appliance.expect("reply .*Where")
    main = psutil.Process(appliance.process.pid)
    descriptors = main.num_fds()

    appliance.child("audio.process").kill()
    appliance.expect("audio lost cause=signal 9")
    appliance.expect("devices")
    appliance.child("service.worker").suspend()
    appliance.expect("worker lost cause=it hangs")
    appliance.child("service.worker").kill()
    appliance.expect("worker lost cause=signal 9")
    appliance.expect("service state=listening")

    with speech_cache_that_hangs():
        room.say(visitor("What is the capital of France?"))
        appliance.expect("worker lost cause=the voice engine is stuck")
    appliance.expect("reply .*Sorry")
    status = appliance.status(lambda status: status["state"] == "listening")
    assert (status["counts"]["audio_restarts"], status["counts"]["worker_restarts"]) == (1, 3)
    assert status["last_fault"]["cause"] == "the voice engine is stuck"

    room.say(visitor("Outside, please."))
    appliance.expect("reply .*Correct")
    room.say(visitor("That is correct."))
    appliance.expect("saying .*Booked")
    assert committed() == [{"people": 4, "place": "outside"}]
    assert main.num_fds() == descriptors
    assert appliance.end(lambda pid: os.kill(pid, signal.SIGTERM)) == 0
    assert appliance.log.count("ready") == 1


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.kill, signal.SIGTERM, 0),
        (os.killpg, signal.SIGTERM, 0),
        (os.killpg, signal.SIGINT, 0),
        (os.kill, signal.SIGKILL, -signal.SIGKILL),
    ],
)
@pytest.mark.parametrize("once_sound_flows", [False, True])
def test_a_signal_during_start_up_leaves_nothing(run, send, number, status, once_sound_flows):
    appliance = run(PLAIN)
    if once_sound_flows:
        appliance.expect("devices")
    assert appliance.end(lambda pid: send(pid, number)) == status
    assert "Traceback" not in appliance.log
    assert "lost" not in appliance.log


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('[audio]\ninput = "ul"', '"ul" fits more than one microphone'),  # pulse and default
        ('[recognition]\nmodel = "moonshine-tinny"', "moonshine-tinny"),
    ],
)
def test_settings_that_can_never_work_end_it_with_one_line(run, config, cause):
    appliance = run(PLAIN + config)
    assert appliance.process.wait(120) == 1
    (line,) = (line for line in appliance.log.splitlines() if not line[0].isdigit())
    assert cause in line
    assert "ready" not in appliance.log
    wait_until(
        lambda: not any(is_in_group(p, appliance.process.pid) for p in psutil.process_iter())
    )


def test_an_exception_in_the_callback_reaches_the_main_thread(room):
    program = """
from appliance.audio.io.duplex import Duplex
from appliance.settings.audio import AudioSettings
from appliance.service.launch import run_or_die

duplex = Duplex(AudioSettings())
duplex.open()
run_or_die(duplex.run, lambda mic: 1 / 0, print)
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | room.environment,
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == os.EX_SOFTWARE
    assert b"ZeroDivisionError" in done.stderr


def test_damaged_and_deleted_records_cost_no_later_booking(room, run, visitor):
    def book():
        room.say(visitor("I'd like a table for four people."))
        appliance.expect("reply .*Where")
        room.say(visitor("Outside, please."))
        appliance.expect("reply .*Correct")
        room.say(visitor("That is correct."))
        appliance.expect("reply .*Booked")
        assert committed() == [{"people": 4, "place": "outside"}]

    def kinds(found):
        return [one["kind"] for one in found]

    path = data_folder() / "records.sqlite"
    path.write_bytes(b"\xff" * 8192)
    appliance = run(BOOKINGS, "--verbose")
    appliance.expect("ready")
    (aside,) = set_aside_in(data_folder())
    status = examine()
    assert status["health"] == "degraded" and aside.name in status["problems"][0]["text"]
    aside.unlink()
    assert "records" not in kinds(examine()["problems"])

    path.write_bytes(b"")
    appliance.status(lambda status: "records" in kinds(status["problems"]))
    wait_until(lambda: path.with_name("records.sqlite-wal").exists())
    path.unlink()
    book()
    assert "records" in kinds(examine()["warnings"])
