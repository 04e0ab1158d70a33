"""Reads [checkpoint, ids, types, weights] as JSON, and prints the gradient with respect to the word embeddings."""

import json
import sys

import torch
import transformers

gradients = []
for checkpoint, ids, types, weights in json.load(sys.stdin):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(checkpoint).eval()
    embeddings = model.get_input_embeddings()(torch.tensor([ids])).detach().requires_grad_()
    extra = {"token_type_ids": torch.tensor([types])} if model.config.model_type == "bert" else {}
    (model(inputs_embeds=embeddings, **extra).logits[0] @ torch.tensor(weights, dtype=torch.float)).backward()
    gradients.append(embeddings.grad.flatten().tolist())
print(json.dumps(gradients))
