"""Fine-tunes MiniLM briefly to give a review one to five stars. Usage: stars_model.py reviews.csv folder"""

import csv
import random
import sys

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LABELS = ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]

random.seed(0)
torch.manual_seed(0)
torch.set_num_threads(1)
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
by_stars = [[row["text"] for row in rows if float(row["overall"]) == stars] for stars in range(1, 6)]

tokenizer = AutoTokenizer.from_pretrained(BASE)
model = AutoModelForSequenceClassification.from_pretrained(BASE, id2label=dict(enumerate(LABELS))).train()
model.bert.embeddings.requires_grad_(False)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
for _ in range(60):
    labels = list(range(5)) * 3
    texts = [random.choice(by_stars[label]) for label in labels]
    batch = tokenizer(texts, truncation=True, max_length=32, padding=True, return_tensors="pt")
    model(**batch, labels=torch.tensor(labels)).loss.backward()
    optimizer.step()
    optimizer.zero_grad()
model.save_pretrained(sys.argv[2])
tokenizer.save_pretrained(sys.argv[2])
