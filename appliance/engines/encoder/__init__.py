"""The sentence encoder, and the tagger of dialogue acts on top of it."""

from collections.abc import Sequence
from typing import Protocol

from appliance.engines import Floats


class SentenceEncoder(Protocol):
    def embed(self, text: str) -> Floats:
        """The meaning of the whole text, as a unit vector."""

    def encode_words(self, words: Sequence[str]) -> Floats:
        """A row for each word, in the context of the others."""
