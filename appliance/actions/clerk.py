"""Carries out the dialogue's effects."""

from collections.abc import Callable

from appliance.dialogue.protocol import Effect, Event
from appliance.settings import Settings


class Clerk:
    def __init__(self, settings: Settings, post: Callable[[Event], None], rehearse: bool) -> None:
        self.committed: list[dict[str, object]] = []

    def carry_out(self, effect: Effect) -> None:
        """Start on an effect. Never blocks."""

    def resume(self) -> list[Event]:
        """What to step at start."""
        return []

    def settle(self) -> None:
        """Wait until nothing is pending."""

    def close(self) -> None:
        """Finish what is pending."""
