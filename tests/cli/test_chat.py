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
    line = {"item": "cappuccino", "quantity": 1, "options": ["large"]}
    wanted = {"items": [line], "line_totals": ["4.80"], "total": "4.80", "currency": "$"}
    assert turns[0] == {"heard": "", "say": "", "slots": {}, "committed": None}
    assert [turn["committed"] for turn in turns] == [
        None,
        None,
        {"order_number": 1, **wanted},
        None,
        None,
    ]
    items = [turn["slots"].get("items") for turn in turns]
    assert items == [None, [line], [line], [{"item": "mocha", "quantity": 1}], None]
    assert not (data_folder() / "records.sqlite").exists()


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "mine.toml").write_text("# mine")
    result = run("init", "desk", tmp_path / "mine.toml")
    assert result.exit_code == 1 and (tmp_path / "mine.toml").read_text() == "# mine"


def test_init_writes_the_menu_beside_the_settings_and_keeps_an_edited_one(tmp_path):
    assert run("init", "cafe", tmp_path / "shop.toml").exit_code == 0
    assert {p.name for p in tmp_path.iterdir()} == {
        "shop.toml",
        "shop-items.csv",
        "shop-options.csv",
    }
    (tmp_path / "shop.toml").unlink()
    (tmp_path / "shop-items.csv").write_text("item\ntea\n")
    result = run("init", "cafe", tmp_path / "shop.toml")
    assert result.exit_code == 1 and "shop-items.csv exists" in result.stderr
    assert not (tmp_path / "shop.toml").exists()


@pytest.mark.parametrize(
    ("line", "cause"), [("@gone.wav", "gone.wav"), ("a" * 5000, "limit")], ids=["file", "long"]
)
def test_bad_input_is_one_line(tmp_path, line, cause):
    (tmp_path / "a.toml").write_text("[agent]\nchat = false")
    result = run("chat", "--config", tmp_path / "a.toml", lines=[line])
    assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1
