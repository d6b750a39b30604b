"""How many recorded coffee orders fill every slot of visits/cafe.toml on the first turn.

They go through `appliance chat --json`.

Usage: python -m scripts.bench.orders CORPUS [--half even|odd] [--noise DB] [--misses]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from appliance.core.sound import RATE, amplitude
from appliance.core.sound_files import read_recording, write_recording
from scripts.material.trials import manifest

HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


def with_kitchen(audio: Path, rows: list[dict[str, str]], below: float, out: Path) -> list[Path]:
    kitchen = read_recording(audio / "backgrounds/sc_doing_the_dishes.flac")
    random = np.random.default_rng(0)
    files = [out / f"{index}.wav" for index in range(len(rows))]
    for row, file in zip(rows, files, strict=True):
        order = read_recording(audio / row["file"])
        voice = order[int(float(row["speech_start"]) * RATE) : int(float(row["speech_end"]) * RATE)]
        start = random.integers(len(kitchen) - len(order))
        noise = kitchen[start : start + len(order)]
        mixed = order + noise * (voice.std() / noise.std() * amplitude(-below))
        write_recording(file, mixed / max(1, np.abs(mixed).max()))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--noise", type=float, metavar="DB", help="kitchen noise this far below")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    audio = options.corpus / "audio"
    rows = [row for row in manifest(audio) if row["kind"] == "requests"]
    rows = rows[HALVES[options.half]]
    with tempfile.TemporaryDirectory() as folder:
        config = Path(__file__).with_name("visits") / "cafe.toml"
        files = [audio / row["file"] for row in rows]
        if options.noise is not None:
            files = with_kitchen(audio, rows, options.noise, Path(folder))
        command = [sys.executable, "-m", "appliance", "chat", "--json", "--config", config]
        lines = "".join(f"@{file}\n/new\n" for file in files)
        output = subprocess.check_output(command, input=lines, text=True)
    right = 0
    for row, turn in zip(rows, map(json.loads, output.splitlines()), strict=True):
        wanted = json.loads(row["extra"])["slots"]
        right += turn["slots"] == wanted
        if options.misses and turn["slots"] != wanted:
            print(f"{row['text']}\n    heard {turn['heard']!r}: {list(turn['slots'].values())}")
    print(f"{right} of {len(rows)} right: {right / len(rows):.1%}")


if __name__ == "__main__":
    main()
