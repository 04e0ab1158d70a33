"""Fine-tunes an encoder to classify relations, with a marker on either side of each entity.

Reads JSON Lines, as `model-specs relations` writes them: rows with `token` or `text`, or with the word pieces of
`bert_token`. A row's `weight` scales its loss.
"""

import argparse
import json
import random
import sys
from pathlib import Path

import torch
from tqdm import tqdm
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

MARKERS = ["[unused0]", "[unused1]", "[unused2]", "[unused3]"]
NA_NAMES = ["NA", "na", "no_relation", "Other", "Others"]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+", help="files to train on")
    parser.add_argument("--validation", type=Path, help="rows that pick the best epoch; else 5%% of the data")
    parser.add_argument("--rel2id", type=Path, help="the relations of a new head, in order; else the data's")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2", help="an encoder to start from")
    parser.add_argument("--output", type=Path, default=Path("checkpoint"), help="the folder for the best epoch")
    parser.add_argument("--metric", choices=["micro_f1", "accuracy"], default="micro_f1", help="what is best")
    parser.add_argument("--epochs", type=int, default=3, help="passes over the data")
    parser.add_argument("--batch-size", type=int, default=32, help="rows in a step")
    parser.add_argument("--learning-rate", type=float, default=2e-4, help="2e-5 suits bert-base")
    parser.add_argument("--freeze", type=int, help="for speed, leave the embeddings and this many layers as they are")
    parser.add_argument("--max-length", type=int, default=128, help="word pieces in a row")
    parser.add_argument("--seed", type=int, default=0, help="of the split, the order and the new weights")
    parser.add_argument("--resume", action="store_true", help="go on after the last finished epoch in --output")
    return parser.parse_args()


def read(path):
    rows = []
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
            except ValueError:
                row = None
            if isinstance(row, dict) and "relation" in row and ("bert_token" in row or {"h", "t"} <= row.keys()):
                rows.append(row)
            elif line.strip():
                sys.exit(f"{path}, line {number}, is no OpenNRE row. Run `model-specs relations convert` on the file.")
    return rows


