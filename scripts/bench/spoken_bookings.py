"""Whole bookings with the `reception` starter, spoken by Piper voices in the simulated room.

Each visitor answers what is asked, gives one value wrongly and corrects it, and listens to the
read-back. If something was misheard they say it again or spell it, up to three times, and then say
yes anyway.
A name is right when its Metaphone code is, since no read-back tells Jon from John. That forgives
wrong vowels too, so the count of exact spellings is given beside it.

Usage: python -m scripts.bench.spoken_bookings [--visits N] [--seed N] [--room NAME] [--misses]
"""

import argparse
import random
import tomllib
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import jellyfish
from num2words import num2words

from appliance.core import events
from appliance.core.sound import RATE
from appliance.language.en.slots.limits import spoken as in_words
from appliance.settings import Settings
from appliance.simulate.cores import Pace
from appliance.simulate.room import ROOMS, Room
from appliance.simulate.simulation import Simulation
from appliance.simulate.sounds import spoken
from appliance.simulate.staging import Stage
from appliance.simulate.transcript import transcript
from appliance.starters import starter
from scripts.material.dictation import FIRST_NAMES, SURNAMES

NOW = datetime(2030, 3, 4, 10)
VOICES = ("john", "kristin", "norman", "ljspeech")
OPENINGS = (
    "Hello, I would like to book a table.",
    "Can I reserve a table for {people} on {day}?",
    "I need a table for {people} people on {day} at {time}.",
    "Could we get a reservation for {day}, please?",
)
ANSWERS = {
    "day": ("{day}.", "On {day}, please."),
    "time": ("{time}.", "At {time}, please."),
    "people": ("{people} people.", "There will be {people} of us.", "{people}."),
    "name": ("{name}.", "My name is {name}.", "It's {name}."),
    "spelling": ("{spelling}.",),
    "phone": ("{phone}.", "My number is {phone}."),
}
CORRECTIONS = {
    "day": ("Actually, make it {day}.", "Sorry, I meant {day}."),
    "time": ("Actually, make it {time}.", "Can we change the time to {time}?"),
    "people": ("Sorry, make that {people} people.", "Actually, there will be {people} of us."),
    "name": ("No, my name is {name}.",),
    "phone": ("No, my phone number is {phone}.",),
}


def booking(chance: random.Random) -> dict[str, object]:
    return {
        "day": (NOW + timedelta(chance.randint(1, 6))).date().isoformat(),
        "time": f"{chance.randint(12, 21)}:{chance.choice(['00', '00', '30', '15', '45'])}",
        "people": chance.randint(2, 12),
        "name": f"{chance.choice(FIRST_NAMES.split())} {chance.choice(SURNAMES.split())}",
        "phone": "".join(chance.choices("0123456789", k=10)),
    }


def worded(values: dict[str, object]) -> dict[str, str]:
    hour, minute = map(int, values["time"].split(":"))
    digits = [num2words(int(digit)) for digit in values["phone"]]
    return {
        "day": f"{date.fromisoformat(values['day']):%A}",
        "time": f"{num2words(hour % 12 or 12)} {num2words(minute) if minute else 'o’clock'}",  # noqa: RUF001
        "people": num2words(values["people"]),
        "name": values["name"],
        "spelling": ", then ".join(", ".join(part.upper()) for part in values["name"].split()),
        "phone": ", ".join(" ".join(part) for part in (digits[:3], digits[3:6], digits[6:])),
    }


def wrong_slots(got: dict[str, object], wanted: dict[str, object]) -> list[str]:
    def sound(values: dict[str, object]) -> dict[str, object]:
        return {**values, "name": jellyfish.metaphone(values.get("name", ""))}

    return [slot for slot, value in sound(wanted).items() if sound(got).get(slot) != value]


@dataclass
class Visitor:
    sim: Simulation
    voice: str
    chance: random.Random
    repairs: int = 0

    def say(self, templates: tuple[str, ...], values: dict[str, object]) -> None:
        sound = spoken(self.chance.choice(templates).format(**worded(values)), self.voice)
        self.sim.room.say(sound)
        self.sim.run(len(sound) / RATE + 0.5)
        self.sim.run_until(lambda: self.sim.at_rest, 60)
        self.sim.run(0.4)

    @property
    def replies(self) -> list[str]:
        return [event.words for event in self.sim.emitted(events.ReplyEnded)]

    def book(self, wanted: dict[str, object]) -> None:
        slip = self.chance.choice(["day", "time", "people"])
        meant = wanted
        while meant[slip] == wanted[slip]:
            meant = {**wanted, slip: booking(self.chance)[slip]}
        correct_at = self.chance.choice(["name", "phone", "read-back"])
        self.say(OPENINGS, meant)
        for _ in range(16):
            if self.sim.runner.committed:
                return
            asked = self._asked()
            if asked == correct_at and meant is not wanted:
                meant = wanted
                self.say(CORRECTIONS[slip], meant)
            elif asked == "read-back":
                self._check(wanted)
            else:
                self.say(ANSWERS.get(asked, OPENINGS), meant)

    def _asked(self) -> str:
        conversation = self.sim.session.conversation
        question = conversation.state.visit.question
        if not conversation.state.visit.drafts or question is None:
            return "nothing"
        if "spell" in question.text:
            return "spelling"
        return "name" if question.kind == "whose" else question.slot or "read-back"

    def _check(self, wanted: dict[str, object]) -> None:
        conversation = self.sim.session.conversation
        wrong = wrong_slots(conversation.dialogue.slots(conversation.state), wanted)
        if not wrong or self.repairs == 3:
            return self.say(("Yes.", "Yes, that's right.", "Yes, please."), wanted)
        self.repairs += 1
        if wrong[0] == "name" and self.repairs > 1:
            return self.say(("The name is wrong.",), wanted)
        return self.say(CORRECTIONS[wrong[0]], wanted)


def was_read_back(settings: Settings, committed: dict[str, object], replies: list[str]) -> bool:
    form = settings.forms[0]
    said = [in_words(form.slot(k), v, NOW.date(), settings.wording) for k, v in committed.items()]
    return any(all(value in reply for value in said) for reply in replies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--room", choices=ROOMS, default="desk")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    settings = Settings.model_validate(tomllib.loads(starter("reception")))
    engines, counts = Stage().engines(settings), Counter()
    for seed in range(options.seed, options.seed + options.visits):
        chance, room = random.Random(seed), Room(ROOMS[options.room], seed)
        wanted = booking(chance)
        with Simulation(settings, engines, room, Pace(fixed=True), started=NOW) as sim:
            visitor = Visitor(sim, VOICES[seed % len(VOICES)], chance)
            visitor.book(wanted)
        done = next(iter(sim.runner.committed), {})
        right = not wrong_slots(done, wanted)
        counts["committed right"] += right
        counts["with nothing said again"] += right and not visitor.repairs
        counts["and spelled right"] += done == wanted
        counts["not read back"] += bool(done) and not was_read_back(settings, done, visitor.replies)
        if options.misses and (visitor.repairs or not right):
            print(f"seed {seed}, {visitor.voice}: wanted {wanted}, committed {done}")
            print(*transcript(sim.notes), sep="\n", flush=True)
    print(f"{options.visits} visits:", ", ".join(f"{name} {n}" for name, n in counts.items()))


if __name__ == "__main__":
    main()
