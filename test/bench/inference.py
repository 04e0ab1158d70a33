"""The PyTorch side of inference.ts. Reads the setup as a line of JSON, then times one job for each further line."""

import json
import sys
import time

import torch
import transformers

setup = json.loads(sys.stdin.readline())
torch.set_num_threads(setup["threads"])
pipeline = transformers.pipeline("text-classification", setup["model"], device="cpu")
tokenizer, model = pipeline.tokenizer, pipeline.model


def as_people_call_it(texts):
    return [answer["label"] for answer in pipeline(texts)]


@torch.inference_mode()
def in_sorted_batches(texts, size):
    ids = tokenizer(texts, truncation=True)["input_ids"]
    order = sorted(range(len(texts)), key=lambda index: len(ids[index]))
    labels = [None] * len(texts)
    for start in range(0, len(texts), size):
        batch = order[start : start + size]
        tokens = tokenizer.pad({"input_ids": [ids[index] for index in batch]}, return_tensors="pt")
        for index, best in zip(batch, model(**tokens).logits.softmax(1).argmax(1).tolist()):
            labels[index] = model.config.id2label[best]
    return labels


print(json.dumps(f"PyTorch {torch.__version__}, Transformers {transformers.__version__}"), flush=True)
for line in sys.stdin:
    job = json.loads(line)
    wall, cpu = time.perf_counter(), time.process_time()
    labels = in_sorted_batches(job["texts"], job["size"]) if "size" in job else as_people_call_it(job["texts"])
    timing = {"seconds": time.perf_counter() - wall, "cpuSeconds": time.process_time() - cpu}
    print(json.dumps({"labels": labels, **timing}), flush=True)
