#!/usr/bin/env python3
"""Plants bad settings in simulated visits, one at a time, and sees which keys `report` names."""

import argparse
import tempfile
from pathlib import Path

from appliance.cli.report.survey import Survey
from appliance.core.period import TimeRange
from appliance.journal.reading import reader
from appliance.simulate.staging import Stage
from scripts.material.planted import PLANTED, visit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", help=f"by default all of {', '.join(PLANTED)}")
    parser.add_argument("--cases", type=int, default=6)
    parser.add_argument("--voice", default="john")
    parser.add_argument("--room", default="desk")
    parser.add_argument("--seed", type=int, default=1)
    args, stage = parser.parse_args(), Stage()
    planted = {key: PLANTED[key] for key in args.keys or PLANTED}
    healthy = {f"defaults, {steps.__name__}": ({}, steps) for _, steps in planted.values()}
    for name, (tables, steps) in (planted | healthy).items():
        with tempfile.TemporaryDirectory() as folder:
            room = {"name": args.room, "seed": args.seed}
            visit(stage, Path(folder), steps(args.cases), tables, args.voice, room)
            with reader(Path(folder)) as journal:
                advice = Survey(journal, TimeRange()).advice()
        print(f"{name:30} {'; '.join(f'{a.key} {a.value}' for a in advice) or '-'}", flush=True)


if __name__ == "__main__":
    main()
