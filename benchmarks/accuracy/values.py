"""The accuracy of `parse_value` on labelled phrases, and the share of a live turn's CPU time that values take.

python -m benchmarks.accuracy.values phrases.jsonl [--turns sgd16/validation.jsonl]

Each line of the first file has a `language`, a `type`, a `text`, a `timestamp` and the accepted values in `right`. A
hash of the text splits the phrases in two halves, and the grammar was written from the "seen" half.
"""

import argparse
import hashlib
import json
import math
import time
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import hf_mtslu
from hf_mtslu.data.source import open_data

Phrase = dict[str, Any]


def parse_phrase(phrase: Phrase) -> str | None:
    text, slot_type = phrase["text"], phrase["type"]
    return hf_mtslu.parse_value(text, slot_type, timestamp=phrase["timestamp"], language=phrase["language"])


def score_phrase(phrase: Phrase) -> str:
    """Returns "correct", "wrong" or "unresolved"."""
    if (value := parse_phrase(phrase)) is None:
        return "unresolved"
    if phrase["type"] in ("number", "money"):
        is_correct = any(math.isclose(float(value), float(expected)) for expected in phrase["right"])
    else:
        is_correct = value in phrase["right"]
    return "correct" if is_correct else "wrong"


def differs_by_convention(phrase: Phrase) -> bool:
    """Whether the label counts in cents, or ends a period one day later or at the start of its last month or year."""
    value = parse_phrase(phrase)
    if value is None or phrase["type"] not in ("money", "period"):
        return False
    if phrase["type"] == "money":
        return any(math.isclose(100 * float(value), float(expected)) for expected in phrase["right"])
    first, last = map(date.fromisoformat, value.split("/"))
    next_day = last + timedelta(1)
    ends = [next_day]
    if next_day.day == 1:
        ends.append(last.replace(day=1))
    if next_day.year > last.year:
        ends.append(date(last.year, 1, 1))
    return any(f"{first}/{end}" in phrase["right"] for end in ends)


def classify_error(phrase: Phrase, timestamps: set[str]) -> str:
    """Returns "convention", "timestamp" if another of the file's `timestamps` explains the label, or "other"."""
    if differs_by_convention(phrase):
        return "convention"
    variants = (phrase | {"timestamp": timestamp} for timestamp in timestamps)
    is_explained = any(score_phrase(variant) == "correct" or differs_by_convention(variant) for variant in variants)
    return "timestamp" if is_explained else "other"


def report_phrases(path: Path) -> None:
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    errors: dict[str, Counter[str]] = defaultdict(Counter)
    phrases = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    timestamps = {phrase["timestamp"] for phrase in phrases if phrase["timestamp"]}
    for phrase in phrases:
        if (outcome := score_phrase(phrase)) == "wrong":
            errors[phrase["language"]][classify_error(phrase, timestamps)] += 1
        half = "unseen" if hashlib.sha1(phrase["text"].encode()).digest()[0] % 2 else "seen"
        for language in {phrase["language"], "en" if phrase["language"] == "en" else "all but en"}:
            for subset in (half, "all"):
                outcomes[language, subset][outcome] += 1
    print("| Language | Phrases | Correct | Wrong | Unseen half: correct | Unseen half: wrong |\n" + "|---" * 6 + "|")
    for language in sorted({language for language, _ in outcomes}):
        subsets = outcomes[language, "all"], outcomes[language, "unseen"]
        rates = [f"{100 * counts[key] / counts.total():.1f}" for counts in subsets for key in ("correct", "wrong")]
        print(f"| {language} | {subsets[0].total()} | {' | '.join(rates)} |")
    print("\n| Language | Wrong phrases | Convention | Timestamp | Other |\n" + "|---" * 5 + "|")
    for language, counts in sorted(errors.items()):
        print(f"| {language} | {counts.total()} | {counts['convention']} | {counts['timestamp']} | {counts['other']} |")


class TimedResolver:
    """Wraps a `ValueResolver`, and sums the CPU time of its calls in `elapsed_ns`."""

    def __init__(self, resolver: Any) -> None:
        self._resolver, self.elapsed_ns = resolver, 0

    def __call__(self, *arguments: Any) -> None:
        start = time.thread_time_ns()
        self._resolver(*arguments)
        self.elapsed_ns += time.thread_time_ns() - start

    def __getattr__(self, name: str) -> Any:
        return getattr(self._resolver, name)


def report_turns(data: str, model: str) -> None:
    """Makes one pass, so that no earlier pass has filled the caches."""
    source, nlu = open_data(data), hf_mtslu.load(model)
    value_processor: Any = nlu._processor.value_processor
    resolver = value_processor.resolver = TimedResolver(value_processor.resolver)
    total_ns = 0
    for conversation in source.read(source.choose_split(), labels=False):
        chat, start = nlu.conversation(), time.thread_time_ns()
        for message in conversation["messages"]:
            chat.add(message)
        total_ns += time.thread_time_ns() - start
    print(f"Values take {resolver.elapsed_ns / total_ns:.1%} of the CPU time of a live turn.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("phrases", type=Path)
    parser.add_argument("--turns", help="conversations to time")
    parser.add_argument("--model", default="assistant")
    arguments = parser.parse_args()
    report_phrases(arguments.phrases)
    if arguments.turns:
        report_turns(arguments.turns, arguments.model)


if __name__ == "__main__":
    main()
