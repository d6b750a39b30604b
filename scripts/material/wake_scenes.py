"""The wake phrase through the whole simulated appliance: capture chain, clock and reply."""

from collections import Counter
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from appliance.core import events
from appliance.core.sound import RATE, Samples
from appliance.fitting import variety
from appliance.language.en.wordlists import plain
from appliance.session.workers import open_engines
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from scripts.material import wake_takes as takes
from scripts.material import wake_voices as voices
from scripts.material.trials import Corpus, explain, spread

AGENT = {"chat": False, "fallback": "Yes."}


def simulate(corpus: Corpus, trials: int, slowdown: float, misses: bool) -> None:
    """Each phrase in turn. In a third of the trials the request waits for the chime."""
    engines, phrases = open_engines(Settings(agent=AGENT)), list(takes.JUDGE.phrases.items())
    for room in "desk", "television":
        rng, counts, delays = np.random.default_rng(len(room)), Counter(), []
        for number in range(trials):
            typed, (said, *_) = phrases[number % len(phrases)]
            voice, request = str(rng.choice(takes.JUDGE.voices)), str(rng.choice(takes.REQUESTS))
            listening = {"mode": "wake", "wake_phrase": typed, "follow_up_s": 4}
            settings = Settings(agent=AGENT, listening=listening)
            acoustics = replace(ROOMS["desk"], lifelike=bool(number % 2))
            with Simulation(settings, engines, Room(acoustics, number), Pace(slowdown)) as sim:
                if room == "television":
                    _switch_on(sim, takes.programme(corpus), rng)
                began, waits = sim.now, number % 3 == 2
                phrase = voices.said(said + ("." if waits else ","), voice)
                ended = began + len(phrase) / RATE
                pause = np.zeros(2 * RATE * waits, np.float32)
                _say(sim, np.concatenate([phrase, pause, voices.said(request, voice)]))
            woken = [
                event
                for event in sim.emitted(events.AttentionChanged)
                if event.cause == "wake phrase"
            ]
            turns = [plain(event.words).split() for event in sim.emitted(events.TurnEnded)]
            right = len(turns) == 1 and Levenshtein.distance(turns[0], plain(request).split()) <= 1
            counts.update(woken=bool(woken), answered=bool(turns), right=right)
            delays += [1000 * (event.time - ended) for event in woken[:1]]
            if misses and not right:
                explain(sim, began, f"{room}, {voice}: {said}{' ...' * waits} {request}")
        print(
            f"{room}: of {trials}, {counts['woken']} woke it, {counts['answered']} were answered, "
            f"{counts['right']} as one turn with at most a word wrong; ms to wake: {spread(delays)}"
        )


def _switch_on(sim: Simulation, programme: Samples, rng: variety.Random) -> None:
    start = rng.integers(len(programme) - 20 * RATE)
    sound = variety.placed(programme[start:][: 20 * RATE], rng, 0.35, -3)
    sim.room.loop(sound, rng.uniform(*takes.TELEVISION_DB["television"]))
    sim.run(rng.uniform(2.5, 3))


def _say(sim: Simulation, sound: Samples) -> None:
    began = sim.now
    sim.room.say(sound)
    sim.run(len(sound) / RATE + 0.3)
    sim.run_until(lambda: sim.emitted(events.TurnEnded, began), 5)
