"""Trains presets with default settings, and scores each corpus's test split.

    python -m benchmarks.accuracy.large_data runs sgd16 sgd16:200 sim-m --systems fast accurate

`sgd16:200` trains on 200 random conversations, without a validation split.
Training uses a GPU if there is one, and the CPU seconds are then not meaningful.
"""

import argparse
import json
import time
from pathlib import Path
from random import Random
from statistics import mean

import torch

import hf_mtslu
from hf_mtslu.data.source import open_data
from hf_mtslu.training.validation import MAIN_METRICS, select_main_metrics

Metrics = dict[str, float]


def add_directory_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", type=Path, help="the directory that caches models and scores")
    parser.add_argument("--corpora", type=Path, help="a directory of converted corpora, to use instead of downloads")


def locate_corpus(name: str, corpora_directory: Path | None) -> str:
    return str(corpora_directory / name) if corpora_directory and (corpora_directory / name).exists() else name


def sample_conversations(corpus: str, count: int) -> list[dict]:
    return Random(0).sample(list(open_data(corpus).read("train")), count)


def get_model_directory(runs_directory: Path, data: str, preset: str, seed: int = 0) -> Path:
    return runs_directory / f"{data.replace(':', '-')}-{preset}{f'-{seed}' if seed else ''}"


def measure_preset(runs_directory: Path, data: str, preset: str, corpora_directory: Path | None, seed: int) -> Metrics:
    """Returns the main test metrics, and the CPU seconds of training on one thread."""
    name, _, sample_size = data.partition(":")
    corpus, directory = locate_corpus(name, corpora_directory), get_model_directory(runs_directory, data, preset, seed)
    record_path = directory.with_suffix(".json")
    if not record_path.exists():
        train_data = sample_conversations(corpus, int(sample_size)) if sample_size else corpus
        torch.set_num_threads(1)
        start_time = time.process_time()
        hf_mtslu.train(train_data, output=directory, preset=preset, seed=seed)
        record_path.write_text(json.dumps({"seconds": time.process_time() - start_time}))
    metrics = json.loads(record_path.read_text())
    if len(metrics) == 1:
        metrics |= select_main_metrics(hf_mtslu.evaluate(directory, corpus, split="test", include_seen=True))
        record_path.write_text(json.dumps(metrics))
    return metrics


def print_table(results: dict[tuple[str, str], Metrics]) -> None:
    labels = [label for label in MAIN_METRICS if any(label in metrics for metrics in results.values())]
    titles = [f"{label.capitalize()}{' F1' * (MAIN_METRICS[label] == 'f1')}" for label in labels]
    print(f"| Corpus | Model | {' | '.join(titles)} | CPU seconds |\n" + "|---" * (len(labels) + 3) + "|")
    for (data, preset), metrics in results.items():
        cells = [f"{100 * metrics[label]:.1f}" if label in metrics else "" for label in labels]
        print("|", " | ".join([data, f"`{preset}`", *cells, f"{metrics['seconds']:.0f}"]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_directory_arguments(parser)
    parser.add_argument("data", nargs="+", help="corpus names")
    parser.add_argument("--systems", nargs="+", default=["fast"], choices=["fast", "accurate"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="the table has the mean over these")
    arguments = parser.parse_args()
    results = {}
    for data in arguments.data:
        for preset in arguments.systems:
            runs = [measure_preset(arguments.runs, data, preset, arguments.corpora, seed) for seed in arguments.seeds]
            results[data, preset] = {label: mean(run[label] for run in runs) for label in runs[0]}
    print_table(results)


if __name__ == "__main__":
    main()
