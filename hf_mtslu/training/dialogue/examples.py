"""The state network's training examples: each slot's options after a message, and which of them are correct."""

from collections import Counter
from functools import partial
from random import Random
from typing import Any, NamedTuple

from ...remote_code.dialogue_candidates import CandidateGenerator, NetworkInput, list_context_features
from ...remote_code.dialogue_schema import DialogueSchema
from ...remote_code.dialogue_state import Changes, Entry
from ...remote_code.values_rules import hash_word
from .error_simulation import NluErrorSimulator
from .replay import Replay, Target, list_accepted_keys

# The share of missed values that stay out of the state, so that later messages have errors to recover from.
_OMISSION_RATE = 0.5
_UNKNOWN_RATE = 0.7  # the probability that a pass treats a value that was seen once as unknown


class Choice(NamedTuple):
    """One slot's features, and the features and the correctness of each of its options."""

    features: list[str]
    options: list[list[str]]
    is_correct: list[bool]


class Example(NamedTuple):
    labels: list[str]
    words: list[str]
    choices: list[Choice]


def collect_examples(
    replay: Replay,
    tables: dict[str, Any],
    value_counts: dict[str, Counter[str]],
    simulator: NluErrorSimulator,
    pass_count: int,
    random: Random,
) -> list[Example]:
    """Replays the data `pass_count` times. `value_counts` says how often each value was new in its slot."""
    examples: list[Example] = []
    schema = DialogueSchema(replay.schema, replay.normalizer)
    for _ in range(pass_count):
        # Each pass hides some rare values, since prediction meets unseen ones.
        unknown = {
            (slot, value)
            for slot, counts in value_counts.items()
            for value, count in counts.items()
            if random.random() < _UNKNOWN_RATE**count
        }
        hidden = unknown | {(slot, hash_word(value.lower())) for slot, value in unknown}
        known = {
            slot: [value for value in values if (slot, value) not in hidden] for slot, values in tables["known"].items()
        }
        signs = {key: [item for item in items if item[:2] not in unknown] for key, items in tables["signs"].items()}
        generator = CandidateGenerator(schema, tables | {"known": known, "signs": signs})
        replay.run(
            partial(_add_example, examples, generator, random),
            partial(simulator, slots=sorted(value_counts), unknown=unknown, random=random),
        )
    return examples


def _add_example(
    examples: list[Example], generator: CandidateGenerator, random: Random, inputs: NetworkInput, target: Target
) -> Changes:
    """Appends the message's example to `examples`, and returns the changes that its label implies."""
    result, frame, index, state = inputs.result, inputs.dialogue.frame, inputs.message_index, target.state
    if state is None:
        return {slot: Entry(value, index) for slot, value in result.get("values", {}).items()}
    changes: Changes = {}
    choices = []
    for slot, features, options in generator.list_candidates(inputs):
        keys = list_accepted_keys(state, slot)
        # If the new value is unresolved, the old one must be cleared.
        correct = [key for key in options if key in keys] or [""] * (slot in result.get("unresolved", ()))
        if not correct:
            continue
        entry, entry_features = options[correct[0]]  # the current value comes first
        # A value that was missed earlier must not be guessed now without evidence.
        is_old = not set(keys).isdisjoint(list_accepted_keys(target.previous_state, slot))
        if is_old and entry and entry_features == [f"{slot} = {entry.value}"]:
            continue
        if len(options) > 1:
            option_features = [option[1] for option in options.values()]
            choices.append(Choice(features, option_features, [key in correct for key in options]))
        if entry is not frame.get(slot):
            changes[slot] = entry
    for slot, label in state.items():
        entry = changes.get(slot, frame.get(slot))
        is_set = entry and str(entry.value).lower() in list_accepted_keys(state, slot)
        if any(label.texts) and not is_set and random.random() > _OMISSION_RATE:
            changes[slot] = Entry(label.text, index)
    if choices:
        examples.append(Example(*list_context_features(inputs), choices))
    return changes
