from itertools import combinations

import numpy as np
import pytest

from appliance.core.sound import silence
from appliance.engines.speaker import SpeakerEncoder
from appliance.models import locate
from appliance.simulate.sounds import spoken

LINES = ("I need a table for two people on Friday.", "Could we sit near the window, please?")


@pytest.fixture(scope="module")
def encoder():
    return SpeakerEncoder(locate("resemblyzer"))


def test_each_voice_is_nearest_to_itself(encoder):
    voices = [
        [encoder.embed(spoken(line, voice)) for line in LINES]
        for voice in ("john", "norman", "kristin", "ljspeech")
    ]
    for (first, second), (other, _) in combinations(voices, 2):
        assert first @ second > first @ other


def test_neither_level_nor_silence_nor_the_rest_of_a_long_turn_matters(encoder):
    sound = spoken(LINES[0])
    changed = np.concatenate([silence(0.3), sound / 30, spoken(LINES[1], "kristin") / 60])
    assert encoder.embed(sound) @ encoder.embed(changed) > 0.97
