import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.engines.overlap import Hypothesis
from appliance.settings.interruption import InterruptionSettings
from appliance.turns.direction import MOST_AGAINST, MOST_FOR, Direction, main_bearing
from appliance.turns.evidence import SoundEvidence
from appliance.turns.levels import Closeness, UserLevels
from appliance.turns.verdict import Verdict, judge


def around(bearing, blocks=100):
    return (np.random.default_rng(0).normal(bearing, 8, blocks) % 360).tolist()


def test_the_main_bearing_is_not_pulled_by_a_rival_or_by_north():
    assert main_bearing(around(90) + around(180, 60)) == pytest.approx(90, abs=3)
    assert math.cos(math.radians(main_bearing(around(0)))) > 0.99


def test_no_array_no_turn_and_a_scrap_give_no_evidence():
    unknown = [math.nan] * 100
    assert Direction().learn(unknown) == Direction()
    assert Direction().odds(around(90)) == 0
    known = Direction().learn(around(90))
    assert known.odds(unknown) == known.odds([]) == known.odds(around(270, 5)) == 0


def test_it_speaks_for_the_visitor_and_their_neighbour_and_against_the_far_side():
    known = Direction().learn(around(350))
    assert known.odds(around(355)) == MOST_FOR
    assert known.odds(around(35)) > 0
    assert known.odds(around(80)) == pytest.approx(-MOST_AGAINST, abs=0.1)
    assert known.odds(around(350, 45) + around(80, 55)) == pytest.approx(MOST_FOR, abs=0.1)


def test_a_second_place_is_learned_and_the_first_kept_for_a_while():
    both = Direction().learn(around(0)).learn(around(180))
    assert both.bearing == pytest.approx(180, abs=3)
    assert both.odds(around(0)) > 0 < both.odds(around(180))
    assert both.learn(around(180)).learn(around(180)).odds(around(0)) < 0


def test_it_cannot_shut_out_a_visitor_who_has_moved(parse):
    """Even one who speaks 3 dB softer."""
    odds = Direction().learn(around(0)).odds(around(180))
    users, said = UserLevels().learn(Closeness(-36, 6)), Hypothesis("and on Sunday", nearness=5)
    evidence = SoundEvidence(said, 1.2, True, -39, users=users, user_odds=odds)
    assert judge(evidence, parse(said.text), InterruptionSettings()).verdict is Verdict.WORDS


bearings = st.lists(st.floats(0, 360) | st.just(math.nan), max_size=40)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(bearings, bearings)
def test_the_odds_are_bounded(learned, heard):
    assert -MOST_AGAINST <= Direction().learn(learned).odds(heard) <= MOST_FOR
