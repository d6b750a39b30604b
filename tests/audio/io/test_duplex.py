from itertools import pairwise

import pytest

from appliance.audio.io.duplex import Bridge


@pytest.mark.parametrize(("drift", "most_slips"), [(0, 0), (1e-3, 4), (-1e-3, 4)])
def test_the_bridge_between_two_clocks_slips_seldom_and_says_so(drift, most_slips):
    xruns, played, delays = [], [], []
    bridge = Bridge(lambda block, xrun: xruns.append(xrun) or block, silence=None)
    ticks = [(n, n) for n in range(10_000)]
    ticks += [(0.5 + n * (1 + drift) + 0.3 * (n % 2), None) for n in range(9_900)]
    for time, block in sorted(ticks, key=lambda tick: tick[0]):
        if block is not None:
            bridge.record(block, False)
        elif (block := bridge.play(b"", False)) is not None:
            played.append(block)
            delays.append(time - block)
    assert all(earlier < later for earlier, later in pairwise(played))
    assert max(delays) < 7
    assert bool(drift) <= sum(xruns) <= most_slips
