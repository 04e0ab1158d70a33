"""Prints seeded cases for calibration and rank correlation, with what scikit-learn and SciPy make of them."""

import json

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from scipy.stats import spearmanr
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

random = np.random.default_rng(0)


def classifier(classes, sharpness):
    """A model whose logits are its inputs, and that is too sure of itself by the factor `sharpness`."""
    logits = random.normal(size=(400, classes)) * 1.5
    labels = np.array([random.choice(classes, p=row) for row in softmax(logits + np.arange(classes) / 3, axis=1)])
    probabilities = softmax(logits * sharpness, axis=1)
    odds = np.log(probabilities) - np.log(probabilities @ (1 - np.eye(classes)))

    def calibrated(method, inputs):
        model = LogisticRegression().fit(inputs, labels)
        model.coef_ = np.eye(classes) if classes > 2 else np.array([[0.0, 1.0]])
        model.intercept_[:] = 0
        fitted = CalibratedClassifierCV(FrozenEstimator(model), method=method).fit(inputs, labels)
        return fitted.predict_proba(inputs).tolist()

    loss = lambda temperature: log_loss(labels, softmax(logits * sharpness / temperature, axis=1))
    return {
        "probabilities": probabilities.tolist(),
        "labels": labels.tolist(),
        "temperature": minimize_scalar(loss, bounds=(0.05, 20), options={"xatol": 1e-9}).x,
        "platt": calibrated("sigmoid", odds),
    }


def ranking(size):
    first, second = random.integers(0, 6, size=(2, size))
    return {"first": first.tolist(), "second": second.tolist(), "correlation": spearmanr(first, second).statistic}


classifiers = [classifier(*settings) for settings in [(2, 3), (2, 0.4), (3, 2), (5, 1)]]
print(json.dumps({"classifiers": classifiers, "rankings": [ranking(size) for size in (5, 12, 200)]}))
