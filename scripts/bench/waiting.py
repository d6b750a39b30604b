"""Cut-ins against the wait at the end of a turn, on recorded speech in a simulated room.

    python -m scripts.bench.waiting CORPUS [--room desk] [--half odd] [--plot FILE]

CORPUS holds manifest.csv and its clips. At every silence of a clip, the recogniser and Smart Turn
get the sound so far, and `wait_after` decides. A cut-in is a wait shorter than an inner silence.
"""

import json
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import click
import numpy as np
import soundfile
from matplotlib.figure import Figure

from appliance.core.sound import BLOCK_SECONDS, RATE, Samples, amplitude, block_power, silence
from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.protocol import Expectation
from appliance.engines import finish
from appliance.engines.overlap.opening import open_scorer
from appliance.engines.turn_end.smart_turn import SmartTurn
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.turns import TurnSettings
from appliance.simulate.room import ROOMS, Room
from appliance.turns.endpointing import wait_after
from scripts.material.trials import manifest

HEARD_SILENCE = 0.1
SHORTEST_GAP = 0.15
HESITATIONS = np.linspace(0.8, 2.0, 25)


@dataclass
class Moment:
    """A silence in a clip, and what was known early in it."""

    clip: str
    speaker: str
    kind: str  # "gap" inside a whole turn, its "end", a "hesitation", or a real "pause"
    seconds: float  # of a gap or a pause
    text: str
    finished: float


Policy = Callable[[Moment], float]


def gaps(clip: Samples, start: float, end: float) -> Iterator[tuple[float, float]]:
    """Start and length of each inner stretch that is 25 dB under the clip's speech."""
    power = block_power(clip)
    loud = np.flatnonzero(power > np.percentile(power, 90) * amplitude(-25) ** 2) * BLOCK_SECONDS
    loud = loud[(loud >= start) & (loud <= end)]
    for at, length in zip(loud + BLOCK_SECONDS, np.diff(loud) - BLOCK_SECONDS, strict=False):
        if length >= SHORTEST_GAP:
            yield at, length


def silences(row: dict[str, str], clip: Samples) -> Iterator[tuple[str, float, float, Samples]]:
    """Each silence's kind, start and length, and the sound that holds it."""
    extra, end = json.loads(row["extra"]), float(row["speech_end"])
    if row["kind"] == "pauses":
        for start, stop in extra["pauses"]:
            yield "pause", start, stop - start, clip
        return
    for start, length in gaps(clip, float(row["speech_start"]), end):
        yield "gap", start, length, clip
    yield "end", end, 0, clip
    if cut := extra.get("unfinished_at"):
        yield "hesitation", cut, 0, clip[: round(cut * RATE)]


def in_room(sound: Samples, seconds: float, room: Room) -> Samples:
    room.say(sound)
    return np.concatenate([room.step(silence(0.01)) for _ in range(round(seconds * 100))])


def read(scorer, sound: Samples) -> str:
    return finish(scorer.score(sound)).text


def gather(corpus: Path, room: str, seed: int, noise: Path | None) -> Iterator[Moment]:
    scorer, detector = open_scorer(Settings()), SmartTurn(locate("smart-turn"))
    background = soundfile.read(noise, dtype="float32")[0] if noise else None
    rows = [row for row in manifest(corpus) if row["kind"] in ("turns", "requests", "pauses")]
    costs = []
    for number, row in enumerate(rows, 1000 * seed):
        clip = soundfile.read(corpus / row["file"], dtype="float32")[0]
        for kind, start, length, sound in silences(row, clip):
            heard = in_room(sound, start + HEARD_SILENCE, Room(ROOMS[room], number, background))
            began = time.process_time()
            finished = detector.finished(heard)
            costs.append(time.process_time() - began)
            yield Moment(row["file"], row["speaker"], kind, length, read(scorer, heard), finished)
    print(f"Smart Turn: median {1000 * np.median(costs):.0f} ms of CPU a call")


def score(moments: list[Moment], wait: Policy) -> dict[str, float]:
    of = {k: [m for m in moments if m.kind == k] for k in ("gap", "end", "hesitation", "pause")}
    waits = [1000 * wait(m) for m in of["end"]]
    cut_turns = {m.clip for m in of["gap"] if wait(m) < m.seconds}
    return {
        "whole turns": len(waits),
        "median wait, ms": np.median(waits),
        "90th percentile, ms": np.percentile(waits, 90),
        "longest, ms": max(waits),
        "whole turns cut in, %": 100 * len(cut_turns) / len(waits),
        "hesitations": len(of["hesitation"]),
        "hesitations cut in, %": 100 * np.mean([wait(m) < HESITATIONS for m in of["hesitation"]]),
        "real pauses": len(of["pause"]),
        "real pauses cut in, %": 100 * np.mean([wait(m) < m.seconds for m in of["pause"]]),
    }


def evidence(shortest_ms: int) -> Policy:
    settings = TurnSettings(finished_ms=shortest_ms)
    parse = cache(open_dialogue(Settings()).parse)
    return lambda m: wait_after(parse(m.text), m.finished, Expectation(), (), settings)


def one_timer(ms: int) -> Policy:
    return lambda _: ms / 1000


def smart_turn_alone(ms: int) -> Policy:
    return lambda m: ms / 1000 if m.finished > 0.5 else 3.0


def plot(moments: list[Moment], path: Path) -> None:
    figure = Figure(figsize=(9, 3), layout="constrained")
    policies = {"one timer": one_timer, "Smart Turn, else 3 s": smart_turn_alone, "ours": evidence}
    curves = {
        label: [score(moments, policy(ms)) for ms in range(150, 1250, 25)]
        for label, policy in policies.items()
    }
    default = score(moments, evidence(TurnSettings().finished_ms))
    x = "median wait, ms"
    kinds = ("whole turns", "hesitations", "real pauses")
    for axes, kind in zip(figure.subplots(1, 3), kinds, strict=True):
        y = f"{kind} cut in, %"
        for label, curve in curves.items():
            axes.plot([point[x] for point in curve], [point[y] for point in curve], label=label)
        axes.plot(default[x], default[y], "ko", label="default")
        axes.set(xlabel=x, ylabel=y, xlim=(0, 1200))
    figure.axes[0].legend(frameon=False)
    figure.savefig(path, dpi=90)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--room", type=click.Choice(list(ROOMS)), default="desk")
@click.option("--noise", type=click.Path(exists=True, path_type=Path), help="A background.")
@click.option("--seed", default=1)
@click.option("--half", type=click.Choice(["even", "odd"]), help="Only half of the speakers.")
@click.option("--cache", type=click.Path(path_type=Path), help="Keep or reuse the readings.")
@click.option("--plot", "picture", type=click.Path(path_type=Path))
def main(corpus, room, noise, seed, half, cache, picture):
    if cache and cache.exists():
        moments = [Moment(**fields) for fields in json.loads(cache.read_bytes())]
    else:
        moments = list(gather(corpus, room, seed, noise))
        if cache:
            cache.write_text(json.dumps([asdict(m) for m in moments]))
    if half:
        moments = [m for m in moments if zlib.crc32(m.speaker.encode()) % 2 == (half == "odd")]
    default = TurnSettings().finished_ms
    columns = [score(moments, p(default)) for p in (evidence, smart_turn_alone, one_timer)]
    print(f"{'':24}{'ours':>8}{'Smart Turn':>12}{'one timer':>12}")
    for name in columns[0]:
        print("{:24}{:8.0f}{:12.0f}{:12.0f}".format(name, *(column[name] for column in columns)))
    if picture:
        plot(moments, picture)


if __name__ == "__main__":
    main()
