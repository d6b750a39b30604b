"""How often a dictated number or a name reaches its slot exactly, through measured rooms.

Each recording answers the question of a form with one slot, which knows no length. It is judged
after the first pass alone, after a second pass with Moonshine, and after one with Parakeet.
With --simulated it goes through the whole appliance instead, with the best second pass there is.

Usage: python -m scripts.bench.dictation CORPUS [--part tuning] [--simulated button] [--words]
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from appliance.core import events
from appliance.core.sound import RATE, Samples
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.loading.opening import open_dialogue
from appliance.dialogue.protocol import Turn
from appliance.dialogue.state import DialogueState
from appliance.engines import finish
from appliance.engines.stt.opening import open_recognizer
from appliance.engines.stt.parakeet.model import Parakeet
from appliance.engines.stt.second_pass import Revision, Sought
from appliance.engines.stt.second_pass.reviser import Reviser
from appliance.language.en.values.lexicon import letters
from appliance.language.en.wordlists import plain
from appliance.models import locate
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.staging import Stage
from scripts.material import dictation
from scripts.material.dictation import Dictated
from scripts.material.trials import spread

OPENING = "I want to sign in"
NOW = datetime(2030, 3, 4, 10)


@cache
def agent(slot: str, listed: tuple[str, ...], model: str = "none") -> tuple[Settings, Dialogue]:
    only = {"name": "entry", "type": slot} | ({"choices": listed} if listed else {})
    form = {"name": "visit", "ask": [OPENING], "slot": [only]}
    settings = Settings.model_validate({"form": [form], "recognition": {"second_model": model}})
    return settings, open_dialogue(settings)


def asking(dialogue: Dialogue) -> DialogueState:
    return dialogue.step(dialogue.start(), Turn(OPENING, NOW))[0]


def tally(counts: Counter, dialogue: Dialogue, state: DialogueState, said: Dictated) -> str:
    """Count the value in the slot, and the one that a "no" would offer."""
    got = letters(str(dialogue.slots(state).get("entry", "")))
    question = dialogue.step(state, Turn("No.", NOW))[0].visit.question
    offered = [letters(str(option)) for option in (question.options if question else ())]
    counts["all"] += 1
    counts["exact"] += got == letters(said.value)
    counts["offered"] += bool(got) and got != letters(said.value) and letters(said.value) in offered
    return got


def material(options: argparse.Namespace) -> Iterator[tuple[str, Dictated, Samples]]:
    """Each recording is heard in both rooms, and the rest in one or the other."""
    folder, part, rooms = options.corpus, options.part, dictation.PARTS[options.part]
    for name in options.sets:
        if name == "recorded":
            recorded = list(dictation.recordings(folder, part))
            pairs = [(room, said) for room in rooms for said in recorded]
        else:
            made = (
                dictation.spliced(folder, part, options.trials)
                if name == "spliced"
                else dictation.synthesised(part, options.trials)
            )
            pairs = [(rooms[at % 2], said) for at, said in enumerate(made)]
        for room, said in pairs[:: options.every]:
            yield room, said, dictation.in_room(folder, room, said.audio)


def offline(options: argparse.Namespace, counts: dict, costs: dict) -> None:
    moonshine = open_recognizer(Settings())
    revisers = {"first pass": None, "moonshine": Reviser(moonshine, None)}
    if options.model == "parakeet":
        revisers["parakeet"] = Reviser(moonshine, Parakeet(locate("parakeet")))
    for room, said, audio in material(options):
        _, dialogue = agent(said.slot, said.listed)
        state = asking(dialogue)
        first = finish(moonshine.transcribe(audio, "", dialogue.expects(state).phrases)).text
        sought = dialogue.seeks(state, first, every_turn=False)
        for system, reviser in revisers.items():
            began = time.process_time()
            revision = reviser and sought and finish(reviser.revise(audio, first, sought))
            costs[said.kind, system].append(1000 * (time.process_time() - began))
            text, alternatives = revision or Revision(first)
            after, _ = dialogue.step(state, Turn(text, NOW, alternatives=alternatives))
            got = tally(counts[said.kind, system], dialogue, after, said)
            if options.misses and got != letters(said.value):
                print(f"{room}, {said.kind}, {system}: {said.value!r} is {got!r} from {text!r}")


def word_errors(options: argparse.Namespace) -> None:
    """What `second_pass = "all"` would gain, and cost."""
    moonshine, rooms = open_recognizer(Settings()), dictation.PARTS[options.part]
    reviser, errors, costs = Reviser(moonshine, Parakeet(locate("parakeet"))), Counter(), []
    for at, (text, dry) in enumerate(dictation.sentences(options.corpus, options.part, 30)):
        audio, words = dictation.in_room(options.corpus, rooms[at % 2], dry), plain(text).split()
        first = finish(moonshine.transcribe(audio, "", ())).text
        began = time.process_time()
        second, _ = finish(reviser.revise(audio, first, Sought("words"))) or Revision(first)
        costs.append(1000 * (time.process_time() - began))
        errors["words"] += len(words)
        for system, heard in ("first", first), ("second", second):
            errors[system] += Levenshtein.distance(words, plain(heard).split())
    print(
        f"{len(costs)} turns, {errors['words']} words: {errors['first']} errors at first,", end=" "
    )
    print(f"and {errors['second']} after Parakeet, which took {spread(costs)} ms")


def simulated(options: argparse.Namespace, counts: dict, costs: dict) -> None:
    """With the button held, this judges the words, and not whose voice it is or when it ends."""
    stage = Stage()
    for room, said, audio in material(options):
        settings, _ = agent(said.slot, said.listed, options.model)
        pace, quiet = Pace(options.slowdown), Room(replace(ROOMS["headset"], noise_db=-60))
        with Simulation(settings, stage.engines(settings), quiet, pace, started=NOW) as sim:
            conversation = sim.session.conversation
            conversation.state = asking(conversation.dialogue)
            if options.simulated == "button":
                sim.session.press(sim.now)
            sim.room.add(audio)
            sim.run(len(audio) / RATE)
            sim.session.release(ended := sim.now)
            sim.run_until(lambda: sim.emitted(events.TurnEnded, ended), 8)
            row = said.kind, options.model
            got = tally(counts[row], conversation.dialogue, conversation.state, said)
        revised = sim.emitted(events.TurnRevised)[-1:]
        costs[row] += [event.held_ms for event in revised]
        counts[row]["late"] += any(event.outcome == "late" for event in revised)
        if options.misses and got != letters(said.value):
            heard = [event.words for event in sim.emitted(events.TurnEnded)]
            print(f"{room}, {said.kind}: {said.value!r} is {got!r} from {heard}, {revised}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--part", choices=dictation.PARTS, default="held-out")
    sets = ["recorded", "spliced", "synthesised"]
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    parser.add_argument("--trials", type=int, default=20, help="of each kind that is not recorded")
    parser.add_argument("--every", type=int, default=1, help="take only every nth trial")
    parser.add_argument("--model", choices=["parakeet", "none"], default="parakeet")
    parser.add_argument("--simulated", choices=["open", "button"], help="how it listens")
    parser.add_argument("--slowdown", type=float, default=1, help="of the simulated board")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--words", action="store_true", help="word errors in ordinary turns")
    options = parser.parse_args()
    if options.words:
        return word_errors(options)
    counts, costs = defaultdict(Counter), defaultdict(list)
    (simulated if options.simulated else offline)(options, counts, costs)
    cost = "Reply held back" if options.simulated else "Processor time"
    print(f"| Kind | Heard by | Exact | Next best | Late | {cost}: median, 90th percentile, ms |")
    for (kind, system), n in counts.items():
        exact = f"{n['exact']}/{n['all']}"
        times = spread(costs[kind, system])
        print(f"| {kind} | {system} | {exact} | {n['offered']} | {n['late']} | {times} |")
    return None


if __name__ == "__main__":
    main()
