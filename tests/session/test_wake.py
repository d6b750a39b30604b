import numpy as np
import pytest

from appliance.audio.messages import CapturedBlock
from appliance.core.sound import BLOCK
from appliance.engines.wake import Detection
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine, JobResult, Outcome
from appliance.session.wake import WakeListener, Woken
from appliance.settings.listening import ListeningSettings
from appliance.turns.audio_history import AudioHistory


class Bench:
    """Each block's samples are its position, so a window tells where it was cut."""

    def __init__(self, phrase="hello computer"):
        self.history, self.requests, self.woken = AudioHistory(), [], []
        self.dispatch = Dispatch(lambda _, request: self.requests.append(request), pytest.fail)
        self.wake_listener = WakeListener(
            ListeningSettings(wake_phrase=phrase), self.history, self.dispatch
        )

    @property
    def windows(self):
        return [(int(job.audio[0]), int(job.audio[-1]) + 1) for _, job in self.requests if job]

    def hear(self, blocks, speaking, late_by=None):
        for _ in range(blocks):
            self.history.append(
                CapturedBlock(np.full(BLOCK, self.history.now, np.float32), speaking, -30)
            )
            if (
                late_by is not None
                and self.requests
                and self.history.now >= self.windows[-1][1] + late_by
            ):
                self.answer(None)
            self.woken += filter(None, [self.wake_listener.advance()])

    def answer(self, detection):
        number = self.requests[-1].number
        self.dispatch.receive(JobResult(Engine.RECOGNIZER, number, Outcome.DONE, detection))


def test_silence_and_clicks_cost_nothing():
    bench = Bench()
    for _ in range(3):
        bench.hear(1200, False)
        bench.hear(4, True)
    assert not bench.requests


@pytest.mark.parametrize("late_by", [3, 40, 130, 240])
def test_a_phrase_anywhere_in_long_talk_lies_whole_in_some_window(late_by):
    bench = Bench()
    bench.hear(100, False)
    bench.hear(3500, True, late_by)
    bench.hear(700, False, late_by)
    for start in range(95, 3480):
        assert any(first <= start and start + 130 <= end for first, end in bench.windows), start
    assert len(bench.windows) <= 3500 // max(50, late_by) + 3


def test_a_pause_brings_the_window_forward():
    bench = Bench()
    bench.hear(85, True, 1)
    bench.hear(300, False, 1)
    assert bench.windows[-2] == (0, 100)


def test_a_last_sound_that_the_voice_detector_missed_is_searched_too():
    bench = Bench()
    bench.hear(85, True, 1)
    bench.hear(300, False, 1)
    assert bench.windows[-1] == (0, 130)


@pytest.mark.parametrize(
    ("chance", "played", "woken"),
    [(0.9, "", True), (0.4, "", False), (0.9, "Say: Hello, computer!", False), (0.9, "Hi.", True)],
)
def test_it_wakes_once_if_sure_and_not_for_its_own_voice(chance, played, woken):
    bench = Bench()
    bench.hear(200, False)
    for word in played.split():
        bench.history.mark(word)
    bench.hear(60, True)
    bench.answer(Detection(chance, 30 * BLOCK, 70 * BLOCK, "Hello computer."))
    bench.hear(5, False)
    start = bench.windows[0][0]
    assert bench.woken == [Woken(start + 30, start + 70)] * woken


def test_nothing_from_before_a_restart_counts():
    bench = Bench()
    bench.hear(100, True)
    bench.wake_listener.restart()
    bench.answer(Detection(1.0, 0, 40 * BLOCK, "hello computer"))
    bench.hear(100, True)
    assert not bench.woken
    assert bench.windows[-1][0] == 100


def test_a_window_that_is_never_answered_does_not_deafen_it():
    bench = Bench()
    bench.hear(1000, True)
    assert len(bench.windows) == 2


@pytest.mark.parametrize(
    ("phrase", "text", "woke", "request_"),
    [
        ("hello computer", "Hello, computer. What time is it?", True, "What time is it?"),
        ("hello computer", "Hello computer.", True, ""),
        ("hello computer", "Hello computer, hello computer, stop.", True, "Stop."),
        ("hello computer", "Halo come pewter, a twelve-ounce tea.", True, "A twelve-ounce tea."),
        ("hello computer", "news hello computer is it open?", True, "Is it open?"),
        ("hello computer", "What time is it?", True, "What time is it?"),
        ("hello computer", "Hello computer, and on Sunday?", False, "And on Sunday?"),
        ("hello computer", "Hello, can I pay?", False, "Hello, can I pay?"),
        ("hello computer", "The computer is broken.", False, "The computer is broken."),
        ("computer", "Computers are where?", False, "Computers are where?"),
        ("front desk", "Where is the front desk?", False, "Where is the front desk?"),
        ("R2-D2", "Are two dee two, 2 coffees.", True, "2 coffees."),
        ("Agent ninety-nine", "Agent 99, lights on.", True, "Lights on."),
        ("Hey, Zo\u00eb!", "Hey Zoey, a latte.", True, "A latte."),
    ],
)
def test_the_request_is_what_follows_the_phrase(phrase, text, woke, request_):
    assert Bench(phrase).wake_listener.without_phrase(text, woke) == request_
