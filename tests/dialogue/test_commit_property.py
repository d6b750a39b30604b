"""Random turns, cuts, undone turns and crashes, through the real clerk and its SQLite file."""

import json
import random
import sqlite3
from collections import Counter, deque
from contextlib import closing
from datetime import timedelta

import pytest

from appliance.actions import clerk as clerk_module
from appliance.actions.clerk import Clerk
from appliance.actions.records import Records
from appliance.actions.replies import Reply
from appliance.agents import starter
from appliance.dialogue.protocol import Commit, Played, Say, Tick, Turn
from appliance.language.en.slots.limits import spoken
from appliance.paths import data_folder

AGENT = starter("reception").replace('name = "booking"', 'name = "booking"\naction = "send"')
ACTION = '[action.send]\ncommand = ["true"]'
YES = ["yes", "yeah", "that's right"]
WHOLE = "A table for four on Friday at seven, under Ada Byron, phone 555 0142"
OTHER = [
    *("no", "no, wait", "yes, but", "I guess", "uh-huh", "", "cancel", "start over", "goodbye"),
    *("make it Thursday", "yes, at eight", "two, no, three people", "for 40 people", "six"),
    *("my name is Grace Hopper", "555 0199", "the time is wrong", "where can I park", "go on"),
    *("say that again", "book a table", "not Friday", "hello", "maybe cancel", "the first"),
]


class World:
    def __init__(self, talk, chance, monkeypatch):
        self.talk, self.chance, self.monkeypatch = talk, chance, monkeypatch
        self.performed = Counter()
        self.commits = {}
        self.heard = []  # since the last value changed
        self.inbox = deque()
        monkeypatch.setattr(clerk_module, "run_command", self.perform)
        self.boot()

    def boot(self):
        self.inbox.clear()
        self.heard.clear()
        self.clerk = Clerk(self.talk.settings, self.inbox.append, rehearse=False)
        self.state = self.talk.dialogue.start()
        self.inbox.extend(self.clerk.resume())

    def perform(self, action, payload, key):
        with closing(sqlite3.connect(data_folder() / "records.sqlite")) as database:
            query = "SELECT id FROM records WHERE idempotency_key = ? AND status = 'running'"
            (record,) = database.execute(query, [key]).fetchone()
        self.performed[record, payload] += 1
        return Reply(self.chance.choice(["done", "done", "failed", "unknown"]))

    def crash(self):
        self.clerk.close()
        self.boot()

    def step(self, event):
        before, slots = self.state, self.talk.dialogue.slots(self.state)
        self.state, effects = self.talk.dialogue.step(before, event)
        for effect in effects:
            if isinstance(effect, Commit):
                return self.commit(event, effect, effects)
        for effect in effects:
            self.clerk.carry_out(effect)
        if isinstance(event, Turn) and self.chance.random() < 0.05:
            self.state = before  # the visitor went on, and the turn is undone
            return None
        if self.talk.dialogue.slots(self.state) != slots:
            self.heard.clear()
        return [self.play(effect.text) for effect in effects if isinstance(effect, Say)]

    def play(self, text):
        words, chance = text.split(), self.chance
        end = len(words) - chance.choice([0, 0, 0, 1, 3, 4, chance.randrange(len(words))])
        heard, unheard = " ".join(words[: max(0, end)]), " ".join(words[max(0, end) :])
        cut = chance.choice(["interruption", "stop word", "answer", "fault"]) if unheard else None
        self.heard.append(heard)
        self.talk.replies += 1
        self.step(Played(self.talk.replies, heard, unheard, self.talk.now, cut))

    def commit(self, event, commit, effects):
        settings, values = self.talk.settings, commit.record.arguments
        form, today = settings.forms[0], self.talk.now.date()
        said = [spoken(slot, values[slot.name], today, settings.wording) for slot in form.slots]
        assert event.text in YES
        assert any(all(value in heard for value in said) for heard in self.heard)
        assert commit.record.id not in self.commits
        self.commits[commit.record.id] = json.dumps(values).encode()
        self.heard.clear()
        dies = self.chance.random() < 0.3
        with self.monkeypatch.context() as patch:
            if dies:  # the power fails after the action, and before its outcome is stored
                patch.setattr(Records, "finish", lambda *_: None)
            for effect in (*effects, commit):
                self.clerk.carry_out(effect)
            self.clerk.settle()
        if dies:
            self.crash()
            self.clerk.carry_out(commit)

    def run(self, steps):
        for _ in range(steps):
            self.talk.now += timedelta(seconds=1)
            roll = self.chance.random()
            if self.inbox and roll < 0.7:
                self.step(self.inbox.popleft())
            elif roll < 0.02:
                self.crash()
            elif roll < 0.07:
                self.step(Tick(self.talk.now, self.chance.choice([2, 20, 200])))
            else:
                texts = self.chance.choice([YES, YES, [WHOLE], OTHER, OTHER])
                self.step(Turn(self.chance.choice(texts), self.talk.now))
        self.crash()
        self.clerk.close()


@pytest.mark.parametrize("seed", range(8))
def test_no_commit_without_a_heard_read_back_and_a_yes_and_none_twice(talk_to, monkeypatch, seed):
    world = World(talk_to(AGENT, ACTION), random.Random(seed), monkeypatch)
    world.run(400)
    assert len(world.commits) > 3
    assert world.performed == Counter(world.commits.items())
    with closing(sqlite3.connect(data_folder() / "records.sqlite")) as database:
        statuses = dict(database.execute("SELECT id, status FROM records"))
    begun = {id for id, status in statuses.items() if status in ("done", "failed", "unknown")}
    assert begun == set(world.commits)
    assert not {"open", "running"} & set(statuses.values())
