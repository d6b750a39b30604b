"""The clerk on a disk that refuses to be written."""

import contextlib
import logging
import resource
import sqlite3
from dataclasses import replace
from datetime import datetime

import pytest

from appliance.actions import Clerk
from appliance.dialogue.protocol import Commit, Keep, Record, Restored, Run, Timer
from appliance.paths import data_folder
from appliance.settings import Settings

DRAFT = Record("1", datetime(2030, 3, 4), "booking", "act", "open", {"name": "Ann"})
COMMIT = Commit(replace(DRAFT, status="running"))
TEA, EGGS = Timer("tea", 60, 1e9), Timer("eggs", 60, 1e9)


@pytest.fixture
def posted():
    return []


@pytest.fixture
def start(posted):
    with contextlib.ExitStack() as stack:

        def start(**action):
            settings = Settings.model_validate({"action": {"act": action}})
            return stack.enter_context(contextlib.closing(Clerk(settings, posted.append, False)))

        yield start


@contextlib.contextmanager
def no_writing():
    """It holds for root too, and for files that are open already."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    logging.disable()  # pytest would write it to a file
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        logging.disable(logging.NOTSET)


def do(clerk, *effects):
    for effect in effects:
        clerk.carry_out(effect)
    clerk.settle()
    clerk.retry()
    clerk.settle()


def stored():
    with contextlib.closing(sqlite3.connect(data_folder() / "records.sqlite")) as database:
        return database.execute("SELECT id, status FROM records ORDER BY id").fetchall()


def test_nothing_is_done_unrecorded_and_what_was_refused_is_stored_later(start, posted, tmp_path):
    clerk, left = start(command=["mkdir", f"{tmp_path}/ran"]), replace(DRAFT, id="0")
    with no_writing():
        do(
            clerk,
            Keep((), (replace(left, status="abandoned"),), ()),
            Keep((DRAFT,), (), ()),
            COMMIT,
        )
    assert (posted[0].outcome, clerk.behind) == ("failed", True)
    assert not (tmp_path / "ran").exists()
    do(clerk)
    assert (stored(), clerk.behind) == ([("0", "abandoned"), ("1", "open")], False)
    do(clerk, COMMIT)
    assert (posted[1].outcome, stored()[1]) == ("done", ("1", "done"))


def test_an_outcome_that_cannot_be_stored_is_told_now_and_stored_later(start, posted, tmp_path):
    waits = f"touch {tmp_path}/began; until [ -d {tmp_path}/go ]; do sleep 0.01; done"
    clerk = start(command=["sh", "-c", waits], timeout_s=60)
    clerk.carry_out(COMMIT)
    while not (tmp_path / "began").exists():
        assert not posted
    with no_writing():
        (tmp_path / "go").mkdir()
        do(clerk)
    assert (posted[0].outcome, stored()) == ("done", [("1", "running")])
    do(clerk)
    assert stored() == [("1", "done")]


def test_it_starts_on_such_a_disk_and_takes_up_the_last_run_when_it_can(start, posted):
    with contextlib.closing(Clerk(Settings(), print, False)) as last_run:
        do(last_run, Keep((DRAFT,), (), (TEA,)))
    with no_writing():
        clerk = start()
        do(clerk, Keep((replace(DRAFT, id="2"),), (), (EGGS,)))
    assert clerk.resume() == [Restored()]
    do(clerk)
    assert posted == [Restored((TEA, EGGS))]
    assert stored() == [("1", "abandoned"), ("2", "open")]


def test_a_commands_complaints_stay_out_of_the_system_log(start, posted, capfd):
    do(start(command=["sh", "-c", "cat >&2; false"]), COMMIT)
    assert posted[0].outcome == "failed"
    assert "Ann" not in capfd.readouterr().err


@pytest.mark.parametrize("kind", ["emergency", "handover"])
def test_a_call_for_help_runs_unrecorded_and_once_and_is_stored_later(
    start, posted, tmp_path, kind
):
    clerk = start(command=["mkdir", f"{tmp_path}/ran"])
    call = Run("1", DRAFT.at, "act", {"text": "Help"}, True, kind)
    with contextlib.closing(sqlite3.connect(data_folder() / "records.sqlite")) as other:
        other.execute(
            "CREATE TRIGGER refuse BEFORE INSERT ON records BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
        do(clerk, call, call)
        assert ([result.outcome for result in posted], clerk.behind) == (["done"], True)
        assert (tmp_path / "ran").exists()
        other.execute("DROP TRIGGER refuse")
        do(clerk)
        assert other.execute("SELECT form, status FROM records").fetchall() == [(kind, "done")]


def test_a_call_for_help_runs_when_the_records_never_opened(start, posted):
    (data_folder() / "records.sqlite").mkdir()
    do(
        start(command=["cat"], result="text"),
        Run("1", DRAFT.at, "act", {"text": "Help"}, True, "emergency"),
    )
    assert (posted[0].outcome, posted[0].text) == ("done", "Help")
