"""Exports checkpoints in the layout that transformers.js reads, into the folder given, with PyTorch's answers."""

import json
import shutil
import sys
from pathlib import Path

import torch
import transformers
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic

folder = Path(sys.argv[1])
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = ["A warm and clever film.", "It drags, and the jokes fall flat.", "Fine."]
QUESTION = {"question": "Where is the key?", "context": "The door is locked and the key is under the mat."}


def export(name, model, tokenizer, outputs=("logits",)):
    target = folder / name
    (target / "onnx").mkdir(parents=True, exist_ok=True)
    model.config.save_pretrained(target)
    tokenizer.save_pretrained(target)
    sample = tokenizer(["a short one", "a somewhat longer one"], padding=True, return_tensors="pt")
    names = ["input_ids", "attention_mask"]
    axes = {tensor: {0: "batch", 1: "tokens"} for tensor in [*names, *outputs]}
    tensors = tuple(sample[tensor] for tensor in names)
    path = target / "onnx/model.onnx"
    torch.onnx.export(
        model.eval(), tensors, path, input_names=names, output_names=[*outputs], dynamic_axes=axes, opset_version=14, dynamo=False
    )
    return path


def load(task, repository):
    return transformers.pipeline(task, repository, model_kwargs={"attn_implementation": "eager"})


def tiny(name, kind, **config):
    """Random weights show a head as well as trained ones."""
    torch.manual_seed(0)
    shape = dict(dim=16, hidden_dim=16, n_layers=1, n_heads=2, initializer_range=0.3, attn_implementation="eager")
    model = kind(transformers.DistilBertConfig(**shape, **config)).eval()
    export(name, model, sentiment.tokenizer)
    return model


def ask(task, model, *inputs, **options):
    return transformers.pipeline(task, model, tokenizer=sentiment.tokenizer)(*inputs, **options)


def named(*labels):
    return {"id2label": dict(enumerate(labels)), "label2id": {label: at for at, label in enumerate(labels)}}


sentiment = load("text-classification", SENTIMENT)
exported = export("sentiment", sentiment.model, sentiment.tokenizer)
quantize_dynamic(exported, exported.with_name("model_quantized.onnx"))
reader = load("question-answering", "distilbert/distilbert-base-cased-distilled-squad")
export("reader", reader.model, reader.tokenizer, ("start_logits", "end_logits"))

Classifier = transformers.DistilBertForSequenceClassification
topics = tiny("topics", Classifier, problem_type="multi_label_classification", **named("food", "price", "staff"))
rating = tiny("rating", Classifier, problem_type="regression", **named("stars"))
entailment = tiny("entailment", Classifier, **named("contradiction", "neutral", "entailment"))
tagger = tiny("tagger", transformers.DistilBertForTokenClassification, **named("O", "B-PER", "B-LOC"))
masked = tiny("masked", transformers.DistilBertForMaskedLM)


class Writer(torch.nn.Module):
    """GPT-2 without a key-value cache, so good for one new token. The exporter cannot trace its own mask."""

    def __init__(self):
        super().__init__()
        self.config = transformers.GPT2Config(n_embd=16, n_layer=1, n_head=2, initializer_range=0.3, attn_implementation="eager")
        self.inner = transformers.GPT2LMHeadModel(self.config)

    def forward(self, input_ids, attention_mask):
        padding = (attention_mask[:, None, None, :] - 1) * 1e4
        return self.inner(input_ids=input_ids, attention_mask=padding, use_cache=False).logits


writer = Writer()
pieces = transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2", pad_token="<|endoftext|>")
export("writer", writer, pieces)
# @xenova/transformers reads only the older form of a tokenizer's merges.
shutil.copyfile(hf_hub_download("distilbert/distilgpt2", "tokenizer.json"), folder / "writer/tokenizer.json")

expected = {
    "texts": TEXTS,
    "sentiment": sentiment(TEXTS, top_k=None),
    "pair": sentiment({"text": TEXTS[0], "text_pair": TEXTS[1]}, top_k=None),
    "question": QUESTION,
    "answer": reader(**QUESTION),
    "topics": ask("text-classification", topics, TEXTS, top_k=None),
    "rating": ask("text-classification", rating, TEXTS, function_to_apply="none"),
    "zeroShot": ask("zero-shot-classification", entailment, TEXTS[0], ["film", "food"]),
    "tags": ask("token-classification", tagger, TEXTS[0]),
    "masked": ask("fill-mask", masked, "A [MASK] film."),
    "written": transformers.pipeline("text-generation", writer.inner, tokenizer=pieces)(
        "Once upon a", do_sample=False, max_new_tokens=1, return_full_text=False
    ),
}
(folder / "expected.json").write_text(json.dumps(expected, default=float), encoding="utf-8")
