"""The statistics and label warnings that `mtslu convert` prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from ..remote_code.domain_schema import DomainSchema, SlotSpec
from ..remote_code.label_config import SCOPE
from ..remote_code.messages import HEADS, LABELS, STATE, SYSTEM_ACTION_KEYS, Conversation, Message, read_message
from .conversations import normalize_for_comparison
from .label_forms import as_list
from .tables.cells import is_inside_word

_RARE_LABEL_THRESHOLD = 5
_MAX_LISTED_NAMES = 12
_KNOWN_KEYS = {"role", "content", "timestamp", SCOPE, "unresolved", *LABELS, *SYSTEM_ACTION_KEYS}


@dataclass
class _SplitStatistics:
    conversation_count: int = 0
    role_counts: Counter[str] = field(default_factory=Counter)
    labelled_counts: Counter[str] = field(default_factory=Counter)
    label_counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    span_issue_counts: Counter[str] = field(default_factory=Counter)
    extra_key_counts: Counter[str] = field(default_factory=Counter)
    # Each conversation's id or number, and the hashes of its texts.
    text_hashes: list[tuple[object, tuple[int, ...]]] = field(default_factory=list)


class Summary:
    def __init__(self, splits: list[str]) -> None:
        self.splits = {name: _SplitStatistics() for name in splits}

    def count_split(self, name: str, conversations: Iterable[Conversation]) -> Iterator[Conversation]:
        """Yields `conversations` unchanged while collecting the statistics of the split `name`."""
        split = self.splits[name]
        for conversation in conversations:
            split.conversation_count += 1
            texts = [_count_message(message, split) for message in conversation["messages"]]
            if len(self.splits) > 1 and texts:
                split.text_hashes.append((conversation.get("id", split.conversation_count), tuple(map(hash, texts))))
            yield conversation

    def format_lines(self, unused: dict[str, Counter[str]]) -> Iterator[str]:
        for name, split in self.splits.items():
            title = f"{name}: " if list(self.splits) != ["train"] else ""
            roles = f" ({_format_counter(split.role_counts)})" if split.role_counts else ""
            messages = _format_count(split.role_counts.total(), "message")
            yield f"{title}{_format_count(split.conversation_count, 'conversation')}, {messages}{roles}"
            for label in filter(split.labelled_counts.__contains__, LABELS):
                names = split.label_counts[label]
                listed = f", {_format_count(len(names), 'label')}: {_format_counter(names)}" if names else ""
                yield f"  {label}: on {_format_count(split.labelled_counts[label], 'message')}{listed}"
            if split.labelled_counts[SCOPE]:
                yield f"  out of scope: {_format_count(split.labelled_counts[SCOPE], 'message')}"
            yield from (
                f"  {description}: {count:,} (kept as they are)"
                for description, count in split.span_issue_counts.items()
            )
            if split.extra_key_counts:
                yield f"  passed through, not read as labels: {_format_counter(split.extra_key_counts)}"
            yield from (
                f"  not used: {description} ({count:,})" for description, count in unused.get(name, {}).items() if count
            )
        for label in LABELS:
            yield from self._format_label_warnings(label)
        for (first, earlier), (second, later) in combinations(self.splits.items(), 2):
            yield from _format_split_overlap(first, earlier, second, later)

    def _format_label_warnings(self, label: str) -> Iterator[str]:
        all_counts: Counter[str] = sum((split.label_counts[label] for split in self.splits.values()), Counter())
        train_counts = self.splits["train"].label_counts[label] if "train" in self.splits else all_counts
        rare = Counter({name: count for name, count in train_counts.items() if count < _RARE_LABEL_THRESHOLD})
        if rare:
            yield f"Rare in {label} (fewer than {_RARE_LABEL_THRESHOLD} examples): {_format_counter(rare)}"
        unseen = Counter({name: count for name, count in all_counts.items() if name not in train_counts})
        if unseen:
            yield f"In {label} but never in train, so always scored as errors: {_format_counter(unseen)}"
        for names in group_similar_names(all_counts):
            yield f"Nearly identical in {label}: " + " and ".join(f"{name!r} ({all_counts[name]:,})" for name in names)


def format_schema_summary(schema: DomainSchema, *, has_output: bool) -> Iterator[str]:
    """Describes the schema's declarations. `has_output` adds that the converted file does not contain them."""
    slots = {name: _describe_slot(slot) for name, slot in schema.slots.items()}
    lines = [f"  language: {schema.language}"] * bool(schema.language)
    lines += [f"  slot {name}: {', '.join(kinds)}" for name, kinds in slots.items() if kinds]
    lines += [f"  {name} requires {', '.join(spec.required)}" for name, spec in schema.intents.items() if spec.required]
    reasons = {name: spec.unavailable_reason for name, spec in schema.intents.items() if spec.unavailable_reason}
    lines += [f"  {name} cannot be called locally: {reason}" for name, reason in reasons.items()]
    lines += [f"  {_format_count(len(schema.synonyms), 'synonym')}"] * bool(schema.synonyms)
    if lines:
        yield "Declared, and no part of a converted copy, so train on the YAML itself:" if has_output else "Declared:"
        yield from lines


