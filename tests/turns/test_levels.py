from functools import reduce

import pytest

from appliance.turns.levels import Closeness, UserLevels, speech_level


def at(level_db):
    return Closeness(level_db, 6.0)


def after(*levels):
    return reduce(UserLevels.learn, map(at, levels), UserLevels())


def test_pauses_do_not_lower_a_level():
    assert speech_level([-30] * 20 + [-70] * 200) == pytest.approx(-30)


def test_one_shout_does_not_raise_the_bar():
    assert UserLevels().usual is None
    assert after(-36, -36, -15).usual == at(-36)


def test_a_quiet_visitor_is_not_held_to_the_level_of_loud_ones_before():
    loud = after(*[-20] * 10).new_visit()
    assert loud.usual == at(-20)
    assert loud.learn(at(-40)).usual == at(-40)


def test_who_had_to_repeat_themselves_need_not_again():
    users = after(*[-20] * 10).ignore("Where is the lift?")
    assert users.is_repeat("Where's the lift")
    assert not users.is_repeat("It is over there.")
    assert not users.ignore("Yeah.").is_repeat("Yeah.")
    assert users.learn(at(-40), "Where's the lift").usual == at(-40)
    assert users.learn(at(-40), "Something else").usual == at(-20)
