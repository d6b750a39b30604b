import random

import pytest

from appliance.service.gpio.debounce import Debouncer

SETTLE = 0.03


def bounces(rng, start, ends_closed):
    """Up to 15 changes, 1 us to 8 ms apart."""
    changes, at = [], start
    for index in range(2 * rng.randrange(8) + 1):
        changes.append((ends_closed == (index % 2 == 0), at))
        at += 10 ** rng.uniform(-6, -2.1)
    return changes


@pytest.mark.parametrize("seed", range(5))
def test_each_real_press_gives_one_press_at_its_first_edge_and_one_release(seed):
    rng, changes, expected, at = random.Random(seed), [], [], 0.0
    for _ in range(300):
        changes += bounces(rng, at, True)
        expected.append((True, at))
        for _ in range(rng.randrange(3)):  # a worn contact opens in mid-hold
            opens = changes[-1][1] + rng.uniform(0, 1)
            changes += [(False, opens), (True, opens + rng.uniform(0, 0.02))]
        changes += bounces(rng, changes[-1][1] + 10 ** rng.uniform(-5, 0.5), False)
        expected.append((False, changes[-1][1]))
        at = changes[-1][1] + rng.uniform(1.1 * SETTLE, 1)
    contact, found, before = Debouncer(SETTLE), [], 0.0
    for closed, when in changes:
        if rng.random() < 0.3:  # however often the loop looks, the result is the same
            found += contact.settle(rng.uniform(before, when))
        found += contact.feed(closed, when)
        assert contact.down or not closed
        before = when
    assert found + contact.settle(at) == expected
