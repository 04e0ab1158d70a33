import json, sys, joblib
model = joblib.load("model.joblib")
for request in map(json.loads, sys.stdin):
    predictions = [{"scores": dict(zip(model.classes_.tolist(), row))} for row in model.predict_proba(request["inputs"]).tolist()]
    print(json.dumps({"id": request["id"], "predictions": predictions}), flush=True)
