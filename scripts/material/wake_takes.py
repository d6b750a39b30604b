"""What the wake phrase is judged on. Of all this, only the synthesisers also serve in training."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from appliance.core.sound import RATE, Samples
from appliance.language.en.wordlists import plain
from scripts.material import wake_rooms as rooms
from scripts.material import wake_split as split
from scripts.material import wake_voices as voices
from scripts.material.trials import Clip, Corpus
from scripts.material.wake_split import Part

# What people say in the corpus, and phrases that it should not be taken for.
RECORDED = {
    "alexa": ("Alexander", "Melissa"),
    "view glass": ("blue grass", "view glasses"),
    "computer": ("commuter", "hello computer"),
}
# As typed: as said, and then its near misses.
TYPED = {
    "hello computer": ("Hello computer", "Hello commuter", "The computer", "Hello compu"),
    "Hey, Marvin!": ("Hey Marvin", "Hey Martin", "They're starving", "Hey Marv"),
    "ALEXANDRA": ("Alexandra", "Alex and I", "Alexa", "Alexan"),
    "okay Vondrel": ("Okay Vondrel", "Okay, wonderful", "Okay Andrew", "Okay Von"),
    "R2-D2": ("Are two dee two", "Are you due to", "Part two", "Are two dee"),
    "front desk": ("Front desk", "Front door", "Fun test", "Front"),
    "hi Nabu": ("Hi Nabu", "Hi, how are you", "Hi Nadia", "Hi Nab"),
    "Agent 99": ("Agent ninety nine", "Agent nineteen", "Page ninety nine", "Agent ninety"),
}
PLACES = ("desk", "kitchen", "machines", "television", "office", "hallway")
NOISE_DB = -10
_MEASURED = {"office": "office_meetingroom", "hallway": "hallway_elementaryschool"}
_MACHINES = ("vacuum_cleaner", "washing_machine", "engine")
_PASSAGE_LINES = 10


class Take(NamedTuple):
    row: str  # of the table
    name: str
    mic: Samples
    phrases: Sequence[str]  # to listen for
    speech_end: float  # seconds, or 0 where no phrase is said


class Passage(NamedTuple):
    text: str
    mic: Samples
    voice: Samples  # without the noise
    phrases: Sequence[str]  # that it does not hold


class Place:
    """A measured room, or the simulator's desk with any noise."""

    def __init__(self, corpus: Corpus, name: str) -> None:
        self.name, self.noise = name, _noise(corpus, name)
        rows = (row for row in corpus.rows if row["label"] == _MEASURED.get(name))
        self._response = next((corpus.load(row).audio[:RATE] for row in rows), None)

    def take(self, row: str, name: str, dry: Samples, end: float, phrases: Sequence[str]) -> Take:
        rng = voices.seeded(name, self.name)
        dry = np.pad(dry, (RATE, 3 * RATE // 4))
        measured = self._response is not None
        mic = rooms.through(dry, self._response) if measured else rooms.at_desk(dry, rng)
        mic += rooms.hiss(len(mic), rng)
        if self.noise is not None:
            mic += rooms.excerpt(self.noise, len(mic), rng, NOISE_DB)
        return Take(row, name, mic, phrases, end and 1 + end)


def _noise(corpus: Corpus, place: str) -> Samples | None:
    if place == "machines":
        return split.background(corpus, *_MACHINES)
    source = {"kitchen": split.kitchen, "television": split.television}.get(place)
    return source and source(corpus, Part.JUDGE)


def recorded(corpus: Corpus, phrases: Sequence[str]) -> list[Clip]:
    return [clip for clip in split.recordings(corpus, Part.JUDGE, "wake") if clip.text in phrases]


def calls(corpus: Corpus, phrases: Sequence[str], places: Sequence[str]) -> Iterator[Take]:
    clips = recorded(corpus, phrases)
    for place, clip in product([Place(corpus, name) for name in places], clips):
        yield place.take(f"{place.name}: {clip.text}", clip.name, clip.audio, clip.end, [clip.text])


def near_misses(corpus: Corpus, phrases: Sequence[str]) -> Iterator[Take]:
    desk = Place(corpus, "desk")
    for clip in recorded(corpus, phrases)[::2]:
        yield desk.take("people: a like phrase", clip.name, clip.audio, 0, RECORDED[clip.text])
        start = rooms.broken_off(clip.audio, round((0.45 * clip.start + 0.55 * clip.end) * RATE))
        yield desk.take("people: broken off", clip.name, start, 0, [clip.text])


def synthesised(corpus: Corpus) -> Iterator[Take]:
    """Names, made-up words and digits, which nobody in the corpus says."""
    desk, rows = Place(corpus, "desk"), ("the phrase", "like words", "like words", "broken off")
    for (typed, texts), voice in product(TYPED.items(), voices.PIPER):
        for row, text in zip(rows, texts, strict=True):
            dry = voices.said(f"{text}.", voice)
            yield desk.take(f"Piper: {row}", f"{text} ({voice})", dry, len(dry) / RATE, [typed])


def talk(corpus: Corpus) -> Iterator[Passage]:
    rng = voices.seeded("talk")
    for text, dry in _passages(corpus, rng):
        voice = rooms.in_any_room(np.pad(dry, (RATE // 4, RATE // 2)), rng)
        absent = [each for each in (*RECORDED, *TYPED) if plain(each).strip() not in plain(text)]
        yield Passage(text, voice + rooms.hiss(len(voice), rng), voice, absent)


def _passages(corpus: Corpus, rng: voices.Random) -> Iterator[tuple[str, Samples]]:
    """Real people first. Piper is slow, so it reads one passage in 40."""
    for clip in split.recordings(corpus, Part.JUDGE, *split.SPOKEN):
        yield clip.text, clip.audio
    lines = split.sentences(Part.JUDGE)
    for number in range(len(lines) // _PASSAGE_LINES):
        text = " ".join(lines[number * _PASSAGE_LINES :][:_PASSAGE_LINES])
        others = (*voices.FLITE, rng.choice(voices.ESPEAK))
        voice = rng.choice(others if number % 40 else voices.PIPER)
        yield text, rooms.stretched(voices.said(text, str(voice)), rng.uniform(0.87, 1.15))
