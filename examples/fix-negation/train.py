"""Fine-tunes a sentiment model on what `model-specs export --failures` wrote."""

import argparse
import json
import tempfile
from pathlib import Path

from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the exported JSON Lines file")
parser.add_argument("--held-out", type=Path, help="rows to score at the end, and never train on")
parser.add_argument("--model", default="distilbert/distilbert-base-uncased-finetuned-sst-2-english")
parser.add_argument("--output", default="checkpoint")
parser.add_argument("--epochs", type=int, default=1)
parser.add_argument("--learning-rate", type=float, default=5e-5)
parser.add_argument("--frozen-layers", type=int, default=3, help="of DistilBERT's 6, from the bottom")
parser.add_argument("--keep", type=float, default=0.25, help="the share of the old weights in the saved ones")
args = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(args.model)
model = AutoModelForSequenceClassification.from_pretrained(args.model)
model.distilbert.embeddings.requires_grad_(False)
model.distilbert.transformer.layer[: args.frozen_layers].requires_grad_(False)
old = {name: weights.detach().clone() for name, weights in model.named_parameters() if weights.requires_grad}


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def encode(rows):
    return [
        {**tokenizer(row["input"], truncation=True, max_length=64), "label": model.config.label2id[row["label"]]}
        for row in rows
    ]


def by_source(rows):
    """Scores the failures and the original data apart, since one can hide the other."""
    sources = sorted({row["source"] for row in rows})
    return {source: encode(row for row in rows if row["source"] == source) for source in sources}


def accuracy(evaluation):
    return {"accuracy": (evaluation.predictions.argmax(-1) == evaluation.label_ids).mean()}


with tempfile.TemporaryDirectory() as scratch:
    trainer = Trainer(
        model=model,
        processing_class=tokenizer,
        train_dataset=encode(read(args.data)),
        eval_dataset=by_source(read(args.held_out)) if args.held_out else None,
        compute_metrics=accuracy,
        args=TrainingArguments(
            output_dir=scratch,
            num_train_epochs=args.epochs,
            learning_rate=args.learning_rate,
            warmup_ratio=0.1,
            per_device_train_batch_size=16,
            group_by_length=True,
            save_strategy="no",
            dataloader_pin_memory=False,
            report_to="none",
            seed=0,
        ),
    )
    trainer.train()
    # Part of the way back to the old weights, the model keeps most of the fix and forgets less.
    for name, weights in old.items():
        model.get_parameter(name).data.lerp_(weights, args.keep)
    if args.held_out:
        print(trainer.evaluate())
    trainer.save_model(args.output)
