import json, sys, joblib
model = joblib.load("model.joblib")
for request in map(json.loads, sys.stdin):
    predictions = [{"scores": dict(zip(model.classes_, row))} for row in model.predict_proba(request["inputs"])]
    print(json.dumps({"id": request["id"], "predictions": predictions}), flush=True)
