"""Which material trains the phone probe, which the verifier, and which only judges them."""

import re
import zlib
from enum import Enum
from functools import cache

import numpy as np

from appliance.core.sound import Samples
from scripts.material import wake_voices as voices
from scripts.material.trials import Clip, Corpus, is_for_training
from scripts.material.wake_rooms import across_the_room

SENTENCES = ("requests", "turns", "pauses", "interruptions")
SPOKEN = (*SENTENCES, "dictation", "words")


class Part(Enum):
    JUDGE = 0
    VERIFIER = 1
    PROBE = 2


def part_of(row: dict[str, str]) -> Part:
    """By speaker. The verifier must see how the probe fares on people whom it has not met."""
    if row["kind"] == "wake" or not is_for_training(row):
        return Part.JUDGE
    set_aside = row["kind"] in SENTENCES and zlib.crc32(row["speaker"].encode()) % 3 == 0
    return Part.VERIFIER if set_aside else Part.PROBE


def recordings(corpus: Corpus, part: Part, *kinds: str) -> list[Clip]:
    rows = (row for row in corpus.rows if row["kind"] in kinds)
    return [corpus.load(row) for row in rows if part_of(row) is part]


def transcript(clip: Clip) -> str:
    """Without the transcribers' tags, and with the letter A told from the article."""
    text = " ".join(re.sub(r"[\[<].*?[\]>]", " ", clip.text).split())
    return re.sub(r"\ba\b", "ay", text) if clip.name.startswith("dictation") else text


def sentences(part: Part) -> list[str]:
    lines = voices.sentences()[part.value :: len(Part)]
    if part is Part.JUDGE:
        return voices.seeded().permutation(lines + voices.sentences(True)[:: len(Part)]).tolist()
    return lines


def backgrounds(corpus: Corpus, part: Part) -> list[Samples]:
    """To draw from in training. Those that change from moment to moment are in it more often."""
    steady = [background(corpus, label) for label in ("exercise_bike", "rain")]
    return [kitchen(corpus, part)] * 3 + [television(corpus, part)] * 2 + steady


def background(corpus: Corpus, *labels: str) -> Samples:
    rows = (row for row in corpus.rows if row["kind"] == "backgrounds" and row["label"] in labels)
    return _end_to_end([corpus.load(row).audio for row in rows])


@cache
def kitchen(corpus: Corpus, part: Part) -> Samples:
    """There is only one such recording, so each part has a stretch of it."""
    audio = background(corpus, "dishes")
    start, end = {Part.PROBE: (0, 0.5), Part.VERIFIER: (0.5, 0.7), Part.JUDGE: (0.7, 1)}[part]
    return audio[round(start * len(audio)) : round(end * len(audio))]


@cache
def television(corpus: Corpus, part: Part) -> Samples:
    """Real people who never pause."""
    speech = [clip.speech for clip in recordings(corpus, part, "requests", "turns")]
    return across_the_room(_end_to_end(speech), voices.seeded(part.name))


def _end_to_end(sounds: list[Samples]) -> Samples:
    return np.concatenate([sound / sound.std() for sound in sounds])
