#!/usr/bin/env python3
"""Times the commands on large journals, and what the journal costs the main loop and the disk.

A hundred typed visits go through the real writer, and are then copied by SQL to fill a year.
"""

import argparse
import contextlib
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from appliance.dialogue.loading.opening import open_dialogue
from appliance.journal.file import FILE
from appliance.journal.writer import Journal
from appliance.settings import Settings
from scripts.material.typed_visits import AGENT, BOOKING, Typist

YEAR = 365 * 86_400
COMMANDS = (
    "status",
    "logs",
    "logs last",
    "logs --since yesterday --until yesterday",
    "logs --text zeppelin",
    "logs --outcome failed",
    "report --since yesterday --until yesterday",
    "report",
)
# A child's peak memory counts its parent's at the fork, so a small process stands between.
_MEASURED = """
import os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss / 1000, os.waitstatus_to_exitcode(status))
"""


def type_visits(folder: Path) -> None:
    settings = Settings.model_validate(tomllib.loads(AGENT))
    typist, costs = Typist(settings, open_dialogue(settings)), []
    journal = Journal.simulated(settings, folder, lambda: typist.now)

    def observe(event):
        began = time.thread_time()
        journal.observe(event)
        costs.append(time.thread_time() - began)

    typist.observe = observe
    for number in range(100):
        typist.ignore("and then she said that it was closed")
        typist.say("Where can I park?", cut_after=5)
        typist.say(*(BOOKING, ("Do you sell stamps?", f"What about aisle {number}?"))[number % 2])
        typist.leave()
    journal.close()
    typist.runner.close()
    print(f"an event costs the main loop {1e6 * sum(costs) / len(costs):.0f} us")


def multiply(path: Path, turns: int) -> None:
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        visits, have = database.execute("SELECT max(id), sum(turns) FROM visits").fetchone()
        copies = -(-turns // have)
        for table in ("visits", "entries", "texts"):
            key, *rest = (row[1] for row in database.execute(f"PRAGMA table_info({table})"))
            query = f"INSERT INTO {table} SELECT {key} + ?, {', '.join(rest)} FROM {table}"
            shifts = [(copy * visits,) for copy in range(1, copies)]
            database.executemany(f"{query} WHERE {key} <= {visits}", shifts)
        start = time.time() - YEAR
        database.execute("UPDATE visits SET time = ? + id * ?", (start, YEAR / visits / copies))
        for table in ("news", "settings"):
            database.execute(f"UPDATE {table} SET time = ?", [start])
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")


def measure(folder: Path, command: str) -> None:
    line = [sys.executable, "-c", _MEASURED, sys.executable, "-m", "appliance", *command.split()]
    environment = os.environ | {"APPLIANCE_DATA": str(folder)}
    seconds, megabytes, status = subprocess.check_output(line, env=environment).split()
    assert command == "status" or not int(status), command
    print(f"  {command:45} {float(seconds):6.2f} s {float(megabytes):5.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, nargs="+", default=[50_000, 500_000])
    parser.add_argument("--also", nargs="*", default=[], help="further commands, in quotes")
    args = parser.parse_args()
    for turns in args.turns:
        with tempfile.TemporaryDirectory() as name:
            type_visits(folder := Path(name))
            multiply(folder / FILE, turns)
            print(f"{turns} turns in a year: {(folder / FILE).stat().st_size / 1e6:.0f} MB")
            for command in (*COMMANDS, *args.also):
                measure(folder, command)


if __name__ == "__main__":
    main()
