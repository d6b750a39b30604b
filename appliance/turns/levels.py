"""What the device has learned of its users, and what that says about a new voice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from rapidfuzz.distance import Indel

from appliance.core.sound import decibels
from appliance.language.en.wordlists import plain

ACTIVE_RANGE_DB = 25
REMEMBERED = 15  # turns
EVEN_DB = -7.5  # this far under the usual level, a soft user and a bystander are equally likely
NATS_PER_DB = 0.7
# Level never decides alone: a voice that is plainly near outweighs the worst that it can say.
MOST_FOR, MOST_AGAINST, MOST_AGAINST_NEWCOMER = 4.0, 3.0, 1.5
STRANGER = 1.6  # the benefit of the doubt while no level is known
SAME_WORDS = 0.75
FEWEST_LETTERS = 10  # any two scraps of a television may be read as "yeah"


def speech_level(levels_db: Sequence[float]) -> float:
    """The level of an utterance from that of its blocks. Pauses do not lower it."""
    if not len(levels_db):
        return decibels(0)
    floor = max(levels_db) - ACTIVE_RANGE_DB
    powers = [10 ** (level / 10) for level in levels_db if level >= floor]
    return decibels(sum(powers) / len(powers))


@dataclass(frozen=True)
class UserLevels:
    levels: tuple[float, ...] = ()  # of the latest accepted turns, oldest first
    this_visit: int = 0  # how many turns the present visitor has had
    ignored: str = ""  # the last words put down to a bystander since then

    def learn(self, level_db: float, text: str = "") -> "UserLevels":
        """A turn was accepted. If it had to be said twice, what was known was wrong."""
        earlier = () if self.is_repeat(text) else self.levels
        return UserLevels((*earlier, level_db)[-REMEMBERED:], self.this_visit + 1)

    def ignore(self, text: str) -> "UserLevels":
        return replace(self, ignored=plain(text).strip())

    def new_visit(self) -> "UserLevels":
        return UserLevels(self.levels)

    def is_repeat(self, text: str) -> bool:
        """An ignored user says the same thing again. People who talk among themselves do not."""
        said = plain(text).strip()
        alike = Indel.normalized_similarity(said, self.ignored) >= SAME_WORDS
        return alike and len(said) >= FEWEST_LETTERS

    def odds(self, level_db: float) -> float:
        """Log-odds, from its level alone, that a voice is a user's."""
        if not self.levels:
            return STRANGER
        usual = median(self.levels)
        if self.this_visit:  # a quiet visitor is not held to the level of louder ones before
            usual = min(usual, median(self.levels[-self.this_visit :]))
        odds = NATS_PER_DB * (level_db - usual - EVEN_DB)
        against = MOST_AGAINST if self.this_visit else MOST_AGAINST_NEWCOMER
        trust = len(self.levels) / (len(self.levels) + 0.5)
        return trust * min(max(odds, -against), MOST_FOR) + (1 - trust) * STRANGER
