from functools import reduce

import pytest

from appliance.turns.levels import UserLevels, speech_level


def after(*levels):
    return reduce(UserLevels.learn, levels, UserLevels())


def test_pauses_do_not_lower_a_level():
    assert speech_level([-30] * 20 + [-70] * 200) == pytest.approx(-30)


def test_only_the_difference_from_earlier_users_counts():
    assert after(-20, -22).odds(-33) == pytest.approx(after(-50, -52).odds(-63))
    assert UserLevels().odds(-70) == UserLevels().odds(-10) > 0


def test_a_far_voice_is_doubted_and_a_soft_one_hardly():
    users = after(*[-36] * 6)
    assert users.odds(-48) < -2 < -0.5 < users.odds(-44) < 2 < users.odds(-39)


def test_one_shout_does_not_raise_the_bar():
    assert after(-36, -36, -15).odds(-38) == after(-36, -36, -36).odds(-38)


def test_a_new_visitor_is_doubted_less_and_then_sets_the_level():
    loud = after(*[-20] * 10)
    assert loud.new_visit().odds(-40) > loud.odds(-40) + 1
    assert loud.new_visit().learn(-40).odds(-40) > 3


def test_who_had_to_repeat_themselves_need_not_again():
    users = after(*[-20] * 10).ignore("Where is the lift?")
    assert users.is_repeat("Where's the lift")
    assert not users.is_repeat("It is over there.")
    assert not users.ignore("Yeah.").is_repeat("Yeah.")
    assert users.learn(-40, "Where's the lift").odds(-40) > 3
    assert users.learn(-40, "Something else").odds(-40) < 0
