from appliance.core import events
from appliance.core.paths import data_folder
from appliance.settings import Settings
from appliance.settings.load import load_table
from appliance.simulate.cores import Pace
from appliance.simulate.scene import Scene
from scripts.material.planted import SHORT, visit

AGENT = {"answer": [], "agent": {"chat": False, "fallback": "Down the hall."}}
DEAF = AGENT | {"interruption": {"vad_threshold": 0.999}}


def test_a_visitor_who_was_never_heard_becomes_a_test_of_the_cure(stage, appliance, tmp_path):
    steps = [{"say": SHORT[1], "db": -8, "delay": 2}]
    visit(stage, data_folder(), steps, DEAF | {"journal": {"audio": True}})
    assert "no voice in it (interruption.vad_threshold)" in appliance("logs", "last")
    path = tmp_path / "it.toml"
    assert "ignored at step 1" in appliance("logs", 1, "--export", path)

    def replay(tables):
        settings = Settings.model_validate(tables)
        return stage.perform(load_table(path, Scene), settings, Pace(fixed=True))

    assert replay(DEAF).failures
    cured = replay(AGENT)
    (turn,) = cured.simulation.emitted(events.TurnEnded)
    assert not cured.failures and "toilets" in turn.words
    assert abs(turn.level_db - (-36 - 8)) < 2
    (config := tmp_path / "agent.toml").write_text("[agent]")
    assert "give another name" in appliance("logs", 1, "--export", config, status=1)
