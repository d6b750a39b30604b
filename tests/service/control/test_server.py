import contextlib
import json
import os
import select
import socket
import stat
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from appliance.core.errors import ApplianceError
from appliance.core.events import ChildOutput, OverlapJudged, WordStarted
from appliance.core.paths import data_folder
from appliance.service.control import client, server
from appliance.service.control.address import SOCKET_FILE, file_address
from appliance.service.control.server import ControlServer
from scripts.material.made_events import made


def refuse():
    raise ApplianceError("no card: plug it in")


HANDLERS = {"status": lambda: {"floor": "idle"}, "lend": lambda: None, "refuse": refuse}


@pytest.fixture
def control():
    with contextlib.closing(ControlServer(dict(HANDLERS))) as control:
        yield control


def serve_until(control, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        select.select([control], (), (), 0.005)
        control.serve()


def served(control, call, *arguments):
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(call, *arguments)
        serve_until(control, future.done)
    return future.result()


def connected(sent=b""):
    connection = socket.socket(socket.AF_UNIX)
    with file_address(data_folder()) as address:
        connection.connect(address)
    connection.sendall(sent)
    return connection


def test_answers_and_refusals_reach_the_client(control):
    assert served(control, client.ask, "status") == {"floor": "idle"}
    with pytest.raises(ApplianceError, match=r"^no card: plug it in$"):
        served(control, client.ask, "refuse")


def test_a_slow_answer_holds_nobody_up():
    later = Future()
    control = ControlServer(HANDLERS | {"reload": lambda: later})
    with contextlib.closing(control), connected(b'{"request": "reload"}\n') as waiting:
        assert served(control, client.ask, "status")
        later.set_result({"taken": []})
        assert served(control, waiting.recv, 100) == b'{"taken": []}\n'


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"status\n", "not a request"),
        (b"\xff\n", "not a request"),
        (b"[" * 50_000 + b"\n", "not a request"),
        (b'{"request": "dance"}\n', "knows no request"),
        (b'{"request": "status", "colour": 1}\n', "check its arguments"),
        (b" " * 70_000, "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_request_is_refused_and_the_next_is_served(control, sent, cause):
    with connected(sent) as connection:
        assert cause in json.loads(served(control, connection.recv, 1000))["error"]
    assert served(control, client.ask, "status")


def test_silent_clients_are_sent_away(control, monkeypatch):
    monkeypatch.setattr(server, "REQUEST_SECONDS", 0.01)
    with connected() as connection:
        assert served(control, connection.recv, 100) == b""


def test_a_stalled_watcher_is_dropped_and_a_reading_one_misses_nothing(control):
    with connected(b'{"request": "watch"}\n') as stalled:
        events = client.events()
        assert served(control, next, events)["status"] == {"floor": "idle"}
        for index in range(2000):
            control.observe(WordStarted(1, index, "x" * 500))
            assert next(events)["index"] == index
        assert stalled.makefile("rb").read().count(b"\n") < 1000
    events.close()
    serve_until(control, lambda: not control.watched)


def test_events_have_unix_times_and_nothing_of_a_childs_output(control):
    events = client.events()
    served(control, next, events)
    control.observe(ChildOutput("anything"))
    now = time.monotonic()
    control.observe(made(OverlapJudged, time=now, onset=now - 100, words="Stop"))
    times = {"time": pytest.approx(time.time(), abs=30)}
    times["onset"] = pytest.approx(time.time() - 100, abs=30)
    wanted, sent = {"event": "overlap", "words": "Stop", **times}, next(events)
    assert {key: sent[key] for key in wanted} == wanted


def test_one_client_at_a_time_has_the_card_for_as_long_as_it_stays(control):
    with contextlib.ExitStack() as loan:
        assert served(control, loan.enter_context, client.borrowed_card())
        with pytest.raises(ApplianceError, match="borrowed"):
            served(control, client.ask, "lend")
        assert control.lent
    serve_until(control, lambda: not control.lent)


def test_with_no_service_there_is_nothing_to_borrow():
    with client.borrowed_card() as lent:
        assert not lent and not client.is_running()


def test_a_service_that_hangs_is_told_from_one_that_is_gone(control):
    with pytest.raises(client.NoAnswer):
        client.ask("status", timeout=0.01)


def test_the_socket_is_closed_to_other_users(control, monkeypatch):
    assert stat.S_IMODE((data_folder() / SOCKET_FILE).stat().st_mode) & 0o077 == 0
    monkeypatch.setattr(server, "peer_user", lambda _: os.geteuid() + 1)
    with pytest.raises(ApplianceError, match="another user"):
        served(control, client.ask, "status")


def test_the_socket_of_a_killed_service_is_replaced():
    script = "import socket, os; s = socket.socket(1); s.bind('control.sock'); os.kill(0, 9)"
    subprocess.run([sys.executable, "-S", "-c", script], cwd=data_folder(), process_group=0)
    assert (data_folder() / SOCKET_FILE).exists() and not client.is_running()
    with contextlib.closing(ControlServer(HANDLERS)) as control:
        assert served(control, client.ask, "status")
    assert not (data_folder() / SOCKET_FILE).exists()


def test_a_second_service_leaves_the_first_its_socket(control):
    with contextlib.closing(ControlServer({})) as second:
        assert "another appliance" in second.problem
    assert served(control, client.ask, "status")


def test_a_deleted_socket_is_made_again(monkeypatch):
    monkeypatch.setattr(server, "_RECHECK_SECONDS", 0)
    with contextlib.closing(ControlServer(HANDLERS)) as control:
        (data_folder() / SOCKET_FILE).unlink()
        control.serve()
        assert served(control, client.ask, "status")


@pytest.mark.parametrize(
    "folder", ["long " * 50, "file/cannot be made"], ids=["long", "unwritable"]
)
def test_any_data_folder_will_do(folder, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("APPLIANCE_DATA", str(tmp_path / folder))
    with contextlib.closing(ControlServer(HANDLERS)) as control:
        assert served(control, client.ask, "status")
