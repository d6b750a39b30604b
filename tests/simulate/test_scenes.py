from pathlib import Path

import pytest

from appliance.settings import Settings
from appliance.settings.load import load_table
from appliance.simulate.cores import Pace
from appliance.simulate.scene import Scene
from appliance.simulate.transcript import transcript

SCENES = sorted((Path(__file__).parents[1] / "scenes").glob("*.toml"))


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.stem)
def test_scene(stage, path):
    performance = stage.perform(load_table(path, Scene), Settings(), Pace(fixed=True))
    assert not performance.failures, "\n".join(transcript(performance.simulation.notes))
