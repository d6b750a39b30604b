import numpy as np

from appliance.core.sound import RATE
from appliance.engines import finish
from appliance.engines.stt.second_pass.dereverberation import dereverberated
from appliance.simulate.room import convolve, impulse_response
from appliance.simulate.sounds import spoken


def test_it_comes_nearer_to_the_voice_and_its_early_reflections():
    dry = spoken(
        "Four, one, five, nine, two, six, eight, three, seven, one, then two, eight, four."
    )
    response = impulse_response(np.random.default_rng(0), rt60=0.6, direct_db=3)
    wet, early = (convolve(dry, part)[: len(dry)] for part in (response, response[: RATE // 30]))
    clean = finish(dereverberated(wet.astype(np.float32)))
    assert np.std(clean - early) < 0.9 * np.std(wet - early)
