"""Measures `mtslu label`, with the gold labels as the annotator.

python -m benchmarks.accuracy.labeling CORPORA runs picking    active learning against random sampling, on Banking77
python -m benchmarks.accuracy.labeling CORPORA runs errors     the recall of injected label errors
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random
from statistics import mean

import hf_mtslu
from hf_mtslu.data.source import open_data

LABEL_COUNTS = {"picked": (300, 500, 750, 1000), "random": (500, 1000, 2000)}
PLOT_PATH = Path(__file__).parents[2] / "docs" / "images" / "picking.png"
ERROR_SETS = ("small/banking77-10/train.jsonl", "small/clinc150-10/train.jsonl")


def read_conversations(path: Path, split: str = "train") -> list[dict]:
    return [conversation | {"id": str(index)} for index, conversation in enumerate(open_data(path).read(split))]


def remove_labels(conversations: list[dict]) -> list[dict]:
    return [
        {"messages": [{key: message[key] for key in ("role", "content")} for message in conversation["messages"]]}
        for conversation in conversations
    ]


def train_or_load(directory: Path, data: object, preset: str) -> object:
    return hf_mtslu.load(directory if directory.exists() else hf_mtslu.train(data, output=directory, preset=preset))


def get_intent(conversation: dict) -> str:
    return conversation["messages"][0]["intent"]


def compute_accuracy(nlu: object, test_data: list[dict]) -> float:
    return round(100 * hf_mtslu.evaluate(nlu, test_data, include_seen=True)["intent"]["accuracy"], 2)


def compute_learning_curves(
    pool: list[dict], test_data: list[dict], runs: Path, preset: str, seed: int
) -> dict[str, dict[int, float]]:
    """Returns the accuracy by the number of labels, which includes the first two examples of each intent."""
    shuffled, intent_counts, initial, remaining = Random(seed).sample(pool, len(pool)), Counter(), [], []
    for conversation in shuffled:
        intent_counts[get_intent(conversation)] += 1
        (initial if intent_counts[get_intent(conversation)] <= 2 else remaining).append(conversation)
    logs = [
        unlabelled | {"id": conversation["id"]}
        for conversation, unlabelled in zip(remaining, remove_labels(remaining), strict=True)
    ]
    curves: dict[str, dict[int, float]] = {}
    initial_model = train_or_load(runs / f"{preset}-{seed}-start", initial, preset=preset)
    for strategy, sizes in LABEL_COUNTS.items():
        labelled, nlu, curves[strategy] = (
            initial,
            initial_model,
            {len(initial): compute_accuracy(initial_model, test_data)},
        )
        for size in sizes:
            if strategy == "random":
                labelled = initial + remaining[: size - len(initial)]
            else:
                hf_mtslu.label(logs, model=nlu, pick=size - len(labelled), output=runs / "picked.jsonl", seed=seed)
                labelled = labelled + [
                    pool[int(conversation["id"])] for conversation in open_data(runs / "picked.jsonl").read("train")
                ]
            nlu = train_or_load(runs / f"{preset}-{seed}-{strategy}-{size}", labelled, preset=preset)
            curves[strategy][size] = compute_accuracy(nlu, test_data)
    return curves


def measure_active_learning(arguments: argparse.Namespace) -> None:
    pool = read_conversations(arguments.corpora / "calls/banking77-pool.jsonl")
    test_data = read_conversations(arguments.corpora / "small/banking77-10/test.jsonl")
    curves = []
    for seed in range(arguments.seeds):
        curves.append(compute_learning_curves(pool, test_data, arguments.runs, arguments.preset, seed))
        print(f"seed {seed}: {curves[-1]}", flush=True)
    plot_curves(curves, arguments.preset)


def plot_curves(curves: list[dict[str, dict[int, float]]], preset: str) -> None:
    """Prints and plots the mean of the curves."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for strategy, sizes in curves[0].items():
        means = [mean(curve[strategy][size] for curve in curves) for size in sizes]
        print(strategy, ", ".join(f"{size}: {value:.1f}" for size, value in zip(sizes, means, strict=True)))
        axes.plot(list(sizes), means, marker="o", label=strategy)
    axes.axhline(means[-1], color="grey", linestyle=":", linewidth=1)
    axes.set(xlabel="Labelled messages", ylabel="Intent accuracy (%)", title=f"Banking77, --preset {preset}")
    axes.legend(loc="lower right", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT_PATH, dpi=110)


def measure_error_detection(arguments: argparse.Namespace) -> None:
    """Gives 5% of the messages a random other intent, and prints their recall in the top 10%."""
    for name in arguments.sets:
        recalls = []
        for seed in range(arguments.seeds):
            data, random = read_conversations(arguments.corpora / name), Random(seed)
            intents, corrupted = sorted(set(map(get_intent, data))), random.sample(data, len(data) // 20)
            for conversation in corrupted:
                conversation["messages"][0]["intent"] = random.choice(
                    [other for other in intents if other != get_intent(conversation)]
                )
            output = arguments.runs / "suspected.jsonl"
            hf_mtslu.label(data, pick=len(data) // 10, output=output, overwrite=True)
            top_ids = {conversation["id"] for conversation in open_data(output).read("train")}
            recalls.append(mean(conversation["id"] in top_ids for conversation in corrupted))
        print(f"{name}: {mean(recalls):.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the directory that holds calls and small")
    parser.add_argument("runs", type=Path, help="the directory that caches the models")
    parser.add_argument("measure", choices=["picking", "errors"])
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--sets", nargs="+", default=ERROR_SETS, help="for errors")
    arguments = parser.parse_args()
    {"picking": measure_active_learning, "errors": measure_error_detection}[arguments.measure](arguments)
