"""Trains small models and exports each to ONNX in the folder given, with what the originals predict.

test/fixtures/onnx is its output.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import onnxmltools
from onnxmltools.convert.common.data_types import FloatTensorType as XGBoostFloats
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType, Int64TensorType, StringTensorType
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from xgboost import XGBClassifier

folder = Path(sys.argv[1])
expected = {}


def keep(name, exported, model, inputs):
    onnx.save(exported, folder / f"{name}.onnx")
    expected[name] = {"inputs": inputs.tolist(), "labels": model.predict(inputs).tolist()}
    if hasattr(model, "predict_proba"):
        expected[name].update(classes=model.classes_.tolist(), scores=model.predict_proba(inputs).tolist())


texts = ["a lovely room", "lovely kind staff", "a dirty room", "rude dirty staff", "a room with a bed", "the bed"]
tones = ["positive", "positive", "negative", "negative", "neutral", "neutral"]
asked = np.array(["Lovely staff", "so DIRTY", "one bed", "nothing known", "kind, lovely room!", ""])
tfidf = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10)).fit(texts, tones)
keep("tfidf", to_onnx(tfidf, initial_types=[("text", StringTensorType([None, 1]))]), tfidf, asked)
plain = to_onnx(tfidf, initial_types=[("text", StringTensorType([None]))], options={"zipmap": False})
keep("tfidf-plain", plain, tfidf, asked)

flowers, species = load_iris(return_X_y=True)
flowers = flowers.astype(np.float32)
gaps = flowers[::15].astype(object)
gaps[::3, 2] = None
for name, classes in {"xgboost": species, "xgboost-binary": species == 2}.items():
    trees = XGBClassifier(n_estimators=4, n_jobs=1).fit(flowers, classes.astype(int))
    keep(name, onnxmltools.convert_xgboost(trees, initial_types=[("x", XGBoostFloats([None, 4]))]), trees, gaps)

stars = LogisticRegression(max_iter=500).fit(flowers, np.array([-1, 3, 5])[species])
keep("numbered", to_onnx(stars, flowers[:1]), stars, flowers[::30])

line = LinearRegression().fit(flowers, species)
keep("regression", to_onnx(line, flowers[:1]), line, flowers[::30])

rows = np.array([["web", 1.0, 2], ["shop", 9.0, 0], ["web", 8.0, 1], ["shop", 2.0, 3]], dtype=object)
columns = make_column_transformer((OneHotEncoder(), [0]), ("passthrough", [1]), (OneHotEncoder(), [2]))
table = make_pipeline(columns, LogisticRegression()).fit(rows, ["keep", "refund", "refund", "keep"])
types = {"channel": StringTensorType, "price": FloatTensorType, "items": Int64TensorType}
keep("table", to_onnx(table, initial_types=[(name, of([None, 1])) for name, of in types.items()]), table, rows)

# Scales by the largest value of its batch, as dynamic quantization does, and keeps its weights in a second file.
scaled = onnx.parser.parse_model("""
    <ir_version: 8, opset_import: ["" : 17]>
    scaled (int64[batch, 2] ids) => (float[batch, 2] logits) {
        x = Cast <to = 1> (ids)
        largest = ReduceMax (x)
        unit = Div (x, largest)
        logits = MatMul (unit, weights)
    }""")
scaled.graph.initializer.append(onnx.numpy_helper.from_array(np.eye(2, dtype=np.float32), "weights"))
(folder / "scaled.bin").unlink(missing_ok=True)
onnx.save(scaled, folder / "scaled.onnx", save_as_external_data=True, location="scaled.bin", size_threshold=0)

(folder / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")
