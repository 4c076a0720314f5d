"""Joint goal accuracy of the pretrained tracker on services that it has not seen.

python -m benchmarks.accuracy.schema_only CORPORA_DIRECTORY
"""

import argparse
import json
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

import hf_mtslu


class TurnScore(NamedTuple):
    """One user message: whether its state is correct, whether it holds a wrong value, and each value's score."""

    is_correct: bool
    has_wrong_value: bool
    turn_score: float
    value_scores: list[tuple[float, bool]]


def normalize_value(value: object) -> str:
    text = re.sub(r"^the\b|\$|\s", "", str(value).lower().strip())
    return text.lstrip("0") or text[:1]


def load_service(directory: Path, has_examples: bool) -> dict[str, Any]:
    """Returns the service's schema, with the slot descriptions of its definition."""
    schema = yaml.safe_load((directory / "schema.yml").read_bytes())
    for name, slot in json.loads((directory / "service.json").read_bytes())["slots"].items():
        schema["slots"][name]["description"] = slot["description"]
    if not has_examples:
        schema["intents"] = {
            name: {key: value for key, value in intent.items() if key != "examples"} if isinstance(intent, dict) else {}
            for name, intent in schema["intents"].items()
        }
    return schema


def score_turn(label: dict[str, Any], result: dict[str, Any]) -> TurnScore:
    accepted = {
        slot: {normalize_value(item) for item in (*(value if isinstance(value, list) else [value]), *spellings)}
        for slot, value in label["dialogue_state"].items()
        for spellings in [label.get("spellings", {}).get(slot, ())]
    }
    matches = {
        slot: normalize_value(value) in accepted.get(slot, ()) for slot, value in result["dialogue_state"].items()
    }
    scores = [(result["state_scores"][slot], is_match) for slot, is_match in matches.items()]
    has_wrong_value = not all(matches.values())
    return TurnScore(
        not has_wrong_value and matches.keys() == accepted.keys(), has_wrong_value, result["turn_score"], scores
    )


def score_service(directory: Path, has_examples: bool, stride: int) -> Iterator[TurnScore]:
    nlu = hf_mtslu.from_schema(load_service(directory, has_examples))
    for line in (directory / "test.jsonl").read_bytes().splitlines()[::stride]:
        messages = json.loads(line)["messages"]
        results = nlu([{key: item.get(key) for key in ("role", "content", "timestamp")} for item in messages])
        yield from (score_turn(*pair) for pair in zip(messages, results, strict=True) if pair[0]["role"] == "user")


def compute_calibration_error(scores: list[tuple[float, bool]]) -> float:
    """Returns the expected calibration error over ten bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for score, is_correct in scores:
        gaps[min(int(score * 10), 9)] += score - is_correct
    return sum(map(abs, gaps.values())) / len(scores)


def compute_coverage(turns: list[TurnScore], precision: float) -> tuple[float, float]:
    """Returns the largest share of turns that a threshold on `turn_score` accepts at `precision`, and the threshold."""
    best, correct_count = (0.0, 1.0), 0
    for count, turn in enumerate(sorted(turns, key=lambda item: -item.turn_score), 1):
        correct_count += turn.is_correct
        best = (count / len(turns), turn.turn_score) if correct_count >= precision * count else best
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora_directory", type=Path)
    parser.add_argument("--without-examples", action="store_true")
    parser.add_argument("--stride", type=int, default=1, help="score one in this many conversations")
    arguments = parser.parse_args()
    rates, all_turns = defaultdict(list), []
    print("| Service | Joint goal accuracy | Turns with a wrong value |\n|---|---:|---:|")
    for directory in sorted((arguments.corpora_directory / "tracking" / "schema-only").iterdir()):
        turns = list(score_service(directory, not arguments.without_examples, arguments.stride))
        row = [100 * statistics.mean(turn[column] for turn in turns) for column in (0, 1)]
        rates[directory.name.partition("-")[0]].append(row)
        all_turns += turns
        print(f"| {directory.name} | {row[0]:.1f} | {row[1]:.1f} |", flush=True)
    for corpus, rows in rates.items():
        print("| {}, mean | {:.1f} | {:.1f} |".format(corpus, *map(statistics.mean, zip(*rows, strict=True))))
    error = compute_calibration_error([score for turn in all_turns for score in turn.value_scores])
    coverage, threshold = compute_coverage(all_turns, 0.97)
    print(f"\nCalibration error of state_scores: {error:.3f}")
    print(f"Coverage at 97% precision: {coverage:.1%}, from a turn_score of {threshold:.3f}")


if __name__ == "__main__":
    main()
