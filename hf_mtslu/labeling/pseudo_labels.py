"""Adds a teacher's pseudo-labels to conversations, and records which labeller they came from."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import tee

from ..data.labellers import MODEL, get_labeller, has_labels, mark_labels
from ..data.labels import validate_labels
from ..remote_code.label_config import SCOPE, SCOPE_SCORE
from ..remote_code.messages import (
    LABELS,
    REQUESTS,
    STATE,
    Conversation,
    Message,
    drop_result_keys,
    get_message_text,
    get_role,
)
from ..runtime.loading import OnnxPredictor
from ..runtime.parallel import predict_all


def _has_more_trusted_labels(message: Message, labeller: str) -> bool:
    return has_labels(message, labeller) and get_labeller(message) != labeller


def can_add_labels(message: Message, kinds: Iterable[str], labeller: str) -> bool:
    """Returns whether `labeller`, which assigns these `kinds` of label, could add any to `message`."""
    if not _has_more_trusted_labels(message, labeller):
        return True
    is_out_of_scope = message.get(SCOPE) and not any(map(message.get, LABELS))
    return not is_out_of_scope and any(kind not in message for kind in kinds)


def merge_pseudo_labels(
    conversation: Conversation, pseudo_labels: Mapping[int, Message], labeller: str
) -> Conversation:
    """Returns a copy of `conversation` with the `pseudo_labels` of `labeller`, which are keyed by message index.

    Labels from a more trusted labeller are kept. A message that gains any label is attributed to `labeller`.
    """
    messages = list(conversation["messages"])
    for index, labels in pseudo_labels.items():
        message, kinds = messages[index], [kind for kind in LABELS if kind in labels]
        if not (has_labels(labels) and can_add_labels(message, kinds, labeller)):
            continue
        if not _has_more_trusted_labels(message, labeller):
            merged = {key: value for key, value in drop_result_keys(message).items() if key not in labels} | labels
        elif labels.get(SCOPE):
            continue
        else:
            # Values are derived from spans, so they are added only together with them.
            new_kinds = [kind for kind in kinds if kind not in message and (kind != "values" or "slots" not in message)]
            if not new_kinds:
                continue
            merged = message | {kind: labels[kind] for kind in new_kinds}
        messages[index] = mark_labels(validate_labels(merged, get_message_text(merged)), labeller)
    return conversation | {"messages": messages}


def extract_pseudo_labels(predicted: Conversation, nlu: OnnxPredictor) -> dict[int, Message]:
    """Returns the pseudo-labels in the results `predicted` of the model `nlu`, by message index.

    Outputs that come only from attention or from rules are excluded, so that a student does not learn their errors.
    """
    schema, has_learned_state = nlu.schema, "tracker" in nlu.value_rules.get("dialogue", {})
    keys = {*LABELS, "unresolved", "scores", SCOPE, SCOPE_SCORE} - (set() if schema.tags_keywords else {"keywords"})
    learned_roles = {STATE: ["user"] * has_learned_state, REQUESTS: schema.roles.get(REQUESTS, [])}
    pseudo_labels = {}
    for index, result in enumerate(predicted["messages"]):
        excluded_keys = [key for key, roles in learned_roles.items() if get_role(result) not in roles]
        # An `items` slot's records follow from its spans, and a table's cell cannot hold them.
        if any(isinstance(item, dict) for value in result.get("values", {}).values() for item in value):
            excluded_keys += ["values", "unresolved"]
        pseudo_labels[index] = {key: result[key] for key in result if key in keys and key not in excluded_keys}
    return pseudo_labels


def select_new_labels(
    pseudo_labels: Mapping[int, Message], conversation: Conversation, labeller: str
) -> dict[int, Message]:
    """Drops pseudo-labels that add only a state or requests, which would demote the message's more trusted labels."""
    return {
        index: labels
        for index, labels in pseudo_labels.items()
        if can_add_labels(conversation["messages"][index], (labels.keys() & LABELS) - {STATE, REQUESTS}, labeller)
    }


def label_with_model(
    nlu: OnnxPredictor, conversations: Iterable[Conversation], workers: int | None = 1
) -> Iterator[Conversation]:
    """Yields `conversations` with the pseudo-labels of the model `nlu`, which runs in `workers` processes."""
    originals, inputs = tee(conversations)
    for predicted, conversation in zip(predict_all(nlu, inputs, workers=workers), originals, strict=True):
        yield merge_pseudo_labels(
            conversation, select_new_labels(extract_pseudo_labels(predicted, nlu), conversation, MODEL), MODEL
        )
