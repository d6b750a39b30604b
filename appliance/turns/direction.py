"""Where this visitor stands, and what the direction of a new sound says about whose it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

REMEMBERED = 3  # turns
SAME_DEGREES, APART_DEGREES = 25.0, 70.0  # between these lies somebody who stands beside them
FEWEST_BLOCKS, ENOUGH_BLOCKS = 8, 30
# A rival fills the visitor's pauses, so a sound is theirs if this much of it comes from them.
THEIR_SHARE = 0.4
# Direction never decides alone: a near voice at the usual level outweighs the worst it can say.
# It says less in favour, since a television may stand right behind the visitor.
MOST_FOR, MOST_AGAINST = 1.0, 3.0


def main_bearing(bearings: Sequence[float]) -> float:
    """Where most of a sound came from, in degrees. NaN if too few of its blocks tell."""
    known = _known(bearings)
    if len(known) < FEWEST_BLOCKS:
        return math.nan
    tried = np.arange(0, 360, 5.0)
    crowded = tried[
        np.maximum(SAME_DEGREES - _apart(tried[:, None], known), 0).sum(axis=1).argmax()
    ]
    near = known[_apart(crowded, known) < SAME_DEGREES]
    return float(np.angle(np.exp(1j * np.radians(near)).sum(), deg=True) % 360)


@dataclass(frozen=True)
class Direction:
    """A new visitor gets a new one. `bearings` are those of a sound's voiced blocks."""

    places: tuple[float, ...] = ()  # of the latest accepted turns, oldest first

    @property
    def bearing(self) -> float:
        return self.places[-1] if self.places else math.nan

    def learn(self, bearings: Sequence[float]) -> "Direction":
        """A turn was accepted. Earlier places stay good: two people may be ordering together."""
        place = main_bearing(bearings)
        return self if math.isnan(place) else Direction((*self.places, place)[-REMEMBERED:])

    def odds(self, bearings: Sequence[float]) -> float:
        """Log-odds, from its direction alone, that a sound is this visitor's."""
        known = _known(bearings)
        if not self.places or len(known) < FEWEST_BLOCKS:
            return 0.0
        off = _apart(np.array(self.places)[:, None], known).min(axis=0)
        theirs = np.interp(off, [SAME_DEGREES, APART_DEGREES], [1, 0])
        best = float(np.sort(theirs)[-math.ceil(THEIR_SHARE * len(theirs)) :].mean())
        odds = float(np.interp(best, [0, 0.5, 1], [-MOST_AGAINST, 0, MOST_FOR]))
        return odds * min(len(known) / ENOUGH_BLOCKS, 1)


def _known(bearings: Sequence[float]) -> np.ndarray:
    given = np.array(bearings, float)
    return np.asarray(given[np.isfinite(given)])


def _apart(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs((one - other + 180) % 360 - 180))
