from itertools import groupby

import numpy as np

from appliance.engines.wake.phones import CLASSES, PhoneProbe
from appliance.fitting.read_out import fitted


def test_it_learns_phones_from_lines_that_are_not_aligned(tmp_path):
    random = np.random.default_rng(0)
    sounds = random.normal(size=(CLASSES, 24))

    def line():
        phones = tuple(int(phone) for phone in random.choice(range(1, 9), 4, replace=False))
        states = sounds[np.repeat([0, *phones, 0], random.integers(2, 5, 6))]
        return (states + random.normal(0, 0.2, states.shape)).astype(np.float32), phones

    np.savez(tmp_path / "read-out.npz", *fitted([line() for _ in range(480)], random))
    read_out = PhoneProbe(tmp_path / "read-out.npz")
    right = 0
    for states, phones in (line() for _ in range(20)):
        right += tuple(key for key, _ in groupby(read_out(states).argmin(axis=0)) if key) == phones
    assert right >= 18
