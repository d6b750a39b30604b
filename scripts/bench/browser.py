"""Real Chromium calls `appliance run --browser` from another network namespace. It needs root.

    python -m scripts.bench.browser CORPUS stop     # how soon "stop" silences the far end
    python -m scripts.bench.browser CORPUS turns    # over a poor link: turns answered, and echo

Chromium's microphone and loudspeaker are a PulseAudio room that returns its echo at full strength.
"""

import argparse
import contextlib
import os
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from rapidfuzz.distance import Levenshtein

from appliance.audio.io.realtime import ask_for_real_time
from appliance.core.sound import (
    BLOCK,
    RATE,
    Samples,
    active_level,
    amplitude,
    block_power,
    decibels,
)
from appliance.language.en.wordlists import plain
from appliance.service.control import client
from appliance.service.control.client import Message
from appliance.simulate.sound_server import SoundServer, sound_server
from appliance.web.credentials import screen_key
from scripts.material import lossy_link
from scripts.material.chromium import chromium
from scripts.material.live_appliance import Appliance, wait_until
from scripts.material.lossy_link import FAR, NEAR, Impairment
from scripts.material.trials import SPEAKERS, Clip, Corpus, spread

LINKS = {"clean": Impairment(5, 0, 0), "poor": Impairment(40, 40, 0.02)}
AGENT = """
agent = { chat = false, fallback = "Somebody at the front desk will know more about that." }
screen = { host = "0.0.0.0", port = 8080 }
"""
# With no pause in it, in which a silence would come for nothing.
PASSAGE = (
    "The long lawn runs all the way from our main lodge down along the river and among "
    "many more rows of lime and willow than anyone alive will ever manage to number"
)
VISITOR_DBFS = -22  # about as loud as the echo
SILENT_DB = -35
LEAD = RATE // 10
GAP_MS = 200  # longer than any in the passage
IN_TIME = "silent in time"
# Of an overlap. A level far under the word's own shows that the browser took it for echo.
EVIDENCE = ("outcome", "verdict", "words", "level_db", "seconds", "speech", "stop", "silent_ms")


class StopTrial(NamedTuple):
    clip: str
    level_db: float  # of the word, in the room
    sounds: list[tuple[int, int]]  # of the reply at the loudspeaker, in ms from the word's start
    reply: Message
    overlaps: list[Message]
    starved_ms: int  # the voice fell behind playback, as it does on a busy machine

    @property
    def silent_ms(self) -> int:
        return max(self.sounds[-1][1], 0)

    @property
    def played_ms(self) -> int:
        return sum(end - start for start, end in self.sounds)

    def outcome(self, bar: float) -> str:
        resumed = any(overlap["outcome"] == "resumed" for overlap in self.overlaps)
        if not self.reply["cut"]:
            return f"not cut: {'paused, and then dismissed' if resumed else 'no voice detected'}"
        if self.silent_ms <= bar:
            return IN_TIME
        return f"late: {'it resumed in mid-word' if resumed else 'the voice was detected late'}"

    def account(self) -> Iterator[str]:
        sounds = ", ".join(f"{start} to {end}" for start, end in self.sounds)
        yield f"said at {self.level_db:.0f} dB; the reply sounded from {sounds} ms"
        if self.starved_ms:
            yield f"the machine was busy: the voice fell {self.starved_ms} ms behind playback"
        for overlap in self.overlaps:
            yield " ".join(f"{key}={overlap.get(key)!r}" for key in EVIDENCE)


class Caller:
    """A visitor in Chromium's room, who sees the service's events."""

    def __init__(self, room: SoundServer, corpus: Corpus) -> None:
        self.room, self.corpus = room, corpus
        self.events: list[Message] = []
        self.networks: list[Message] = []
        threading.Thread(target=self._watch, daemon=True).start()

    def since(self, moment: float, kind: str) -> list[Message]:
        return [e for e in self.events if e["time"] >= moment and e["event"] == kind]

    def say(self, clip: Clip) -> None:
        """Its speech begins `LEAD` samples after the first sample that is not zero."""
        start, end = round(clip.start * RATE), round(clip.end * RATE)
        sound = np.pad(clip.audio, (LEAD, 0))[start : end + 2 * LEAD]
        sound *= amplitude(VISITOR_DBFS + self.corpus.level("user")) / active_level(clip.speech)
        sound[0] = 1e-3
        self.room.say(sound.clip(-1, 1))

    def wait_for_quiet(self) -> None:
        time.sleep(0.4)
        status = wait_until(lambda: (now := client.ask("status"))["floor"] == "idle" and now)
        self.networks.append(status["browser"]["network"])

    @contextlib.contextmanager
    def recording(self) -> Iterator[list[Samples]]:
        """Afterwards the list holds the loudspeaker and the visitor, on one clock."""
        command = ["parec", "--format=float32le", f"--rate={RATE}", "--device=room.monitor"]
        command += ["--channels=2", "--latency-msec=20"]
        channels: list[Samples] = []
        with tempfile.TemporaryFile() as tape:
            with subprocess.Popen(command, stdout=tape) as recorder:
                yield channels
                recorder.terminate()
            tape.seek(0)
            channels.extend(np.fromfile(tape, (np.float32, 2)).T.copy())

    def _watch(self) -> None:
        for event in client.events():
            self.events.append(event)


