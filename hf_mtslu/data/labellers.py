"""Label provenance: whether a person, a trained model or a language model labelled a message."""

import zlib
from typing import Any

import orjson

from ..remote_code.label_config import SCOPE
from ..remote_code.messages import GUESS_CHECK, HEADS, LABELLED_BY, LABELS, REQUESTS, STATE, Message
from .label_forms import as_list

PERSON, LLM, MODEL = LABELLERS = ("person", "llm", "model")  # in descending order of trust
_RESULT_MARKER = "result"  # in `guess_check`: `labelled_by` was added only for display in a table


def get_labeller(message: Message) -> str:
    """Returns one of `LABELLERS`. A personal name or no `labelled_by` means a person, except on a model's result."""
    name = str(message.get(LABELLED_BY) or "").strip().lower()
    return name if name in LABELLERS else MODEL if is_result(message) else PERSON


def is_result(message: Message) -> bool:
    """Returns whether `message` is a raw prediction: it has a model's outputs and no `labelled_by`."""
    if message.get(LABELLED_BY):
        return False
    scores = message.get("scores")
    if isinstance(scores, dict) and scores.keys() <= {*HEADS}:
        return True
    return STATE in message and "missing" in message


def has_labels(message: Message, least: str = MODEL) -> bool:
    """Returns whether `message` has a label from a labeller that is at least as trusted as `least`."""
    is_labelled = bool(message.get(SCOPE)) or not message.keys().isdisjoint(LABELS)
    return is_labelled and LABELLERS.index(get_labeller(message)) <= LABELLERS.index(least)


def mark_labels(message: Message, labeller: str) -> Message:
    """Adds `labelled_by`, and checksums of the validated labels that reveal later edits."""
    return message | {LABELLED_BY: labeller, GUESS_CHECK: _compute_label_checksums(message)}


def convert_result_to_labels(message: Message) -> Message:
    """Converts a raw prediction to labels marked as a model's. Other messages are returned unchanged.

    The state and the requests are removed, because a prediction does not record whether rules alone produced them.
    """
    return mark_labels(_remove_keys(message, STATE, REQUESTS), MODEL) if is_result(message) else message


def mark_result_for_table(message: Message) -> Message:
    """Marks a raw prediction as a model's. The mark is removed when the row is read back unchanged."""
    if not is_result(message):
        return message
    return message | {LABELLED_BY: MODEL, GUESS_CHECK: f"{_RESULT_MARKER} {_compute_label_checksums(message)}"}


def attribute_corrections(message: Message) -> Message:
    """Attributes a marked message to a person if one of its labels has changed since it was marked.

    A missing label, as after deleting a column, is no evidence that the other labels were reviewed.
    """
    if not isinstance(message[GUESS_CHECK], str):
        return message
    stored_checksums = dict(item.partition(":")[::2] for item in message[GUESS_CHECK].split())
    changed = {
        key
        for key in (*LABELS, SCOPE)
        if key in message and _hash_label(key, message[key]) != stored_checksums.get(key, "")
    }
    is_cleared = message.get(SCOPE) and stored_checksums.keys() & LABELS and not any(map(message.get, LABELS))
    if not (changed or is_cleared):
        unmarked = _remove_keys(message, GUESS_CHECK, LABELLED_BY)
        return (
            unmarked
            if _RESULT_MARKER in stored_checksums and message.get(LABELLED_BY) == MODEL and is_result(unmarked)
            else message
        )
    if message.get(SCOPE) and changed <= {SCOPE}:
        # Setting only the out-of-scope flag rejects the predicted labels.
        message = _remove_keys(message, *LABELS, "unresolved")
    else:
        # The state was derived from the incorrect labels.
        message = _remove_keys(
            message, *({STATE, REQUESTS} if _RESULT_MARKER in stored_checksums else {STATE}) - changed
        )
    name = message.get(LABELLED_BY)
    return _remove_keys(message, GUESS_CHECK) | {
        LABELLED_BY: name if name and get_labeller(message) == PERSON else PERSON
    }


def _remove_keys(message: Message, *keys: str) -> Message:
    return {key: value for key, value in message.items() if key not in keys}


def _compute_label_checksums(message: Message) -> str:
    return (
        " ".join(f"{key}:{_hash_label(key, message[key])}" for key in (*LABELS, SCOPE) if message.get(key)) or "empty"
    )


def serialize_labels(message: Message) -> bytes:
    """Returns the message's labels in a form that is independent of the file format."""
    return b" ".join(key.encode() + _serialize_label(key, message[key]) for key in (*LABELS, SCOPE) if message.get(key))


def _hash_label(key: str, label: Any) -> str:
    """Returns a 12-bit checksum, which is too short to reveal the value."""
    return f"{zlib.crc32(_serialize_label(key, label)) & 0xFFF:03x}" if label else ""


def _serialize_label(key: str, label: Any) -> bytes:
    if key in HEADS:
        label = sorted(as_list(label))
    elif key in ("slots", "keywords"):
        label = sorted(
            (span["start"], span["end"], str(span.get("slot")), bool(span.get("rejected"))) for span in label
        )
    return orjson.dumps(label, option=orjson.OPT_SORT_KEYS)
