import json

import numpy as np
import pytest
import soundfile
import soxr
from click.testing import CliRunner

from appliance.cli import main
from appliance.core.paths import data_folder
from appliance.simulate.sounds import noise, spoken


def run(*arguments, lines=()):
    return CliRunner().invoke(main, list(map(str, arguments)), "".join(f"{x}\r\n" for x in lines))


def test_an_order_by_recording_and_by_typing(tmp_path):
    config = tmp_path / "cafe.toml"
    assert run("init", "cafe", config).exit_code == 0
    order = soxr.resample(spoken("Can I have a large cappuccino, please?", "john"), 16000, 44100)
    soundfile.write(tmp_path / "order.wav", np.stack([order, order], axis=1), 44100)
    soundfile.write(tmp_path / "knock.wav", noise("knock"), 16000)
    recorded = [f"@{tmp_path}/knock.wav", f"@{tmp_path}/order.wav"]
    lines = [*recorded, "yes", "a mocha", "/new", "yes"]
    result = run("chat", "--json", "--config", config, lines=lines)
    turns = [json.loads(line) for line in result.stdout.splitlines()]
    wanted = {"coffeeDrink": "cappuccino", "size": "large"}
    assert turns[0] == {"heard": "", "say": "", "slots": {}, "committed": None}
    assert [turn["committed"] for turn in turns] == [None, None, wanted, None, None]
    assert [turn["slots"] for turn in turns] == [{}, wanted, wanted, {"coffeeDrink": "mocha"}, {}]
    assert not (data_folder() / "records.sqlite").exists()


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "mine.toml").write_text("# mine")
    result = run("init", "desk", tmp_path / "mine.toml")
    assert result.exit_code == 1 and (tmp_path / "mine.toml").read_text() == "# mine"


@pytest.mark.parametrize(
    ("line", "cause"), [("@gone.wav", "gone.wav"), ("a" * 5000, "limit")], ids=["file", "long"]
)
def test_bad_input_is_one_line(tmp_path, line, cause):
    (tmp_path / "a.toml").write_text("[agent]\nchat = false")
    result = run("chat", "--config", tmp_path / "a.toml", lines=[line])
    assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1
