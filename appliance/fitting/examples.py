"""The encoder's states for short synthesised lines, with the phones of each."""

import re
from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from appliance.engines import Floats, finish
from appliance.engines.stt.moonshine.model import (
    FIRST_PIECE,
    Moonshine,
    Vocabulary,
    levelled,
)
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.engines.wake.phones import Phones, phones_of
from appliance.fitting.variety import Random, varied
from appliance.models import locate

Example = tuple[Floats, Phones]

_VOICES = ("ljspeech", "norman", "kristin")
_LINES_A_VOICE, _TAKES = 200, 2
_COMMON_WORDS = 5000
_WORD = re.compile(r" (?=.*[aeiouy])[a-z]{4,10}")
# Running speech is full of these, and slurs them.
_SMALL_WORDS = (  # noqa: SIM905
    "the a of to and in is it I you that for with on be as at this have not but what are was can "
    "my me we he she they your do if or an all will one so some there no by from would about"
).split()
_ONSETS = "b ch d f g h j k l m n p r s sh t th v w y z bl gr sk tr qu".split()  # noqa: SIM905
_RHYMES = "a o ee oo i ay oy ow ar er or an el is ix um ob ig ush ev az ing oke".split()  # noqa: SIM905


def examples(random: Random) -> list[Example]:
    model = Moonshine(locate("moonshine-tiny"))
    lines, made = _lines(model.vocabulary, random), []
    with tqdm(total=len(_VOICES) * _LINES_A_VOICE, unit="line", disable=None) as progress:
        for name in _VOICES:
            voice, rival = PiperVoice(locate(name)), None
            for _, text in zip(range(_LINES_A_VOICE), lines, strict=False):
                audio = np.concatenate([speech.audio for speech in voice.speak(text)])
                for _ in range(_TAKES):
                    sound = varied(audio, audio[::-1] if rival is None else rival, random)
                    made.append((finish(model.encode(levelled(sound))), phones_of(text)))
                rival = audio
                progress.update()
    return made


def _lines(vocabulary: Vocabulary, random: Random) -> Iterator[str]:
    """Words at random, some made up, so that nothing can be guessed from context."""
    pieces = (vocabulary.text([token]) for token in range(FIRST_PIECE, len(vocabulary.plain)))
    words = [piece[1:] for piece in pieces if _WORD.fullmatch(piece)][:_COMMON_WORDS]
    while True:
        running = random.random() < 0.55
        kinds = random.random(random.integers(4, 8) if running else random.integers(2, 5)) < 0.55
        chosen = [random.choice(_SMALL_WORDS if running and small else words) for small in kinds]
        if not running:
            made_up = "".join(random.choice(_ONSETS) + random.choice(_RHYMES) for _ in range(2))
            chosen[random.integers(len(chosen))] = made_up
        yield " ".join(chosen) + random.choice(list("..,?"))
