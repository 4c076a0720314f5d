"""Accuracy of `from_schema` on requests from BFCL's live sets, with no training.

python -m benchmarks.accuracy.tool_calls CORPORA_DIRECTORY
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

import hf_mtslu


def normalize_text(text: str) -> str:
    """Applies BFCL's rule for comparing strings: case, spaces and some punctuation do not count."""
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')


def is_match(actual: Any, expected: Any) -> bool:
    """A dict in `expected` lists the accepted values of each key, where "" allows the key to be absent."""
    if isinstance(expected, dict):
        options = {key: values if isinstance(values, list) else [values] for key, values in expected.items()}
        return (
            isinstance(actual, dict)
            and actual.keys() <= options.keys()
            and all(any(is_match(actual.get(key, ""), item) for item in values) for key, values in options.items())
        )
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(map(is_match, actual, expected, strict=True))
        )
    if isinstance(expected, str):
        return isinstance(actual, str) and normalize_text(actual) == normalize_text(expected)
    return isinstance(actual, bool) == isinstance(expected, bool) and actual == expected


def predict_calls(row: dict[str, Any]) -> tuple[list[dict[str, Any]], float]:
    """Returns the calls of the row's last user message, and their score. Invalid tools give no call."""
    try:
        results = hf_mtslu.from_schema(row["tools"])(row["messages"])
    except hf_mtslu.InputError:
        return [], 0.0
    result = next((item for item in reversed(results) if item["role"] == "user"), {})
    return result.get("tool_calls", []), result.get("turn_score", 0.0)


def are_calls_correct(calls: list[dict[str, Any]], expected: list[dict[str, Any]]) -> bool:
    return len(calls) == len(expected) and all(
        any(call["name"] == item["name"] and is_match(call["arguments"], item["arguments"]) for call in calls)
        for item in expected
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora_directory", type=Path)
    parser.add_argument("--stride", type=int, default=1, help="score one in this many rows")
    arguments = parser.parse_args()
    by_category, scored_calls = defaultdict(list), []
    lines = (arguments.corpora_directory / "tracking" / "tool-calls.jsonl").read_bytes().splitlines()
    for row in map(json.loads, lines[:: arguments.stride]):
        calls, score = predict_calls(row)
        by_category[row["category"]].append(is_correct := are_calls_correct(calls, row["expected"]))
        scored_calls += [(score, is_correct)] * bool(calls)
    for category, results in sorted(by_category.items()):
        print(f"{category}: {100 * mean(results):.1f}% of {len(results)} requests")
    for threshold in (0, 0.5, 0.9):
        if kept := [is_correct for score, is_correct in scored_calls if score >= threshold]:
            print(f"precision from a turn_score of {threshold}: {100 * mean(kept):.1f}% of {len(kept)} answers")


if __name__ == "__main__":
    main()
