"""Collects each slot's labelled spans and values, and counts the conversations that contain them."""

import re
from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple

from ..data.annotations import (
    AnnotatedMessage,
    Conversations,
)
from ..remote_code.entity_grammar import MAX_PARSED_LENGTH
from ..remote_code.entity_timestamps import parse_optional_timestamp
from ..remote_code.errors import InputError
from ..remote_code.values_rules import get_synonym_key, hash_word

MIN_CONVERSATION_COUNT = 3  # that must contain a value or a word before a checkpoint may store it in plain text
CANONICAL_PATTERNS = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "time": re.compile(r"\d\d:\d\d"),
    "period": re.compile(r"\d{4}-\d\d-\d\d/\d{4}-\d\d-\d\d"),
    "duration": re.compile(r"PT?\d[\dYMWDTHS]*[YMWDHS]"),
    "number": re.compile(r"-?\d+(?:\.\d+)?"),
}
CALENDAR_PATTERN = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d")


class ValueExample(NamedTuple):
    text: str  # of the span
    value: str  # the label
    reference_date: date | None  # from the message's timestamp, if the value is a date


ExampleCounts = Counter[ValueExample]


class SlotEvidence:
    """Counts of span texts, values and their pairs, by slot. Synthetic conversations are ignored."""

    def __init__(self, conversations: Conversations) -> None:
        self.spans: dict[str, Counter[str]] = defaultdict(Counter)
        self.values: dict[str, Counter[str]] = defaultdict(Counter)
        self.examples: dict[str, ExampleCounts] = defaultdict(Counter)
        self._conversation_counts: Counter[str] = Counter()
        for conversation in conversations:
            if not conversation.is_synthetic:
                keys = {
                    get_synonym_key(text) for message in conversation.messages for text in self._add_message(message)
                }
                self._conversation_counts.update(keys.union(*(re.findall(r"\w+", key) for key in keys)))
        self.slots = sorted(self.spans.keys() | self.values.keys())

    def _add_message(self, message: AnnotatedMessage) -> list[str]:
        """Counts the labels of `message`, and returns its span texts and values."""
        span_texts, value_pairs = message.get_slot_texts(), message.get_value_pairs()
        for slot, texts in span_texts.items():
            self.spans[slot].update(texts)
        for slot, value in value_pairs:
            self.values[slot][value] += 1
            texts = span_texts.get(slot, [])
            # If a slot has two spans, it is unknown which of them the value belongs to.
            if len(texts) == 1 and len(texts[0]) <= MAX_PARSED_LENGTH and not _is_stale(message, texts[0], value):
                self.examples[slot][ValueExample(texts[0], value, _get_reference_date(message, value))] += 1
        return [text for texts in span_texts.values() for text in texts] + [value for _, value in value_pairs]

    def is_frequent(self, text: str) -> bool:
        """Returns whether a checkpoint may store this value, or this word of a value, in plain text."""
        return self._conversation_counts[get_synonym_key(text)] >= MIN_CONVERSATION_COUNT

    def hash_if_rare(self, key: str) -> str:
        return key if self.is_frequent(key) else hash_word(key)


def _is_stale(message: AnnotatedMessage, span_text: str, value: str) -> bool:
    """Returns whether `value` occurs outside the span, as it does after someone has corrected only the span."""
    key = get_synonym_key(value)
    if key in get_synonym_key(span_text):
        return False
    return bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", get_synonym_key(message.content)))


def _get_reference_date(message: AnnotatedMessage, value: str) -> date | None:
    try:
        moment = parse_optional_timestamp(message.timestamp) if CANONICAL_PATTERNS["date"].match(value) else None
    except InputError:  # an invalid timestamp is an error only where a prediction needs it
        return None
    return moment and date(moment.year, moment.month, moment.day)
