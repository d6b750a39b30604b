"""Vosk, the optional recogniser. It streams, so a longer reading costs only its new sound."""

import json
from collections.abc import Generator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import vosk

from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, Samples, silence
from appliance.engines.overlap.classifiers import nearness
from appliance.engines.protocols import Detection, Hypothesis
from appliance.engines.wake.phrase import closest, spellings
from appliance.language.en import wordlists
from appliance.settings.interruption import InterruptionSettings

STEP = RATE // 5
SHORT = 5 * RATE // 2  # the word lists are not scored on longer sounds
QUIET_END, QUIET_SHARE = RATE // 20, 0.15  # the end of a finished sound, against its loudest part
NOT_YET = 0.45  # the chance of speech in a sound that goes on and has given no word so far
UNKNOWN = "[unk]"
EVEN_LIKENESS = 0.88  # words so like the wake phrase are as likely to be it as not
RECENT_WORDS = 16

Words = list[dict[str, Any]]


class _Stream:
    """A recogniser, and what it has been given of the present sound."""

    def __init__(self, model: vosk.Model, *grammar: str) -> None:
        self._recogniser = vosk.KaldiRecognizer(model, RATE, *grammar)
        self._recogniser.SetWords(True)
        self._given = silence(0)
        self._settled: Words = []  # Vosk ends utterances by itself

    def read(self, audio: Samples, finish: bool) -> Generator[None, None, Words]:
        if not np.array_equal(audio[: len(self._given)], self._given):
            self._recogniser.FinalResult()
            self._given, self._settled = silence(0), []
        for start in range(len(self._given), len(audio), STEP):
            if self._recogniser.AcceptWaveform(_pcm(audio[start : start + STEP])):
                self._settled += json.loads(self._recogniser.Result()).get("result", [])
            self._given = audio[: start + STEP]
            yield
        if not finish:
            partial = json.loads(self._recogniser.PartialResult())["partial"]
            return self._settled + [{"word": word, "conf": 0.8} for word in partial.split()]
        # Partial results lag by a word. If the voice goes on, what follows is a new utterance.
        self._settled += json.loads(self._recogniser.FinalResult()).get("result", [])
        return list(self._settled)


class _Watch:
    """A recogniser that is given each sample once, and whose words are matched with the phrase."""

    def __init__(self, model: vosk.Model) -> None:
        self._recogniser = vosk.KaldiRecognizer(model, RATE)
        self._recogniser.SetWords(True)
        self._given = 0  # its times count from its first sample
        self._settled: Words = []

    def spot(
        self, audio: Samples, phrase: str, new: int
    ) -> Generator[None, None, Detection | None]:
        if new == len(audio):
            self._recogniser.FinalResult()
            self._settled = []
        for start in range(len(audio) - new, len(audio), STEP):
            self._given += len(part := audio[start : start + STEP])
            if self._recogniser.AcceptWaveform(_pcm(part)):
                self._settled += json.loads(self._recogniser.Result()).get("result", [])
            yield
        wanted, offset = spellings(phrase), self._given - len(audio)
        self._settled = [word for word in self._settled if word["end"] * RATE > offset]
        partial = json.loads(self._recogniser.PartialResult())["partial"]
        so_far = f"{_joined(self._settled)[0]} {partial}".split()[-RECENT_WORDS:]
        # Only finished words have times.
        if _ends_quietly(audio) or closest(so_far, wanted).likeness > EVEN_LIKENESS:
            self._settled += json.loads(self._recogniser.FinalResult()).get("result", [])
        likeness, first, end = closest([word["word"] for word in self._settled], wanted)
        if not (found := self._settled[first:end]):
            return None
        start, end = (round(at * RATE) - offset for at in (found[0]["start"], found[-1]["end"]))
        chance = max(0.0, 0.5 + (likeness - EVEN_LIKENESS) / (1 - EVEN_LIKENESS) / 2)
        return Detection(chance, max(0, start), min(len(audio), end), _joined(found)[0])


class VoskRecognizer:
    def __init__(self, folder: Path, settings: InterruptionSettings) -> None:
        vosk.SetLogLevel(-2)
        try:
            model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise ApplianceError(
                f"{folder} is not a Vosk model: name the folder that its archive unpacks to"
            ) from error
        self._lists = wordlists.stop_words(settings), wordlists.backchannels(settings)
        listed = [phrase.lower() for phrase in (*settings.stop_words, *settings.backchannels)]
        self._free = _Stream(model)
        self._watch = _Watch(model)
        self._listed = _Stream(model, json.dumps([*listed, UNKNOWN], ensure_ascii=False))

    def read(
        self, audio: Samples, draft: str = "", expected: Sequence[str] = ()
    ) -> Generator[None, None, Hypothesis]:
        """Vosk needs no draft, and cannot favour `expected` without shutting out all else."""
        if len(audio) < RATE // 10 or not audio.any():
            return Hypothesis("", speech=0.0, confidence=0.0)
        audio, finish = audio.copy(), _ends_quietly(audio)
        words = yield from self._free.read(audio, finish)
        text, confidence = _joined(words)
        stop, backchannel = (float(listed.holds(text)) for listed in self._lists)
        if len(audio) <= SHORT and len(words) <= 2 and not stop and not backchannel:
            forced, sure = _joined((yield from self._listed.read(audio, finish)))
            # Held to the lists it finds them too readily, so the free reading's doubt bounds it.
            share = sure * (1 - confidence**2)
            stop, backchannel = (share * listed.holds(forced) for listed in self._lists)
        speech = max(
            0.5 + confidence / 2 if text else 0.0 if finish else NOT_YET, stop, backchannel
        )
        return Hypothesis(text, speech, stop, backchannel, nearness(audio), confidence)

    def spot(
        self, audio: Samples, phrase: str, new: int
    ) -> Generator[None, None, Detection | None]:
        return self._watch.spot(audio, phrase, new)


def _pcm(audio: Samples) -> bytes:
    return np.asarray(audio.clip(-1, 1) * 32767, np.int16).tobytes()


def _joined(words: Words) -> tuple[str, float]:
    text = " ".join(word["word"] for word in words)
    return text, fmean(word["conf"] for word in words) if words else 0.0


def _ends_quietly(audio: Samples) -> bool:
    levels = audio[len(audio) % QUIET_END :].reshape(-1, QUIET_END).std(axis=1)
    return bool(levels[-2:].max() < QUIET_SHARE * levels.max())