def load(name, labels):
    """A checkpoint of this script keeps its markers and its head. Any other encoder gets new ones."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(
        name, id2label=dict(enumerate(labels)), label2id={label: index for index, label in enumerate(labels)}
    )
    if not hasattr(model.config, "entity_markers"):
        model.config.entity_markers = MARKERS
        if tokenizer.add_tokens([marker for marker in MARKERS if marker not in tokenizer.vocab], special_tokens=True):
            model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        # Pretraining never saw the unused tokens, and left them almost alike.
        table = model.get_input_embeddings().weight.data
        table[tokenizer.convert_tokens_to_ids(MARKERS)] = torch.randn(len(MARKERS), table.shape[1]) * table.std()
    return tokenizer, model


def freeze(model, count):
    layers = next(module for module in model.base_model.modules() if isinstance(module, torch.nn.ModuleList))
    if not 0 <= count <= len(layers):
        sys.exit(f"--freeze must be from 0 to {len(layers)}, the number of layers in the encoder.")
    for module in (model.base_model.embeddings, *layers[:count]):
        module.requires_grad_(False)


def choose_labels(args, rows):
    config = AutoConfig.from_pretrained(args.model)
    if hasattr(config, "entity_markers"):
        return [config.id2label[index] for index in range(config.num_labels)]
    if args.rel2id:
        ids = json.loads(args.rel2id.read_text(encoding="utf-8-sig"))
        return sorted(ids, key=ids.get)
    return sorted({row["relation"] for row in rows})


def encode(row, tokenizer, markers, max_length):
    """The same ids as fromPretrained() gives the model: a long row loses context, and never a marker."""
    if "bert_token" in row:
        return tokenizer.convert_tokens_to_ids([piece for piece in row["bert_token"] if piece != tokenizer.pad_token])
    ids = tokenizer.convert_tokens_to_ids(markers)
    entities = sorted([(row["h"]["pos"], ids[:2]), (row["t"]["pos"], ids[2:])], key=lambda entity: entity[0])
    cuts = sorted((cut for entity in entities for cut in zip(*entity)), key=lambda cut: cut[0])
    edges = [0, *(place for place, _ in cuts), None]
    texts = [" ".join(row["token"][a:b]) if "token" in row else row["text"][a:b] for a, b in zip(edges, edges[1:])]
    texts = [f" {text.strip()}".rstrip() for text in texts]
    parts = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    for _ in range(sum(map(len, parts)) + len(cuts) + tokenizer.num_special_tokens_to_add() - max_length):
        index = max((0, 4, 2) if parts[0] or parts[2] or parts[4] else (1, 3), key=lambda index: len(parts[index]))
        del parts[index][{0: 0, 2: len(parts[2]) // 2}.get(index, -1)]
    marked = parts[0] + [piece for (_, marker), part in zip(cuts, parts[1:]) for piece in (marker, *part)]
    return tokenizer.build_inputs_with_special_tokens(marked)


def batches(examples, size, pad, shuffler=None):
    """Rows of like length go together, so that little time goes to padding."""
    order = shuffler.sample(examples, len(examples)) if shuffler else list(examples)
    order.sort(key=lambda example: len(example[0]) // 4)
    groups = [order[start : start + size] for start in range(0, len(order), size)]
    for group in shuffler.sample(groups, len(groups)) if shuffler else groups:
        rows, labels, weights = zip(*group)
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, pad)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        yield {"input_ids": ids, "attention_mask": mask.long()}, torch.tensor(labels), torch.tensor(weights)


def logits_of(model, inputs):
    return model(**{name: tensor.to(model.device) for name, tensor in inputs.items()}).logits.cpu()


@torch.no_grad()
def score(model, examples, size, pad):
    model.eval()
    pairs = [(logits_of(model, inputs).argmax(-1), gold) for inputs, gold, _ in batches(examples, size, pad)]
    answers, gold = map(torch.cat, zip(*pairs))
    na = next((model.config.label2id[name] for name in NA_NAMES if name in model.config.label2id), -1)
    right = answers == gold
    both = int((answers != na).sum() + (gold != na).sum())
    return {"accuracy": int(right.sum()) / len(gold), "micro_f1": 2 * int((right & (gold != na)).sum()) / max(both, 1)}


def main():
    args = parse_arguments()
    torch.manual_seed(args.seed)
    rows = [row for path in args.data for row in read(path)]
    random.Random(args.seed).shuffle(rows)
    held = 0 if args.validation else max(1, len(rows) // 20)
    rows, validation = rows[held:], read(args.validation) if args.validation else rows[:held]
    labels = choose_labels(args, rows + validation)
    if unknown := {row["relation"] for row in rows + validation} - set(labels):
        sys.exit(f"The model lacks the relations {sorted(unknown)}. Start from a plain encoder, with all in --rel2id.")
    if not validation or not any(row.get("weight", 1) for row in rows):
        sys.exit("There is no row to train on, or none to validate on.")

    tokenizer, model = load(args.model, labels)
    if args.freeze is not None:
        freeze(model, args.freeze)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    tokenizer.model_max_length = args.max_length
    mean_weight = sum(row.get("weight", 1) for row in rows) / len(rows)

    def example(row):
        ids = encode(row, tokenizer, model.config.entity_markers, args.max_length)
        return ids, model.config.label2id[row["relation"]], row.get("weight", 1) / mean_weight

    training, validation = list(map(example, rows)), list(map(example, validation))
    steps = args.epochs * -(-len(training) // args.batch_size)
    optimizer = torch.optim.AdamW(model.parameters(), lr=args.learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    parts = {"model": model, "optimizer": optimizer, "schedule": schedule}
    state_file, done, best = args.output / "training-state.pt", 0, -1.0
    if args.resume and state_file.exists():
        state = torch.load(state_file, map_location="cpu")
        done, best = state["done"], state["best"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
    elif (args.output / "config.json").exists():
        fix = "Pass --resume, or" if state_file.exists() else "Choose"
        sys.exit(f"{args.output} already holds a model. {fix} another --output.")

    for epoch in range(done + 1, args.epochs + 1):
        # Seeded by the epoch, so that a resumed run ends as an unbroken one does.
        shuffler = random.Random(f"{args.seed} {epoch}")
        torch.manual_seed(shuffler.getrandbits(32))
        model.train()
        shuffled = batches(training, args.batch_size, tokenizer.pad_token_id, shuffler)
        for inputs, gold, weights in tqdm(shuffled, f"Epoch {epoch}", steps // args.epochs, leave=False, disable=None):
            losses = torch.nn.functional.cross_entropy(logits_of(model, inputs), gold, reduction="none")
            (losses * weights).mean().backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        scores = score(model, validation, args.batch_size, tokenizer.pad_token_id)
        if scores[args.metric] > best:
            best = scores[args.metric]
            model.save_pretrained(args.output)
            tokenizer.save_pretrained(args.output)
        state = {name: part.state_dict() for name, part in parts.items()}
        torch.save({**state, "done": epoch, "best": best}, state_file.with_suffix(".tmp"))
        state_file.with_suffix(".tmp").replace(state_file)
        print(json.dumps({"epoch": epoch, **scores, "best": best}), flush=True)


if __name__ == "__main__":
    main()
