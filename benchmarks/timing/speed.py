"""Prints the speed of prediction as ratios from one run: CPU time on one thread, with the systems interleaved.

    python -m benchmarks.timing.speed runs --utterances banking77-10

A model that RUNS lacks is trained there with default settings, which takes hours for `accurate` on a CPU.
"""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, quantiles
from typing import Any
from unittest.mock import patch

# Idle threads of a numerical library spin, and that would count as CPU time.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

import hf_mtslu
from benchmarks.accuracy.large_data import (
    add_directory_arguments,
    get_model_directory,
    locate_corpus,
    sample_conversations,
)
from benchmarks.peers.published import PublishedMiniLm
from benchmarks.timing.clocks import print_table, time_call, time_exchanges, time_interleaved
from hf_mtslu.checkpoint.torch_loading import load_torch_model, without_progress_bars
from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.pipeline_mtslu import MtsluPipeline
from hf_mtslu.runtime.onnx_engine import OnnxEngine

PRESETS = ["fast", "accurate", "few-shot"]
FEW_SHOT_SIZE = 50  # conversations, for which `train` chooses `few-shot`
_WARMUP_SIZE = 20  # conversations of the train split
_LATENCY_COLUMNS = ["Mean, ms", "p99, ms", "Speedup over the baseline", "Speedup at p99"]


def train_if_missing(directory: Path, load_data: Callable[[], Any], preset: str | None) -> Path:
    return directory if directory.exists() else hf_mtslu.train(load_data(), output=directory, preset=preset)


def sample_evenly(items: list[Any], count: int) -> list[Any]:
    return items[:: max(1, len(items) // count)][:count]


def format_latency_rows(times: dict[str, list[float]]) -> list[list[str]]:
    """The last system is the baseline."""
    latencies = {title: (mean(values), quantiles(values, n=100)[-1]) for title, values in times.items()}
    baseline = [*latencies.values()][-1]
    return [
        [
            title,
            *(f"{1e3 * time:.3f}" for time in values),
            *(
                f"{baseline_time / system_time:.1f}×"
                for baseline_time, system_time in zip(baseline, values, strict=True)
            ),
        ]
        for title, values in latencies.items()
    ]


def print_exchange_latency(models: dict[str, Path | str], conversations: list[dict], warmup_data: list[dict]) -> None:
    """Each system first runs on `warmup_data`."""
    systems = {title: hf_mtslu.load(directory) for title, directory in models.items()}
    systems["int8 MiniLM that rereads the history"] = PublishedMiniLm()
    for nlu in systems.values():
        time_exchanges(nlu, warmup_data)
    times = time_interleaved({title: partial(time_exchanges, nlu) for title, nlu in systems.items()}, conversations)
    print_table(
        f"A live exchange, over {len(conversations)} conversations",
        ["Model", *_LATENCY_COLUMNS],
        format_latency_rows(times),
    )


def print_utterance_latency(directory: Path, test: list[dict], count: int) -> None:
    nlu = hf_mtslu.load(directory)
    texts = [conversation["messages"][0]["content"] for conversation in sample_evenly(test, count)]
    systems = {"The default": nlu, "int8 MiniLM alone": PublishedMiniLm()}
    timers = {
        title: lambda chunk, system=system: [time_call(system, text) for text in chunk]
        for title, system in systems.items()
    }
    print_table(
        f"One utterance, over {len(texts):,}",
        ["Model", *_LATENCY_COLUMNS],
        format_latency_rows(time_interleaved(timers, texts)),
    )

    def format_accuracy() -> str:
        return f"{hf_mtslu.evaluate(nlu, test, include_seen=True)['intent']['accuracy']:.1%}"

    with patch.object(OnnxEngine, "step", OnnxEngine.full_step):
        transformer_accuracy = format_accuracy()
    print(
        f"Intent accuracy on all {len(test):,}: {format_accuracy()}, "
        f"and {transformer_accuracy} with the transformer for every one.\n"
    )


def print_pipeline_throughput(models: dict[str, Path], conversations: list[dict]) -> None:
    rows = []
    for title, directory in models.items():
        with without_progress_bars():  # today's code, and not the copy of it that the checkpoint carries
            systems = hf_mtslu.load(directory), MtsluPipeline(model=load_torch_model(directory), device="cpu")
        for nlu in systems:
            nlu(conversations[:2])
        onnx_seconds, torch_seconds = (time_call(nlu, conversations) for nlu in systems)
        rows.append(
            [
                title,
                *(f"{len(conversations) / duration:.1f}" for duration in (onnx_seconds, torch_seconds)),
                f"{torch_seconds / onnx_seconds:.1f}×",
            ]
        )
    header = ["Model", "`hf_mtslu.load`, conversations a second", "`pipeline`", "Times as long"]
    print_table(f"A list of {len(conversations)} conversations", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_directory_arguments(parser)
    parser.add_argument("--data", default="sgd16", help="a corpus of conversations (default: sgd16)")
    parser.add_argument("--utterances", type=Path, help="a directory with train.jsonl and test.jsonl of single lines")
    parser.add_argument("--presets", nargs="*", choices=PRESETS, default=PRESETS)
    parser.add_argument("--models", nargs="*", default=[], help="starters or checkpoints to time as well")
    parser.add_argument("--size", type=int, default=150, help="conversations to time, and a tenth of the utterances")
    arguments = parser.parse_args()
    corpus, models = locate_corpus(arguments.data, arguments.corpora), {}
    for preset in arguments.presets:
        is_few_shot = preset == "few-shot"
        directory = get_model_directory(
            arguments.runs, f"{arguments.data}:{FEW_SHOT_SIZE}" if is_few_shot else arguments.data, preset
        )
        models[f"`{preset}`"] = train_if_missing(
            directory, partial(sample_conversations, corpus, FEW_SHOT_SIZE) if is_few_shot else lambda: corpus, preset
        )
    if models:
        conversations = sample_evenly(list(open_data(corpus).read("test")), arguments.size)
        warmup_data = sample_conversations(corpus, _WARMUP_SIZE)
        others = {Path(name).name: name for name in arguments.models}
        print_exchange_latency(models | others, conversations, warmup_data)
        print_pipeline_throughput(models, conversations)
    if utterances_directory := arguments.utterances:
        directory = train_if_missing(
            get_model_directory(arguments.runs, utterances_directory.name, "default"),
            lambda: utterances_directory / "train.jsonl",
            None,
        )
        print_utterance_latency(
            directory, list(open_data(utterances_directory / "test.jsonl").read("train")), 10 * arguments.size
        )


if __name__ == "__main__":
    main()
