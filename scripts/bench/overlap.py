#!/usr/bin/env python3
"""Recorded people and noises over a long reply, in the simulator, timed at the loudspeaker."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import cycle
from pathlib import Path

import numpy as np

from appliance.cli.chat.recorded_turn import read_turn
from appliance.core import events
from appliance.core.sound import BLOCK, RATE, Samples, amplitude, blocks, silence
from appliance.dialogue.protocol import Left
from appliance.engines.overlap import OverlapScorer
from appliance.engines.overlap.opening import open_scorer
from appliance.models import ensure
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import hum, spoken
from appliance.simulate.staging import Stage
from appliance.turns.floor import FloorState
from scripts.material.trials import Clip, Corpus, arguments, explain, interleave, levels, spread

PASSAGE = """The night train leaves from the far platform. Its sleeping cars are painted dark green.
Each cabin has a narrow bed and a reading lamp. Supper is served soon after the first tunnel. The
line then climbs beside a lake for an hour. Most people are asleep before the border. An attendant
keeps the passports until morning. Bicycles travel in the last carriage. Dogs may share a cabin with
their owners. Breakfast comes on a tray at half past six. By then the fields have given way to
vineyards. The sea appears on the left, between two hills. There is time to wash before the final
station. Porters wait under the big clock. Trams to the old town run every few minutes. A day ticket
covers the ferries as well. The market opens early and closes at noon. Have a pleasant journey."""
STORY = "You are a storyteller. Whatever is said, answer with a long story of many sentences."
STOPS = ("sentence", "soft", "stop-word", "objection")
RECORDED = ("backchannel", "noise", "echo", "bystander", "sentence", "soft", "stop-word")
# No recordings hold these. The lines are model-written, without sight of those for training, and
# the overlap model has never heard the voice.
NEW_VOICE = "hf:rhasspy/piper-voices/en/en_GB/cori/high/en_GB-cori-high.onnx"
LINES = json.loads(Path(__file__).with_name("remarks.json").read_text())
ROUNDS_PER_ROOM = 10
LONG_GAP = 70  # blocks: longer than any gap of the reply's own


def hums(seed: int) -> Iterator[Clip]:
    rng = np.random.default_rng(seed)
    while True:
        sound = hum(pitch := rng.uniform(90, 240), rng)
        yield Clip(f"{pitch:.0f} Hz", "mm-hm", sound, 0, len(sound) / RATE, {})


def said(kind: str) -> Iterator[Clip]:
    ensure([NEW_VOICE])
    for line in cycle(LINES[kind]):
        sound = spoken(line, NEW_VOICE)
        yield Clip(kind, line, sound, 0, len(sound) / RATE, {})


def sources(corpus: Corpus, seed: int) -> dict[str, Iterator[Clip | None]]:
    agreeing = corpus.clips("words", lambda row: row["text"] in ("yes", "right"))
    return {
        "backchannel": interleave(corpus.clips("backchannels"), agreeing),
        "noise": corpus.clips("noises"),
        "stop-word": corpus.clips("words", lambda row: row["text"] in ("stop", "no", "wait")),
        "echo": iter(lambda: None, 0),
        "bystander": corpus.sentences(),
        "sentence": corpus.sentences(),
        "soft": corpus.sentences(),
        "mm-hm": hums(seed),
        **{kind: said(kind) for kind in LINES},
    }


def get_talking(sim: Simulation, corpus: Corpus, openers: Iterator[Clip], rows: dict) -> None:
    speaker = sim.session.player
    for _ in range(20):
        if sim.state is FloorState.SPEAKING and speaker.reply is not None:
            if len(speaker.reply.unheard.split()) > 25 or not speaker.reply.written:
                sim.run(max(0, 1.5 - speaker.position / RATE) + corpus.random.uniform(0, 0.5))
                if sim.run_until(lambda: levels(sim.loudspeaker[-1:])[0] > 0.003, 1):
                    return
            sim.run_until(lambda: sim.at_rest, 30)
        if (conversation := sim.session.conversation).state.visit.emergency:
            print("Misheard words were taken for an emergency, so a new visit begins.")
            conversation.tell(Left(conversation.ports.calendar()))
        clip = next(openers)
        sim.room.say(clip.audio)
        sim.run(clip.end)
        answered = sim.run_until(lambda: sim.state is FloorState.SPEAKING, 8)
        rows["request"].append({"right": answered})
    raise SystemExit("the appliance answers nobody")


def words_off(history: str, loudspeaker: list[Samples], scorer: OverlapScorer) -> int:
    """How far the history's end is from the last word that the recogniser finds in the sound."""
    sound = np.concatenate([*loudspeaker[-300:], silence(0.3)])
    found, kept = (
        re.findall(r"\w+", text.lower()) for text in (read_turn(scorer, sound, ()).text, history)
    )
    kept = kept[-len(found) - 3 :]
    shared = SequenceMatcher(None, kept, found).get_matching_blocks()[:-1]
    if not shared:
        return max(len(kept), len(found))
    return abs((len(kept) - shared[-1].a) - (len(found) - shared[-1].b))


