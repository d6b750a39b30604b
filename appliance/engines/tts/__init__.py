"""Speech synthesis."""

from collections.abc import Generator
from typing import NamedTuple, Protocol

from appliance.core.sound import Samples


class TimedWord(NamedTuple):
    text: str  # as written, with its punctuation: a clause's words joined by spaces are its text
    start: int  # samples from the start of the clause
    end: int


class Speech(NamedTuple):
    """The next chunk of a clause's sound. The first chunk carries all the clause's words."""

    audio: Samples
    words: tuple[TimedWord, ...] = ()


class Voice(Protocol):
    """Turns a clause into sound, with the time of each word."""

    def speak(self, clause: str) -> Generator[Speech, None, None]:
        """Yield chunks with no silence at the clause's ends, or none if it has nothing to say."""
