"""Stands in for a language model that is still being set up, and loads it once it is."""

import importlib
import os
import threading
import time
from collections.abc import Callable, Generator, Sequence

from appliance.core.errors import ApplianceError
from appliance.engines.llm import LanguageModel, Message
from appliance.engines.llm.reply_text import INTERRUPTED
from appliance.language.en.spoken import spoken_duration
from appliance.models.chat_setup import read_chat_setup
from appliance.settings.template import fill

_POLL_SECONDS = 1.0
_NICENESS = 10  # loading takes seconds, and the other engines are at work


class AwaitedModel:
    def __init__(self, load: Callable[[], LanguageModel], not_yet: str) -> None:
        """Until then each reply is `not_yet`, with the time that is left as its {duration}."""
        self._not_yet = not_yet
        self._model: LanguageModel | None = None
        self._fault = ""
        self._said: set[str] = set()
        threading.Thread(target=self._await, args=(load,), name="chat setup", daemon=True).start()

    def _await(self, load: Callable[[], LanguageModel]) -> None:
        os.nice(_NICENESS)  # on Linux, of this thread alone
        while (setup := read_chat_setup()) and not setup.fault:
            time.sleep(_POLL_SECONDS)
        importlib.invalidate_caches()
        try:
            self._model = load()
        except Exception as error:  # such as a library that is half installed
            self._fault = setup.fault if setup else f"chat cannot start: {error}"

    def prepare(self, messages: Sequence[Message]) -> Generator[None, None, None]:
        if self._model is not None:
            yield from self._model.prepare(self._answered(messages))

    def reply(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        if self._model is not None:
            yield from self._model.reply(self._answered(messages))
        elif self._fault:
            raise ApplianceError(self._fault)
        else:
            minutes = max(setup.minutes_left, 1) if (setup := read_chat_setup()) else 1
            self._said.add(said := fill(self._not_yet, duration=spoken_duration(60 * minutes)))
            yield said

    def _answered(self, messages: Sequence[Message]) -> list[Message]:
        """Without the turns that were put off, or the model would go on putting them off."""
        kept: list[Message] = []
        for message in messages:
            heard = message.content.rstrip(INTERRUPTED).strip()
            if message.role != "assistant" or not heard or not self._put_off(heard):
                kept.append(message)
            elif kept and kept[-1].role == "user":
                kept.pop()
        return kept

    def _put_off(self, heard: str) -> bool:
        return any(said.startswith(heard) for said in self._said)
