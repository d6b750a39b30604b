"""The repeats on a virtual clock, and the terminal with a real shell's job control."""

import os
import select
import shutil
import subprocess
import sys
import termios

import pytest

from appliance.service.gpio.space_bar import Repeats

PROGRAM = """
import select, signal, sys, time
from appliance.service.gpio.controls import Controls
from appliance.settings import Settings

class PrintingSession:
    press = lambda _, at: print("pressed", flush=True)
    release = lambda _, at: print("released", flush=True)
    mute = lambda _, muted: None

controls = Controls(Settings(listening={"mode": "button"}))
try:
    for count in range(10_000):
        select.select([controls], [], [], 0.02)
        controls.serve(PrintingSession())
        print("." * (count % 5 == 0), end="", flush=True)
except KeyboardInterrupt:
    controls.close()
    print("closed", flush=True)
"""


def edges_of(keys):
    repeats, edges = Repeats(), []
    for step in range(1000):
        now = step / 100
        edges += repeats.feed(now) if step in keys else repeats.settle(now)
    return [(down, round(at, 2)) for down, at in edges]


def test_a_tap_is_short_although_it_is_known_late():
    assert edges_of([100]) == [(True, 1), (False, 1.05)]


@pytest.mark.parametrize(("delay", "interval"), [(25, 3), (50, 9), (66, 4), (50, 20)])
def test_a_held_key_is_one_press(delay, interval):
    keys = [100, *range(100 + delay, 400, interval)]
    assert edges_of(keys) == [(True, 1), (False, round(keys[-1] / 100 + 0.05, 2))]


class Terminal:
    def __init__(self, folder):
        self.ours, self.theirs = os.openpty()
        self._shown = b""
        # Unlike bash, dash does not put a terminal right after a job.
        self.shell = subprocess.Popen(
            # A test run that was started in the background inherits SIGINT as ignored.
            ["env", "--default-signal=INT", "setsid", "--ctty", "dash", "-i"],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs),
            cwd=folder,
        )

    def type(self, text):
        os.write(self.ours, text.encode())

    def expect(self, text):
        while text.encode() not in self._shown:
            assert select.select([self.ours], [], [], 60)[0], self._shown
            self._shown += os.read(self.ours, 4096)
        self._shown = self._shown.partition(text.encode())[2]

    @property
    def is_usual(self):
        wanted = termios.ICANON | termios.ECHO
        return termios.tcgetattr(self.theirs)[3] & wanted == wanted


@pytest.fixture
def terminal(tmp_path):
    if not shutil.which("dash"):
        pytest.skip("needs dash")
    (tmp_path / "program.py").write_text(PROGRAM)
    terminal = Terminal(tmp_path)
    yield terminal
    os.close(terminal.ours)
    os.close(terminal.theirs)
    terminal.shell.kill()
    terminal.shell.wait()


def test_the_terminal_is_taken_only_in_the_foreground_and_always_given_back(terminal, eventually):
    terminal.type(f"{sys.executable} program.py &\n")
    terminal.expect("..")
    terminal.type("echo $((6 * 7)) spaces\n")
    terminal.expect("42 spaces")
    terminal.expect("..")  # it has not been stopped
    assert terminal.is_usual

    terminal.type("fg\n")
    eventually(lambda: not terminal.is_usual)
    terminal.expect("..")
    terminal.type(" ")
    terminal.expect("pressed")
    terminal.expect("released")

    terminal.type("\x1a")
    terminal.expect("Stopped")
    assert terminal.is_usual
    terminal.type("bg\n")
    terminal.expect("..")
    assert terminal.is_usual

    terminal.type("fg\n")
    eventually(lambda: not terminal.is_usual)
    terminal.type("\x03")
    terminal.expect("closed")
    assert terminal.is_usual
