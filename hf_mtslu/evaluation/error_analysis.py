"""Collects prediction errors during scoring: confusion counts, and a bounded sample of conversations."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..remote_code.messages import CLASS_LABELS, REQUESTS, STATE, Conversation, get_message_text, get_role
from ..reports.masking import Masker
from .alignment import Annotation, ScoredTurn

NO_LABEL = "(none)"
_MAX_SAMPLE_SIZE, _MAX_CONFUSIONS_PER_LABEL, _MAX_EXAMPLE_LENGTH = 200, 20, 200
# Keywords are excluded, because most models derive them from attention.
_ANALYZED_LABELS = (*CLASS_LABELS, "slots", "values", STATE, REQUESTS)


class ErrorCase(NamedTuple):
    """A conversation with at least one error. `number` is its position in the data, from 1."""

    number: int
    gold: Conversation
    predicted: Conversation
    turns: list[ScoredTurn]


def join_names(annotations: set[Annotation]) -> str:
    return " + ".join(sorted([annotation[0] for annotation in annotations])) or NO_LABEL


def find_predicted_roles(predicted: list[Conversation]) -> dict[str, set[str]]:
    """Returns, for each label, the roles for which some result in `predicted` has it."""
    key_sets = {(get_role(result), *result) for conversation in predicted for result in conversation["messages"]}
    return {label: {role for role, *keys in key_sets if label in keys} for label in _ANALYZED_LABELS}


class ErrorCollector:
    def __init__(self, roles: Mapping[str, Iterable[str]], indices: Sequence[int]) -> None:
        """`roles` has each label's predicted roles, and `indices` each conversation's index in the data."""
        self._predicted_labels = {(label, role) for label in _ANALYZED_LABELS for role in roles.get(label, ())}
        self._indices = indices
        self.conversation_count = self.error_conversation_count = 0
        # For each label, the count of each (gold name, predicted name).
        self.confusions: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._examples: dict[tuple[str, tuple[str, str]], dict[str, Any]] = {}
        self._reservoir: list[tuple[bool, float, ErrorCase]] = []
        self._rng = random.Random(0)

    def add(self, gold: Conversation, predicted: Conversation, turns: list[ScoredTurn]) -> None:
        number = self._indices[self.conversation_count] + 1
        self.conversation_count += 1
        wrong_labels = set()
        previous_state_errors: set[tuple[str, str]] = set()
        for turn in turns:
            for label, expected in turn.gold.items():
                if (label, turn.role) not in self._predicted_labels:
                    continue
                actual = turn.predicted.get(label, set())
                if expected != actual:
                    wrong_labels.add(label)
                pairs = list(_list_confusions(label, expected, actual))
                if label == STATE:  # a wrong value that persists over several turns is one error
                    pairs, previous_state_errors = (
                        [item for item in pairs if item not in previous_state_errors],
                        set(pairs),
                    )
                for pair in pairs:
                    self.confusions[label][pair] += 1
                    if (label, pair) not in self._examples:
                        text = get_message_text(gold["messages"][turn.message_index])
                        location = {"number": number, "id": gold.get("id"), "message": turn.message_index}
                        self._examples[label, pair] = location | {"text": text}
        if wrong_labels:
            self.error_conversation_count += 1
            # A uniform reservoir sample, in which intent and slot errors take priority.
            case = ErrorCase(number, gold, predicted, turns)
            entry = bool(wrong_labels & {"intent", "slots"}), self._rng.random(), case
            (heapq.heappush if len(self._reservoir) < _MAX_SAMPLE_SIZE else heapq.heappushpop)(self._reservoir, entry)

    def find_wrong_labels(self, turn: ScoredTurn) -> list[str]:
        return [
            label
            for label, expected in turn.gold.items()
            if (label, turn.role) in self._predicted_labels and expected != turn.predicted.get(label, set())
        ]

    def get_cases(self) -> list[ErrorCase]:
        """Returns the sampled conversations, those with intent or slot errors first."""
        return [case for _, _, case in sorted(self._reservoir, key=lambda entry: (not entry[0], entry[2].number))]

    def get_top_confusions(self, masker: Masker) -> dict[str, list[dict[str, Any]]]:
        """Returns each label's most frequent errors, with a masked example of each."""
        top: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        for label in _ANALYZED_LABELS:
            errors = [(pair, count) for pair, count in self.confusions[label].most_common() if pair[0] != pair[1]]
            for pair, count in errors[:_MAX_CONFUSIONS_PER_LABEL]:
                example = self._examples[label, pair]
                example = example | {
                    "id": None if masker.is_private_id(example["id"]) else example["id"],
                    "text": masker.mask_text(example["text"], _MAX_EXAMPLE_LENGTH),
                }
                top[label].append({"gold": pair[0], "predicted": pair[1], "count": count, "example": example})
        return dict(top)


def _list_confusions(label: str, gold: set[Annotation], predicted: set[Annotation]) -> Iterator[tuple[str, str]]:
    """Yields (gold name, predicted name) pairs: always for a class label, and only for errors otherwise."""
    if label in CLASS_LABELS:
        yield join_names(gold), join_names(predicted)
    elif gold != predicted:
        false_positives = predicted - gold
        false_positives_by_key = defaultdict(list)
        for annotation in false_positives:
            for key in _get_overlap_keys(label, annotation):
                false_positives_by_key[key].append(annotation)
        for annotation in sorted(gold - predicted):
            keys = _get_overlap_keys(label, annotation)
            overlapping = [other for key in keys for other in false_positives_by_key.get(key, ())]
            substitute = min(false_positives.intersection(overlapping), default=None)
            if substitute is None:
                yield annotation[0], NO_LABEL
                continue
            false_positives.remove(substitute)
            detail = "" if substitute[0] != annotation[0] else " (other span)" if label == "slots" else " (other value)"
            yield annotation[0], substitute[0] + detail
        yield from ((NO_LABEL, annotation[0]) for annotation in sorted(false_positives))


def _get_overlap_keys(label: str, annotation: Annotation) -> Iterable[object]:
    """Returns a span's character offsets, or else the name. Annotations that share a key are confusable."""
    return range(annotation[1], annotation[2]) if label == "slots" else annotation[:1]
