"""Aligns predictions with gold turns, and converts each label to a set of annotations that compare exactly."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from ..remote_code.errors import InputError
from ..remote_code.messages import HEADS, LABELS, SPEAKERS, STATE, Conversation, Message, get_message_text, get_role

# A name, followed by whatever else must match: ("Greet",), ("city", 16, 20), ("time", "19:00").
Annotation = tuple[Any, ...]

_LABELS_BY_ROLE = {"user": LABELS, "assistant": tuple(label for label in LABELS if label != STATE)}
_ALIGNMENT_RULE = "Predictions must hold the same conversations and messages as the data, in the same order"
_EXCERPT_RADIUS = 30


class ScoredTurn(NamedTuple):
    message_index: int
    role: str
    is_first: bool  # whether it is the role's first message
    gold: dict[str, set[Annotation]]
    predicted: dict[str, set[Annotation]]  # only for the labels in `gold`


def _extract_annotations(message: Message, labels: Iterable[str]) -> dict[str, set[Annotation]]:
    """Returns the annotations of each of `labels` that `message` has."""
    return {label: _convert_label(label, message[label]) for label in labels if message.get(label) is not None}


def _convert_label(label: str, value: Any) -> set[Annotation]:
    if label in HEADS:
        return {(name,) for name in value} if isinstance(value, (list, tuple)) else {(value,)}
    if not value:
        return set()
    if label == STATE:
        return {(slot, ", ".join(texts)) for slot, items in value.items() if (texts := _format_items(items))}
    if label == "values":
        return {(slot, _normalize_number(text)) for slot, items in value.items() for text in _format_values(items)}
    return {(span["slot"] if label == "slots" else "keyword", span["start"], span["end"]) for span in value}


def _normalize_number(value: str) -> str:
    """Strips a decimal's trailing zeros, so that 12.50 equals 12.5. Leading zeros, as in a code, are kept."""
    return value.rstrip("0").rstrip(".") if "." in value and re.fullmatch(r"-?\d+\.\d+", value) else value


def _format_item(item: Any) -> str:
    """Returns a scalar as text, and a record of an `items` slot as its sorted fields."""
    if not isinstance(item, dict):
        return str(item)
    fields = ((name, sorted(map(_normalize_number, _format_items(value)))) for name, value in sorted(item.items()))
    return "{" + ", ".join(f"{name}: {' + '.join(texts)}" for name, texts in fields if texts) + "}"


def _format_values(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(map(_format_item, value))


def _format_items(value: Any) -> list[str]:
    """Returns a state's value as a list of non-empty texts. An empty list means that the slot is not set."""
    items = value if isinstance(value, list | tuple) else [value]
    return [text for item in items if item is not None and (text := _format_item(item).strip())]


def _align_state(message: Message, result: Message) -> dict[str, Any]:
    """Returns the gold state, with each correctly predicted value spelled as in the prediction.

    Case is ignored. A gold list holds alternative spellings, unless the prediction is a list too. In that case the
    slot has several items, and all must match.
    """
    aligned, predicted_state = {}, result.get(STATE) or {}
    for slot, gold in message[STATE].items():
        predicted = predicted_state.get(slot)
        if predicted == gold:
            aligned[slot] = predicted
            continue
        gold_texts, predicted_texts = (
            sorted(_normalize_number(text).casefold() for text in _format_items(value)) for value in (gold, predicted)
        )
        if isinstance(predicted, list | tuple):
            aligned[slot] = predicted if predicted_texts == gold_texts else gold
        else:
            aligned[slot] = (
                predicted if predicted_texts and predicted_texts[0] in gold_texts else _format_items(gold)[:1]
            )
    return aligned


def _align_values(message: Message, result: Message) -> dict[str, Any]:
    """Returns the gold values in the form in which they are compared.

    A gold value that only repeats its span's text, such as "$20", is not normalized, so it is replaced by the
    `canonical` of a predicted span with that text. Of several alternative spellings, the predicted one is used.
    """
    text, predicted_values = get_message_text(message), result.get("values") or {}
    gold_spans = {(span["slot"], text[span["start"] : span["end"]]) for span in message.get("slots") or ()}
    canonical_by_span = {
        key: span["canonical"] or predicted_values.get(span["slot"])
        for span in result.get("slots") or ()
        if "canonical" in span and (key := (span["slot"], text[span["start"] : span["end"]])) in gold_spans
    }
    aligned: dict[str, Any] = {}
    for slot, gold in message["values"].items():
        predicted = predicted_values.get(slot)
        predicted_items = [] if predicted is None else _format_values(predicted)
        items = [
            canonical
            if isinstance(canonical := canonical_by_span.get((slot, item)), str) and item not in predicted_items
            else item
            for item in _format_values(gold)
        ]
        aligned[slot] = predicted if isinstance(predicted, str) and predicted in items else items
    return aligned


_ALIGNERS = {"values": _align_values, STATE: _align_state}


def align_turns(gold: Conversation, predicted: Conversation) -> Iterator[ScoredTurn]:
    """Yields the user's and the assistant's turns. By convention, the state is scored only after the user's."""
    seen_roles: set[str] = set()
    for index, (message, result) in enumerate(zip(gold["messages"], predicted["messages"], strict=True)):
        role = get_role(message)
        if role in SPEAKERS:
            aligned = {label: align(message, result) for label, align in _ALIGNERS.items() if message.get(label)}
            expected = _extract_annotations(message | aligned if aligned else message, _LABELS_BY_ROLE[role])
            yield ScoredTurn(index, role, role not in seen_roles, expected, _extract_annotations(result, expected))
            seen_roles.add(role)


def pair_conversations(
    gold: Iterable[Conversation], predicted: Iterable[Conversation]
) -> Iterator[tuple[Conversation, Conversation]]:
    """Yields (gold, predicted) pairs, and raises an InputError at the first pair whose messages differ."""
    for number, (expected, actual) in enumerate(zip_longest(gold, predicted), 1):
        if expected is None or actual is None:
            shorter, longer = ("data", "predictions") if expected is None else ("predictions", "data")
            raise InputError(f"conversation {number:,} is in the {longer} but not in the {shorter}. {_ALIGNMENT_RULE}")
        if mismatch := _describe_mismatch(expected, actual):
            name = f" ({expected['id']})" if "id" in expected else ""
            raise InputError(f"conversation {number:,}{name}: {mismatch}. {_ALIGNMENT_RULE}")
        yield expected, actual


def _describe_mismatch(gold: Conversation, predicted: Conversation) -> str | None:
    messages, results = gold["messages"], predicted["messages"]
    location = "in the predictions"
    if predicted.get("id") not in (None, gold.get("id")):
        location += f" (conversation {predicted['id']} there)"
    if len(messages) != len(results):
        return f"it has {len(messages):,} messages in the data and {len(results):,} {location}"
    for number, (message, result) in enumerate(zip(messages, results, strict=True), 1):
        if "role" in result and result["role"] != message.get("role") and get_role(message) != get_role(result):
            return f"message {number} is the {get_role(message)}'s, but the {get_role(result)}'s {location}"
        if "content" not in result or result["content"] == message.get("content"):
            continue
        if (expected := get_message_text(message)) != (actual := get_message_text(result)):
            offset = next(index for index, pair in enumerate(zip_longest(expected, actual)) if pair[0] != pair[1])
            excerpt = slice(max(0, offset - _EXCERPT_RADIUS), offset + _EXCERPT_RADIUS)
            return f"message {number} reads {expected[excerpt]!r}, but {actual[excerpt]!r} {location}"
    return None
