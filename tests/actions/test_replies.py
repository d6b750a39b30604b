"""What cannot be shown to have worked is not told as done: real programs, and a real server."""

import json
import sys
import threading
import time
import tomllib
import tracemalloc
from contextlib import closing
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from appliance.actions import ActionRunner
from appliance.actions import runner as runner
from appliance.actions.command import run_command
from appliance.actions.ledger import Ledger
from appliance.actions.replies import LARGEST_REPLY, payload
from appliance.cli.records.reader import RecordFilter, record_book
from appliance.dialogue.protocol import Commit, Record, Run
from appliance.settings import Settings
from appliance.settings.actions import Action

NOW = datetime(2030, 3, 4, 10)
COMMIT = Commit(Record("1", NOW, "order", "act", "running", {"error": "paper jam"}))
LOOK_UP = Run("1", NOW, "act", {"time": "19:00"}, False)
QUESTION = Run("1", NOW, "act", {"text": "How warm is it?"}, False)
LOOKED_UP = """[[form]]
name = "booking"
ask = "A table"
slot = [{ name = "time", type = "time", lookup = "act" }]"""
TRACEBACK = 'Traceback (most recent call last):\n  File "x.py", line 1\nKeyError: 3'
LOGIN = '<!DOCTYPE html><html><form><input type="password"></form></html>'
NUMBER = "You are number {result}."


def outcome_of(request, agent, **action):
    action["effect"] = "binding" if request.irreversible else "read-only"
    settings = Settings.model_validate(tomllib.loads(agent) | {"action": {"act": action}})
    results = []
    with closing(ActionRunner(settings, results.append, rehearse=False)) as desk:
        desk.carry_out(request)
    (result,) = results
    return result


def commit(done="Booked.", **action):
    form = f'[[form]]\nname = "order"\nask = "Tea"\naction = "act"\ndone = "{done}"\n'
    result = outcome_of(COMMIT, form + 'slot = [{ name = "error", type = "text" }]', **action)
    with record_book() as book:
        (row,) = book.rows(RecordFilter())
    assert row["status"] == result.outcome.replace("done", "committed")
    return result


def prints(text, status=0):
    return ["sh", "-c", f'printf %s "$0"; exit {status}', text]


