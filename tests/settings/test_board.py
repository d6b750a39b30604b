import pytest

from appliance.core.errors import ApplianceError
from appliance.settings.load import load_settings


def board(tmp_path, lines):
    (tmp_path / "agent.toml").write_text(f"[board]\n{lines}\n")
    return load_settings(tmp_path / "agent.toml").board


@pytest.mark.parametrize("written", ["17", '"17"', '"GPIO17"', '"gpio 17"', '"BCM17"'])
def test_a_pin_as_people_write_it(tmp_path, written):
    assert board(tmp_path, f"button = {written}").button == 17


def test_false_is_no_button(tmp_path):
    assert board(tmp_path, "button = false").button is False


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("button = 36", "line 2: board.button: should be a GPIO number"),
        ("button = 0", "line 2: board.button: should be a GPIO number"),
        ("button = true", "line 2: board.button: should be a GPIO number"),
        ('led = "pin 11"', "line 2: board.led: should be a GPIO number"),
        ("rgb_led = [22, 23]", "line 2: board.rgb_led: .*red, green and blue"),
        ("rgb_led = [22, 23, 22]", "line 2: board.rgb_led: GPIO22 is taken by rgb_led"),
        ("button = 5\nmute_switch = 5", "line 3: board.mute_switch: GPIO5 is taken by button"),
        ("pixels = 3\nled = 10", "line 3: board.led: GPIO10 is taken by pixels"),
    ],
)
def test_wiring_that_cannot_work_is_refused(tmp_path, lines, fault):
    with pytest.raises(ApplianceError, match=fault):
        board(tmp_path, lines)
