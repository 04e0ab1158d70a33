"""Runs a TextAttack recipe on one thread, for the comparison in docs/attacks.md.

Usage: python run_textattack.py deepWordBug|pwws SENTENCES.tsv FIRST_ROW COUNT OUT.json

Needs textattack==0.3.11, and WordNet, omw-1.4 and stopwords in NLTK_DATA.
"""

import csv
import json
import sys
import time

import nltk
import torch
import transformers

nltk.download = lambda *args, **kwargs: True

import textattack  # noqa: E402  It downloads on import.

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
RECIPES = {"deepWordBug": textattack.attack_recipes.DeepWordBugGao2018, "pwws": textattack.attack_recipes.PWWSRen2019}


class PaddedToLongest(textattack.models.wrappers.HuggingFaceModelWrapper):
    """The stock wrapper pads every text to 512 tokens, which would make the comparison unfair to it."""

    def __call__(self, texts):
        with torch.no_grad():
            return self.model(**self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt")).logits


def main(recipe, path, first, count, out):
    torch.set_num_threads(1)
    with open(path, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[int(first) :][: int(count)]
    model = transformers.AutoModelForSequenceClassification.from_pretrained(MODEL)
    attack = RECIPES[recipe].build(PaddedToLongest(model, transformers.AutoTokenizer.from_pretrained(MODEL)))
    textattack.shared.utils.set_seed(765)

    start = time.process_time()
    results = [attack.attack(row["sentence"].strip(), int(row["label"])) for row in rows]
    seconds = time.process_time() - start

    attacked = [r for r in results if not isinstance(r, textattack.attack_results.SkippedAttackResult)]
    flips = [r for r in attacked if isinstance(r, textattack.attack_results.SuccessfulAttackResult)]
    texts = [(r.original_result.attacked_text, r.perturbed_result.attacked_text) for r in flips]
    summary = {
        "attacked": len(attacked),
        "fooled": len(flips),
        "meanQueries": sum(r.num_queries for r in attacked) / len(attacked),
        "wordsChanged": sum(len(a.all_words_diff(b)) / len(a.words) for a, b in texts) / len(texts),
        "cpuSeconds": seconds,
    }
    print(json.dumps(summary))
    examples = [
        {"input": r.original_text(), "variant": r.perturbed_text(), "label": model.config.id2label[r.original_result.output]}
        for r in flips
    ]
    with open(out, "w", encoding="utf-8") as file:
        json.dump({**summary, "flips": examples}, file, indent=1)


main(*sys.argv[1:])
