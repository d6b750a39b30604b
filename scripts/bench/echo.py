#!/usr/bin/env python3
"""The capture chain alone, on speakers, noises and real devices that it was not fitted on."""

import argparse
import random
import re
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.offline import SETTLING_SECONDS, calibrate
from appliance.core.sound import BLOCK, Samples, blocks
from appliance.core.sound_files import read_channels
from appliance.engines import finish
from appliance.engines.overlap.opening import open_scorer
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.interruption import InterruptionSettings
from appliance.simulate.room import ROOMS, Room
from scripts.material.echo_material import Clip, Material
from scripts.material.echo_scenes import Player
from scripts.material.trials import spread

SETTINGS = InterruptionSettings()
PAUSE_AFTER = blocks(SETTINGS.pause_after_ms / 1000)
TRIALS_PER_ROOM = 10
UPSETS = {
    "echo": lambda room, sign: None,
    "knob": lambda room, sign: room.turn_volume(8 * sign),
    "jump": lambda room, sign: room.jump_delay(-23 * sign),
    "move": lambda room, sign: room.move(),
}


class Loop:
    """A reply that ducks when `speaking` rises, pauses if it lasts, and resumes when it is over."""

    def __init__(self, room: Room, reply: Samples, threshold: float):
        self.room, self.playing = room, True
        self.speaking: list[bool] = []
        self.clean: list[Samples] = []
        self.mic: list[Samples] = []
        self.seconds: list[tuple[float, float]] = []  # of the capture chain, and of the tracker
        self._capture, self._tracker = Capture(locate("silero-vad"), threshold), EchoTracker()
        self._player = Player(reply, random.randrange(len(reply)))
        self._in_transit = deque([None] * 3)
        self._gain, self._held, self._quiet = 1.0, 0, 0
        for block in np.pad(start_sound(), (0, 50 * BLOCK)).reshape(-1, BLOCK):
            self._step(block)

    def run(self, count: int) -> np.ndarray:
        for _ in range(count):
            self._react(self._step(self._player.block(self._gain * self.playing)))
        return np.flatnonzero(self.speaking[-count:])

    def say(self, clip: Clip, db: float) -> np.ndarray:
        """The blocks in which it took somebody to speak, counted from the clip's first sound."""
        self.run(random.randrange(60, 120))
        lead = min(5, clip.start)
        self.room.say(clip.audio[(clip.start - lead) * BLOCK : (clip.end + 25) * BLOCK], db)
        return self.run(lead + clip.end - clip.start + 60) - lead

    def _step(self, played: Samples) -> bool:
        mic = self.room.step(played)
        began = time.thread_time()
        heard = self._capture.process(mic[:, None], played)
        between = time.thread_time()
        self._in_transit.append(self._tracker.feed(mic, played))
        self.seconds.append((between - began, time.thread_time() - between))
        if alignment := self._in_transit.popleft():
            self._capture.align(alignment)
        self.speaking.append(heard.speaking)
        self.clean.append(heard.clean)
        self.mic.append(mic)
        return heard.speaking

    def _react(self, speaking: bool) -> None:
        self._quiet = 0 if speaking else self._quiet + 1
        self._held = self._held + 1 if self._gain < 1 else 0
        if speaking:
            self._gain = 0.0 if self._held >= PAUSE_AFTER else 0.1
        elif self._quiet > 40:
            self._gain = 1.0


