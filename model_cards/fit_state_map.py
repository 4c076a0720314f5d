"""Fits the maps that convert an earlier `assistant` starter's stored states to the current one's, and scores them.

python model_cards/fit_state_map.py OLD_CHECKPOINT SGD16_DIRECTORY

Run it for each released starter whenever the starter is retrained. The network's shapes must be unchanged.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.turn_processor import PredictionOptions
from hf_mtslu.runtime.checkpoint import find_checkpoint, read_config
from hf_mtslu.runtime.onnx_tagger import OnnxTagger, load_tagger
from hf_mtslu.runtime.starter_states import (
    convert_state,
    get_memory_features,
    get_recurrent_features,
    get_state_map_path,
)

TRAINING_CONVERSATIONS, VALIDATION_CONVERSATIONS = 800, 100
RIDGE_PENALTY = 1.0


def load_processor(name: str) -> OnnxTagger:
    directory = find_checkpoint(name)
    return load_tagger(directory, read_config(directory), name=name, threads=1, scope_threshold=None)


def sample_conversations(data: str, split: str, count: int) -> list[list[dict[str, Any]]]:
    return Random(0).sample([conversation["messages"] for conversation in open_data(data).read(split)], count)


def predict_message(processor: OnnxTagger, message: dict[str, Any], state: Any) -> tuple[dict[str, Any], Any]:
    result = {"role": message["role"], "content": message["content"]}
    return result, processor.process_message(message["role"], result, state, PredictionOptions())


def iterate_states(processor: OnnxTagger, messages: list[dict[str, Any]]) -> Iterator[Any]:
    """Yields the state after each message."""
    state = processor.create_state()
    for message in messages:
        yield (state := predict_message(processor, message, state)[1])


def collect_arrays(processor: OnnxTagger, conversations: list[list[dict[str, Any]]]) -> list[np.ndarray]:
    states = [arrays for messages in conversations for _, arrays in iterate_states(processor, messages)]
    return [np.concatenate(parts) for parts in zip(*states, strict=True)]


def fit_ridge(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    inputs = inputs.astype(np.float64)
    gram = inputs.T @ inputs + RIDGE_PENALTY * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)


def report_accuracy(old: OnnxTagger, new: OnnxTagger, path: Path, conversations: list[list[dict[str, Any]]]) -> None:
    """Scores each user message after the first. As in a state of format 1, the dialogue state starts empty."""
    outcomes = defaultdict(list)
    for messages in conversations:
        pairs = zip(iterate_states(old, messages), iterate_states(new, messages), strict=True)
        for message, ((context, old_arrays), (_, new_arrays)) in zip(messages[1:], pairs, strict=False):
            if message["role"] != "user":
                continue
            context = context._replace(dialogue=new.create_state()[0].dialogue)
            for name, processor, state in [
                ("old weights", old, (context, old_arrays)),
                ("new weights, exact state", new, (context, new_arrays)),
                ("new weights, converted state", new, (context, convert_state(old_arrays, len(context.earlier), path))),
                ("new weights, no state", new, new.create_state()),
            ]:
                result, _ = predict_message(processor, message, state)
                spans = [
                    {(span["slot"], span["start"], span["end"]) for span in item["slots"]} for item in (result, message)
                ]
                outcomes[name].append((result["intent"] == message["intent"], spans[0] == spans[1]))
    for name, rows in outcomes.items():
        intent_accuracy, slot_accuracy = np.mean(rows, axis=0)
        print(f"{name}: intent {intent_accuracy:.1%}, all slots {slot_accuracy:.1%}, of {len(rows)} messages")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("old_checkpoint")
    parser.add_argument("data")
    arguments = parser.parse_args()
    old, new = load_processor(arguments.old_checkpoint), load_processor("assistant")
    conversations = sample_conversations(arguments.data, "train", TRAINING_CONVERSATIONS)
    old_arrays, (gru_states, memories, topic_sums) = (collect_arrays(model, conversations) for model in (old, new))
    path = get_state_map_path(old.fingerprint, new.fingerprint)
    path.parent.mkdir(exist_ok=True)
    np.savez(
        path,
        memory=fit_ridge(get_memory_features(old_arrays[1][:, -1]), memories[:, -1]),
        recurrent=fit_ridge(get_recurrent_features(old_arrays), np.hstack([gru_states, topic_sums])),
    )
    report_accuracy(old, new, path, sample_conversations(arguments.data, "validation", VALIDATION_CONVERSATIONS))


if __name__ == "__main__":
    main()
