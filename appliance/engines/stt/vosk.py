"""Vosk, the optional recogniser. Its package is imported only when a model is loaded."""

import json
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, Samples, silence
from appliance.engines import Steps
from appliance.engines.stt import Phrases, Transcription, ends_quietly

STEP = RATE // 5
_PARTIAL_CONFIDENCE = 0.8  # Vosk gives none for a word that may still change


class VoskStream:
    """One of Vosk's streaming decoders. With `grammar`, it writes only those phrases."""

    def __init__(self, model: Any, *grammar: str) -> None:
        from vosk import KaldiRecognizer

        self.words: list[dict[str, Any]] = []  # the finished ones: word, conf, start and end
        self._decoder, self._given = KaldiRecognizer(model, RATE, *grammar), silence(0)
        self._decoder.SetWords(True)

    def transcribe(self, audio: Samples, draft: str, expected: Phrases) -> Steps[Transcription]:
        """Decodes only what is new in `audio`. Favouring `expected` would shut out all else."""
        audio = audio.copy()
        if not np.array_equal(audio[: len(self._given)], self._given):
            self.restart()
        for start in range(len(self._given), len(audio), STEP):
            self.feed(audio[start : start + STEP])
            self._given = audio[: start + STEP]
            yield
        if finished := ends_quietly(audio):
            self.flush()  # partial results lag by a word
        partial = [] if finished else self.partial()
        words = self.words + [{"word": word, "conf": _PARTIAL_CONFIDENCE} for word in partial]
        confidence = fmean(word["conf"] for word in words) if words else 0.0
        return Transcription(" ".join(word["word"] for word in words), confidence)

    def feed(self, audio: Samples) -> None:
        if self._decoder.AcceptWaveform(np.asarray(audio.clip(-1, 1) * 32767, np.int16).tobytes()):
            self.words += json.loads(self._decoder.Result()).get("result", [])

    def partial(self) -> list[str]:
        return str(json.loads(self._decoder.PartialResult())["partial"]).split()

    def flush(self) -> None:
        """Finish the words so far. Any sound that follows is a new utterance."""
        self.words += json.loads(self._decoder.FinalResult()).get("result", [])

    def restart(self) -> None:
        self.flush()
        self._given, self.words = silence(0), []


class VoskRecognizer(VoskStream):
    """Transcribes with a Vosk model, on which the scorer and the spotter open their own streams."""

    def __init__(self, folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        try:
            self.model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise ApplianceError(
                f"{folder} is not a Vosk model: name the folder that its archive unpacks to"
            ) from error
        super().__init__(self.model)
