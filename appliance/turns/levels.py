"""What the device has learned of its users, and what that says about a new voice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

from rapidfuzz.distance import Indel

from appliance.core.sound import decibels
from appliance.language.en.wordlists import plain

ACTIVE_RANGE_DB = 25
REMEMBERED = 15  # turns
SAME_WORDS = 0.75
FEWEST_LETTERS = 10  # any two scraps of a television may be read as "yeah"


def speech_level(levels_db: Sequence[float]) -> float:
    """The level of an utterance from that of its blocks. Pauses do not lower it."""
    if not len(levels_db):
        return decibels(0)
    floor = max(levels_db) - ACTIVE_RANGE_DB
    powers = [10 ** (level / 10) for level in levels_db if level >= floor]
    return decibels(sum(powers) / len(powers))


class Closeness(NamedTuple):
    """The two signs of how far away a voice is."""

    level_db: float
    nearness: float


@dataclass(frozen=True)
class UserLevels:
    turns: tuple[Closeness, ...] = ()  # the latest accepted ones, oldest first
    this_visit: int = 0  # how many turns the present visitor has had
    ignored: str = ""  # the last words put down to a bystander since then

    @property
    def usual(self) -> Closeness | None:
        """A quiet visitor is not held to the level of louder ones before."""
        groups = (self.turns, self.turns[-self.this_visit :]) if self.turns else ()
        return min((Closeness(*map(median, zip(*g, strict=True))) for g in groups), default=None)

    def learn(self, turn: Closeness, text: str = "") -> "UserLevels":
        """A turn was accepted. If it had to be said twice, what was known was wrong."""
        earlier = () if self.is_repeat(text) else self.turns
        return UserLevels((*earlier, turn)[-REMEMBERED:], self.this_visit + 1)

    def ignore(self, text: str) -> "UserLevels":
        return replace(self, ignored=plain(text).strip())

    def new_visit(self) -> "UserLevels":
        return UserLevels(self.turns)

    def is_repeat(self, text: str) -> bool:
        """An ignored user says the same thing again. People who talk among themselves do not."""
        said = plain(text).strip()
        alike = Indel.normalized_similarity(said, self.ignored) >= SAME_WORDS
        return alike and len(said) >= FEWEST_LETTERS