@pytest.fixture
def answering():
    """Gives the address of a server that replies with this status and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, body, missing = self.server.reply
            self.send_response(status)
            self.send_header("Content-Length", len(body) + missing)
            self.end_headers()
            self.wfile.write(body.encode())

    def answering(status, body, missing=0):
        server.reply = status, body, missing
        return f"http://127.0.0.1:{server.server_port}/"

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield answering
        server.shutdown()


@pytest.mark.parametrize(
    "output",
    [
        *("", TRACEBACK, '{"error": "db down"}', "{}", "[]", "null", "sure", LOGIN, '{"ok": tr'),
        *('{"ok": null}', '{"ok": "maybe"}', '{"ok": false, "error": "db down"}'),
        '{"say": "Seven is free."}',
    ],
)
def test_a_look_up_with_no_verdict_has_failed(output):
    assert outcome_of(LOOK_UP, LOOKED_UP, command=prints(output)).outcome == "failed"


@pytest.mark.parametrize(
    ("output", "result", "refused"),
    [
        ('{"ok": true}\n', "", False),
        ('\ufeff{"ok": true, "error": null}', "", False),
        ('{"ok": false}', "", True),
        ('{"ok": "false"}', "", True),
        ('{"table": {"ok": true}}', "table", False),
        ('{"free": true}', "free", False),
        ('{"free": false}', "free", True),
    ],
)
def test_a_look_ups_verdict_is_taken(output, result, refused):
    found = outcome_of(LOOK_UP, LOOKED_UP, command=prints(output), result=result)
    assert (found.outcome, found.refused) == ("done", refused)


@pytest.mark.parametrize(
    ("body", "done", "result", "outcome"),
    [
        (LOGIN, NUMBER, "order.number", "unknown"),
        ("", "Booked.", "order.number", "unknown"),
        ('{"order": {}}', "Booked.", "order.number", "unknown"),
        ('{"order": {"number": ""}}', NUMBER, "order.number", "unknown"),
        ('{"order": {"number": 0}}', NUMBER, "order", "unknown"),
        ('{"status": "error", "message": "no"}', NUMBER, "message", "unknown"),
        ("", NUMBER, "", "unknown"),
        ("<html><p>Thank you</p></html>", NUMBER, "", "unknown"),
        (LOGIN, "Booked.", "", "unknown"),
        ("<html><title>Guest Wi-Fi: Sign in</title>", "Booked.", "", "unknown"),
        ('{"error": "db down"}', "Booked.", "", "unknown"),
        ('{"errors": [{"message": "no"}], "data": null}', "Booked.", "", "unknown"),
        (TRACEBACK, "Booked.", "", "unknown"),
        ("ERROR: no paper", NUMBER, "", "unknown"),
        ('connecting\n{"ok": false}', "Booked.", "", "unknown"),
        ('{"success": false}', "Booked.", "", "failed"),
        ('{"order": {"number": 0}}', NUMBER, "order.number", "done"),
        ("", "Booked.", "", "done"),
        ("", "Booked.[ You are number {result}.]", "", "done"),
        ("<html><p>Thank you</p></html>", "Booked.", "", "done"),
        ('{"id": 7, "error": null, "errors": []}', "Booked.", "", "done"),
        ('{"id": 7, "error": "paper jam"}', "Booked.", "", "done"),  # what it was sent
        ("Printed with no errors", "Booked.", "", "done"),
    ],
)
def test_a_good_status_is_not_enough(answering, body, done, result, outcome):
    found = commit(done, url=answering(200, body), result=result)
    assert found.outcome == outcome
    assert found.text == "" or outcome == "done"


def test_a_reply_that_breaks_off_is_unknown(answering):
    assert commit(NUMBER, url=answering(200, "4", missing=1)).outcome == "unknown"


@pytest.mark.parametrize(
    ("say", "output", "outcome", "text"),
    [
        ("It is {result} degrees.", "", "failed", ""),
        ("It is {result} degrees.", TRACEBACK, "failed", ""),
        ("{result}", '{"error": "no probe"}', "failed", ""),
        ("{result}", "<html>21</html>", "failed", ""),
        ("It is warm.", '{"ok": false, "say": "No probe."}', "failed", "No probe."),
        ("{result}", '{"ok": false, "say": "No probe."}', "done", "No probe."),
        ("{result}", '{"status": "error", "say": "It has jammed."}', "done", "It has jammed."),
        ("It is {result} degrees.", "21\n", "done", "21"),
        ("It is warm.", "", "done", ""),
    ],
)
def test_an_answer_is_given_only_with_what_it_needs(say, output, outcome, text):
    agent = f'[[answer]]\nask = "How warm?"\nsay = "{say}"\naction = "act"'
    found = outcome_of(QUESTION, agent, command=prints(output))
    assert (found.outcome, found.text) == (outcome, text)


@pytest.mark.parametrize(
    ("status", "body", "outcome", "text"),
    [
        (409, '{"say": "It is sold out."}', "failed", "It is sold out."),
        (422, '{"ok": false, "say": "Too many."}', "failed", "Too many."),
        (403, "Forbidden", "failed", ""),
        (500, '{"say": "Try again."}', "unknown", ""),
    ],
)
def test_a_servers_reason_for_refusing_is_passed_on(answering, status, body, outcome, text):
    found = commit(NUMBER, url=answering(status, body), result="order.number")
    assert (found.outcome, found.text) == (outcome, text)


def test_a_programs_reason_for_refusing_is_passed_on():
    found = commit(command=prints('{"say": "No paper."}', status=3))
    assert (found.outcome, found.text) == ("failed", "No paper.")


def test_a_look_up_may_refuse_with_a_conflict(answering):
    url = answering(409, '{"say": "Full.", "offer": ["20:00"]}')
    found = outcome_of(LOOK_UP, LOOKED_UP, url=url)
    assert (found.refused, found.text, found.offers) == (True, "Full.", ("20:00",))
    assert outcome_of(LOOK_UP, LOOKED_UP, url=answering(401, '{"ok": false}')).outcome == "failed"


def test_a_flood_of_output_is_cut_and_never_stored():
    flood = "import os, stat\nfor _ in range(100): print('x' * 10**6)\n"
    flood += "assert stat.S_ISFIFO(os.fstat(1).st_mode)"
    tracemalloc.start()
    reply = run_command(Action(command=(sys.executable, "-c", flood), timeout_s=60), b"{}", "key")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (reply.outcome, len(reply.body)) == ("done", LARGEST_REPLY)
    assert peak < 10 * LARGEST_REPLY


def test_output_with_no_end_meets_the_time_limit():
    assert commit(command=["yes"], timeout_s=0.2).outcome == "unknown"


def test_a_child_in_the_background_is_neither_waited_for_nor_killed(tmp_path):
    later = f"until [ -d {tmp_path}/go ]; do sleep 0.01; done; echo more; mkdir {tmp_path}/lived"
    found = commit(NUMBER, command=["sh", "-c", f"({later}) & echo 12"], timeout_s=60)
    (tmp_path / "go").mkdir()
    assert (found.outcome, found.text) == ("done", "12")
    deadline = time.monotonic() + 60
    while not (tmp_path / "lived").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("error", [ValueError, MemoryError, SystemExit])
@pytest.mark.parametrize(
    ("owner", "name"),
    [(runner, "payload"), (runner, "run_command"), (runner, "judge"), (Ledger, "begin")],
)
def test_whatever_raises_there_is_one_result(monkeypatch, owner, name, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(owner, name, fail)
    assert outcome_of(COMMIT, "", command=["true"]).outcome == "unknown"


@pytest.mark.parametrize(
    ("body", "sent"),
    [
        (None, {"drink": "latte", "stated_restrictions": "no soy"}),
        ({"item": "{drink}"}, {"item": "latte", "stated_restrictions": "no soy"}),
        ({"notes": ["Mind: {stated_restrictions}"]}, {"notes": ["Mind: no soy"]}),
    ],
)
def test_a_stated_restriction_reaches_the_action_whatever_its_body(body, sent):
    action = Action(command=("cat",), body=body)
    assert json.loads(payload(action, {"drink": "latte", "stated_restrictions": "no soy"})) == sent
    assert "stated_restrictions" not in json.loads(payload(action, {"drink": "latte"}))
