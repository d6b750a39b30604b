import itertools

import numpy as np
import pytest

from appliance.engines.wake.alignment import Trellis
from appliance.engines.wake.phones import BLANK


@pytest.mark.parametrize("earliest_end", [0, 6])
@pytest.mark.parametrize("seed", range(4))
def test_the_search_finds_the_cheapest_alignment(seed, earliest_end):
    costs, phones = np.random.default_rng(seed).uniform(0, 5, (4, 7)).astype(np.float32), (2, 1, 3)
    cost, first, path = min(
        (costs[path, range(first, first + length)].sum(), first, path)
        for length in range(3, 8)
        for path in itertools.product(range(4), repeat=length)
        if BLANK not in (path[0], path[-1])
        and tuple(phone for phone, _ in itertools.groupby(path) if phone != BLANK) == phones
        for first in range(max(0, earliest_end - length), 8 - length)
    )
    trellis = Trellis(costs)
    found = trellis.align(phones, earliest_end)
    assert trellis.least_cost(phones, earliest_end) == pytest.approx(cost)
    assert found.cost == pytest.approx(cost)
    assert found.starts == [first + path.index(phone) for phone in phones]
    assert found.end == first + len(path)


def said(*phones):
    """Each state is sure of one phone."""
    return Trellis(np.float32(9) * (np.arange(5)[:, None] != phones))


def test_a_missing_phone_bears_the_cost():
    found = said(BLANK, 1, BLANK, 2, BLANK, BLANK).align((1, 2, 3))
    assert (found.costs, found.inserted) == ([0, 0, 9], 0)


def test_a_missing_first_phone_does_not_stretch_the_phrase():
    assert said(BLANK, BLANK, BLANK, BLANK, 2, 3).align((1, 2, 3)).starts == [3, 4, 5]


def test_a_phone_too_many_costs_one_state():
    found = said(1, 2, 4, 3, 1).align((1, 2, 3, 1))
    assert found.cost == 9
    assert found.end == 5


def test_more_phones_than_states_never_fit():
    assert said(1, 2).least_cost((1, 2, 3)) == np.inf
