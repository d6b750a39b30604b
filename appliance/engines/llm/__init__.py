"""Language models, for the turns that nothing else answers."""

from collections.abc import Generator, Sequence
from typing import Literal, NamedTuple, Protocol


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class LanguageModel(Protocol):
    """Writes the next reply of a conversation."""

    def reply(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        """Yield it in pieces, and "" while there is none. Raises ApplianceError if unreachable."""

    def prepare(self, messages: Sequence[Message]) -> Generator[None, None, None]:
        """Evaluate ahead what the next `reply` will start with. The last message may still grow."""
