"""Reads phones from the states of Moonshine's encoder, with no help from its decoder."""

import numpy as np

from appliance.engines import Floats
from appliance.engines.wake.network import NetworkShape, ResidualNetwork

PROBE = NetworkShape("probe", ((-2, -1, 0, 1, 2),) * 2)
WORST = 9.0  # nats that one state can cost: a slip of the probe is not proof


class PhoneProbe:
    """Gives each state's odds of each phone or of none (CTC). It knows no words."""

    def __init__(self) -> None:
        self._network = ResidualNetwork(PROBE)

    def __call__(self, stages: list[Floats]) -> Floats:
        """[phone, state]: the nats by which each is less likely than that state's likeliest."""
        odds = self._network(np.hstack(stages))
        return np.asarray(np.minimum(odds.max(axis=1) - odds.T, WORST))
