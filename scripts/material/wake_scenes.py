"""The wake phrase and a request through the whole simulated appliance."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from appliance.core import events
from appliance.core.sound import RATE, Samples, active_level, silence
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
REQUESTS = ("what time is it?", "where can I park?", "is the shop open?")


def simulate(corpus: Corpus, phrases: Sequence[str], trials: int, verbose: bool) -> None:
    """A recorded call and a synthesised request, which in a third of trials waits for the chime."""
    engines, clips = open_engines(Settings(agent=AGENT)), takes.recorded(corpus, phrases)
    for place in "desk", "television":
        rng, counts, delays = voices.seeded(place), Counter(), []
        noise = takes.Place(corpus, place).noise
        for number in range(trials):
            clip, text = clips[rng.integers(len(clips))], str(rng.choice(REQUESTS))
            request = voices.said(text, str(rng.choice(voices.PIPER)))
            request *= active_level(clip.speech) / active_level(request)
            pause = silence(2 if number % 3 == 2 else 0.1)
            listening = {"mode": "wake", "wake_phrase": clip.text, "follow_up_s": 4}
            settings = Settings(agent=AGENT, listening=listening)
            with Simulation(settings, engines, Room(ROOMS["desk"], number), Pace()) as sim:
                if noise is not None:
                    sim.room.loop(np.roll(noise, rng.integers(len(noise))), takes.NOISE_DB)
                    sim.run(2.5)
                began = sim.now
                _say(sim, np.concatenate([clip.speech, pause, request]))
            changes = sim.emitted(events.AttentionChanged)
            woken = [event.time for event in changes if event.cause == "wake phrase"]
            turns = [plain(event.words).split() for event in sim.emitted(events.TurnEnded)]
            right = len(turns) == 1 and Levenshtein.distance(turns[0], plain(text).split()) <= 1
            counts.update(woken=bool(woken), answered=bool(turns), right=right)
            delays += [1000 * (at - began - len(clip.speech) / RATE) for at in woken[:1]]
            if verbose and not right:
                explain(sim, began, f"{place}, {clip.name}: {text}")
        print(
            f"{place}: of {trials}, {counts['woken']} woke it, {counts['answered']} were answered, "
            f"{counts['right']} as one turn with at most a word wrong; ms to wake: {spread(delays)}"
        )


def _say(sim: Simulation, sound: Samples) -> None:
    began = sim.now
    sim.room.say(sound)
    sim.run(len(sound) / RATE + 0.3)
    sim.run_until(lambda: sim.emitted(events.TurnEnded, began), 3)
