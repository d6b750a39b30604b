import json

import gguf
import numpy as np

from appliance.models import convert

CONFIG = {
    **dict.fromkeys(["num_hidden_layers", "num_key_value_heads", "bos_token_id"], 1),
    **dict.fromkeys(["hidden_size", "intermediate_size", "max_position_embeddings"], 32),
    **{"num_attention_heads": 2, "eos_token_id": 1, "rms_norm_eps": 1e-5, "rope_theta": 1e5},
}
TOKENIZER = {
    "model": {"vocab": {"a": 0, "</s>": 1}, "merges": ["a a"]},
    "added_tokens": [{"id": 1}],
}


def write_safetensors(path, tensors):
    header, data = {"__metadata__": {}}, b""
    for name, weights in tensors.items():
        halves = (weights.view(np.uint32) >> 16).astype("<u2").tobytes()
        header[name] = {"shape": weights.shape, "data_offsets": [len(data), len(data + halves)]}
        data += halves
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def test_weights_survive_in_llama_cpps_names_formats_and_order(tmp_path, monkeypatch):
    monkeypatch.setattr(convert, "ROWS", 5)
    rng = np.random.default_rng(0)
    embedding, query, norm = (rng.standard_normal(s, np.float32) for s in ((2, 32), (32, 32), 32))
    tensors = {
        "model.embed_tokens.weight": embedding,
        "model.layers.0.self_attn.q_proj.weight": query,
        "model.norm.weight": norm,
    }
    write_safetensors(tmp_path / "model.safetensors", tensors)
    described = {
        "config": CONFIG,
        "tokenizer": TOKENIZER,
        "tokenizer_config": {"chat_template": "x"},
    }
    for name, content in described.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))

    convert.convert({file.name: file for file in tmp_path.iterdir()}, tmp_path / "out.gguf")

    paired = [head + half + row for head in (0, 16) for row in range(8) for half in (0, 8)]
    expected = {
        "token_embd.weight": ("Q8_0", embedding, 0.04),
        "blk.0.attn_q.weight": ("Q4_0", query[paired], 0.45),
        "output_norm.weight": ("F32", norm, 0.02),
    }
    for tensor in gguf.GGUFReader(tmp_path / "out.gguf").tensors:
        kind, weights, tolerance = expected.pop(tensor.name)
        assert tensor.tensor_type.name == kind
        restored = gguf.dequantize(tensor.data, tensor.tensor_type)
        np.testing.assert_allclose(restored, weights, atol=tolerance)
    assert not expected