def trial(sim: Simulation, kind: str, clip: Clip | None, db: float, scorer: OverlapScorer) -> dict:
    began, onset = sim.now, len(sim.loudspeaker)
    loud = np.percentile(levels(sim.loudspeaker[-150:]), 90)
    if clip is None:
        sim.run(3)
    else:
        lead = max(0, clip.start - 0.05)
        sim.room.say(clip.audio[round(lead * RATE) :], db, far=kind == "bystander")
        onset += round((clip.start - lead) * RATE / BLOCK)
        sim.run(clip.end - lead + 0.9)
        sim.run_until(lambda: sim.state in (FloorState.SPEAKING, FloorState.IDLE), 10)
    cut = [event for event in sim.emitted(events.ReplyEnded, began) if event.cut]
    if kind not in STOPS:
        sim.run(2.2 if kind == "bystander" else 0.2)  # a background is forgotten after 2 s
    level = levels(sim.loudspeaker[onset:])
    if kind not in STOPS:
        dip = max(map(len, "".join(np.where(level < loud * amplitude(-12), "_", " ")).split(" ")))
        return {"right": not cut, "unbroken": dip < LONG_GAP, "dip_ms": dip * 10}
    row = {}
    if cut:
        until_cut = sim.loudspeaker[: blocks(cut[0].time) + 5]
        sounded = np.flatnonzero(levels(until_cut[-1000:]) > 1e-3)[-1] - len(until_cut[-1000:]) + 1
        row["within_a_word"] = words_off(cut[0].words, until_cut[: sounded or None], scorer) <= 1
    ahead = np.lib.stride_tricks.sliding_window_view(level, LONG_GAP).max(axis=1)
    for name, drop in (("yield_ms", -12), ("silent_ms", -35)):
        if len(down := np.flatnonzero(ahead < loud * amplitude(drop))):
            row[name] = down[0] * 10
    replying = sim.state is FloorState.SPEAKING
    followed = {"sentence": replying, "stop-word": not replying}.get(kind, True)
    return row | {"right": bool(cut) and followed}


def report(rows: dict[str, list[dict]]) -> None:
    for kind, trials in rows.items():
        right = [row for row in trials if row["right"]]
        line = f"{kind:12} {len(right):3}/{len(trials):<3} {len(right) / len(trials):4.0%}"
        for name in ("yield_ms", "silent_ms", "dip_ms"):
            if values := [row[name] for row in right if name in row]:
                line += f"  {name} {spread(values)}"
        if "unbroken" in trials[0]:
            line += f"  unbroken {sum(row['unbroken'] for row in right)}"
        print(line)
    if cuts := [
        row["within_a_word"]
        for kind in STOPS
        for row in rows.get(kind, ())
        if "within_a_word" in row
    ]:
        print(f"history within a word of the loudspeaker: {sum(cuts)}/{len(cuts)}")


def main() -> None:
    args = arguments(__doc__).parse_args()
    settings = Settings(agent={"chat": args.chat, "fallback": PASSAGE, "prompt": STORY})
    engines = Stage().engines(settings)
    scorer = open_scorer(settings)
    corpus = Corpus(args.corpus, args.seed, args.speakers)
    kinds = {
        k: clips for k, clips in sources(corpus, args.seed).items() if k in (args.kinds or RECORDED)
    }
    openers, rows = corpus.sentences(), defaultdict(list)
    for done in range(0, args.trials, ROUNDS_PER_ROOM):
        room = corpus.room(args, args.seed * 1000 + done)
        with Simulation(settings, engines, room, Pace(args.slowdown, args.cores)) as sim:
            get_talking(sim, corpus, openers, rows)
            rows["first-reply"].append(trial(sim, "first-reply", None, 0, scorer))
            for _ in range(min(ROUNDS_PER_ROOM, args.trials - done)):
                for kind, clips in kinds.items():
                    get_talking(sim, corpus, openers, rows)
                    began, clip, db = sim.now, next(clips), corpus.level(kind)
                    rows[kind].append(row := trial(sim, kind, clip, db, scorer))
                    poor = row.get("yield_ms", 0) > 450 or row.get("unbroken") is False
                    if args.misses and (not row["right"] or poor):
                        what = f"{clip.name} {clip.text!r} {db:+.0f} dB" if clip else ""
                        explain(sim, began, f"{kind} {what} {row}")
    report(rows)


if __name__ == "__main__":
    main()
