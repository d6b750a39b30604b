import json
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from appliance.core.errors import ApplianceError
from appliance.engines.llm import Message
from appliance.engines.llm.opening import open_language_model
from appliance.models import locate
from appliance.settings.llm import LlmSettings

QUESTION = [Message("user", "What is the capital of Italy?")]


def events(*texts):
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in (None, *texts)]
    lines = [f"data: {json.dumps(chunk)}" for chunk in [*chunks, {"choices": []}]]
    return "\n\n".join([": comment", *lines, "data: [DONE]", ""]).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body))
        if server.hangs:
            server.asked.set()
            self.rfile.read(1)
            server.hung_up.set()
            return
        self.send_response(server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = [], 200, events("It is", " Rome.")
        server.hangs, server.asked, server.hung_up = False, threading.Event(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def connect(url, **settings):
    return open_language_model(LlmSettings(url=url, model="absent", **settings), "Be brief.")


def ask(model):
    return "".join(model.reply(QUESTION))


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_request_goes_straight_to_the_endpoint(server, tmp_path, monkeypatch, path):
    monkeypatch.setenv("http_proxy", server.url)  # a proxy would be sent the whole address
    monkeypatch.setenv("no_proxy", "")
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbfsecret\r\n")
    model = connect(server.url + path, key_file=tmp_path / "key", remote_model="big")
    list(model.prepare(QUESTION))
    assert ask(model) == "It is Rome."
    ((sent_to, key, body),) = server.requests
    assert (sent_to, key, body["model"]) == ("/v1/chat/completions", "Bearer secret", "big")
    assert body["messages"] == [{"role": "system", "content": "Be brief."}, QUESTION[0]._asdict()]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (401, b"", "401: check .llm. key_file"),
        (307, b"", "answered 307"),
        (200, b"<html></html>", "sent no reply"),
        (200, b'data: {"error": "busy"}\n\n', "sent an error"),
    ],
)
def test_a_wrong_answer_is_named(server, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(ApplianceError, match=message):
        ask(connect(server.url))
    assert len(server.requests) == 1


def test_a_closed_port_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ApplianceError, match="cannot be reached"):
            ask(connect(f"http://127.0.0.1:{unused.getsockname()[1]}"))


def test_cancelling_before_the_first_byte_hangs_up(server):
    server.hangs = True
    reply = connect(server.url, timeout_s=100).reply(QUESTION)
    assert next(reply) == ""
    assert server.asked.wait(20)
    reply.close()
    assert server.hung_up.wait(20)


def test_after_a_timeout_turns_fail_early_until_it_is_back(server):
    server.hangs = True
    model = connect(server.url, timeout_s=2)
    with pytest.raises(ApplianceError, match="said nothing for 2 s"):
        ask(model)
    with pytest.raises(ApplianceError, match="still not answering"):
        ask(model)
    server.hangs = False
    assert ask(model) == "It is Rome."


@pytest.mark.parametrize("url", ["host:8080", "ftp://host", "http://host:x", "http://a:b@host"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(ValueError, match="url"):
        LlmSettings(url=url)


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama.cpp's server is not installed")
def test_a_real_llama_cpp_server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = ["llama-server", "-m", locate("smollm2-360m"), "--host", "127.0.0.1"]
    command += ["--port", str(port), "-c", "512", "-t", "1", "--log-disable"]
    model = connect(url, timeout_s=60, temperature=0, reply_words=5)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while not is_healthy(url):
                assert process.poll() is None
                time.sleep(0.1)
            cancelled = model.reply([Message("user", "Tell me a story.")])
            assert next(filter(None, cancelled))
            cancelled.close()
            assert "Rome" in ask(model)
        finally:
            process.kill()
    with pytest.raises(ApplianceError, match="the language model at"):
        ask(model)


def is_healthy(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
