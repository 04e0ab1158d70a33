"""A small model of tone. Run as a script, it saves the model for MLServer."""

import joblib
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

WORDS = {
    "positive": ["clean", "quiet", "lovely", "friendly", "spotless", "comfortable"],
    "negative": ["dirty", "noisy", "awful", "rude", "cramped", "broken"],
}


def train():
    pairs = [(f"the {thing} was {word}", tone) for tone in WORDS for word in WORDS[tone] for thing in ("room", "hotel")]
    return make_pipeline(CountVectorizer(), MultinomialNB()).fit(*zip(*pairs))


if __name__ == "__main__":
    joblib.dump(train(), "model.joblib")