def _describe_slot(slot: SlotSpec) -> list[str]:
    collections = {"choice": slot.choices, "known value": slot.lookups, "question": slot.ask}
    properties = [
        slot.json_type if slot.json_type in ("integer", "boolean") else slot.type,
        slot.pattern and "a pattern",
        "multiple" * slot.multiple,
    ]
    return [
        *filter(None, properties),
        *(_format_count(len(items), noun) for noun, items in collections.items() if items),
    ]


def group_similar_names(names: Iterable[str]) -> list[list[str]]:
    """Returns the groups of names that differ only in case, separators or a plural "s"."""
    groups = defaultdict(list)
    for name in names:
        groups[re.sub(r"[\s_.\-]+", "", name.casefold()).removesuffix("s")].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _count_message(message: Message, split: _SplitStatistics) -> str:
    role, text = read_message(message)
    split.role_counts[role] += 1
    split.labelled_counts[SCOPE] += bool(message.get(SCOPE))
    if not _KNOWN_KEYS.issuperset(message):
        split.extra_key_counts.update(str(key) for key in message if key not in _KNOWN_KEYS)
    for label in LABELS:
        if label not in message:
            continue
        split.labelled_counts[label] += 1
        label_value, name_counts = message[label], split.label_counts[label]
        if label in (*HEADS, "values", STATE):
            name_counts.update(as_list(label_value))
        elif label == "slots" and label_value:
            offsets = sorted((span["start"], span["end"]) for span in label_value)
            name_counts.update(span["slot"] for span in label_value)
            split.span_issue_counts.update(
                "overlapping slots" for previous, current in pairwise(offsets) if current[0] < previous[1]
            )
            split.span_issue_counts.update(
                "slots inside a word" for span in offsets if any(is_inside_word(text, offset) for offset in span)
            )
    return normalize_for_comparison(text)


def _format_split_overlap(
    first_name: str, first: _SplitStatistics, second_name: str, second: _SplitStatistics
) -> Iterator[str]:
    conversation_hashes = {texts for _, texts in first.text_hashes}
    message_hashes = {text for texts in conversation_hashes for text in texts}
    duplicate_ids = [name for name, texts in second.text_hashes if texts in conversation_hashes]
    overlapping_count = sum(
        2 * sum(text in message_hashes for text in texts) >= len(texts) for _, texts in second.text_hashes
    )
    if duplicate_ids:
        examples = ", ".join(map(repr, duplicate_ids[:3]))
        count = _format_count(len(duplicate_ids), "conversation")
        yield f"Shared by {first_name} and {second_name}: {count}, such as {examples} in {second_name}"
    if overlapping_count > len(duplicate_ids):
        count = _format_count(overlapping_count, "conversation")
        yield f"Half or more of their messages are in {first_name} too: {count} of {second_name}"


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _format_counter(counts: Counter[str]) -> str:
    listed = ", ".join(f"{name[:60]} {count:,}" for name, count in counts.most_common(_MAX_LISTED_NAMES))
    return listed + (f", and {len(counts) - _MAX_LISTED_NAMES:,} more" if len(counts) > _MAX_LISTED_NAMES else "")
