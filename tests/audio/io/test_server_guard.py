import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from appliance.audio.io.realtime import ask_for_real_time
from appliance.audio.io.server_guard import ServerGuard

STARTING = [False] * 15 + [True] * 5


@pytest.fixture
def real_time():
    if not ask_for_real_time():
        pytest.skip("needs the right to real-time priority")
    yield
    os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


def run(*starts):
    """Each start is its blocks' xrun flags. Gives whether each was real-time, and the restarts."""
    seen, restarts = [], []
    guard = ServerGuard(
        lambda *_: seen.append(os.sched_getscheduler(0) == os.SCHED_FIFO),
        restart=lambda: restarts.append(len(seen)),
    )
    for xruns in starts:
        with ThreadPoolExecutor(1) as thread:
            list(thread.map(lambda xrun: guard(b"", xrun), xruns))
    return seen, restarts


def test_the_stream_is_restarted_once_when_a_run_of_xruns_is_over():
    assert run([False] * 20 + [True, False, True] + [False] * 30)[1] == [27]


def test_the_thread_is_not_real_time_after_a_start_or_an_xrun(real_time):
    seen, _ = run([False] * 20 + [True] + [False] * 6, [False] * 20)
    assert seen == STARTING + [False] * 7 + STARTING


def test_a_stream_that_never_settles_gets_its_priority_back_and_keeps_it(real_time):
    seen, _ = run(*[[True] + [False] * 9] * 8)
    assert seen == [False] * 50 + [True] * 30
