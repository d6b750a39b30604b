"""Speech to text. The recognisers are named in `appliance.settings.recognition`."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from appliance.core.sound import RATE, Samples
from appliance.engines import Steps

Phrases = Sequence[str]
_END, _QUIET_SHARE = RATE // 20, 0.15  # a finished sound's last samples, against its loudest


class Transcription(NamedTuple):
    text: str
    confidence: float  # from 0 to 1


class Recognizer(Protocol):
    """Turns sound into text. Its class is called with the path of its model."""

    def transcribe(self, audio: Samples, draft: str, expected: Phrases) -> Steps[Transcription]:
        """`audio` starts about 0.3 s before the voice, and may end in mid-word.

        Either hint may be ignored. `draft` is the text of a shorter part of the same sound, and
        only saves time. `expected` are phrases that the dialogue is listening for.
        """


def is_blank(audio: Samples) -> bool:
    return len(audio) < RATE // 10 or not audio.any()


def ends_quietly(audio: Samples) -> bool:
    levels = audio[len(audio) % _END :].reshape(-1, _END).std(axis=1)
    return bool(levels[-2:].max() < _QUIET_SHARE * levels.max())
