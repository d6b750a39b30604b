import pytest

from appliance.settings import Settings
from appliance.settings.load import load_table
from appliance.simulate.cores import Pace
from appliance.simulate.scene import Scene
from appliance.simulate.transcript import transcript

SCENE = """
[settings.agent]
chat = false
fallback = "The ferry leaves from the north pier every hour. Tickets are sold on board."

[room]
measured = "{room}"

[[step]]
play = "{request}"
distance_m = {metres}
expect = "answered"

[[step]]
at_word = "pier"
say = "Could you tell me where the office is?"
distance_m = {metres}
expect = "interrupts"
"""


@pytest.mark.parametrize(("number", "metres"), [(0, 0.5), (1, 1.5), (2, 1.5), (3, 2)])
def test_a_lone_visitor_in_a_hallway_is_heard(stage, shared, tmp_path, number, metres):
    room = next(shared.glob("audio/rooms/mit_h042_*"))
    request = sorted(shared.glob("audio/requests/*"))[number]
    (tmp_path / "scene.toml").write_text(SCENE.format(room=room, request=request, metres=metres))
    scene = load_table(tmp_path / "scene.toml", Scene)
    performance = stage.perform(scene, Settings(), Pace(fixed=True))
    assert not performance.failures, "\n".join(transcript(performance.simulation.notes))
