"""End-of-turn detection from prosody."""

from typing import Protocol

from appliance.core.sound import Samples


class TurnEndModel(Protocol):
    def finished(self, audio: Samples) -> float:
        """The probability that the turn is over. `audio` ends about 100 ms after the voice."""
