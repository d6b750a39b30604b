"""OpenAI's chat interface, as llama.cpp's server, Ollama, vLLM and others speak it."""

import json
import re
import ssl
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from appliance.core.errors import ApplianceError
from appliance.engines.llm import Message
from appliance.engines.llm.reply_text import most_tokens
from appliance.settings.llm import LlmSettings

_THINKING_TOKENS = 1024  # for a model that cannot be told not to think
# Ollama takes the first, vLLM the second, and llama.cpp's server both.
_NO_THINKING = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False, "thinking": False},
}
_LONGEST_BODY, _LONGEST_COMPLAINT = 100_000, 200  # characters
_CURES = {
    401: "check [llm] key_file",
    403: "check [llm] key_file",
    404: "check [llm] url and remote_model",
    503: "wait for it to load its model, or see its log",
}


class Delta(NamedTuple):
    """The next piece of a streamed reply."""

    text: str
    is_thought: bool  # it has reasoning in a field of its own
    is_cut: bool  # the reply ends here, at the limit on tokens
    model: str  # as the server names it


class _RefusedError(Exception):
    def __init__(self, status: int, complaint: str) -> None:
        self.status, self.complaint = status, complaint


class Endpoint:
    """Sends requests, and learns which of their fields this server needs and which it refuses."""

    def __init__(self, settings: LlmSettings) -> None:
        url = httpx.URL(settings.url)
        base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._chat, self._models = (
            url.copy_with(path=f"{base}/{path}") for path in ("chat/completions", "models")
        )
        self.name = f"the language model at {url.netloc.decode()}"
        self._key = _read_key(settings.key_file) if settings.key_file else ""
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            verify=ssl.create_default_context(),
            trust_env=False,
            timeout=httpx.Timeout(None, connect=settings.timeout_s),
        )
        self._model = {"model": settings.remote_model} if settings.remote_model else {}
        self._options: dict[str, object] = {
            "max_tokens": most_tokens(settings.reply_words) + _THINKING_TOKENS,
            "temperature": settings.temperature,
            **_NO_THINKING,
        }

    async def stream(self, messages: Sequence[Message]) -> AsyncGenerator[Delta, None]:
        """Raises ApplianceError if the server refuses, and httpx's errors if it is out of reach."""
        model, options = self._model, self._options
        while True:
            try:
                async with aclosing(self._attempt(messages, {**model, **options})) as deltas:
                    async for delta in deltas:
                        self._options = options
                        yield delta
                return
            except _RefusedError as refusal:
                status, complaint = refusal.status, refusal.complaint
            is_invalid = status in (400, 422)
            named = {key for key in options if key in complaint}
            wants_model = (is_invalid or status == 404) and "model" in complaint.lower()
            if wants_model and not (model or named) and (only := await self._only_model()):
                model = {"model": only}
            elif refused := named or (options.keys() & _NO_THINKING.keys() if is_invalid else None):
                options = {key: value for key, value in options.items() if key not in refused}
            else:
                cure = _CURES.get(status, "check [llm] url and remote_model, and its server's log")
                said = self._quoted(complaint, messages)
                raise ApplianceError(f"{self.name} answered {status}{said}: {cure}")

    async def _attempt(
        self, messages: Sequence[Message], fields: dict[str, object]
    ) -> AsyncGenerator[Delta, None]:
        body = {"messages": [message._asdict() for message in messages], "stream": True, **fields}
        async with self._client.stream("POST", self._chat, json=body) as response:
            if not response.is_success:
                raise _RefusedError(response.status_code, _complaint(await _start_of(response)))
            began = ended = False
            async for line in response.aiter_lines():
                field, _, data = (part.strip() for part in line.partition(":"))
                ended = ended or data == "[DONE]"
                if field not in ("data", "error") or data in ("", "[DONE]"):
                    continue
                try:
                    chunk = json.loads(data)
                    deltas = [_delta(choice, chunk.get("model")) for choice in chunk["choices"]]
                except (ValueError, KeyError, TypeError, AttributeError):
                    raise ApplianceError(
                        f"{self.name} sent an error in place of a reply"
                        f"{self._quoted(_complaint(data), messages)}: see its server's log"
                    ) from None
                began, ended = True, ended or any(c.get("finish_reason") for c in chunk["choices"])
                for delta in deltas:
                    yield delta
            if not ended and began:  # what was held back may be half a thought
                raise httpx.RemoteProtocolError("it hung up in mid-reply")
            if not ended:
                raise ApplianceError(f"{self.name} sent no stream of a reply: check [llm] url")

    async def _only_model(self) -> str:
        """Ollama must be told which model to use, even if it has only one."""
        async with self._client.stream("GET", self._models) as response:
            try:
                names = [str(m["id"]) for m in json.loads(await _start_of(response))["data"]]
            except (ValueError, KeyError, TypeError):
                return ""
        if len(names) > 1:
            some = ", ".join(f'"{name}"' for name in names[:10])
            raise ApplianceError(
                f"{self.name} has several: set [llm] remote_model to one of {some}"
            )
        return "".join(names)

    def _quoted(self, complaint: str, messages: Sequence[Message]) -> str:
        """The complaint is logged, so it ends where it starts to quote the key or the visitor."""
        secrets = [re.escape(self._key)] if self._key else []
        for message in messages[1:]:
            words = re.findall(r"\w+", message.content)
            runs = (words[at : at + 3] for at in range(max(1, len(words) - 2)) if words)
            secrets += [r"(?<!\w)" + r"\W+".join(run) + r"(?!\w)" for run in runs]
        text = re.split("|".join(secrets), complaint, maxsplit=1)[0] if secrets else complaint
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        return f" ({text[:_LONGEST_COMPLAINT]})" if text else ""


def _delta(choice: dict[str, Any], model: object) -> Delta:
    delta = choice.get("delta") or {}
    text = delta.get("content") or ""
    is_thought = bool(delta.get("reasoning_content") or delta.get("reasoning"))
    if isinstance(text, list):  # Mistral's thinking models send typed parts
        is_thought = is_thought or any(part["type"] == "thinking" for part in text)
        text = "".join(part["text"] for part in text if part["type"] == "text")
    is_cut = choice.get("finish_reason") == "length"
    return Delta("" + text, is_thought, is_cut, str(model or ""))


async def _start_of(response: httpx.Response) -> str:
    text = ""
    async for piece in response.aiter_text():
        if len(text := text + piece) > _LONGEST_BODY:
            break
    return text


def _complaint(body: str) -> str:
    """The message in an error's body, wherever this server puts it. A web page has none."""
    try:
        content = json.loads(body)
    except (ValueError, RecursionError):
        return "" if body.lstrip().startswith("<") else body
    for key in ("error", "detail", "message"):
        if isinstance(content, dict) and content.get(key):
            content = content[key]
    return str(content or "")


def _read_key(path: Path) -> str:
    try:
        key = path.read_text("utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise ApplianceError(f"{path}: {error.strerror}: correct [llm] key_file") from error
    if not (key and key.isascii() and key.isprintable()):
        raise ApplianceError(f"{path} holds no key: save the key alone in it, as one line of UTF-8")
    return key
