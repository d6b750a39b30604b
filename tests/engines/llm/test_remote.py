import contextlib
import json
import select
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
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.reasoning_content %}<think>\n{{ m.reasoning_content }}\n</think>\n\n{% endif %}"
    "{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)


def events(*deltas, finish="stop"):
    deltas = [d if isinstance(d, dict) else {"content": d} for d in (None, *deltas)]
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"delta": {}, "finish_reason": finish}]})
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
        self.answer(*(server.refusal(body) or (server.status, server.body)))

    def do_GET(self):
        self.answer(200, {"data": [{"id": name} for name in self.server.models]})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = [], 200, events("It is", " Rome.")
        server.hangs, server.asked, server.hung_up = False, threading.Event(), threading.Event()
        server.refusal, server.models = lambda _: None, []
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
    model._trial.result()
    assert ask(model) == "It is Rome."
    trial, (sent_to, key, body) = server.requests
    assert "Italy" not in str(trial)
    assert (sent_to, key, body["model"]) == ("/v1/chat/completions", "Bearer secret", "big")
    assert body["messages"] == [{"role": "system", "content": "Be brief."}, QUESTION[0]._asdict()]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (401, b"", "401: check .llm. key_file"),
        (307, b"", "answered 307"),
        (200, b"<html></html>", "sent no stream"),
        (
            200,
            b'data: {"choices": [{"delta": {"content": "Hm, so."}}]}\n\n',
            "hung up in mid-reply",
        ),
        (200, b'data: {"error": "busy"}\n\n', r"sent an error.*\(busy\)"),
        (503, {"error": {"message": "Loading model"}}, r"503 \(Loading model\): wait"),
        (500, {"error": "out of\nmemory"}, r"500 \(out of memory\)"),
        (500, {"detail": "bad: 'What is the capital of Italy?'"}, r"500 \(bad: '\): check"),
        (502, b"<html>Bad Gateway</html>", "502: check"),
        (200, events("<think>Hm, so", finish="length"), "only thoughts"),
        (200, events("Hm, so", finish="length"), "only thoughts"),
    ],
)
def test_a_wrong_answer_is_named(server, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(ApplianceError, match=message):
        ask(connect(server.url))
    assert len(server.requests) == 1


def test_a_thought_among_typed_parts_is_not_spoken(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    server.body = events([thought], [{"type": "text", "text": "It is"}], " Rome.")
    assert ask(connect(server.url)) == "It is Rome."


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


@pytest.mark.parametrize(
    "thought",
    [
        [{"reasoning_content": "Hm, Italy."}],
        [{"reasoning": "Hm, Italy.", "content": ""}],
        ["<th", "ink>Hm, Italy.</", "think", ">\n\n"],
        ["Hm, Italy. " * 100, "</th", "ink>\n\n"],
    ],
)
def test_thoughts_are_asked_not_to_come_and_are_never_spoken(server, thought):
    server.body, model = events(*thought, "It is", " Rome."), connect(server.url)
    assert [ask(model), ask(model)] == ["It is Rome."] * 2
    body = server.requests[0][2]
    assert body["reasoning_effort"] == "none"
    assert body["chat_template_kwargs"]["enable_thinking"] is False


def test_a_model_that_takes_anothers_place_is_not_trusted_with_its_habits(server):
    model = connect(server.url)
    assert ask(model) == "It is Rome."
    thinking = events("Hm, Italy.", "</think>", "It is Rome.")
    server.body = thinking.replace(b'{"choices"', b'{"model": "other", "choices"')
    assert ask(model) == "It is Rome."


def test_once_the_model_is_known_not_to_think_its_words_are_not_held(server):
    model = connect(server.url)
    model.try_out().result()
    assert [piece for piece in model._pieces(QUESTION) if piece] == ["It is", " Rome."]


@pytest.mark.parametrize(
    ("field", "status", "complaint", "kept"),
    [
        ("reasoning_effort", 400, "reasoning_effort should be 'low'", "chat_template_kwargs"),
        ("chat_template_kwargs", 422, "Unknown: chat_template_kwargs", "reasoning_effort"),
        ("reasoning_effort", 400, 'invalid think value "none" for this model', "max_tokens"),
        ("max_tokens", 400, "'max_tokens' is not supported with this model", "reasoning_effort"),
    ],
)
def test_a_field_that_the_server_refuses_is_left_out(server, field, status, complaint, kept):
    server.refusal = lambda body: field in body and (status, {"error": {"message": complaint}})
    model = connect(server.url)
    assert [ask(model), ask(model)] == ["It is Rome."] * 2
    assert len(server.requests) == 3 and kept in server.requests[-1][2]


def test_a_server_that_needs_a_models_name_gets_that_of_its_only_one(server):
    server.refusal = lambda body: "model" not in body and (400, {"error": "model is required"})
    server.models = ["qwen3:latest", "gemma3:1b"]
    model = connect(server.url)
    with pytest.raises(ApplianceError, match='remote_model to one of "qwen3:latest", "gemma3:1b"'):
        ask(model)
    server.models.pop()
    assert ask(model) == "It is Rome."
    assert server.requests[-1][2]["model"] == "qwen3:latest"


def test_a_load_that_stops_when_the_client_hangs_up_is_seen_through(server, monkeypatch):
    loaded, answer = threading.Event(), Handler.answer

    def load_first(handler, *reply):
        if loaded.is_set() or not select.select([handler.connection], [], [], 1.5)[0]:
            loaded.set()
            answer(handler, *reply)

    monkeypatch.setattr(Handler, "answer", load_first)
    model = connect(server.url, timeout_s=0.5)
    with pytest.raises(ApplianceError, match="said nothing"):
        ask(model)
    assert loaded.wait(20)
    model.try_out().result()
    assert ask(model) == "It is Rome."


@pytest.mark.parametrize("url", ["host:8080", "ftp://host", "http://host:x", "http://a:b@host"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(ValueError, match="url"):
        LlmSettings(url=url)


@contextlib.contextmanager
def llama_server(*options):
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp's server is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = ["llama-server", "-m", locate("smollm2-360m"), "--host", "127.0.0.1"]
    command += ["--port", str(port), "-c", "512", "-t", "1", "--log-disable", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while not is_healthy(url):
                assert process.poll() is None
                time.sleep(0.1)
            yield connect(url, timeout_s=60, temperature=0, reply_words=5)
        finally:
            process.kill()


def test_a_real_llama_cpp_server_is_told_not_to_think(tmp_path):
    (tmp_path / "template").write_text(CHATML + "{% if enable_thinking %}<think>\n{% endif %}")
    with llama_server("--jinja", "--chat-template-file", tmp_path / "template") as model:
        model.try_out().result()
        cancelled = model.reply([Message("user", "Tell me a story.")])
        assert next(filter(None, cancelled))
        cancelled.close()
        assert "Rome" in ask(model)
    with pytest.raises(ApplianceError, match="the language model at"):
        ask(model)


def test_a_real_llama_cpp_server_that_thinks_anyway(tmp_path):
    """The template opens the thought, and a grammar has the model go on with it and close it."""
    (tmp_path / "template").write_text(CHATML + "<think>\n")
    grammar = r'root ::= "Hm, Italy.\n</think>\n\nIt is Rome."'
    options = "--chat-template-file", tmp_path / "template", "--reasoning-format", "none"
    with llama_server("--jinja", "--grammar", grammar, *options) as model:
        assert [ask(model), ask(model)] == ["It is Rome."] * 2


def is_healthy(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
