import json

import gguf
import numpy as np

from appliance.models import convert

CONFIG = {
    **dict.fromkeys(["num_hidden_layers", "num_key_value_heads", "bos_token_id"], 1),
    **dict.fromkeys(["hidden_size", "intermediate_size", "max_position_embeddings"], 32),
    "model_type": "llama",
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


def converted(folder, tensors, **described):
    write_safetensors(folder / "model.safetensors", tensors)
    for name, content in described.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    convert.convert({file.name: file for file in folder.iterdir()}, folder / "out.gguf")
    return gguf.GGUFReader(folder / "out.gguf")


def assert_holds(result, expected):
    assert {tensor.name for tensor in result.tensors} == set(expected)
    for tensor in result.tensors:
        kind, weights, tolerance = expected[tensor.name]
        assert tensor.tensor_type.name == kind
        restored = gguf.dequantize(tensor.data, tensor.tensor_type)
        np.testing.assert_allclose(restored, weights, atol=tolerance)


def test_weights_survive_in_llama_cpps_names_formats_and_order(tmp_path, monkeypatch):
    monkeypatch.setattr(convert, "ROWS", 5)
    rng = np.random.default_rng(0)
    embedding, query, norm = (rng.standard_normal(s, np.float32) for s in ((2, 32), (32, 32), 32))
    tensors = {
        "model.embed_tokens.weight": embedding,
        "model.layers.0.self_attn.q_proj.weight": query,
        "model.norm.weight": norm,
    }
    chat = {"chat_template": "x"}
    result = converted(tmp_path, tensors, config=CONFIG, tokenizer=TOKENIZER, tokenizer_config=chat)

    paired = [head + half + row for head in (0, 16) for row in range(8) for half in (0, 8)]
    expected = {
        "token_embd.weight": ("Q8_0", embedding, 0.04),
        "blk.0.attn_q.weight": ("Q4_0", query[paired], 0.45),
        "output_norm.weight": ("F32", norm, 0.02),
    }
    assert_holds(result, expected)


def test_granites_stacked_weights_are_parted_and_its_scales_kept(tmp_path):
    rng = np.random.default_rng(0)
    stacked, down, value = (rng.standard_normal((rows, 32), np.float32) for rows in (64, 32, 16))
    tensors = {
        "model.layers.0.shared_mlp.input_linear.weight": stacked,
        "model.layers.0.shared_mlp.output_linear.weight": down,
        "model.layers.0.self_attn.v_proj.weight": value,
    }
    scales = {"embedding_multiplier": 12, "attention_multiplier": 0.5, "residual_multiplier": 0.25}
    config = CONFIG | scales | {"model_type": "granitemoehybrid", "logits_scaling": 4}
    tokenizer = TOKENIZER | {"model": TOKENIZER["model"] | {"merges": [["a", "a"]]}}
    (tmp_path / "chat_template.jinja").write_text("y")

    result = converted(tmp_path, tensors, config=config, tokenizer=tokenizer)

    expected = {
        "blk.0.ffn_gate.weight": ("Q4_0", stacked[:32], 0.45),
        "blk.0.ffn_up.weight": ("Q4_0", stacked[32:], 0.45),
        "blk.0.ffn_down.weight": ("Q4_0", down, 0.45),
        "blk.0.attn_v.weight": ("Q8_0", value, 0.04),
    }
    assert_holds(result, expected)
    keys = ["embedding_scale", "attention.scale", "residual_scale", "logit_scale"]
    assert [result.fields[f"granite.{key}"].contents() for key in keys] == [12, 0.5, 0.25, 4]
    assert result.fields["tokenizer.ggml.merges"].contents() == ["a a"]
    assert result.fields["tokenizer.chat_template"].contents() == "y"
