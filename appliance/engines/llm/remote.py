"""A language model behind an OpenAI-compatible endpoint."""

import asyncio
import json
import queue
import ssl
import threading
import time
import weakref
from collections.abc import AsyncGenerator, Generator, Sequence
from concurrent.futures import Future
from contextlib import aclosing
from pathlib import Path

import httpx

from appliance.core.errors import ApplianceError
from appliance.engines.llm import Message
from appliance.engines.llm.reply_text import conversation, most_tokens, shaped
from appliance.settings.llm import LlmSettings

_POLL_S = 0.01
_PATIENCE_WHILE_DOWN_S = 0.5
_LONGEST_TURN = 4000  # characters
_CURES = {
    401: "check [llm] key_file",
    403: "check [llm] key_file",
    404: "check [llm] url and remote_model",
}


class RemoteModel:
    """Streams replies from the endpoint, on its own thread so that a wait can be cancelled.

    After a failure a turn waits only briefly, while a trial request with the full time limit finds
    out whether the endpoint is back.
    """

    def __init__(self, settings: LlmSettings, prompt: str) -> None:
        self._settings = settings
        self._prompt = prompt
        url = httpx.URL(settings.url)
        base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url = url.copy_with(path=f"{base}/chat/completions")
        self._name = f"the language model at {url.netloc.decode()}"
        key = _read_key(settings.key_file) if settings.key_file else ""
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            verify=ssl.create_default_context(),
            trust_env=False,
            timeout=None,
        )
        self._down = False
        self._probe: Future[None] | None = None
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="endpoint", daemon=True).start()
        weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop)

    def prepare(self, messages: Sequence[Message]) -> Generator[None, None, None]:
        """Sends none of the conversation. An endpoint that was down is tried in the meantime."""
        if self._down and (self._probe is None or self._probe.done()):
            self._probe = self._start([Message("user", "Hello.")], 1, queue.SimpleQueue())
        yield from ()

    def reply(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        return shaped(self._pieces(messages), self._settings.reply_words)

    def _pieces(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        pieces: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        request = self._start(messages, most_tokens(self._settings.reply_words), pieces)
        give_up = time.monotonic() + _PATIENCE_WHILE_DOWN_S
        try:
            while (piece := _poll(pieces)) is not None:
                if self._down and time.monotonic() > give_up:
                    for _ in self.prepare(messages):
                        pass
                    raise ApplianceError(f"{self._name} is still not answering: check its server")
                yield piece
            request.result()
        finally:
            request.cancel()  # which closes the connection, and so stops the server's work

    def _start(
        self, messages: Sequence[Message], tokens: int, pieces: queue.SimpleQueue[str | None]
    ) -> Future[None]:
        instructions, turns = conversation(messages, self._prompt)
        body: dict[str, object] = {
            "messages": [
                {"role": "system", "content": instructions},
                *({"role": role, "content": text[-_LONGEST_TURN:]} for role, text in turns),
            ],
            "stream": True,
            "max_tokens": tokens,
            "temperature": self._settings.temperature,
        }
        if self._settings.remote_model:
            body["model"] = self._settings.remote_model
        return asyncio.run_coroutine_threadsafe(self._request(body, pieces), self._loop)

    async def _request(self, body: object, pieces: queue.SimpleQueue[str | None]) -> None:
        limit = self._settings.timeout_s
        try:
            async with asyncio.timeout(limit) as timeout, aclosing(self._stream(body)) as stream:
                async for piece in stream:
                    self._down = False
                    timeout.reschedule(self._loop.time() + limit)
                    pieces.put(piece)
        except ApplianceError:
            self._down = False  # it answered, if wrongly: asking again costs no waiting
            raise
        except TimeoutError:
            self._down = True
            raise ApplianceError(
                f"{self._name} said nothing for {limit:g} s: "
                "check its server, or raise [llm] timeout_s"
            ) from None
        except httpx.HTTPError as error:
            self._down = True
            raise ApplianceError(
                f"{self._name} cannot be reached ({str(error) or type(error).__name__}): "
                "check its server and [llm] url"
            ) from None
        finally:
            pieces.put(None)

    async def _stream(self, body: object) -> AsyncGenerator[str, None]:
        answered = False
        async with self._client.stream("POST", self._url, json=body) as response:
            if not response.is_success:
                cure = _CURES.get(response.status_code, "check [llm] url, and its server's log")
                raise ApplianceError(f"{self._name} answered {response.status_code}: {cure}")
            async for line in response.aiter_lines():
                data = line.removeprefix("data:").strip()
                if line.startswith("data:") and data != "[DONE]" and (text := self._content(data)):
                    answered = True
                    yield text
        if not answered:
            raise ApplianceError(f"{self._name} sent no reply: check [llm] url and remote_model")

    def _content(self, data: str) -> str:
        try:
            return "".join(c["delta"].get("content") or "" for c in json.loads(data)["choices"])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ApplianceError(
                f"{self._name} sent an error in place of a reply: see its server's log"
            ) from None


def _poll(pieces: queue.SimpleQueue[str | None]) -> str | None:
    try:
        return pieces.get(timeout=_POLL_S)
    except queue.Empty:
        return ""


def _read_key(path: Path) -> str:
    try:
        key = path.read_text("utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise ApplianceError(f"{path}: {error.strerror}: correct [llm] key_file") from error
    if not (key and key.isascii() and key.isprintable()):
        raise ApplianceError(f"{path} holds no key: save the key alone in it, as one line of UTF-8")
    return key
