import math

from appliance.turns.background import Background


def after_quiet(background, blocks):
    for _ in range(blocks):
        background.hear(False)
    return background.tolerate_db


def test_one_cough_dulls_the_reflex_only_while_it_lasts():
    background = Background()
    background.false_alarm(-30, going_on=True)
    assert after_quiet(background, 10) > -30
    assert after_quiet(background, 40) == -math.inf


def test_a_sound_that_keeps_coming_is_put_up_with_until_it_has_stopped_for_a_while():
    background = Background()
    for _ in range(2):
        background.false_alarm(-30, going_on=False)
    assert after_quiet(background, 100) > -30
    assert after_quiet(background, 100) == -math.inf
