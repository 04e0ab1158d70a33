"""Prints Captum's integrated gradients for a checkpoint and rows, which train.py's own code encodes."""

import json
import sys

import torch
from captum.attr import IntegratedGradients
from train import encode
from transformers import AutoModelForSequenceClassification, AutoTokenizer

folder, rows = sys.argv[1], json.load(sys.stdin)
tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSequenceClassification.from_pretrained(folder).eval().requires_grad_(False)
method = IntegratedGradients(lambda embeddings: model(inputs_embeds=embeddings).logits)


def attribute(row):
    ids = encode(row, tokenizer, model.config.entity_markers, tokenizer.model_max_length)
    embeddings = model.get_input_embeddings()(torch.tensor([ids]))
    target = model.config.label2id[row["relation"]]
    parts = method.attribute(embeddings, target=target, n_steps=64, internal_batch_size=16)[0]
    pieces = tokenizer.convert_ids_to_tokens(ids)
    return {"pieces": pieces, "scores": parts.sum(-1).tolist(), "magnitudes": parts.abs().sum(-1).tolist()}


print(json.dumps([attribute(row) for row in rows]))
