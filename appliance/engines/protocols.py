"""What the appliance asks of its models.

Every job is a generator that yields often. Closing it cancels the job, and the simulator charges
each step to its clock.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeVar

from appliance.core.sound import Samples

T = TypeVar("T")


def finish(job: Generator[object, None, T]) -> T:
    """Do all of a job at once."""
    while True:
        try:
            next(job)
        except StopIteration as end:
            result: T = end.value
            return result


@dataclass(frozen=True)
class Hypothesis:
    """What a stretch of sound was taken to be."""

    text: str
    speech: float = 1.0  # probability that it is words at all, and not a cough or a door
    stop: float = 0.0  # probability that it is nothing but stop words
    backchannel: float = 0.0  # probability that it is nothing but backchannels
    nearness: float = 0.0  # log-odds, level aside, that it was said at the device
    confidence: float = 1.0  # in `text`


class Detection(NamedTuple):
    """Where a sound may hold the wake phrase."""

    chance: float
    start: int  # samples
    end: int
    words: str  # how the recogniser spells what is there


class Recognizer(Protocol):
    def read(
        self, audio: Samples, draft: str = "", expected: Sequence[str] = ()
    ) -> Generator[None, None, Hypothesis]:
        """Read sound that starts about 0.3 s before the voice and may end in mid-word.

        `draft` is the text of a shorter reading of the same sound, and only saves time.
        `expected` are phrases that the dialogue is listening for.
        """

    def spot(
        self, audio: Samples, phrase: str, new: int
    ) -> Generator[None, None, Detection | None]:
        """Look for a phrase anywhere in a sound.

        Its last `new` samples follow on from the sound of the last look, unless they are all of it.
        """


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class LanguageModel(Protocol):
    def reply(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        """Yield the reply in pieces, and "" while there is nothing yet.

        Raises ApplianceError when the model cannot be reached.
        """

    def prepare(self, messages: Sequence[Message]) -> Generator[None, None, None]:
        """Read ahead what the next `reply` will start with. The last message may still grow."""


class TimedWord(NamedTuple):
    text: str  # as written, with its punctuation: a clause's words joined by spaces are its text
    start: int  # samples from the start of the clause
    end: int


class Speech(NamedTuple):
    """The next stretch of a clause's sound. The first stretch carries all the clause's words."""

    audio: Samples
    words: tuple[TimedWord, ...] = ()


class Voice(Protocol):
    def speak(self, clause: str) -> Generator[Speech, None, None]:
        """Yield the clause in stretches, with no silence before its first word or after its last.

        Yields nothing for a clause with nothing to pronounce.
        """
