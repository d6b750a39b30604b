"""A language model behind an OpenAI-compatible endpoint."""

import asyncio
import math
import queue
import threading
import time
import weakref
from collections.abc import AsyncGenerator, Generator, Sequence
from concurrent.futures import Future
from contextlib import aclosing

import httpx

from appliance.core.errors import ApplianceError
from appliance.engines.llm import Message
from appliance.engines.llm.endpoint import Endpoint
from appliance.engines.llm.reply_text import conversation, most_tokens, shaped
from appliance.engines.llm.thoughts import ThoughtFilter
from appliance.settings.llm import LlmSettings

_POLL_S = 0.01
_PATIENCE_WHILE_DOWN_S = 0.5
_LONGEST_LOAD_S = 180
_LONGEST_THOUGHT_S = 20  # the floor takes 30 s without progress for a fault
_STAYS_LOADED_S = 240  # Ollama unloads a model after five idle minutes
_LONGEST_TURN = 4000  # characters
_TOKEN = 8  # characters, generously
_TRIAL = (Message("system", "Reply with one word."), Message("user", "Say OK."))

Pieces = queue.SimpleQueue[str | None]


class RemoteModel:
    """Streams replies from the endpoint, on its own thread so that a wait can be cancelled.

    A trial request, which no visitor waits for, goes out at the start, after an idle spell and
    after a failure. It has the model loaded, which Ollama gives up when a client hangs up, and it
    shows how the model marks its thoughts. While the endpoint is down, a turn waits only briefly.
    """

    def __init__(self, settings: LlmSettings, prompt: str) -> None:
        self._settings = settings
        self._prompt = prompt
        self._endpoint = Endpoint(settings)
        self._name = self._endpoint.name
        self._down = False
        self._model = ""  # that last replied
        self._starts_in_thought: bool | None = None
        self._trial: Future[None] | None = None
        self._next_trial = 0.0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="endpoint", daemon=True).start()
        weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop)

    def prepare(self, messages: Sequence[Message]) -> Generator[None, None, None]:
        """Sends none of the conversation."""
        if self._down or time.monotonic() > self._next_trial:
            self.try_out()
        yield from ()

    def try_out(self) -> Future[None]:
        """The trial request that is under way, or a new one."""
        if self._trial is None or self._trial.done():
            self._trial = self._start(_TRIAL, _LONGEST_LOAD_S, queue.SimpleQueue())
        return self._trial

    def reply(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        return shaped(self._pieces(messages), self._settings.reply_words)

    def _pieces(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        instructions, turns = conversation(messages, self._prompt)
        turns = [Message(role, text[-_LONGEST_TURN:]) for role, text in turns]
        pieces: Pieces = queue.SimpleQueue()
        limit = self._settings.timeout_s
        # The request that finds it down reports its own cause.
        give_up = time.monotonic() + _PATIENCE_WHILE_DOWN_S if self._down else math.inf
        request = self._start([Message("system", instructions), *turns], limit, pieces)
        room = _TOKEN * most_tokens(self._settings.reply_words)
        try:
            while (piece := _poll(pieces)) is not None:
                if self._down and not request.done() and time.monotonic() > give_up:
                    raise ApplianceError(
                        f"{self._name} is still not answering: wait for it to load, or check it"
                    )
                yield piece[:room]
                if (room := room - len(piece)) <= 0:
                    return
            request.result()
        finally:
            request.cancel()  # which closes the connection, and so stops the server's work
            if self._down:
                self.try_out()

    def _start(self, messages: Sequence[Message], limit: float, pieces: Pieces) -> Future[None]:
        self._next_trial = time.monotonic() + _STAYS_LOADED_S
        return asyncio.run_coroutine_threadsafe(self._request(messages, limit, pieces), self._loop)

    async def _request(self, messages: Sequence[Message], limit: float, pieces: Pieces) -> None:
        answered = False
        give_up = self._loop.time() + max(limit, _LONGEST_THOUGHT_S)
        try:
            async with (
                asyncio.timeout(limit) as timeout,
                aclosing(self._spoken(messages)) as stream,
            ):
                async for piece in stream:
                    self._down = False
                    timeout.reschedule(self._loop.time() + limit)
                    if answered := answered or bool(piece.strip()):
                        pieces.put(piece)
                    elif self._loop.time() > give_up:
                        break
            if not answered:
                raise ApplianceError(
                    f"{self._name} sent no reply, or only thoughts: "
                    "check [llm] url, and that remote_model can be told not to think"
                )
        except ApplianceError:
            self._down = False  # it answered, if wrongly: asking again costs no waiting
            raise
        except (TimeoutError, httpx.HTTPError) as error:
            # It may come back with another model.
            self._down, self._starts_in_thought = True, None
            raise self._unreachable(error, limit) from None
        finally:
            pieces.put(None)

    async def _spoken(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        """The reply without its thoughts, and "" for any other sign of life."""
        thoughts, whole, heard = ThoughtFilter(self._starts_in_thought), True, False
        async with aclosing(self._endpoint.stream(messages)) as deltas:
            async for text, is_thought, is_cut, model in deltas:
                if not heard and model != self._model:
                    self._model, thoughts = model, ThoughtFilter(None)
                    self._starts_in_thought = None
                whole = whole and not is_cut
                if is_thought:
                    thoughts.set_apart()
                if text or is_thought:
                    heard, spoken = True, thoughts.feed(text)
                    self._starts_in_thought = thoughts.starts_inside
                    yield spoken
        if heard:
            rest = thoughts.finish(whole)
            self._starts_in_thought = thoughts.starts_inside
            yield rest

    def _unreachable(self, error: Exception, limit: float) -> ApplianceError:
        if isinstance(error, TimeoutError):
            cure = "check its server, or raise [llm] timeout_s"
            return ApplianceError(f"{self._name} said nothing for {limit:g} s: {cure}")
        cause, cure = str(error) or type(error).__name__, "check its server and [llm] url"
        return ApplianceError(f"{self._name} cannot be reached ({cause}): {cure}")


def _poll(pieces: Pieces) -> str | None:
    try:
        return pieces.get(timeout=_POLL_S)
    except queue.Empty:
        return ""
