"""Selects a validation holdout, and fingerprints the training data of format 1 checkpoints."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from ..remote_code.messages import CLASS_LABELS, read_messages
from .label_forms import as_list
from .labellers import MODEL, has_labels

_HOLDOUT_FRACTION = 0.1
_TARGET_MESSAGE_COUNT = 6000


def _hash_conversation(conversation: dict[str, Any]) -> bytes:
    return hashlib.sha256(ascii(read_messages(conversation["messages"])).encode()).digest()


def fingerprint_conversations(conversations: Iterable[dict[str, Any]]) -> str:
    """Hashes the conversations' roles and text, as in the keys of format 1's `held_out`."""
    digest = hashlib.sha256()
    for conversation in conversations:
        digest.update(_hash_conversation(conversation))
    return digest.hexdigest()[:32]


def _collect_label_names(conversation: dict[str, Any]) -> set[tuple[str, str]]:
    names: set[tuple[str, str]] = set()
    for message in conversation["messages"]:
        for head in CLASS_LABELS:
            names.update((head, name) for name in as_list(message.get(head, [])))
        names.update(("slots", span["slot"]) for span in message.get("slots", ()))
    return names


def select_holdout(conversations: list[dict[str, Any]], least: str = MODEL) -> list[int]:
    """Returns the indices of about 10% of `conversations`, independent of any seed.

    Duplicates stay together, and training keeps at least half of every label's conversations. Conversations labelled
    only by a labeller less trusted than `least` are never selected.
    """
    duplicate_groups = defaultdict(list)
    for index, conversation in enumerate(conversations):
        duplicate_groups[_hash_conversation(conversation)].append(index)
    is_excluded = [
        any(map(has_labels, conversation["messages"]))
        and not any(has_labels(message, least) for message in conversation["messages"])
        for conversation in conversations
    ]
    names = [
        set() if excluded else _collect_label_names(conversation)
        for conversation, excluded in zip(conversations, is_excluded, strict=True)
    ]
    label_budget = Counter({name: count // 2 for name, count in Counter(chain.from_iterable(names)).items()})
    max_size, message_count = int(_HOLDOUT_FRACTION * len(conversations)), 0
    holdout: list[int] = []
    for _, indices in sorted(duplicate_groups.items()):
        if all(is_excluded[index] for index in indices):
            continue
        label_counts = Counter(name for index in indices for name in names[index])
        if len(holdout) + len(indices) <= max_size and all(
            count <= label_budget[name] for name, count in label_counts.items()
        ):
            holdout += indices
            label_budget.subtract(label_counts)
            message_count += sum(len(conversations[index]["messages"]) for index in indices)
            if message_count >= _TARGET_MESSAGE_COUNT:
                break
    return sorted(holdout)
