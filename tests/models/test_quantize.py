import json

import numpy as np

from appliance.engines.stt.parakeet import graphs
from appliance.models.quantize import quantize


def write_checkpoint(path, tensors):
    header, data = {}, b""
    for name, array in tensors.items():
        header[name] = {"shape": array.shape, "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def test_a_rounded_layer_gives_the_same_sums_even_when_all_its_numbers_are_large(tmp_path):
    rng = np.random.default_rng(0)
    weight, x = (rng.uniform(0.8, 1, (rows, 256)).astype(np.float32) for rows in (64, 5))
    bias = rng.standard_normal(64).astype(np.float32)
    tensors = {"encoder_projector.weight": weight, "encoder_projector.bias": bias}
    write_checkpoint(tmp_path / "model.safetensors", tensors)
    quantize(tmp_path / "model.safetensors", tmp_path)
    with np.load(tmp_path / "rest.npz") as rest:
        assert rest["encoder_projector.weight"].itemsize == 1
        (y,) = graphs.projector(rest).run(None, {"x": x})
    np.testing.assert_allclose(y, x @ weight.T + bias, rtol=0.005)
