"""Weighs the evidence that a stretch of sound is the wake phrase."""

import math
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats
from appliance.engines.wake.alignment import PhoneAlignment
from appliance.engines.wake.network import NetworkShape, ResidualNetwork
from appliance.engines.wake.phones import FIRST_VOWEL, Phones, phones_of

VERIFIER = NetworkShape("verifier", ())
# Such evidence is rare in training, so the network alone makes too little of it.
_CLEAR_NEAR_MISS = 3.5


class TextCost(NamedTuple):
    """The decoder's negative log-probability of the phrase."""

    total: float
    worst: float  # of one token
    last: float  # of the last token


class Rival(NamedTuple):
    """What the decoder reads in the phrase's place when it is left free."""

    words: str
    distance: int  # phones by which that differs from the phrase
    phone_cost: float
    text_cost: float
    margin: float  # by which the decoder prefers it to the phrase


class Surroundings(NamedTuple):
    """People call after a pause, while words that merely sound alike lie within other talk."""

    phones_before: float
    phones_after: float
    db_before: float  # against the phrase's own level


class WakeEvidence(NamedTuple):
    """Costs are in nats. `wide` is amid the sound around it, and `tight` is cut out."""

    phones: Phones
    wide: PhoneAlignment
    tight: PhoneAlignment
    wide_text: TextCost
    tight_text: TextCost
    prior: float  # the text's cost with no sound: a made-up word is unlikely however it is said
    rival: Rival
    surroundings: Surroundings

    @property
    def features(self) -> Floats:
        """Costs go in as square roots, since the first few nats say the most."""
        count, rival, starts = len(self.phones), self.rival, self.wide.starts
        costs = [
            *_phone_costs(self.phones, self.wide),
            *_phone_costs(self.phones, self.tight),
            *self.wide_text,
            *self.tight_text,
            self.prior,
            rival.distance,
            rival.distance / count,
            count - len(phones_of(rival.words)),
            rival.phone_cost,
            self.tight.cost - rival.phone_cost,
            self.near_miss,
            rival.text_cost,
            rival.margin,
            self.surroundings.phones_before,
            self.surroundings.phones_after,
        ]
        others = [
            math.log(count),
            math.log((self.wide.end - starts[0]) / count),
            math.log(np.diff([*starts, self.wide.end]).max()),
            math.log(min(_last_gaps(self.wide), _last_gaps(self.tight))),
            min(max(self.surroundings.db_before, -25), 5),
        ]
        return np.concatenate([np.sqrt(np.maximum(costs, 0)), others], dtype=np.float32)

    @property
    def near_miss(self) -> float:
        """Like words that fit better were probably said. A reading that is far off just failed."""
        rival = self.rival
        alike = 0 < rival.distance <= len(self.phones) / 4
        return alike * (self.tight.cost - rival.phone_cost) * math.exp(-rival.text_cost / 4)


def _phone_costs(phones: Phones, alignment: PhoneAlignment) -> list[float]:
    """Noise spreads its cost over the phrase. A wrong or missing syllable puts it in one place."""
    costs = alignment.costs
    vowels = [at for at, phone in enumerate(phones) if phone >= FIRST_VOWEL] or [0]
    last_syllable = costs[max(0, vowels[-1] - 1) :]
    return [
        alignment.cost,
        alignment.inserted,
        np.convolve(costs, [1, 1]).max(),
        sum(costs[:2]),
        min(costs[-2:]),
        costs[vowels[-1]],
        sum(last_syllable),
        alignment.cost - sum(last_syllable),
    ]


def _last_gaps(alignment: PhoneAlignment) -> int:
    """The search crowds phones that were not said into the states after those that were."""
    return alignment.end - alignment.starts[-3:][0]


class WakeVerifier:
    """A network with one hidden layer, which is the same for every phrase."""

    def __init__(self) -> None:
        self._network = ResidualNetwork(VERIFIER)

    def chance(self, evidence: WakeEvidence) -> float:
        chance = 0.5 + math.tanh(self._network(evidence.features[None]).item() / 2) / 2
        return chance / 10 if evidence.near_miss > _CLEAR_NEAR_MISS else chance
