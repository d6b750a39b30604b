"""Data that an earlier release stored opens whole, and can be added to."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from appliance.core.paths import data_folder
from appliance.journal.reading import latest_stored, reader
from scripts.material.typed_visits import BOOKING


def rows(file, table):
    with closing(sqlite3.connect(data_folder() / f"{file}.sqlite")) as database:
        return database.execute(f"SELECT * FROM {table}").fetchall()


@pytest.fixture(autouse=True)
def _stored(_data_folder):
    for dump in Path(__file__).with_name("stored").glob("*.sql"):
        with closing(sqlite3.connect(data_folder() / f"{dump.stem}.sqlite")) as database:
            database.executescript(dump.read_text(encoding="utf-8"))


@pytest.fixture
def next_run(open_desk):
    """Starts the appliance a minute after the last thing that was stored."""
    return lambda: open_desk(days_ago=(time.time() - latest_stored(data_folder()) - 60) / 86_400)


def test_records_shows_the_booking_and_the_draft_that_was_left_open(appliance):
    booked, left = (r for r in appliance("records", "--json") if r["form"] == "booking")
    assert (booked["status"], left["status"]) == ("committed", "abandoned")
    assert booked["arguments"] == {"people": 4, "place": "inside"}
    assert booked["visitor_said"] == list(BOOKING)
    assert "every value was played" in appliance("records", "show", booked["id"])


def test_logs_shows_every_entry_as_it_was_stored(appliance):
    visits = appliance("logs", "--json")["visits"]
    shown = [
        (visit["id"], *(e[key] for key in ("number", "at", "kind", "facts", "words", "unheard")))
        for visit in visits
        for e in appliance("logs", visit["id"], "--json")["entries"]
    ]
    stored = [(*row[:4], json.loads(row[4]), *row[5:]) for row in rows("journal", "entries")]
    assert len(visits) == 3 and sorted(shown) == stored
    assert '"There is free" --|' in appliance("logs", 1)
    assert "Worker lost: it hangs" in appliance("logs", 3)
    assert [v["id"] for v in appliance("logs", "--text", "cafe", "--json")["visits"]] == [3]
    with reader() as journal:
        assert [len(pcm) for _, pcm in journal.sounds(1).values()] == [320]


def test_report_counts_all_of_it(appliance):
    report = appliance("report", "--json")
    assert (report["visits"], report["turns"], report["stop_latency"]["median_ms"]) == (3, 9, 250)


def test_the_next_run_takes_up_the_timer(next_run):
    (restored,) = next_run().runner.resume()
    assert [(timer.name, timer.seconds) for timer in restored.timers] == [("tea", 36_000)]


def test_the_next_run_adds_to_both_files_and_loses_nothing(next_run, appliance):
    entries, records = rows("journal", "entries"), appliance("records", "--json")
    desk = next_run()
    desk.visit(*BOOKING)
    desk.close()
    assert set(entries) < set(rows("journal", "entries"))
    killed, new = appliance("logs", "--json")["visits"][2:]
    assert "stopped abruptly" in appliance("logs", killed["id"])
    assert (new["id"], new["outcomes"]) == (4, ["committed", "answered"])
    statuses = {record["id"]: record["status"] for record in appliance("records", "--json")}
    assert [statuses.pop(record["id"]) for record in records] == [r["status"] for r in records]
    assert list(statuses.values()) == ["committed"]
    assert not list(data_folder().glob("*damaged*"))
