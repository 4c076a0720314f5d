"""Joint goal accuracy from whatever a user has: full labels, states alone, or only a schema.

python -m benchmarks.accuracy.state CORPORA OUTPUT [--rows ROW ...] [--seeds 3] [--split validation]
"""

import argparse
import json
from pathlib import Path
from statistics import mean
from typing import Any

import yaml

import hf_mtslu

# The lines, questions and synonyms are model-written. The choices come from the train split.
_RESTAURANT_LINES = [
    "I'm looking for a restaurant",
    "Find me a [cheap](price range) place to eat",
    "I would like some [italian](food) food",
    "Is there an [expensive](price range) restaurant in the [centre](area)?",
    "I need a [moderately priced](price range) restaurant in the [north](area) part of town",
    "Can you recommend a restaurant that serves [thai](food) food?",
    "What about [indian](food) food?",
    "Somewhere to have dinner on the [west](area) side, please",
    "Are there any [french](food) restaurants in the [south](area)?",
    "Hello, I want a [chinese](food) restaurant in the [cheap](price range) price range",
]
_DETAIL_LINES = ["What is their address?", "Can I have the phone number?", "What's the postcode?", "Where is it?"]
_THANKS_LINES = ["Thank you", "Thanks, goodbye", "That's all I need", "Bye"]
_QUESTIONS = {
    "food": ["What kind of food would you like?", "Which cuisine?"],
    "area": ["Which part of town?", "Do you have an area in mind?"],
    "price range": ["What price range?", "How much do you want to spend?"],
}
_SYNONYMS = {
    "cheap": ["inexpensive", "cheaply", "cheaper", "low priced", "affordable", "budget"],
    "moderate": ["moderately", "moderately priced", "mid-range", "mid priced", "reasonably priced"],
    "expensive": ["expensively", "upscale", "high end", "fancy", "pricey"],
    "centre": ["central", "downtown"],
    **{side: [f"{side}ern", f"{side}side"] for side in ("north", "south", "east", "west")},
}
ROWS = ("sgd16-state", "woz-en", "woz-de", "woz-schema")


def _read_jsonl(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _write_restaurant_schema(train: Path, directory: Path) -> Path:
    states = [
        message.get("dialogue_state", {}) for conversation in _read_jsonl(train) for message in conversation["messages"]
    ]
    slots = {
        slot: {
            "choices": {value: _SYNONYMS.get(value, []) for value in sorted(values - {None, "dontcare"})},
            "ask": questions,
        }
        for slot, questions in _QUESTIONS.items()
        if (values := {state.get(slot) for state in states})
    }
    intents = {
        "find_restaurant": {"examples": _RESTAURANT_LINES, "required": list(slots)},
        "ask_details": _DETAIL_LINES,
        "thanks": _THANKS_LINES,
    }
    (directory / "schema.yml").write_text(yaml.safe_dump({"intents": intents, "slots": slots}), encoding="utf-8")
    return directory / "schema.yml"


def _prepare_data(row: str, corpora: Path, directory: Path) -> tuple[Path, Path]:
    """Returns the training data, and the directory of the evaluation splits."""
    test_directory = corpora / "state" / ("woz-en" if row == "woz-schema" else row)
    if row == "woz-schema":
        return _write_restaurant_schema(test_directory / "train.jsonl", directory), test_directory
    return test_directory, test_directory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path, help="the directory that caches the models")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--preset")
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for row in arguments.rows:
        data, test_directory = _prepare_data(row, arguments.corpora, arguments.output)
        runs = []
        for seed in range(arguments.seeds):
            model = arguments.output / f"{row}-{arguments.preset or 'default'}-{seed}"
            if not (model / "config.json").exists():
                hf_mtslu.train(data, output=model, seed=seed, preset=arguments.preset)
            runs.append(hf_mtslu.evaluate(model, test_directory / f"{arguments.split}.jsonl"))
        accuracies = [100 * run["dialogue_state"]["joint_goal_accuracy"] for run in runs]
        requests = mean(100 * run.get("requests", {}).get("f1", 0) for run in runs)
        per_seed = ", ".join(f"{accuracy:.1f}" for accuracy in accuracies)
        print(f"{row}: joint goal accuracy {mean(accuracies):.1f} ({per_seed}), requests F1 {requests:.1f}", flush=True)


if __name__ == "__main__":
    main()