def stop(caller: Caller, trials: int) -> None:
    clips = caller.corpus.clips("words", lambda row: row["text"] == "stop")
    done = [_stop_once(caller, clip) for _, clip in zip(range(trials), clips, strict=False)]
    bar = 250 + np.median([network["round_trip_ms"] for network in caller.networks])
    for trial in done:
        if trial.outcome(bar) != IN_TIME:
            print(f"{trial.clip}: {trial.outcome(bar)}", *trial.account(), sep="\n    ")
    cut = [trial for trial in done if trial.reply["cut"]]
    outcomes = Counter(trial.outcome(bar) for trial in done).most_common()
    print(f"stopped {len(cut)} of {len(done)}; the bar is {bar:.0f} ms")
    print(*(f"{count:3} {outcome}" for outcome, count in outcomes), sep="\n")
    estimates = [o["silent_ms"] for trial in cut for o in trial.overlaps if o["silent_ms"]]
    delays = spread([trial.silent_ms for trial in cut])
    print(f"to silence, ms: {delays}; as the journal has it: {spread(estimates)}")
    surplus = [1000 * trial.reply["seconds"] - trial.played_ms for trial in cut]
    print(
        "history less sound played, ms: least, median, most",
        np.percentile(surplus, [0, 50, 100]).round(),
    )


def _stop_once(caller: Caller, clip: Clip) -> StopTrial:
    began = time.time()
    with caller.recording() as channels:
        client.ask("say", text=PASSAGE)
        wait_until(lambda: caller.since(began, "word"))
        time.sleep(caller.corpus.random.uniform(0.7, 1.3))
        spoke = time.time()
        caller.say(clip)
        time.sleep(0.8)
        taped = time.time()
    caller.wait_for_quiet()
    loudspeaker, visitor = channels
    onset = int(np.flatnonzero(visitor)[0]) + LEAD
    floor = (active_level(loudspeaker[:onset]) * amplitude(SILENT_DB)) ** 2
    loud = (BLOCK * np.flatnonzero(block_power(loudspeaker) > floor) - onset) * 1000 // RATE
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > GAP_MS) + 1)
    sounds = [(int(run[0]), int(run[-1]) + 1000 * BLOCK // RATE) for run in runs]
    reply = caller.since(began, "reply")[0]
    if reply["cut"]:  # what begins after the cut is an answer to the word, which was misheard
        cut_ms = 1000 * (reply["time"] - spoke)
        sounds = [sound for sound in sounds if sound[0] < cut_ms]
    overlaps = [o for o in caller.since(spoke, "overlap") if o["time"] <= max(taped, spoke + 3)]
    starved = sum(
        event["ms"] for event in caller.since(began, "late audio") if event["time"] < taped
    )
    level = decibels(active_level(visitor) ** 2)
    return StopTrial(clip.name, level, sounds, reply, overlaps, starved)


def turns(caller: Caller, trials: int) -> None:
    counts: Counter[str] = Counter()
    for _, clip in zip(range(trials), caller.corpus.sentences(), strict=False):
        began = time.time()
        caller.say(clip)
        ended = time.time()
        caller.wait_for_quiet()
        replies = caller.since(ended, "reply")
        counts["answered"] += any(not reply["cut"] for reply in replies)
        unprovoked = [o for o in caller.since(ended, "overlap") if o["onset"] > ended + 0.3]
        counts["interrupted itself"] += sum(o["outcome"] in ("cut", "joined") for o in unprovoked)
        counts["yielded to itself"] += sum(o["outcome"] == "resumed" for o in unprovoked)
        heard = [turn.get("words", "") for turn in caller.since(began, "turn")[-1:]]
        said = plain(clip.text).split()
        counts["words"] += len(said)
        counts["word errors"] += Levenshtein.distance(said, plain("".join(heard)).split())
    print(f"{trials} turns:", ", ".join(f"{name} {count}" for name, count in counts.items()))


def keep_chromium_in_time() -> None:
    """Its sound would slip against the room's on busy cores, and its echo canceller start over."""
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if "audio.mojom" in " ".join(process.cmdline()):
                for thread in process.threads():
                    ask_for_real_time(thread.id)


@contextlib.contextmanager
def in_a_call(link: Impairment, corpus: Corpus, verbose: bool) -> Iterator[Caller]:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["APPLIANCE_DATA"] = f"{folder}/data"
        near = lossy_link.enter_new_namespace(NEAR)
        appliance = Appliance(Path(folder), {}, AGENT, ["--browser", "--verbose"])
        stack.callback(appliance.close)
        stack.callback(lambda: verbose and print(appliance.log))
        lossy_link.join(near, lossy_link.enter_new_namespace(FAR), link, seed=1)
        room = stack.enter_context(sound_server())
        os.environ.update(room.environment)
        for default in ("set-default-sink speaker", "set-default-source mic"):
            subprocess.run(["pactl", *default.split()], check=True)
        appliance.expect("ready")
        browser = stack.enter_context(chromium("--use-fake-ui-for-media-stream", audible=True))
        page = browser.new_page(ignore_https_errors=True, reduced_motion="reduce")
        page.goto(f"https://{NEAR}:8080/#key={screen_key()}")
        page.get_by_role("button", name="Call", exact=True).click()
        appliance.expect("call state=connected")
        keep_chromium_in_time()
        appliance.expect("floor state=idle")
        yield Caller(room, corpus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("kind", choices=("stop", "turns"))
    parser.add_argument("--link", choices=LINKS, help="by default clean for stop, poor for turns")
    parser.add_argument("--trials", type=int, help="by default 25 for stop, 20 for turns")
    parser.add_argument("--speakers", choices=SPEAKERS, default="set-aside")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print the service's log")
    options = parser.parse_args()
    run, link, trials = {"stop": (stop, "clean", 25), "turns": (turns, "poor", 20)}[options.kind]
    corpus = Corpus(options.corpus, options.seed, options.speakers)
    with in_a_call(LINKS[options.link or link], corpus, options.verbose) as caller:
        run(caller, options.trials or trials)
        for name in caller.networks[0]:
            print(f"{name}: {np.median([network[name] for network in caller.networks]):g}")


if __name__ == "__main__":
    main()
