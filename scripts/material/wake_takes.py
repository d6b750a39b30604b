"""What the wake phrase is tuned and judged on. The two sets share no phrase."""

import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count, product
from typing import NamedTuple

import numpy as np

from appliance.core.sound import RATE, Samples
from appliance.core.sound_files import read_recording
from appliance.fitting import variety
from appliance.language.en.wordlists import plain
from scripts.material import wake_voices as voices
from scripts.material.trials import Corpus


class Material(NamedTuple):
    phrases: dict[str, tuple[str, ...]]  # as typed: as said, and then its near misses
    voices: tuple[str, ...]
    recorded: tuple[str, ...]  # words that people say in the corpus


TUNE = Material(
    {
        "hey jarvis": ("Hey Jarvis", "Hey Travis", "Hey Marcus"),
        "Okay, Mirabel!": ("Okay Mirabel", "Okay miracle", "Oh, terrible"),
        "computer": ("Computer", "Commuter", "Compete or"),
        "hi zorblat": ("Hi Zorblat", "Hi Norbert", "Hi, your hat"),
        "robot 42": ("Robot forty two", "Robot forty", "Row about forty two"),
        "wake up kitchen": ("Wake up kitchen", "Wake up kitten", "Make a chicken"),
        "Juniper": ("Juniper", "Jupiter", "June or"),
    },
    ("kristin", "norman", "john", "flite:awb"),
    ("brown sugar", "double shot", "my name is", "almond milk", "light roast", "sweetener"),
)
JUDGE = Material(
    {
        "hello computer": ("Hello computer", "Hello commuter", "The computer"),
        "Hey, Marvin!": ("Hey Marvin", "Hey Martin", "They're starving"),
        "ALEXANDRA": ("Alexandra", "Alex and I", "Alexa"),
        "okay Vondrel": ("Okay Vondrel", "Okay, wonderful", "Okay Andrew"),
        "R2-D2": ("Are two dee two", "Are you due to", "Part two"),
        "front desk": ("Front desk", "Front door", "Fun test"),
        "hi Nabu": ("Hi Nabu", "Hi, how are you", "Hi Nadia"),
        "Agent 99": ("Agent ninety nine", "Agent nineteen", "Page ninety nine"),
    },
    ("john", "ljspeech", "kristin", "norman", "flite:awb", "flite:slt"),
    ("medium roast", "triple shot", "iced coffee", "twelve ounce", "soy milk", "harper valley"),
)
REQUESTS = ("what time is it?", "where can I park?", "is the shop open?")
TELEVISION_DB = {"television": (-13, -7), "loud television": (-6, -3)}
TALKERS = ("flite:awb", "flite:kal16", "flite:slt", "espeak", "flite:rms", "flite:kal16", "espeak")
TOPICS = ("computers", "cookie", "politics", "literature", "definitions")
_LEAD = 3 * RATE // 2


class Sound(NamedTuple):
    audio: Samples
    voice: Samples  # of those who are talking, with no noise
    end: int = 0  # of the phrase, where that is known


class Take(NamedTuple):
    kind: str
    name: str  # stands for its sound in the cache
    voice: str
    holds: tuple[str, ...]
    lacks: tuple[str, ...]
    sound: Callable[[], Sound]


