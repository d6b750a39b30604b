import contextlib
import json
import sqlite3
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from appliance.actions.diaries import ConflictError
from appliance.actions.records import Records
from appliance.core.paths import data_folder
from appliance.core.record_format import FILE
from appliance.core.terminal import short_id
from appliance.dialogue.bookings.diary import Capacity, DiaryChange, Stay
from appliance.dialogue.protocol import Record

NOW = datetime.now().replace(microsecond=0)


@pytest.fixture
def add():
    def add(name, state, days, capacity=None):
        start = NOW + timedelta(days)
        stay = Stay(start, start + timedelta(hours=1))
        change = DiaryChange(state, (stay, state), Capacity(capacity))
        record = Record(name, NOW, "form", "", "running", {"name": name}, change=change)
        records.begin(record, is_the_action=True, key=name)

    with contextlib.closing(Records(data_folder() / FILE)) as records:
        yield add


def test_bookings_are_listed_by_time_and_a_cancelled_one_frees_its_time(add, appliance):
    for name, days in ("later", 2), ("sooner", 1), ("past", -2):
        add(name, "booked", days)
    listed = json.loads(appliance("records", "bookings", "--json").stdout)
    assert [row["id"] for row in listed] == ["sooner", "later"]
    with pytest.raises(ConflictError):
        add("rival", "booked", 1, capacity=1)
    assert "Cancelled" in appliance("records", "cancel", short_id("sooner"), "--yes").stdout
    add("rival", "booked", 1, capacity=1)
    assert "sooner" not in appliance("records", "bookings").stdout
    assert "booking cancelled" in appliance("records").stdout


SALON = """
[hours]
open = "{hours}"

[[form]]
name = "cut"
does = "book"
ask = ["Book a haircut"]
booking = {{ resource = "stylist" }}
slot = [
    {{ name = "stylist", choices_file = "stylists.csv" }},
    {{ name = "day", type = "date" }},
    {{ name = "time", type = "time" }},
]
"""


@pytest.mark.parametrize(
    ("hours", "stylist", "hour", "is_stranded"),
    [
        ("Mon-Sun 9am-5pm", "Kelly,,", 16, False),
        ("Mon-Sun 9am-4:30pm", "Kelly,,", 16, True),
        ("Mon-Sun 9am-5pm", "Kelly,Mon-Sun 9am-1pm,", 16, True),
        ("Mon-Sun 9am-5pm", "Kelly,,{day:%d %B %Y}", 16, True),
        ("Mon-Sun 9am-5pm", "Marco,,", 16, True),
        ("Mon-Sun 8pm-3am", "Kelly,,", 1, False),
    ],
)
def test_a_booking_that_the_hours_now_rule_out_is_pointed_out(
    appliance, tmp_path, hours, stylist, hour, is_stranded
):
    start = (NOW + timedelta(3)).replace(hour=hour, minute=0, second=0)
    change = DiaryChange("cut", (Stay(start, start + timedelta(hours=1), "Kelly"), "booked"))
    with contextlib.closing(Records(data_folder() / FILE)) as records:
        records.begin(Record("one", NOW, "cut", "", "running", {}, change=change), True, "key")
    (config := tmp_path / "salon.toml").write_text(SALON.format(hours=hours))
    (tmp_path / "stylists.csv").write_text(f"stylist,hours,away\n{stylist.format(day=start)}\n")
    command = "records", "bookings", "--config", str(config)
    assert ("Ruled out" in appliance(*command).stdout) == is_stranded
    assert [row["stranded"] for row in json.loads(appliance(*command, "--json").stdout)] == [
        is_stranded
    ]
    for old, new in (
        ('name = "cut"', 'name = "trim"'),
        ('type = "time"', 'type = "time", max = "00:30"'),
    ):
        config.write_text(SALON.format(hours=hours).replace(old, new))
        assert "Ruled out" in appliance(*command).stdout
    (tmp_path / "stylists.csv").unlink()
    listed = appliance(*command)
    assert short_id("one") in listed.stdout and "stylists.csv" in listed.stderr


def test_yesterdays_visitor_is_not_in_the_building(add, appliance):
    add("Ada", "signed in", 0)
    add("Bo", "signed in", -1)
    here, lapsed = appliance("records", "present").stdout.split("Never signed out")
    assert ("Ada" in here, "Bo" in here, "Bo" in lapsed) == (True, False, True)
    appliance("records", "cancel", short_id("Ada"), "--yes")
    assert json.loads(appliance("records", "present", "--json").stdout) == []


def test_a_visitor_who_has_been_seen_to_is_still_in_the_building(add, appliance):
    add("Ada", "signed in", 0)
    add("Bo", "checked in", 0)
    with contextlib.closing(sqlite3.connect(data_folder() / FILE)) as database, database:
        database.execute("UPDATE records SET done_at = at")
    here = json.loads(appliance("records", "present", "--json").stdout)
    assert [row["id"] for row in here] == ["Ada"]


@pytest.mark.parametrize("chosen", [("--until", "2999-01-01"), ("--status", "committed")])
def test_a_clean_up_spares_what_has_not_ended(add, appliance, chosen):
    def delete(*which):
        return json.loads(appliance("records", "delete", "--yes", "--json", *which).stdout)

    add("past", "booked", -2)
    add("called off", "cancelled", 2)
    add("to come", "booked", 2)
    add("here", "signed in", 0)
    assert delete(*chosen) == {"deleted": 2, "kept": 2}
    assert delete(short_id("to come")) == {"deleted": 1, "kept": 0}
    assert delete("--all") == {"deleted": 1, "kept": 0}


KILLED = """
import os, sys, datetime, pathlib
from appliance.actions import diaries, records
from appliance.dialogue.bookings.diary import Capacity, DiaryChange
from appliance.dialogue.protocol import Record
Capacity.admits = lambda *_: os.kill(os.getpid(), 9)
book = records.Records(pathlib.Path(sys.argv[1]))
(old,) = diaries.in_force(book._database, "booked", now := datetime.datetime.now())
change = DiaryChange("booked", (old.stay, "booked"), alters=(old, "moved"))
book.begin(Record("new", now, "move", "", "running", {}, change=change), True, "key")
"""


def test_a_kill_halfway_through_a_move_leaves_the_old_booking(add, appliance):
    add("Ada", "booked", 1)
    assert subprocess.run([sys.executable, "-c", KILLED, data_folder() / FILE]).returncode == -9
    listed = json.loads(appliance("records", "--json").stdout)
    assert [(row["id"], row["state"]) for row in listed] == [("Ada", "booked")]