class Bench:
    def __init__(self, args: argparse.Namespace):
        self._args = args
        material = Material(args.corpus, False, args.cache)
        self._kitchen = material.kitchen() if args.room == "kiosk" else None
        self._replies = material.replies()
        sentences = [c for c in material.clips("turns", "requests") if 80 < c.end - c.start < 400]
        words = [clip for clip in material.clips("words") if clip.text in ("stop", "no")]
        self._clips = {"sentence": sentences, "soft": sentences, "word": words}
        self._clips["noise"] = material.clips("noises")

    def voices(self, kind: str) -> str:
        found = []
        for loop, clip in self._trials(kind):
            db = random.uniform(-9, -7) if kind == "soft" else random.uniform(-4, 4)
            spoke, length = loop.say(clip, db), clip.end - clip.start
            if len(spoke) and spoke[0] < length + 10:
                found.append((spoke[0] + 1, spoke[-1] + 2 - length, np.ptp(spoke) >= PAUSE_AFTER))
        rise, fall, paused = np.array(found or [(0, 0, 0)]).T
        line = f"ducked {len(found)}, paused {paused.sum()} of {self._args.trials}"
        if kind == "noise":
            return line
        return f"{line}; rise {spread(list(10 * rise))} ms; fall {spread(list(10 * fall))} ms"

    def upsets(self, kind: str) -> str:
        lengths = []
        for trial, loop in enumerate(self._loops()):
            UPSETS[kind](loop.room, 1 if trial % 2 else -1)
            if len(spoke := loop.run(400)):
                lengths.append(np.ptp(spoke) + 1)
        paused = sum(length > PAUSE_AFTER for length in lengths)
        return f"ducked {len(lengths)}, paused {paused} of {self._args.trials} stretches of 4 s"

    def recognition(self, kind: str) -> str:
        """Word errors in the microphone with nothing playing, and in `clean` without and with."""
        scorer = open_scorer(Settings())
        errors, total = np.zeros(3), 0
        for loop, clip in self._trials(kind):
            span, sounds = clip.end - clip.start + 90, []
            for playing in (False, True):
                loop.playing, tapes = playing, [loop.clean] if playing else [loop.mic, loop.clean]
                loop.say(clip, 0)
                sounds += [np.concatenate(history[-span:-40]) for history in tapes]
            said = words(clip.text)
            heard = [words(finish(scorer.score(sound)).text) for sound in sounds]
            errors += [min(Levenshtein.distance(said, text), len(said)) for text in heard]
            total += len(said)
        return "word errors: raw {:.0%}, clean {:.0%}, over playback {:.0%}".format(*errors / total)

    def cost(self) -> None:
        """Blocks run back to back. Paced by a sound card, cold caches make them dearer."""
        loop = next(self._loops())
        for state in ("playing", "spoken over", "idle"):
            loop.playing = state != "idle"
            loop.run(100)
            loop.seconds.clear()
            while len(loop.seconds) < 2000:
                if state == "spoken over":
                    loop.say(random.choice(self._clips["sentence"]), 0)
                loop.run(10)
            capture, tracker = np.array(loop.seconds).T * 1000
            print(
                f"{state:14}capture mean {capture.mean():.2f}, "
                f"99th {np.percentile(capture, 99):.2f} ms; "
                f"tracker mean {tracker.mean():.2f}, longest {tracker.max():.1f} ms"
            )

    def _trials(self, kind: str) -> Iterator[tuple[Loop, Clip]]:
        clips = random.sample(self._clips[kind], len(self._clips[kind]))
        return ((loop, clips[trial % len(clips)]) for trial, loop in enumerate(self._loops()))

    def _loops(self) -> Iterator[Loop]:
        args = self._args
        for trial in range(args.trials):
            if trial % TRIALS_PER_ROOM == 0:
                index = trial // TRIALS_PER_ROOM
                acoustics = replace(ROOMS[args.room], mic_db=args.mic_db, lifelike=index % 2 > 0)
                room = Room(acoustics, random.randrange(10**6, 10**7), self._kitchen)
                loop = Loop(room, self._replies[index // 2 % 2], args.threshold)
                loop.run(100)
            yield loop


def devices(corpus: Path, threshold: float) -> None:
    for file in sorted((corpus / "echo").iterdir()):
        mic, played = read_channels(file).T.copy()[:2]
        result = calibrate(mic, played, locate("silero-vad"), threshold)
        late = sum(max(0, b - max(a, SETTLING_SECONDS)) for a, b in result.user_speech)
        print(f"{file.stem:45}{result.delay_ms} ms, {result.erle_db} dB, speech {late:.2f} s")


def words(text: str) -> list[str]:
    return re.findall(r"[a-z']+", text.lower())


def main() -> None:
    kinds = ["sentence", "soft", "word", "noise", *UPSETS, "read-word", "read-sentence", "devices"]
    kinds.append("cost")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--room", choices=ROOMS, default="desk")
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--trials", type=int, default=40, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mic-db", type=float, default=0)
    parser.add_argument("--threshold", type=float, default=SETTINGS.vad_threshold)
    parser.add_argument("--cache", type=Path, help="keeps the spoken replies between runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.cache = args.cache or Path(folder)
        bench = Bench(args)
    for kind in args.kinds:
        random.seed(f"{args.seed} {kind}")
        if kind == "devices":
            devices(args.corpus, args.threshold)
        elif kind == "cost":
            bench.cost()
        elif kind.startswith("read-"):
            print(f"{kind:14}{bench.recognition(kind.removeprefix('read-'))}", flush=True)
        else:
            print(
                f"{kind:14}{(bench.upsets if kind in UPSETS else bench.voices)(kind)}", flush=True
            )


if __name__ == "__main__":
    main()
