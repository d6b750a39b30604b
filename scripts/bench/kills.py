#!/usr/bin/env python3
"""Kills the dialogue, action runner and journal with SIGKILL at random, as they take bookings.

After each kill both files must be sound, and hold every booking of which a visitor was told.
"""

import argparse
import contextlib
import os
import random
import signal
import sqlite3
import tempfile
import time
import tomllib
from pathlib import Path

from appliance.core import events
from appliance.dialogue.loading.opening import open_dialogue
from appliance.journal.reading import reader
from appliance.journal.writer import Journal
from appliance.settings import Settings
from scripts.material.typed_visits import AGENT, BOOKING, Typist

_DONE = {
    "records.sqlite": "SELECT id FROM records WHERE status = 'done'",
    "journal.sqlite": "SELECT json_extract(facts, '$.id') FROM entries "
    "WHERE kind = 'tool' AND json_extract(facts, '$.state') = 'done'",
}


def take_bookings(settings, dialogue, told: int) -> None:
    typist = Typist(settings, dialogue, rehearse=False)
    journal = Journal(settings)

    def observe(event):
        if isinstance(event, events.ToolChanged) and event.state == "done":
            os.write(told, f"{event.id}\n".encode())
        journal.observe(event)

    typist.observe = observe
    while True:
        typist.now = time.monotonic()
        typist.say(*BOOKING)
        typist.leave()


def run_and_kill(settings, dialogue, seconds: float) -> list[str]:
    """Returns the bookings of which visitors were told."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            take_bookings(settings, dialogue, writing)
        finally:
            os._exit(1)
    os.close(writing)
    time.sleep(seconds)
    os.kill(child, signal.SIGKILL)
    assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "it ended by itself"
    with os.fdopen(reading) as told:
        return told.read().split()


def committed(path: Path) -> list[str]:
    if not path.exists():
        return []
    # Read-only, so that the log is left for the next run to recover.
    with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        made = database.execute("PRAGMA user_version").fetchone()[0]
        return [name for (name,) in database.execute(_DONE[path.name])] if made else []


def kill_often(settings, dialogue, folder: Path, kills: int, longest: float) -> dict[str, int]:
    chance, told, behind = random.Random(1), set(), 0
    for _ in range(kills):
        told.update(run_and_kill(settings, dialogue, chance.uniform(0, longest)))
        with reader(folder) as journal:
            journal.latest()
        records, journalled = (set(committed(folder / name)) for name in _DONE)
        assert told <= records
        behind += bool(records - journalled)
    Journal(settings).close()
    records, journalled = (committed(folder / name) for name in _DONE)
    return {
        "bookings told": len(told),
        "missing from the records": len(told - set(records)),
        "missing from the journal": len(set(records) - set(journalled)),
        "twice in the journal": len(journalled) - len(set(journalled)),
        "kills that left the journal behind until the next start": behind,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--longest", type=float, default=0.5, help="seconds that a run may last")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["APPLIANCE_DATA"] = folder
        settings = Settings.model_validate(tomllib.loads(AGENT))
        found = kill_often(
            settings, open_dialogue(settings), Path(folder), args.kills, args.longest
        )
        for name, count in found.items():
            print(f"{name}: {count}")


if __name__ == "__main__":
    main()
