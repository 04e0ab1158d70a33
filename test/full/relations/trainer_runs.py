"""Runs train.py several ways on a tiny RoBERTa, whose vocabulary has no markers, and prints the ids of some rows."""

import json
import sys
from unittest.mock import patch

import train
from transformers import AutoTokenizer, RobertaConfig, RobertaModel

tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
RobertaModel(RobertaConfig(vocab_size=len(tokenizer), type_vocab_size=1, **sizes)).save_pretrained("base")
tokenizer.save_pretrained("base")


def run(data, output, *more, stop=None):
    """`stop` is raised when the first epoch has been saved."""
    flags = ["--model", "base", "--learning-rate", "0.02", "--batch-size", "4", "--max-length", "16"]
    with patch("sys.argv", ["train.py", data, "--output", output, *flags, *more]), patch("train.print", side_effect=stop):
        train.main()


run("data/train.jsonl", "unbroken", "--validation", "data/train.jsonl", "--epochs", "6")
try:
    run("data/train.jsonl", "resumed", "--validation", "data/train.jsonl", "--epochs", "6", stop=KeyboardInterrupt)
except KeyboardInterrupt:
    run("data/train.jsonl", "resumed", "--validation", "data/train.jsonl", "--epochs", "6", "--resume")
run("weighted.jsonl", "weighted", "--epochs", "1")

tokenizer = AutoTokenizer.from_pretrained("unbroken")
print(json.dumps([train.encode(row, tokenizer, train.MARKERS, 16) for row in json.load(sys.stdin)]))
