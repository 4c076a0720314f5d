"""Trains on a few hundred examples, and scores on test splits, beside the baselines.

    OMP_NUM_THREADS=1 python -m benchmarks.accuracy.small_data SETS RUNS

SETS holds a directory per set, with train.jsonl and test.jsonl. RUNS caches the results, so a run can be resumed.
"""

import argparse
import json
import time
from importlib import import_module
from pathlib import Path
from statistics import mean

import hf_mtslu
from hf_mtslu.data.source import open_data
from hf_mtslu.training.vocabulary import resolve_encoder_name

PRESETS = {"default": None, "fast": "fast"}
BASELINES = {"probe": ("probe", "KernelRidgeProbe"), "setfit": ("setfit_peer", "SetFit")}
OOS_METRICS = {"OOS recall": "caught", "OOS false positives": "flagged", "Overall": "accuracy"}


def compute_metrics(gold: list[dict], results: list[list[dict]]) -> dict[str, float]:
    scores = hf_mtslu.evaluate(data=gold, predictions=[{"messages": item} for item in results])
    pairs = [
        pair
        for item, predictions in zip(gold, results, strict=True)
        for pair in zip(item["messages"], predictions, strict=True)
    ]
    is_multi_label = any(isinstance(message.get("intent"), list) for message, _ in pairs)
    result_keys = {key for _, result in pairs for key in result}
    metric_names = {"Intent": ("intent", "f1" if is_multi_label else "accuracy"), "Slot F1": ("slots", "f1")}
    metrics = {
        title: scores[label][name]
        for title, (label, name) in metric_names.items()
        if label in scores.keys() & result_keys
    }
    if len(metrics) == 2 and not is_multi_label:
        metrics["Frame"] = scores["frame"]["accuracy"]
    if "out_of_scope" in result_keys and any(message.get("out_of_scope") for message, _ in pairs):
        metrics |= {title: scores["out_of_scope"][name] for title, name in OOS_METRICS.items()}
    if "scores" in result_keys and "Intent" in metrics and not is_multi_label:
        metrics["Mean score"] = mean(result["scores"]["intent"] for message, result in pairs if "intent" in message)
    return {title: 100 * value for title, value in metrics.items()}


def measure_system(directory: Path, system: str, seed: int, output: Path) -> dict[str, float]:
    gold = list(open_data(directory / "test.jsonl").read("train"))
    if system in PRESETS:
        train, start_time = hf_mtslu.train, time.process_time()
        train(directory / "train.jsonl", output=output, preset=PRESETS[system], seed=seed)
        seconds, results = time.process_time() - start_time, hf_mtslu.load(output)(gold)
    else:
        module, name = BASELINES[system]
        baseline_class, start_time = getattr(import_module(f"benchmarks.peers.{module}"), name), time.process_time()
        conversations = open_data(directory / "train.jsonl").read("train")
        messages = [message for item in conversations for message in item["messages"] if "intent" in message]
        model = baseline_class(messages, resolve_encoder_name(None, [item["content"] for item in messages]), seed)
        seconds = time.process_time() - start_time
        predictions = iter(model([message["content"] for item in gold for message in item["messages"]]))
        results = [
            [{key: item[key] for key in ("role", "content")} | next(predictions) for item in conversation["messages"]]
            for conversation in gold
        ]
    return compute_metrics(gold, results) | {"CPU s": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("runs", type=Path)
    parser.add_argument("--only", nargs="+", metavar="SET", help="default: each that has a test split")
    parser.add_argument("--systems", nargs="+", choices=[*PRESETS, *BASELINES], default=list(PRESETS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    arguments = parser.parse_args()
    arguments.runs.mkdir(parents=True, exist_ok=True)
    titles = ["Intent", "Slot F1", "Frame", *OOS_METRICS, "Mean score", "CPU s"]
    print(f"| Set | Model | {' | '.join(titles)} |\n{'|---' * (2 + len(titles))}|")
    for name in arguments.only or sorted(path.parent.name for path in arguments.sets.glob("*/test.jsonl")):
        for system in arguments.systems:
            runs = []
            for seed in arguments.seeds:
                record_path = arguments.runs / f"{name}-{system}-{seed}.json"
                if not record_path.exists():
                    record_path.write_text(
                        json.dumps(measure_system(arguments.sets / name, system, seed, record_path.with_suffix("")))
                    )
                runs.append(json.loads(record_path.read_text()))
            cells = (f"{mean(run[title] for run in runs):.1f}" if title in runs[0] else "" for title in titles)
            print(f"| {name} | {system} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
