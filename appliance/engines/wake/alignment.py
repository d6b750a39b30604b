"""Viterbi's search for a run of phones in the probe's output, with anything before and after."""

from typing import NamedTuple

import numpy as np

from appliance.engines import Floats
from appliance.engines.wake.phones import BLANK, Phones


class PhoneAlignment(NamedTuple):
    """Costs are nats by which the path is less likely than whatever fits best."""

    starts: list[int]  # the first state of each phone
    end: int  # the state after the last phone
    costs: list[float]  # of each phone: high where it was not said
    inserted: float  # of the states between the phones: high where more was said

    @property
    def cost(self) -> float:
        return sum(self.costs) + self.inserted


class Trellis:
    """One sound's costs, summed over time so that the search can take a whole phone in a step."""

    def __init__(self, costs: Floats) -> None:
        self.costs, self.length = costs, costs.shape[1]
        self._sums = np.zeros((len(costs), self.length + 1))
        np.cumsum(costs, axis=1, out=self._sums[:, 1:])

    def least_cost(self, phones: Phones, earliest_end: int = 0) -> float:
        """Infinite if there are more phones than states."""
        _, ends = self._forward(phones)[-1]
        return float(ends[max(0, earliest_end) :].min())

    def align(self, phones: Phones, earliest_end: int = 0) -> PhoneAlignment:
        """There must be a state for each phone."""
        steps, earliest_end = self._forward(phones), max(0, earliest_end)
        totals = steps[-1][1]
        end = start = earliest_end + _first_least(totals[earliest_end:])
        starts: list[int] = []
        costs = []
        for phone, (entries, ends) in zip(phones[::-1], steps[::-1], strict=True):
            # A phone that was not heard costs the same anywhere: keep it beside the next one.
            stop = start - _first_least((ends - self._sums[BLANK])[start::-1]) if starts else end
            start = _first_least((entries - self._sums[phone])[:stop])
            starts.append(start)
            costs.append(float(self._sums[phone, stop] - self._sums[phone, start]))
        return PhoneAlignment(starts[::-1], end, costs[::-1], float(totals[end]) - sum(costs))

    def _forward(self, phones: Phones) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each phone, the least costs of entering it and of leaving it before each state."""
        steps, entries, blanks = [], np.zeros(self.length + 1), self._sums[BLANK]
        for phone in phones:
            ends = self._sums[phone].copy()
            ends[0] = np.inf
            ends[1:] += np.minimum.accumulate((entries - self._sums[phone])[:-1])
            steps.append((entries, ends))
            entries = blanks + np.minimum.accumulate(ends - blanks)
        return steps


def _first_least(costs: np.ndarray) -> int:
    """Rounded, or the sums' rounding errors would choose among equal paths."""
    return int(costs.round(6).argmin())
