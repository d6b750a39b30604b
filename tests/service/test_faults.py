import os
import signal
import subprocess
import sys

import psutil
import pytest

PLAIN = '[agent]\nchat = false\nfallback = "Please ask at the desk."\n'


def test_it_answers_again_after_losing_each_child(room, run, visitor):
    appliance = run(PLAIN)
    appliance.expect("ready")
    main = psutil.Process(appliance.process.pid)
    descriptors = main.num_fds()

    appliance.child("audio.process").kill()
    appliance.expect("audio lost cause=signal 9")
    appliance.expect("floor state=idle")

    appliance.child("audio.process").suspend()
    appliance.expect("audio lost cause=no sound")
    appliance.expect("floor state=idle")
    assert main.num_fds() == descriptors

    room.say(visitor("Where can I leave my umbrella?"))
    appliance.expect("floor state=speaking")
    appliance.child("service.worker").kill()
    appliance.expect("worker lost")
    appliance.expect("worker warm")

    room.say(visitor("Where can I leave my umbrella?"))
    assert "cut=" not in appliance.expect("reply")
    assert appliance.end(lambda pid: os.kill(pid, signal.SIGTERM)) == 0
    assert "umbrella" not in appliance.log
    assert "ALSA" not in appliance.log
    assert appliance.log.count("ready") == 1


def test_it_waits_for_a_device_that_has_gone(room, run):
    appliance = run(PLAIN + '[audio]\ninput = "pulse"\n')
    appliance.expect("ready")
    with room.unplugged():
        appliance.expect('audio lost cause=the microphone "pulse" is missing')
    appliance.expect("devices input=pulse")
    appliance.expect("floor state=idle")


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
        ('[audio]\ninput = "no such card"', 'microphone "no such card" is missing'),
        ('[audio]\noutput = "no such card"\ndriver = "pyaudio"', 'loudspeaker "no such card"'),
        ('[recognition]\nmodel = "moonshine-tinny"', "moonshine-tinny"),
    ],
)
def test_a_fault_at_start_is_one_line(run, config, cause):
    if "pyaudio" in config:
        pytest.importorskip("pyaudio")
    appliance = run(PLAIN + config)
    assert appliance.process.wait(120) == 1
    (line,) = (line for line in appliance.log.splitlines() if not line[0].isdigit())
    assert cause in line
    assert "ready" not in appliance.log
    with pytest.raises(ProcessLookupError):
        os.killpg(appliance.process.pid, 0)


def test_an_exception_in_the_callback_reaches_the_main_thread(room):
    program = """
from appliance.audio.duplex import AudioSettings, Duplex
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
