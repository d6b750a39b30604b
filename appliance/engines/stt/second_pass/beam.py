"""A beam search over digits or letters, in which several scorers vote on each symbol."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from appliance.engines import Steps
from appliance.engines.stt.second_pass import SymbolScorer

WIDTH, MARGIN = 6, 6.0  # rows; nats


class ScoredValue(NamedTuple):
    score: float
    value: str


def best_values(
    scorers: Sequence[tuple[float, SymbolScorer]], symbols: Sequence[str], bonuses: Sequence[float]
) -> Steps[list[ScoredValue]]:
    """The n-best list. Each scorer has a weight, and each place in a value has its bonus."""
    live, ended = [ScoredValue(0.0, "")], list[ScoredValue]()
    steps = [scorer.start() for _, scorer in scorers]
    for bonus in bonuses:
        scores = np.array([[beam.score] for beam in live])
        for (weight, _), step in zip(scorers, steps, strict=True):
            scores = scores + weight * (yield from step)
        ends = zip(scores[:, -1].tolist(), live, strict=True)
        ended += [ScoredValue(score, beam.value) for score, beam in ends if beam.value]
        grown = scores[:, :-1].ravel() + bonus
        floor = max([grown.max(), *(each.score for each in ended)]) - MARGIN
        kept = [int(at) for at in np.argsort(-grown)[:WIDTH] if grown[at] > floor]
        if not kept:
            break
        rows, added = zip(*(divmod(at, len(symbols)) for at in kept), strict=True)
        live = [
            ScoredValue(float(grown[at]), live[row].value + symbols[new])
            for at, row, new in zip(kept, rows, added, strict=True)
        ]
        steps = [scorer.step(rows, added) for _, scorer in scorers]
        yield
    return sorted(ended, reverse=True)
