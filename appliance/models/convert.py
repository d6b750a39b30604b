"""Turns a SmolLM2 checkpoint into a Q4_0 GGUF file, in little memory and without torch."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Format
from numpy.typing import NDArray
from tqdm import tqdm

from appliance.models.checkpoint import list_tensors

# Rows are widened to float32 this many at a time: the large model's embedding would take 400 MB.
ROWS = 2048


@dataclass(frozen=True)
class _Tensor:
    name: str  # llama.cpp's
    shape: tuple[int, ...]
    offset: int
    rotary_heads: int

    @property
    def format(self) -> Format:
        if len(self.shape) == 1:
            return Format.F32
        # The embedding is also the output layer, where four bits cost the most accuracy.
        return Format.Q8_0 if self.name == "token_embd.weight" else Format.Q4_0

    @property
    def stored_bytes(self) -> int:
        return math.prod(gguf.quant_shape_to_byte_shape(self.shape, self.format))


def convert(files: Mapping[str, Path], target: Path) -> None:
    config, tokenizer, chat = (
        json.loads(files[f"{name}.json"].read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, tokenizer, config)
    writer.add_chat_template(chat["chat_template"])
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


def _describe_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges(tokenizer["model"]["merges"])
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
        )
        for name, stored in list_tensors(checkpoint).items()
    ]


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
