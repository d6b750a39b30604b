"""The action runner on a disk that refuses to be written."""

import contextlib
import logging
import resource
import sqlite3
from dataclasses import replace
from datetime import datetime

import pytest

from appliance.actions import ActionRunner
from appliance.core.paths import data_folder
from appliance.dialogue.protocol import Commit, Persist, Record, Restored, Run, Timer
from appliance.settings import Settings

DRAFT = Record("1", datetime(2030, 3, 4), "booking", "act", "open", {"name": "Ann"})
COMMIT = Commit(replace(DRAFT, status="running"))
TEA, EGGS = Timer("tea", 60, 1e9), Timer("eggs", 60, 1e9)


@pytest.fixture
def start(posted):
    with contextlib.ExitStack() as stack:

        def start(**action):
            settings = Settings.model_validate({"action": {"act": action}})
            return stack.enter_context(
                contextlib.closing(ActionRunner(settings, posted.append, False))
            )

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


def stored():
    with contextlib.closing(sqlite3.connect(data_folder() / "records.sqlite")) as database:
        return database.execute("SELECT id, status FROM records ORDER BY id").fetchall()


def test_nothing_is_done_unrecorded_and_what_was_refused_is_stored_later(
    do, start, posted, tmp_path
):
    runner, left = start(command=["mkdir", f"{tmp_path}/ran"]), replace(DRAFT, id="0")
    with no_writing():
        do(
            runner,
            Persist((), (replace(left, status="abandoned"),), ()),
            Persist((DRAFT,), (), ()),
            COMMIT,
        )
    assert (posted[0].outcome, runner.behind) == ("failed", True)
    assert not (tmp_path / "ran").exists()
    do(runner)
    assert (stored(), runner.behind) == ([("0", "abandoned"), ("1", "open")], False)
    do(runner, COMMIT)
    assert (posted[1].outcome, stored()[1]) == ("done", ("1", "done"))


def test_an_outcome_that_cannot_be_stored_is_told_now_and_stored_later(do, start, posted, tmp_path):
    waits = f"touch {tmp_path}/began; until [ -d {tmp_path}/go ]; do sleep 0.01; done"
    runner = start(command=["sh", "-c", waits], timeout_s=60)
    runner.carry_out(COMMIT)
    while not (tmp_path / "began").exists():
        assert not posted
    with no_writing():
        (tmp_path / "go").mkdir()
        do(runner)
    assert (posted[0].outcome, stored()) == ("done", [("1", "running")])
    do(runner)
    assert stored() == [("1", "done")]


def test_it_starts_on_such_a_disk_and_takes_up_the_last_run_when_it_can(do, start, posted):
    with contextlib.closing(ActionRunner(Settings(), print, False)) as last_run:
        do(last_run, Persist((DRAFT,), (), (TEA,)))
    with no_writing():
        runner = start()
        do(runner, Persist((replace(DRAFT, id="2"),), (), (EGGS,)))
    assert runner.resume() == [Restored()]
    do(runner)
    assert posted == [Restored((TEA, EGGS))]
    assert stored() == [("1", "abandoned"), ("2", "open")]


def test_a_commands_complaints_stay_out_of_the_system_log(do, start, posted, capfd):
    do(start(command=["sh", "-c", "cat >&2; false"]), COMMIT)
    assert posted[0].outcome == "failed"
    assert "Ann" not in capfd.readouterr().err


@pytest.mark.parametrize("kind", ["emergency", "handover"])
def test_a_call_for_help_runs_unrecorded_and_once_and_is_stored_later(
    do, start, posted, tmp_path, kind
):
    runner = start(command=["mkdir", f"{tmp_path}/ran"])
    call = Run("1", DRAFT.at, "act", {"text": "Help"}, True, kind)
    with contextlib.closing(sqlite3.connect(data_folder() / "records.sqlite")) as other:
        other.execute(
            "CREATE TRIGGER refuse BEFORE INSERT ON records BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
        do(runner, call, call)
        assert ([result.outcome for result in posted], runner.behind) == (["done"], True)
        assert (tmp_path / "ran").exists()
        other.execute("DROP TRIGGER refuse")
        do(runner)
        assert other.execute("SELECT form, status FROM records").fetchall() == [(kind, "done")]


def test_a_call_for_help_runs_when_the_records_never_opened(do, start, posted):
    (data_folder() / "records.sqlite").mkdir()
    do(
        start(command=["cat"], result="text"),
        Run("1", DRAFT.at, "act", {"text": "Help"}, True, "emergency"),
    )
    assert (posted[0].outcome, posted[0].text) == ("done", "Help")


def test_old_drafts_go_without_trace_and_all_that_was_begun_stays(do, start):
    runner, statuses = start(), ("abandoned", "frozen", "cancelled", "handed over")
    old = [replace(DRAFT, id=s, status=s, arguments={"name": "Zebedee"}) for s in statuses]
    recent = replace(DRAFT, id="recent", status="abandoned", at=datetime(2030, 6, 1))
    do(runner, COMMIT, Persist((replace(DRAFT, id="live"),), (*old, recent), ()))
    runner.forget_drafts(datetime(2030, 6, 3))
    runner.settle()
    assert not any(b"Zebedee" in part.read_bytes() for part in data_folder().glob("records.*"))
    assert stored() == [("1", "done"), ("live", "open"), ("recent", "abandoned")]
