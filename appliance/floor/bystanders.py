"""What the device has learned of how loud its users are, and what a voice's level says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from appliance.sound import decibels

ACTIVE_RANGE_DB = 25
REMEMBERED = 15


def speech_level(levels_db: Sequence[float]) -> float:
    """The level of an utterance from that of its blocks. Pauses do not lower it."""
    if not len(levels_db):
        return decibels(0)
    floor = max(levels_db) - ACTIVE_RANGE_DB
    powers = [10 ** (level / 10) for level in levels_db if level >= floor]
    return decibels(sum(powers) / len(powers))


@dataclass(frozen=True)
class Users:
    levels: tuple[float, ...] = ()  # of the latest accepted turns, oldest first
    this_visit: int = 0  # how many of them are the present visitor's

    def learn(self, level_db: float) -> "Users":
        return Users((*self.levels, level_db)[-REMEMBERED:], self.this_visit + 1)

    def new_visit(self) -> "Users":
        return Users(self.levels)

    def odds(self, level_db: float) -> float:
        """Log-odds, from its level alone, that a voice is a user's."""
        if not self.levels:
            return 0.0
        return 3 * math.tanh((level_db - median(self.levels) + 9) / 6)
