"""Builds the dialogue's knowledge from the operator's files, and again when one changes."""

import logging
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache

import numpy as np

from appliance.core.errors import ApplianceError
from appliance.core.paths import cache_folder
from appliance.dialogue.answers.meanings import Embed
from appliance.dialogue.answers.topics import Topic, Topics
from appliance.dialogue.bookings.examples import ErrandExamples
from appliance.dialogue.knowledge import Knowledge
from appliance.dialogue.loading.directories import read_menus
from appliance.dialogue.loading.documents.indexing import index_documents
from appliance.dialogue.loading.embeddings import cache_file, remembering
from appliance.dialogue.loading.switches import read_switched_menu, switches_file
from appliance.dialogue.loading.tables import read_answers
from appliance.dialogue.loading.watching import FileWatch
from appliance.dialogue.orders.menu import MenuCard
from appliance.dialogue.skills.reckoning import prepare
from appliance.engines.encoder.minilm import MODEL_FILE
from appliance.engines.encoder.opening import open_encoder
from appliance.engines.encoder.tagger import ActTagger
from appliance.language.en.parser import Parser
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.menu import MenuSettings

log = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
_MOST_NEAR = 10


class Library:
    """Builds the `Knowledge` from the operator's files, and again when one of them changes."""

    def __init__(
        self,
        settings: Settings,
        embed: Embed | None = None,
        warn: Callable[[str], object] = log.warning,
    ) -> None:
        self._warn = warn
        self._settings, self._folder = settings, locate("minilm")
        encoder = open_encoder()
        self._embed = embed or encoder.embed
        prepare(settings.skills_on)
        parse = Parser(ActTagger(encoder)).parse
        slots = [slot for form in settings.every_form for slot in form.slots]
        named = [settings.agent.answers_file, *(slot.choices_file for slot in slots)]
        named += [settings.menu.items_file, settings.menu.options_file] if settings.menu else []
        named += [switches_file()] if settings.menu else []
        named += settings.agent.documents
        self._files = [path for path in named if path]
        self._changes = FileWatch(self._files)
        self._knowledge = self._build(Knowledge(parse, cache(parse)))

    def knowledge(self) -> Knowledge:
        return self._knowledge

    def refresh(self) -> None:
        """A file that is faulty, or half copied, leaves what was read before in use."""
        if not self._changes.take_change():
            return
        try:
            knowledge = self._build(self._knowledge)
        except ApplianceError as error:
            log.warning("%s (still using its earlier contents)", error)
            return
        if self._changes.unchanged():
            self._knowledge = knowledge

    def watch(self) -> None:
        """Refresh in the background, for as long as anything uses the library."""
        if self._files:
            threading.Thread(target=_watch, args=(weakref.ref(self),), daemon=True).start()

    def _build(self, earlier: Knowledge) -> Knowledge:
        settings = self._settings
        menus = {form.name: read_menus(form) for form in settings.every_form}
        table = settings.agent.answers_file
        filed = read_answers(table, self._warn) if table else []
        topics: tuple[Topic, ...] = (*settings.forms, *settings.answers, *filed)
        same = earlier.topics and earlier.topics.all == topics
        index = earlier.topics if same else self._index(topics)
        for form in settings.forms:
            earlier.acts_of(form)  # now, and not in the first visitor's turn
        forms = {form.name: form for form in settings.every_form}
        earlier = replace(earlier, errands=earlier.errands or self._errands())
        card = self._card(settings.menu) if settings.menu else None
        if paths := settings.agent.documents:
            found = index_documents(
                paths, earlier.documents, self._embed, self._folder / MODEL_FILE
            )
            earlier = replace(earlier, documents=found)
        return replace(earlier, topics=index, forms=forms, menus=menus, card=card)

    def _remembering(self) -> AbstractContextManager[Embed]:
        return remembering(
            self._embed, cache_file(cache_folder() / "cache", self._folder / MODEL_FILE)
        )

    def _errands(self) -> ErrandExamples | None:
        if not any(form.does for form in self._settings.forms):
            return None
        with self._remembering() as learn:
            return ErrandExamples(self._settings.forms, learn, self._embed)

    def _card(self, settings: MenuSettings) -> MenuCard:
        tables = read_switched_menu(settings)
        names = [item.name for item in tables.items]
        with self._remembering() as learn:
            vectors = np.array([learn(name) for name in names])

        def nearest(words: str) -> dict[str, float]:
            scores = vectors @ self._embed(words)
            return {names[n]: float(scores[n]) for n in np.argsort(-scores)[:_MOST_NEAR]}

        return MenuCard(tables.items, tables.options, tables.currency, nearest)

    def _index(self, topics: tuple[Topic, ...]) -> Topics | None:
        if not topics:
            return None
        with self._remembering() as learn:
            return Topics(topics, self._settings.agent.match_threshold, learn, self._embed)


def _watch(reference: weakref.ref[Library]) -> None:
    while library := reference():
        library.refresh()
        del library
        time.sleep(WATCH_SECONDS)
