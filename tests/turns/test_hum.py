import numpy as np
import pytest

from appliance.simulate.sounds import hum, spoken
from appliance.turns.hum import is_hummed


@pytest.mark.parametrize("pitch", [95, 120, 180, 220])
def test_a_hum_is_found_at_any_level(pitch):
    sound = hum(pitch, np.random.default_rng(pitch))
    assert is_hummed(sound)
    assert is_hummed(sound / 1000)


@pytest.mark.parametrize("word", ["No.", "Stop.", "Wait.", "Enough."])
def test_a_stop_word_is_not(word):
    assert not is_hummed(spoken(word, "kristin"))
