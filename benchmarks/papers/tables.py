"""Trains the two papers' models, and prints the tables of docs/papers.md.

OMP_NUM_THREADS=1 python -m benchmarks.papers.tables CORPORA RUNS [--tables chen speed ...]

CORPORA holds the directories `sgd16` and `topical`. RUNS keeps each model and its scores, so a second call only prints.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import hf_mtslu
from benchmarks.papers.keywords import (
    build_random_scorer,
    build_tfidf_scorer,
    predict_with_attention,
    predict_with_weights,
    score_keywords,
)
from benchmarks.papers.runs import Run, train_or_load
from hf_mtslu.checkpoint.torch_loading import load_torch_model
from hf_mtslu.data.source import open_data
from hf_mtslu.evaluation.scores import compute_scores
from hf_mtslu.remote_code.text_words import split_words
from hf_mtslu.remote_code.torch_engine import create_torch_predictor

ROWS = {
    "a": Run("sgd16", "tagger", first_turns_only=True),
    "b": Run("sgd16", "tagger"),
    "c": Run("sgd16", "encoder-tagger"),
    "d": Run("sgd16", "history-tagger"),
    "e": Run("sgd16", "memnet"),
}
# Each network without context and with it.
PAIRS = {
    "DAN": ("dan", "cdan"),
    "ADAN": ("adan", "cadan"),
    "BiLSTM-Avg": ("bilstm", "bilstm-avg"),
    "BiLSTM-Seq": ("bilstm", "bilstm-seq"),
}
TURNS = ("First turn", "Other turns", "All")


def print_table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'---:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def format_percent(*fractions):
    return " / ".join(f"{100 * fraction:.1f}" for fraction in fractions)


def format_micro_average(metrics):
    return format_percent(metrics["precision"], metrics["recall"], metrics["f1"])


def format_accuracy(metrics):
    low, high = metrics["intervals"]["accuracy"]
    return f"{format_percent(metrics['accuracy'])} ± {format_percent((high - low) / 2)}"


class Benchmark:
    def __init__(self, corpora, runs):
        self.corpora, self.runs, self.records = corpora, runs, {}

    def read_split(self, corpus, split="test"):
        return list(open_data(self.corpora / corpus).read(split))

    def get_checkpoint(self, run):
        directory, self.records[run.name] = train_or_load(run, self.corpora, self.runs)
        return directory

    def get_scores(self, run):
        directory, scores_path = self.get_checkpoint(run), self.runs / f"{run.name}.test.json"
        if not scores_path.exists():
            test = self.read_split(run.corpus)
            scores_path.write_text(
                json.dumps(compute_scores(test, ({"messages": results} for results in hf_mtslu.load(directory)(test))))
            )
        return json.loads(scores_path.read_text())

    def format_run_accuracy(self, corpus, preset, target, act_feature=False):
        return format_accuracy(self.get_scores(Run(corpus, preset, target, act_feature))[target])

    def print_chen(self):
        scores = {row: self.get_scores(run) for row, run in ROWS.items()}
        for title, label, format_cell in [
            ("Semantic tags: precision / recall / F1", "semantic_tags", format_micro_average),
            ("Slots: precision / recall / F1", "slots", format_micro_average),
            ("Intents: accuracy, which is also precision, recall and F1", "intent", format_accuracy),
            ("Frames: accuracy", "frame", format_accuracy),
        ]:
            rows = [
                [
                    row,
                    *(
                        format_cell(part[label])
                        for part in (row_scores["by_turn"]["first"], row_scores["by_turn"]["later"], row_scores)
                    ),
                ]
                for row, row_scores in scores.items()
            ]
            print_table(title, ["Row", *TURNS], rows)

    def print_speed(self):
        """Compares the median latency of a user message that follows 20 others. The two models alternate."""
        conversations = [item["messages"][:21] for item in self.read_split("sgd16") if len(item["messages"]) > 20][:200]
        word_count = statistics.mean(
            sum(len(split_words(item["content"])) for item in messages[:20]) for messages in conversations
        )
        loaders = {
            "ONNX Runtime": hf_mtslu.load,
            "torch": lambda directory: create_torch_predictor(load_torch_model(directory)),
        }
        rows = []
        for runtime, load in loaders.items():
            models, times = [load(self.get_checkpoint(ROWS[row])) for row in "de"], ([], [])
            for messages in conversations:
                for nlu, model_times in zip(models, times, strict=True):
                    chat = nlu.conversation()
                    for message in messages[:20]:
                        chat.add(message)
                    start_time = time.process_time()
                    for _ in range(5):
                        chat.add(messages[20], remember=False)
                    model_times.append((time.process_time() - start_time) * 1000 / 5)
            history_ms, memnet_ms = map(statistics.median, times)
            rows.append([runtime, f"{history_ms:.2f}", f"{memnet_ms:.2f}", f"{history_ms / memnet_ms:.1f}"])
        title = f"A live turn after 20 messages ({len(conversations)} turns; {word_count:.0f} earlier words on average)"
        print_table(title, ["Runtime", "Row d, ms", "Row e, ms", "d / e"], rows)

    def print_topics(self):
        rows = [
            [
                name,
                *(
                    self.format_run_accuracy("sgd16", preset, "topic", acts)
                    for acts in (False, True)
                    for preset in pair
                ),
            ]
            for name, pair in PAIRS.items()
        ]
        print_table("Topic accuracy on SGD-16", ["", "Alone", "+ context", "+ act", "+ both"], rows)

    def print_acts(self):
        rows = [
            [name, *(self.format_run_accuracy("sgd16", preset, "act") for preset in PAIRS[name])]
            for name in ("DAN", "BiLSTM-Seq")
        ]
        print_table("Act accuracy on SGD-16", ["", "Alone", "+ context"], rows)

    def print_topical(self):
        rows = [
            [name, *(self.format_run_accuracy("topical", preset, "topic") for preset in pair)]
            for name, pair in PAIRS.items()
        ]
        print_table("Topic accuracy on Topical", ["", "Alone", "+ context"], rows)

    def print_keywords(self):
        test = self.read_split("sgd16")
        runs = {"ADAN": ("adan", False), "CADAN": ("cadan", False), "CADAN + act": ("cadan", True)}
        predictions = {
            name: predict_with_attention(self.get_checkpoint(Run("sgd16", preset, "topic", acts)), test)
            for name, (preset, acts) in runs.items()
        }
        predictions["TF-IDF"] = predict_with_weights(build_tfidf_scorer(self.read_split("sgd16", "train")), test)
        predictions["Chance"] = predict_with_weights(build_random_scorer(), test)
        rows = [
            [name, *map(format_percent, score_keywords(system_predictions, test))]
            for name, system_predictions in predictions.items()
        ]
        header = ["", "As many as gold: precision = recall", "As answered: precision", "As answered: recall"]
        print_table("Keywords on SGD-16, by word", header, rows)

    def print_runs(self):
        rows = [
            [f"`{name}`", str(record["best"]), str(record["epochs"]), f"{record['cpu']:.0f}"]
            for name, record in self.records.items()
        ]
        print_table("Runs", ["Run", "Best epoch", "Epochs", "CPU s"], rows)


def main():
    tables = ["chen", "speed", "topics", "acts", "topical", "keywords"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("runs", type=Path)
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    arguments = parser.parse_args()
    arguments.runs.mkdir(parents=True, exist_ok=True)
    benchmark = Benchmark(arguments.corpora, arguments.runs)
    for table in arguments.tables:
        getattr(benchmark, f"print_{table}")()
    benchmark.print_runs()


if __name__ == "__main__":
    main()
