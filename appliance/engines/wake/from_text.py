"""Spotters that match the wake phrase with a recogniser's text, by spelling and by sound."""

import numpy as np

from appliance.core.sound import BLOCK, RATE, Samples, block_power
from appliance.engines import Steps
from appliance.engines.stt import Recognizer, ends_quietly, is_blank
from appliance.engines.stt.vosk import STEP, VoskRecognizer, VoskStream
from appliance.engines.wake import Detection
from appliance.engines.wake.phrase import closest, spellings

_EVEN_SIMILARITY = 0.88  # words so like the wake phrase are as likely to be it as not
_RECENT_WORDS = 16


class TextSpotter:
    """Works with any recogniser. Having no word times, it spreads the letters over the voice."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer

    def spot(self, audio: Samples, phrase: str, new: int) -> Steps[Detection | None]:
        if is_blank(audio):
            return None
        words = (yield from self._recognizer.transcribe(audio, "", ())).text.split()
        similarity, first, end = closest(words, spellings(phrase))
        if not (chance := _chance(similarity)):
            return None
        power = block_power(audio)
        voiced = np.flatnonzero(power >= power.max() / 100) * BLOCK
        letters = np.cumsum([0, *(len(word) + 1 for word in words)])
        start, stop = voiced[letters[[first, end]] * (len(voiced) - 1) // letters[-1]].tolist()
        return Detection(chance, start, stop + BLOCK, " ".join(words[first:end]))


class VoskSpotter:
    """Decodes each sample only once, and places the phrase by Vosk's word times."""

    def __init__(self, recognizer: VoskRecognizer) -> None:
        self._stream = VoskStream(recognizer.model)
        self._fed = 0  # samples; word times count from the first

    def spot(self, audio: Samples, phrase: str, new: int) -> Steps[Detection | None]:
        stream, wanted = self._stream, spellings(phrase)
        if new == len(audio):
            stream.restart()
        for start in range(len(audio) - new, len(audio), STEP):
            stream.feed(part := audio[start : start + STEP])
            self._fed += len(part)
            yield
        offset = self._fed - len(audio)
        stream.words = [word for word in stream.words if word["end"] * RATE > offset]
        recent = ([word["word"] for word in stream.words] + stream.partial())[-_RECENT_WORDS:]
        if ends_quietly(audio) or closest(recent, wanted).similarity > _EVEN_SIMILARITY:
            stream.flush()  # only finished words have times
        similarity, first, end = closest(words := [word["word"] for word in stream.words], wanted)
        if not (found := stream.words[first:end]):
            return None
        start, stop = (round(at * RATE) - offset for at in (found[0]["start"], found[-1]["end"]))
        heard = " ".join(words[first:end])
        return Detection(_chance(similarity), max(0, start), min(len(audio), stop), heard)


def _chance(similarity: float) -> float:
    return max(0.0, 0.5 + (similarity - _EVEN_SIMILARITY) / (1 - _EVEN_SIMILARITY) / 2)