def _random(*key: object) -> variety.Random:
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def in_room(name: str, dry: Samples, room: str, television: Samples | None = None) -> Sound:
    rng = _random(name, room)
    rt60, direct_db, hiss_db = (0.5, 0, -20) if room == "across a hall" else (0.35, 6, -34)
    dry = np.pad(dry, (_LEAD + rng.integers(RATE // 2), RATE))
    voice = variety.placed(dry, rng, rt60, direct_db)[: len(dry)]
    if room in TELEVISION_DB:
        start, db = rng.integers(len(television) - len(dry)), rng.uniform(*TELEVISION_DB[room])
        voice += variety.placed(television[start:][: len(dry)], rng, 0.35, -3, db)[: len(dry)]
    return Sound(voice + variety.hiss(len(dry), rng, hiss_db), voice, len(dry) - RATE)


@cache
def programme(corpus: Corpus) -> Samples:
    """Real people who never pause."""
    clips = corpus.clips("requests")
    parts = [next(clips) for _ in range(40)]
    parts = [clip.audio[round(clip.start * RATE) : round(clip.end * RATE)] for clip in parts]
    return np.concatenate([part / part.std() for part in parts])


def _called(corpus: Corpus, said: str, voice: str, room: str, request: str) -> Sound:
    stretch = _random(said, voice, room, request).uniform(0.87, 1.15)
    phrase = variety.stretched(voices.said(said + ("," if request else "."), voice), stretch)
    rest = variety.stretched(voices.said(request, voice), stretch) if request else phrase[:0]
    sound = in_room(said + voice + request, np.concatenate([phrase, rest]), room, programme(corpus))
    return sound._replace(end=sound.end - len(rest))


def calls(corpus: Corpus, material: Material) -> Iterator[Take]:
    """Each phrase alone, and with a request straight after it."""
    for (typed, (said, *near)), voice in product(material.phrases.items(), material.voices):
        request = REQUESTS[_random(typed, voice).integers(len(REQUESTS))]
        plans = [(room, said, rest) for room in ("desk", "television") for rest in ("", request)]
        plans += [("loud television", said, request), ("across a hall", said, "")]
        plans += [("desk", words, request) for words in near]
        for room, words, rest in plans:
            sound = partial(_called, corpus, words, voice, room, rest)
            name = f"{words} {rest} ({voice}, {room})"
            if words == said:
                yield Take(room, name, voice, (typed,), (), sound)
            else:
                yield Take("near misses", name, voice, (), (typed,), sound)


def _recording(corpus: Corpus, row: dict, room: str) -> Sound:
    television = _talk(0, "john").voice if room == "television" else None
    audio = read_recording(corpus.folder / row["file"])
    return in_room(row["file"], audio, room, television)._replace(end=0)


def recordings(corpus: Corpus, material: Material) -> Iterator[Take]:
    """All of the corpus, and over a television those parts that hold a phrase."""
    for row in corpus.rows:
        text, name, speaker = plain(f" {row['text']} "), row["file"], row["speaker"]
        holds = tuple(words for words in material.recorded if f" {words} " in text)
        lacks = tuple(words for words in material.recorded if words not in text and row["text"])
        sound = partial(_recording, corpus, row)
        yield Take("corpus", name, speaker, (), tuple(material.phrases), partial(sound, "desk"))
        yield Take("people, desk", name, speaker, holds, lacks, partial(sound, "desk"))
        if holds:
            kind = "people, television"
            yield Take(kind, f"{name} over talk", speaker, holds, (), partial(sound, "television"))


@cache
def _sentences() -> list[str]:
    return list(_random().permutation(sorted(set(voices.sentences(*TOPICS)))))


def _talk(number: int, voice: str) -> Sound:
    rng = _random("talk", number)
    dry = voices.said(" ".join(_sentences()[8 * number :][:8]), voice)
    dry = variety.stretched(dry, rng.uniform(0.87, 1.15))
    sound = variety.placed(dry, rng, rng.uniform(0.2, 0.45), rng.uniform(-3, 12))
    return Sound(sound + variety.hiss(len(sound), rng), sound)


def talk(material: Material) -> Iterator[Take]:
    """Half a minute of sentences at a time, without end."""
    for number in count():
        voice = "john" if number % 24 == 0 else TALKERS[number % len(TALKERS)]
        voice = voices.ESPEAK[number % len(voices.ESPEAK)] if voice == "espeak" else voice
        text = plain(" ".join(_sentences()[8 * number :][:8]))
        lacks = tuple(typed for typed in material.phrases if plain(typed).strip() not in text)
        yield Take("talk", f"talk {number}", voice, (), lacks, partial(_talk, number, voice))
