import json
import time
import tomllib
from functools import cache

import pytest
from click.testing import CliRunner

from appliance.cli import main
from appliance.core import events
from appliance.core.paths import data_folder
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.loading.library import Library
from appliance.journal.scheduler import Clock, Scheduler
from appliance.settings import Settings
from scripts.material.typed_visits import AGENT, Typist


def settings_of(text):
    return Settings.model_validate(tomllib.loads(text))


@cache
def library(agent):
    return Library(settings_of(agent))


class Desk(Typist):
    """Typed visits into the journal, with no thread, and a wall clock that a test can set."""

    def __init__(self, extra="", agent=AGENT, days_ago=0.0, trusted=True):
        self.settings = settings_of(f"{agent}\n{extra}")
        dialogue = Dialogue(self.settings, library(agent).knowledge)
        super().__init__(self.settings, dialogue, rehearse=False)
        self.offset, self.trusted = time.time() - days_ago * 86_400, trusted
        clock = Clock(lambda: self.now, lambda: self.offset, lambda: self.trusted)
        self.scheduler, self.events = Scheduler(self.settings, data_folder(), clock), []
        self.observe = self._observe
        self._observe(events.JournalOpened())

    def _observe(self, event):
        self.events.append(event)
        self.scheduler.take(event, None)

    def visit(self, *turns):
        self.say(*turns)
        self.leave()
        self.flush()

    def flush(self):
        while self.scheduler.work(self.now, hurry=True):
            pass

    def change(self, extra):
        self.scheduler.reconfigure(settings_of(f"{AGENT}\n{extra}"), self.now)

    def close(self):
        self.scheduler.close(self.now)
        self.runner.close()


@pytest.fixture
def open_desk():
    desks = []
    yield lambda *given, **named: desks.append(Desk(*given, **named)) or desks[-1]
    for desk in desks:
        desk.scheduler._let_go()


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture
def appliance():
    """Gives a command's output, as data with --json and otherwise with its lines run together."""

    def run(*words, status=0):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        if "--json" in words:
            return json.loads(result.stdout)
        assert all(line.isprintable() for line in result.output.splitlines())
        assert status or all(len(x) <= 80 or "/" in x for x in result.output.splitlines())
        return " ".join(result.output.split())

    return run


@pytest.fixture
def on_disk():
    return lambda: b"".join(path.read_bytes() for path in data_folder().glob("journal.*"))
