"""Converts a Llama-architecture checkpoint with SmolLM's tokenizer to GGUF: to_gguf.py REPOSITORY FILE.

conda-forge's llama.cpp comes without its converter.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16.
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

repository, target = sys.argv[1:]
folder = Path(snapshot_download(repository, allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"]))
config, tokenizer, tokenizer_config = (
    json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    for name in ("config", "tokenizer", "tokenizer_config")
)

writer = gguf.GGUFWriter(target, "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(config["num_attention_heads"])
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(tokenizer_config["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
head_size = config["hidden_size"] // config["num_attention_heads"]
for name, weight in load_file(folder / "model.safetensors").items():
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # transformers rotates the two halves of a head against each other, llama.cpp neighbouring rows.
        weight = weight.reshape(-1, 2, head_size // 2, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weight.astype(np.float32))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
