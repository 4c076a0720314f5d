"""Excludes a model's training data, and unverified pseudo-labels, from its evaluation."""

from collections import Counter
from math import inf
from typing import Any, NamedTuple

from ..data.holdout import fingerprint_conversations
from ..data.labellers import LABELLERS, LLM, PERSON, get_labeller, has_labels
from ..data.training_record import TrainingRecord
from ..remote_code.label_config import SCOPE
from ..remote_code.messages import LABELS, STATE, Conversation
from ..remote_code.predictor import Predictor

_SCORED_KEYS = frozenset((*LABELS, SCOPE))


class Selection(NamedTuple):
    conversations: dict[int, Conversation]  # those to score, by their index in the data
    metadata: dict[str, Any]  # the result keys that describe what was excluded


def keep_most_trusted_labels(gold: list[Conversation]) -> tuple[list[Conversation], str | None]:
    """Returns `gold` with only the labels of its most trusted labeller, and a warning if that affects the scores."""
    counts = Counter(get_labeller(message) for item in gold for message in item["messages"] if has_labels(message))
    most_trusted = min(counts, key=LABELLERS.index, default=PERSON)
    warnings = []
    if most_trusted != PERSON:
        labeller = "a language model" if most_trusted == LLM else "a model"
        warnings.append(f"No label is a person's, so these scores show agreement with {labeller}, and not accuracy.")
    if excluded_count := counts.total() - counts[most_trusted]:
        warnings.append(f"{excluded_count:,} messages are not scored, since their labels are unverified predictions.")

        def find_less_trusted(conversation: Conversation) -> set[int]:
            return {index for index, item in enumerate(conversation["messages"]) if get_labeller(item) != most_trusted}

        gold = [_remove_labels(conversation, find_less_trusted(conversation)) for conversation in gold]
    return gold, " ".join(warnings) or None


def select_unseen(nlu: Predictor, gold: list[Conversation], include_seen: bool) -> Selection:
    """Selects the conversations that `nlu` was not trained on, or all if there are none or `include_seen` is set."""
    # A pipeline that runs a format 1 checkpoint's code has no fingerprint.
    record = TrainingRecord.find(nlu.fingerprint) if hasattr(nlu, "fingerprint") else None
    unseen, seen_message_count, validation_count = dict(enumerate(gold)), 0, 0
    if record is not None:
        unseen, seen_message_count, validation_count = _filter_by_record(gold, record)
    elif not nlu.schema.held_out:
        return Selection(unseen, {"seen": None})
    elif (held_out := nlu.schema.held_out.get(fingerprint_conversations(gold))) is not None:
        unseen, validation_count = {index: gold[index] for index in sorted(held_out)}, len(held_out)

    seen_count = len(gold) - len(unseen)
    is_all_seen = not any(has_labels(message) for item in unseen.values() for message in item["messages"])
    scores_seen = bool(seen_count or seen_message_count) and (is_all_seen or include_seen)
    seen = {"conversations": seen_count, "messages": seen_message_count, "scored": scores_seen}
    metadata = {"seen": seen | {"validation": validation_count}}
    if not scores_seen:
        return Selection(unseen, metadata | ({"set_aside_from": len(gold)} if seen_count else {}))
    if is_all_seen:
        warning = (
            f"All {seen_count:,} labelled conversations were seen in training, so these scores say nothing about new "
            "messages. To measure those, evaluate on messages that the model was not trained on."
        )
    else:
        warning = (
            f"These scores include what was seen in training ({seen_count:,} of {len(gold):,} conversations, and "
            f"{seen_message_count:,} messages of the others), so new messages may score lower."
        )
    return Selection(dict(enumerate(gold)), {"warning": warning} | metadata)


def _filter_by_record(gold: list[Conversation], record: TrainingRecord) -> tuple[dict[int, Conversation], int, int]:
    """Returns the unseen conversations, the count of seen messages in them, and how many were validation data."""
    unseen, seen_message_count, validation_count = {}, 0, 0
    for index, conversation in enumerate(gold):
        labelled = {position for position, message in enumerate(conversation["messages"]) if has_labels(message)}
        seen = record.find_seen_indices(conversation) & labelled
        if seen and seen == labelled:
            continue
        validation_count += record.is_validation_data(conversation)
        seen_message_count += len(seen)
        # The state depends on the whole history, so it is unseen from the first unseen message on.
        unseen[index] = _remove_labels(conversation, seen, min(labelled - seen)) if seen else conversation
    return unseen, seen_message_count, validation_count


def _remove_labels(conversation: Conversation, indices: set[int], keep_state_from: float = inf) -> Conversation:
    """Returns a copy in which the messages at `indices` have no labels. They remain as context."""
    messages = list(conversation["messages"])
    for index in indices:
        removed_keys = _SCORED_KEYS - {STATE} if index >= keep_state_from else _SCORED_KEYS
        messages[index] = {key: value for key, value in messages[index].items() if key not in removed_keys}
    return conversation | {"messages": messages}
