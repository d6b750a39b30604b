"""Who gets an answer, from the real server on a real port. No service stands behind it."""

import asyncio
import contextlib
import http.client
import json
import os
import pwd
import socket
import ssl
import subprocess
import sys
import threading
from datetime import datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest
from aiohttp import web

from appliance.actions.records import Records
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.core.record_format import FILE
from appliance.dialogue.protocol import Record
from appliance.settings.screen import ScreenSettings
from appliance.web import credentials, guard
from appliance.web.feed import Feed
from appliance.web.listener import Listener
from appliance.web.server import application
from appliance.web.staff import MOST_TRIES, MOST_TRIES_IN_ALL, TRIES_SECONDS, PasswordTries
from scripts.material.chromium import free_port

PASSWORD = "a long password"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")


class Served:
    def __init__(self, **keys):
        self.port = free_port()
        self.settings = SimpleNamespace(**dict(ScreenSettings(port=self.port, **keys)), config=None)

    async def run(self, started):
        self.loop, self.stopping = asyncio.get_running_loop(), asyncio.Event()
        runner = web.AppRunner(application(self.settings), shutdown_timeout=0.01)
        await runner.setup()
        listener = Listener(self.settings, runner.server)
        listener.open()
        started.set()
        await self.stopping.wait()
        await runner.cleanup()

    def ask(self, path, body=None, headers=(), user=None, host="127.0.0.1", tls=None):
        os.seteuid(pwd.getpwnam(user).pw_uid if user else os.getuid())
        try:
            plain = socket.socket()
        finally:
            os.seteuid(os.getuid())
        plain.connect((host, self.port))
        with contextlib.closing(http.client.HTTPConnection(host, self.port)) as connection:
            connection.sock = tls.wrap_socket(plain) if tls else plain
            headers = {"Content-Type": "application/json", **dict(headers)}
            method = "GET" if body is None else "POST"
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def sign_in(self, password=PASSWORD, **how):
        return self.ask("/staff/sign-in", {"password": password}, **how)


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr(credentials, "_ROUNDS", 10)
    running = []

    def start(**keys):
        served, started = Served(**keys), threading.Event()
        running.append((served, threading.Thread(target=asyncio.run, args=(served.run(started),))))
        running[-1][1].start()
        assert started.wait(60)
        return served

    yield start
    for served, thread in running:
        served.loop.call_soon_threadsafe(served.stopping.set)
        thread.join()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_the_services_own_user_needs_no_key(serve):
    served = serve()
    page = served.ask("/")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in page.headers
    assert served.ask("/api/look").status == 200
    assert served.ask("/api/view", headers=UPGRADE).status == 101


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.test:8080"},
        {"Host": "localhost.rebound.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_another_site_gets_nothing(serve, headers):
    served = serve()
    assert served.ask("/api/view", headers=UPGRADE | headers).status == 403
    assert served.ask("/api/touch", {"touch": "stop"}, headers).status == 403


@as_root
def test_another_user_needs_the_key_or_to_be_named(serve):
    served = serve()
    assert served.ask("/api/look", headers=bearer(""), user="nobody").status == 403
    old, key = credentials.screen_key(), credentials.screen_key(renew=True)
    for path in "/api/look", "/%61pi/look":
        assert served.ask(path, headers=bearer(old), user="nobody").status == 403
    assert served.ask("/api/view", headers=UPGRADE, user="nobody").status == 403
    keyed = UPGRADE | {"Sec-WebSocket-Protocol": f"view, {key}"}
    assert served.ask("/api/view", headers=keyed, user="nobody").status == 101
    assert serve(users=["nobody"]).ask("/api/look", user="nobody").status == 200


@as_root
def test_what_root_writes_is_the_services():
    credentials.set_password(PASSWORD)
    os.chown(data_folder() / "screen", 1234, 1234)
    credentials.screen_key()
    assert (data_folder() / "screen" / "key").stat().st_uid == 1234


def test_a_socket_that_was_closed_passes_for_nobodys():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        client = socket.create_connection(listening.getsockname())
        with listening.accept()[0] as accepted:
            ends = {"peername": accepted.getpeername(), "sockname": accepted.getsockname()}
            request = SimpleNamespace(get_extra_info=ends.get)
            assert guard.local_user(request) == os.geteuid()
            client.close()
            assert guard.local_user(request) is None


def test_the_staffs_page_needs_its_password(serve):
    served = serve()
    assert served.sign_in("").status == 403  # none is set
    credentials.set_password(PASSWORD)
    routes = application(served.settings).router.routes()
    for route in (r for r in routes if r.resource.canonical.startswith("/staff/api/")):
        path, body = (
            route.resource.canonical.format(number=1),
            {} if route.method == "POST" else None,
        )
        assert served.ask(path, body, bearer(credentials.screen_key())).status == 401
    first, second = (json.loads(served.sign_in().text)["token"] for _ in range(2))
    assert served.ask("/staff/api/sign-out", {}, bearer(first)).status == 200
    assert not credentials.is_signed_in(first) and credentials.is_signed_in(second)
    stored = [path for path in (data_folder() / "screen").rglob("*") if path.is_file()]
    assert not any(s in f"{p} {p.read_text()}" for p in stored for s in (PASSWORD, second))
    assert {path.stat().st_mode & 0o777 for path in stored} == {0o600}
    credentials.set_password(PASSWORD)
    assert not credentials.is_signed_in(second)


def test_newer_records_do_not_push_a_waiting_one_out_of_the_inbox(serve):
    with contextlib.closing(Records(data_folder() / FILE)) as records:
        for minute, form in enumerate(["emergency", *[""] * 300, "order"]):
            at = datetime(2030, 1, 1) + timedelta(minutes=minute)
            records.begin(Record(str(minute), at, form, "", "running", {}), True, str(minute))
    served = serve()
    credentials.set_password(PASSWORD)
    token = json.loads(served.sign_in().text)["token"]
    inbox = json.loads(served.ask("/staff/api/records", headers=bearer(token)).text)
    assert [row["form"] for row in inbox] == ["emergency", "order"]


def test_a_password_has_few_tries(serve):
    served = serve()
    credentials.set_password(PASSWORD)
    assert {served.sign_in("wrong").status for _ in range(MOST_TRIES)} == {401}
    assert served.sign_in().status == 429
    tries = PasswordTries()
    waits = [tries.count(source, 0) for source in range(MOST_TRIES_IN_ALL + 1)]
    assert waits == [0] * MOST_TRIES_IN_ALL + [TRIES_SECONDS]
    assert not tries.count(0, TRIES_SECONDS)


@as_root
def test_the_kiosks_browser_has_no_staffs_page(serve, monkeypatch):
    monkeypatch.setattr(guard, "KIOSK_USER", "nobody")
    served = serve()
    credentials.set_password(PASSWORD)
    assert served.ask("/api/look", user="nobody").status == 200
    assert served.ask("/staff", user="nobody").status == served.sign_in(user="nobody").status == 404


def test_off_loopback_it_takes_tls_and_the_key(serve):
    own = (a for each in psutil.net_if_addrs().values() for a in each if a.family == socket.AF_INET)
    host = next((a.address for a in own if not guard.is_loopback(a.address)), None)
    if host is None:
        pytest.skip("this machine has no address but loopback")
    with pytest.raises(ConnectionRefusedError):
        serve().ask("/", host=host)
    served = serve(host=host)
    tls = ssl.create_default_context(cafile=credentials.own_certificate())
    tls.check_hostname, key = False, bearer(credentials.screen_key())
    moved = served.ask("/api/look", headers=key, host=host)
    assert moved.headers["Location"] == f"https://{host}:{served.port}/api/look"
    assert served.ask("/api/look", headers={"Host": "localhost"}, host=host, tls=tls).status == 403
    assert served.ask("/api/look", headers=key, host=host, tls=tls).status == 200
    assert served.ask("/api/look").status == 200


def test_a_bad_certificate_is_named(tmp_path):
    (tmp_path / "site.pem").write_text("none")
    with pytest.raises(ApplianceError, match=r"site\.pem \(no PEM certificate"):
        credentials.tls_context(tmp_path / "site.pem", None)


def test_a_page_that_has_stopped_reading_gets_only_the_latest():
    async def follow():
        feed = Feed()
        feed.update({"menu": ["soup"], "reply": ""})
        page = feed.changes()
        await anext(page)
        for number in range(1000):
            feed.update({"reply": str(number)})
        return await anext(page)

    assert asyncio.run(follow()) == {"reply": "999"}


def test_the_server_imports_nothing_heavy():
    script = "import sys, appliance.web.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pydantic", "httpx"} & set(loaded)
