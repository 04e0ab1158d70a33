"""Trains tf-idf with XGBoost on data/train.csv, and saves the pipeline as tfidf.joblib."""

import csv

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier


def read(name):
    with open(f"data/{name}.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [int(row["labels"]) for row in rows]


model = make_pipeline(TfidfVectorizer(), XGBClassifier(n_estimators=200, max_depth=4, n_jobs=1))
model.fit(*read("train"))
joblib.dump(model, "tfidf.joblib")
print(f"Accuracy on data/test.csv: {model.score(*read('test')):.1%}")
