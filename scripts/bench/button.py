"""Times the live service from a press of the talk button to silence at the loudspeaker.

It runs on a private PulseAudio, with the button on one of gpiozero's mock pins.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from appliance.cli import main as appliance
from appliance.core.sound import decibels
from appliance.service.control.client import ask
from appliance.simulate.sound_server import SoundServer, sound_server
from appliance.simulate.sounds import spoken

PIN = 17
QUESTION = "Tell me a long story."
# All voiced, so that a pause between words does not pass for the silence.
REPLY = "We were all away on a long lonely railway journey in a narrow yellow mining valley. " * 3
LOUD_DB, SILENT_DB = -35, -70


def serve(config: str) -> None:
    """The service, with a finger that follows standard input."""
    from gpiozero import Device

    def finger() -> None:
        for line in sys.stdin:
            pin = Device.pin_factory.pin(PIN)
            moves = [pin.drive_low, pin.drive_high][:: 1 if line.strip() == "press" else -1]
            for move in (*moves, *moves, moves[0]):
                move()
                time.sleep(0.001)

    threading.Thread(target=finger, daemon=True).start()
    appliance(["run", "--config", config])


def times_over(room: SoundServer, since: float, db: float) -> list[float]:
    return [at for at, chunk in room.loudspeaker(since) if decibels(float(chunk.var())) > db]


def await_sound(room: SoundServer) -> None:
    deadline = time.monotonic() + 20
    while len(times_over(room, time.monotonic() - 0.02, LOUD_DB)) < 2:
        if time.monotonic() > deadline:
            raise SystemExit("the appliance did not reply")
        time.sleep(0.003)


def trial(room: SoundServer, service: "subprocess.Popen[str]") -> float:
    """It starts and ends with the button held."""
    room.say(spoken(QUESTION))
    print("release", file=service.stdin, flush=True)
    await_sound(room)
    time.sleep(random.uniform(0.1, 0.5))
    await_sound(room)
    pressed = time.monotonic()
    print("press", file=service.stdin, flush=True)
    time.sleep(0.6)
    return 1000 * (max(times_over(room, pressed, SILENT_DB), default=pressed) - pressed)


def measure(folder: Path, trials: int, chat: bool) -> None:
    agent = "" if chat else f'[agent]\nchat = false\nfallback = "{REPLY}"\n'
    config = folder / "agent.toml"
    config.write_text(f'{agent}[listening]\nmode = "button"\n[board]\nbutton = {PIN}\npixels = 3\n')
    os.environ.update(APPLIANCE_DATA=str(folder), GPIOZERO_PIN_FACTORY="mock")
    spoken(QUESTION)
    with sound_server() as room, room.recording():
        command = [sys.executable, "-m", __spec__.name, "--serve", str(config)]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            command, env=os.environ | room.environment, text=True, **pipes
        ) as run:
            try:
                if not any("ready" in line for line in run.stderr):
                    raise SystemExit("the appliance did not start")
                print("press", file=run.stdin, flush=True)
                found = [trial(room, run) for _ in range(trials)]
                latency = ask("status")["devices"]["output_latency_ms"]
            finally:
                run.terminate()
    print(
        f"Press to silence, {trials} presses: median {np.median(found):.0f} ms, "
        f"longest {max(found):.0f} ms. Of that the device's latency is {latency} ms."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=12)
    parser.add_argument("--chat", action="store_true", help="press while the model is writing")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    random.seed(1)
    if arguments.serve:
        serve(arguments.serve)
    else:
        with tempfile.TemporaryDirectory() as temporary:
            measure(Path(temporary), arguments.trials, arguments.chat)
