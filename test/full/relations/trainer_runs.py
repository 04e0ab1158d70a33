"""Runs train.py several ways on a tiny RoBERTa, whose vocabulary has no markers, and prints what came of it."""

import json
import sys
from unittest.mock import patch

import torch
import train
from transformers import AutoTokenizer, RobertaConfig, RobertaModel

tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
torch.manual_seed(0)
base = RobertaModel(RobertaConfig(vocab_size=len(tokenizer), type_vocab_size=1, **sizes))
base.save_pretrained("base")
tokenizer.save_pretrained("base")


def run(data, output, *more, stop=None):
    """Gives the epochs that it ran, or why it refused. `stop` is raised when the first has been saved."""
    flags = ["--output", output, "--model", "base", "--learning-rate", "0.01", "--batch-size", "4", "--max-length", "16"]
    with patch("sys.argv", ["train.py", data, *flags, *more]), patch("train.print", side_effect=stop) as printed:
        try:
            train.main()
        except KeyboardInterrupt:
            pass
        except SystemExit as refusal:
            return refusal.code
    return [json.loads(call.args[0])["epoch"] for call in printed.call_args_list]


def last_weights(folder):
    return torch.load(f"{folder}/training-state.pt")["model"]


three = ["--validation", "data/train.jsonl", "--epochs", "3"]
epochs = [
    run("data/train.jsonl", "unbroken", *three),
    run("data/train.jsonl", "resumed", *three, stop=KeyboardInterrupt),
    run("data/train.jsonl", "resumed", *three, "--resume"),
]
unbroken, resumed = last_weights("unbroken"), last_weights("resumed")
for name in ["weighted", "plain"]:
    run(f"{name}.jsonl", name, "--epochs", "1", "--freeze", "1")
frozen = last_weights("plain")
tokenizer = AutoTokenizer.from_pretrained("unbroken")

found = {
    "epochs": epochs,
    "differing": [name for name in unbroken if not torch.equal(unbroken[name], resumed[name])],
    "layersKept": [
        torch.equal(layer.output.dense.weight, frozen[f"roberta.encoder.layer.{index}.output.dense.weight"])
        for index, layer in enumerate(base.encoder.layer)
    ],
    "refusals": [run("tacred.json", "none"), run("data/train.jsonl", "unbroken")],
    "ids": [train.encode(row, tokenizer, train.MARKERS, 16) for row in json.load(sys.stdin)],
}
print(json.dumps(found))
