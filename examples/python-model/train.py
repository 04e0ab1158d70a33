"""Trains a model that routes support tickets, and saves it as model.joblib."""

import csv

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

with open("tickets.csv", encoding="utf-8", newline="") as file:
    tickets = list(csv.DictReader(file))

model = make_pipeline(TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)), LogisticRegression(C=20))
model.fit([ticket["text"] for ticket in tickets], [ticket["team"] for ticket in tickets])
joblib.dump(model, "model.joblib")
