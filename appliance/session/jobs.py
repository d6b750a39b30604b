"""What the main process asks of the worker, and what comes back."""

import enum
from collections.abc import Generator
from typing import Any, NamedTuple

from appliance.core.sound import Samples
from appliance.engines.protocols import Message


class Engine(enum.Enum):
    """Each lane has one engine and one thread, so recognition never queues behind the others."""

    RECOGNIZER = "listener"
    TURN = "turn"
    MODEL = "model"
    VOICE = "voice"


Steps = Generator[Any, None, Any]


class Transcribe(NamedTuple):
    audio: Samples
    draft: str
    expected: tuple[str, ...]

    def steps(self, recognizer: Any) -> Steps:
        return (yield from recognizer.read(*self))


class Spot(NamedTuple):
    audio: Samples
    phrase: str
    new: int

    def steps(self, recognizer: Any) -> Steps:
        return (yield from recognizer.spot(*self))


class DetectEnd(NamedTuple):
    audio: Samples

    def steps(self, detector: Any) -> Steps:
        yield from ()
        return detector.finished(self.audio)


class Generate(NamedTuple):
    messages: tuple[Message, ...]

    def steps(self, model: Any) -> Steps:
        yield from model.reply(self.messages)


class Prepare(NamedTuple):
    messages: tuple[Message, ...]

    def steps(self, model: Any) -> Steps:
        yield from model.prepare(self.messages)


class Speak(NamedTuple):
    clause: str

    def steps(self, voice: Any) -> Steps:
        yield from voice.speak(self.clause)


class CacheSpeech(NamedTuple):
    """Synthesise a fixed clause ahead, into the cache on disk."""

    clause: str

    def steps(self, voice: Any) -> Steps:
        yield from voice.keep(self.clause)


Job = Transcribe | Spot | DetectEnd | Generate | Prepare | Speak | CacheSpeech


class Order(NamedTuple):
    """Replaces whatever the lane is doing. With no job it only cancels."""

    number: int
    job: Job | None


class Outcome(enum.Enum):
    PIECE = "piece"
    DONE = "done"
    FAILED = "failed"


class JobResult(NamedTuple):
    lane: Engine
    number: int
    outcome: Outcome
    value: Any
