"""Numbers, spellings and names, as a microphone in a measured room would get them."""

import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from num2words import num2words

from appliance.core.sound import RATE, USER_DBFS, Samples, amplitude, silence
from appliance.core.sound_files import read_recording
from appliance.language.en.values.lexicon import lexicon
from appliance.simulate.room import ROOMS, convolve, gain_for
from appliance.simulate.sounds import spoken
from scripts.material.trials import manifest

# Every other speaker and two of the rooms took no part in tuning.
PARTS = {"tuning": ("mit_h025", "rostock"), "held-out": ("mit_h042", "mit_h110")}
_MARGIN = 0.15  # seconds around the speech, and as much again in the room
FIGURES = dict(
    zip("oh zero one two three four five six seven eight nine".split(), "00123456789", strict=True)  # noqa: SIM905
)


VOICES = {"tuning": ("john", "ljspeech"), "held-out": ("kristin", "norman")}
EXAMPLES = """apple boy cat dog egg fox golf house india juice king lemon mother november orange
peter queen robert sugar tiger uncle victor water x-ray yellow zebra"""
FIRST_NAMES = "David Maria Peter Susan Daniel Laura Kevin Emma Robert Alice Omar Nina Tom Grace"
SURNAMES = "Miller Garcia Wilson Patel Baker Murphy Chen Taylor Novak Jackson Foster Kim Lopez Hill"
AROUND_DIGITS = (
    "It's {}.", "My number is {}.", "{}, please.", "Sure, that's {}.", "Yes, {}, thanks.",
    "You can reach me on {}.",
)  # fmt: skip
AROUND_LETTERS = ("It's {}.", "That's {}.", "Yes, {}.", "{name}, {}.", "It is spelled {}, thanks.")
NO_VALUE = (
    "I don't have one.", "Why do you need that?", "Give me one second.",
    "Is a table free at eight?", "Can I give it to you later?", "I have to look it up.",
    "Do I need to give one?", "Oh, I am not sure.",
)  # fmt: skip


class Dictated(NamedTuple):
    kind: str  # the row of the results
    slot: str  # the type that is asked for
    value: str  # its letters or digits; empty if it should give none
    audio: Samples
    listed: tuple[str, ...] = ()


def recordings(folder: Path, part: str) -> Iterator[Dictated]:
    rows = [row for row in manifest(folder) if row["kind"] == "dictation"]
    speakers = sorted({row["speaker"] for row in rows})[list(PARTS).index(part) :: 2]
    for row in rows:
        if row["speaker"] in speakers:
            words = row["text"].removeprefix("area code").split()
            value = "".join(FIGURES.get(word, word) for word in words)
            start, end = float(row["speech_start"]) - _MARGIN, float(row["speech_end"]) + _MARGIN
            audio = read_recording(folder / row["file"])[
                max(0, int(start * RATE)) : int(end * RATE)
            ]
            slot = "digits" if row["label"] == "digits" else "name"
            yield Dictated(row["label"], slot, value, audio)


def spliced(folder: Path, part: str, count: int) -> Iterator[Dictated]:
    """Ten lone words of ten speakers, in three groups with a second between them."""
    rows = [row for row in manifest(folder) if row["kind"] == "words" and row["text"] in FIGURES]
    rows, chance = rows[list(PARTS).index(part) :: 2], random.Random(part)
    for _ in range(count):
        chosen, parts = chance.choices(rows, k=10), []
        for at, row in enumerate(chosen):
            start, end = (int(float(row[edge]) * RATE) for edge in ("speech_start", "speech_end"))
            word = read_recording(folder / row["file"])[max(0, start - 800) : end + 800]
            parts += [silence(1.0 if at in (3, 6) else 0.05), word * gain_for(word, 0)]
        value = "".join(FIGURES[row["text"]] for row in chosen)
        yield Dictated("digits in groups", "digits", value, np.concatenate(parts))


def sentences(folder: Path, part: str, count: int) -> Iterator[tuple[str, Samples]]:
    """Ordinary turns, with the words that people wrote down for them and no numbers."""
    rows = [row for row in manifest(folder) if row["kind"] == "turns"]
    rows = [row for row in rows if not set(row["text"].split()) & (set(FIGURES) - {"oh"})]
    for row in rows[list(PARTS).index(part) :: 2][:count]:
        yield row["text"], read_recording(folder / row["file"])


def synthesised(part: str, count: int) -> Iterator[Dictated]:
    """What the recordings lack, in Piper's voices."""
    chance, names = random.Random(part), lexicon()
    given, family = sorted(names.given_names), sorted(names.names - names.given_names)
    examples = {word[0]: word for word in EXAMPLES.split()}

    def person() -> str:
        return f"{chance.choice(given)} {chance.choice(family)}".title()

    def said(kind: str, slot: str, value: str, text: str, listed: tuple = ()) -> Dictated:
        return Dictated(kind, slot, value, spoken(text, chance.choice(VOICES[part])), listed)

    staff = tuple(person() for _ in range(200))
    for at in range(count):
        number = "".join(chance.choices("0123456789", k=7))
        digits = ", ".join(" ".join(map(num2words, group)) for group in (number[:3], number[3:]))
        yield said(
            "digits in a sentence", "digits", number, chance.choice(AROUND_DIGITS).format(digits)
        )
        name = chance.choice([name for name in family if len(name) < 7])
        around = chance.choice(AROUND_LETTERS)
        text = around.format(", ".join(name.upper()), name=name.title())
        yield said("letters in a sentence", "name", name, text)
        name = chance.choice([name for name in family if len(name) < 6])
        words = [
            f"{c.upper()} as in {examples[c]}" if c in "bdmnptvfs" else c.upper() for c in name
        ]
        text = re.sub(r"\b(\w)( as in \w+)?, \1\b(?:\2)?", r"double \1", ", ".join(words))
        yield said("as in, double", "name", name, f"{text}.")
        yield said("no number", "digits", "", NO_VALUE[at % len(NO_VALUE)])
        name = f"{chance.choice(FIRST_NAMES.split())} {chance.choice(SURNAMES.split())}"
        listed, unlisted = chance.choice(staff), person()
        if at % 2:  # the harder case
            unlisted = f"{chance.choice(staff).split()[0]} {unlisted.split()[1]}"
        yield said("spoken name", "name", name, chance.choice(("{}.", "It's {}.")).format(name))
        yield said("listed name", "name", listed, f"{listed}.", staff)
        yield said("name not listed", "name", "", f"{unlisted}.", staff)


def in_room(folder: Path, room: str, dry: Samples) -> Samples:
    """At a nominal user's level, over the hiss of the simulator's desk."""
    response = read_recording(next((folder / "rooms").glob(f"{room}*")))
    response = response[max(0, int(np.abs(response).argmax()) - 8) :]
    dry = np.concatenate([silence(_MARGIN), dry, silence(_MARGIN)])
    wet = convolve(dry, response.astype(float))[: len(dry)]
    hiss = np.random.default_rng(zlib.crc32(dry.tobytes())).standard_normal(len(wet))
    hiss *= amplitude(USER_DBFS + ROOMS["desk"].noise_db)
    return np.asarray(wet * gain_for(wet, 0) + hiss, np.float32)
