import numpy as np
import pytest

from appliance.audio.vad.silero_network import WINDOW, SileroNetwork
from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, silence
from appliance.engines.onnx import open_session
from appliance.models import locate


def test_it_gives_what_onnxruntime_makes_of_the_same_file(reply):
    sound = np.concatenate([silence(0.5), reply[: 4 * RATE], silence(1)])
    sound += np.random.default_rng(0).normal(0, 1e-3, len(sound)).astype(np.float32)
    network, session = SileroNetwork(locate("silero-vad")), open_session(locate("silero-vad"))
    inputs = {"state": np.zeros((2, 1, 128), np.float32), "sr": np.array(RATE)}
    ours, theirs = [], []
    for start in range(0, len(sound) - WINDOW, 480):
        window = sound[start : start + WINDOW]
        ours.append(network.probability(window))
        probability, inputs["state"] = session.run(None, inputs | {"input": window[None]})
        theirs.append(probability.item())
    assert min(theirs) < 0.1 and max(theirs) > 0.9
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_a_damaged_file_is_named_with_its_cure(tmp_path):
    (file := tmp_path / "silero.onnx").write_bytes(locate("silero-vad").read_bytes()[:100_000])
    with pytest.raises(ApplianceError, match=r"silero\.onnx is damaged: run"):
        SileroNetwork(file)
