"""Turns a SmolLM2 or Granite checkpoint into a Q4_0 GGUF file, in little memory, without torch."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Format
from numpy.typing import NDArray
from tqdm import tqdm

from appliance.models.checkpoint import StoredTensor, list_tensors

# Rows are widened to float32 this many at a time: the large model's embedding would take 400 MB.
ROWS = 2048


class _Family(NamedTuple):
    architecture: str  # in llama.cpp's names, as are the others
    pre_tokenizer: str
    delicate: str  # the tensors in which four bits cost the most accuracy, and which get eight


# By a checkpoint's model type. The catalogue's Granite has no experts and no recurrent layers.
_FAMILIES = {
    "llama": _Family("llama", "smollm", "token_embd"),
    "granitemoehybrid": _Family("granite", "dbrx", "attn_v"),
}


@dataclass(frozen=True)
class _Tensor:
    name: str  # llama.cpp's
    shape: tuple[int, ...]
    offset: int
    rotary_heads: int
    family: _Family

    @property
    def format(self) -> Format:
        if len(self.shape) == 1:
            return Format.F32
        return Format.Q8_0 if self.family.delicate in self.name else Format.Q4_0

    @property
    def stored_bytes(self) -> int:
        return math.prod(gguf.quant_shape_to_byte_shape(self.shape, self.format))


def convert(files: Mapping[str, Path], target: Path) -> None:
    config, tokenizer = (
        json.loads(files[f"{n}.json"].read_bytes()) for n in ("config", "tokenizer")
    )
    family = _FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(target, family.architecture)
    _describe_network(writer, config)
    _describe_tokenizer(writer, tokenizer, config)
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_chat_template(_chat_template(files))
    with files["model.safetensors"].open("rb") as checkpoint:
        tensors = _llama_tensors(checkpoint, config)
        for t in tensors:
            writer.add_tensor_info(t.name, t.shape, np.dtype("f4"), t.stored_bytes, t.format)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tqdm(tensors, desc="converting", unit=" tensors", mininterval=1):
            writer.write_tensor_data(_quantized(checkpoint, tensor))
    writer.close()


def _chat_template(files: Mapping[str, Path]) -> str:
    if "chat_template.jinja" in files:
        return files["chat_template.jinja"].read_text("utf-8")
    return str(json.loads(files["tokenizer_config.json"].read_bytes())["chat_template"])


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    if writer.arch == "granite":
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _llama_tensors(checkpoint: BinaryIO, config: dict[str, Any]) -> list[_Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    return [
        _Tensor(
            name=f"{names[name.removesuffix('.weight')]}.weight",
            shape=stored.shape,
            offset=stored.offset,
            rotary_heads=heads.get(name.split(".")[-2], 0),
            family=_FAMILIES[config["model_type"]],
        )
        for entry in list_tensors(checkpoint).items()
        for name, stored in _as_in_llama(*entry).items()
    ]


def _as_in_llama(name: str, stored: StoredTensor) -> dict[str, StoredTensor]:
    """Granite stacks the two inputs of its feed-forward layer in one tensor."""
    layer, _, part = name.partition(".shared_mlp.")
    if not part:
        return {name: stored}
    if part == "output_linear.weight":
        return {f"{layer}.mlp.down_proj.weight": stored}
    half = (stored.shape[0] // 2, stored.shape[1])
    return {
        f"{layer}.mlp.gate_proj.weight": StoredTensor(half, stored.offset),
        f"{layer}.mlp.up_proj.weight": StoredTensor(half, stored.offset + 2 * math.prod(half)),
    }


def _quantized(checkpoint: BinaryIO, tensor: _Tensor) -> NDArray[Any]:
    checkpoint.seek(tensor.offset)
    width = tensor.shape[-1]
    rows = math.prod(tensor.shape[:-1])
    pieces = []
    for first in range(0, rows, ROWS):
        bfloat16 = np.frombuffer(checkpoint.read(2 * width * min(ROWS, rows - first)), "<u2")
        weights = (bfloat16.astype(np.uint32) << 16).view(np.float32)
        pieces.append(gguf.quantize(weights.reshape(-1, width), tensor.format))
    whole = np.concatenate(pieces)
    if not tensor.rotary_heads:
        return whole
    # The checkpoint keeps the two halves of each head's rotation apart; llama.cpp pairs them.
    order = np.arange(rows).reshape(tensor.rotary_heads, 2, -1).transpose(0, 2, 1)
    return whole[order.ravel()]
