"""Converts a language model's response to labels, and drops those that the schema or the text does not support."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ...data.tables.cells import is_inside_word
from ...remote_code.label_config import SCOPE
from ...remote_code.messages import REQUESTS, STATE, Message
from ..label_set import LabelSet
from .prompt import Segment
from .value_validator import ValueValidator

_MAX_DECODE_ATTEMPTS = 1000  # per response
_LABEL_KEYS = {SCOPE, "intent", "topic", "slots", STATE, REQUESTS}
# Keys of the `dropped` counter.
_NOT_IN_TEXT, _INVALID_VALUE = "values that are not in the text", "values that do not fit their slot"


class _SlotProposal(NamedTuple):
    slot: str
    text: str
    value: str | None
    is_rejected: bool


def extract_entries(response: str, segment: Segment) -> dict[int, dict[str, Any]]:
    """Returns the JSON object that `response` has for each target message, by message number.

    Reasoning, a code fence or prose may surround the JSON. A truncated response yields its complete objects.
    """
    response = response if response.lstrip().startswith("{") else response.rpartition("</think>")[2]
    entries: dict[str, dict[str, Any]] = {}
    for match in islice(re.finditer(r'\{\s*"', response), _MAX_DECODE_ATTEMPTS):
        with suppress(ValueError, RecursionError):
            entry = json.JSONDecoder().raw_decode(response, match.start())[0]
            if entry.keys() & _LABEL_KEYS:
                entries.setdefault(str(entry.get("message")), entry)
    return {number: entries[str(number)] for number in segment.targets if str(number) in entries}


class ResponseParser:
    """Validates responses against a label set. `dropped` counts the discarded items by reason."""

    def __init__(self, label_set: LabelSet) -> None:
        self._domain, self._multi_intent = label_set.domain, label_set.multi_intent
        self._validator = ValueValidator(label_set.domain)
        self.dropped: Counter[str] = Counter()

    def parse_labels(self, response: str, segment: Segment) -> dict[int, Message]:
        """Returns the labels of each target message, by its index in the conversation."""
        entries = extract_entries(response, segment)
        self.dropped["messages that got no answer"] += len(segment.targets) - len(entries)
        return {segment.targets[number]: self._parse_entry(entry, number, segment) for number, entry in entries.items()}

    def _parse_entry(self, entry: dict[str, Any], number: int, segment: Segment) -> Message:
        if entry.get(SCOPE) is True:
            return {SCOPE: True}
        labels = self._parse_class_label(entry, "intent", self._domain.intents)
        labels |= self._parse_class_label(entry, "topic", self._domain.topics)
        if self._domain.slots:
            if isinstance(entry.get("slots"), list):
                labels |= self._parse_slots(entry["slots"], segment.messages[number])
            # The dialogue state is known only if the segment starts at the first message.
            if isinstance(entry.get(STATE), list) and 1 in segment.messages:
                labels[STATE] = self._parse_state(entry[STATE], [segment.messages[n + 1] for n in range(number)])
            if isinstance(entry.get(REQUESTS), list):
                names = [self._match_name(name, self._domain.slots, "slots") for name in entry[REQUESTS]]
                labels |= {REQUESTS: list(dict.fromkeys(names))} if all(names) else {}
        return labels | {SCOPE: False} if labels else {}

    def _parse_class_label(self, entry: dict[str, Any], head: str, known_names: Collection[str]) -> Message:
        label = entry.get(head) if known_names else None
        proposed = label if isinstance(label, list) else [label]
        names = [self._match_name(name, known_names, f"{head}s") for name in proposed if name]
        # Keeping part of a list would make the dropped name a negative example.
        if not (names and all(names)):
            return {}
        if head == "intent" and self._multi_intent:
            return {head: list(dict.fromkeys(names))}
        if len(set(names)) == 1:
            return {head: names[0]}
        self.dropped[f"lists of {head}s where a message has one"] += 1
        return {}

    def _match_name(self, proposed: object, known_names: Collection[str], kind: str) -> str | None:
        """Returns the one known name that equals `proposed`, ignoring case if there is no exact match."""
        if isinstance(proposed, str) and proposed in known_names:
            return proposed
        matches = [name for name in known_names if name.casefold() == str(proposed).strip().casefold()]
        self.dropped[f"{kind} that are not in the schema"] += len(matches) != 1
        return matches[0] if len(matches) == 1 else None

    def _parse_proposals(self, items: list[Any]) -> Iterator[_SlotProposal]:
        objects = [item for item in items if isinstance(item, dict)]
        self.dropped["slots that are not in the schema"] += len(items) - len(objects)
        for item in objects:
            if slot := self._match_name(item.get("slot"), self._domain.slots, "slots"):
                text, value = (_format_scalar(item.get(key)) for key in ("text", "value"))
                yield _SlotProposal(slot, text, value or None, item.get("rejected") is True)

    def _parse_slots(self, items: list[Any], message: dict[str, Any]) -> Message:
        spans: list[Message] = []
        values, text, has_all_values = [], message["text"], True
        for slot, quoted_text, proposed, is_rejected in self._parse_proposals(items):
            offsets = _find_span(quoted_text, text, spans) if quoted_text else None
            if quoted_text and offsets is None:
                self.dropped[_NOT_IN_TEXT] += 1
                continue
            span_text = text[slice(*offsets)] if offsets else ""
            value = self._validator.resolve_value(slot, span_text, proposed, message.get("timestamp"))
            if value is None and not (span_text and self._validator.is_valid_span(slot, span_text)):
                self.dropped[_INVALID_VALUE] += 1
                continue
            if offsets and value != "dontcare":
                span = {"slot": slot, "value": span_text, "start": offsets[0], "end": offsets[1]}
                spans.append(span | {"rejected": True} if is_rejected else span)
            if not is_rejected:
                has_all_values &= value is not None
                values += [(slot, value)] if value is not None else []
        labels: Message = {"slots": sorted(spans, key=lambda span: span["start"])}
        # Incomplete values would label the remaining span as setting nothing.
        return labels | {"values": self._group_values(values)} if has_all_values else labels

    def _parse_state(self, items: list[Any], messages: list[dict[str, Any]]) -> dict[str, Any]:
        values = []
        for slot, quoted_text, proposed, _ in self._parse_proposals(items):
            candidates = ((item, _find_span(quoted_text, item["text"], [])) for item in messages[::-1] if quoted_text)
            source, offsets = next((pair for pair in candidates if pair[1]), (messages[-1], None))
            if quoted_text and not offsets:
                self.dropped[_NOT_IN_TEXT] += 1
                continue
            span_text = source["text"][slice(*offsets)] if offsets else ""
            if (value := self._validator.resolve_value(slot, span_text, proposed, source.get("timestamp"))) is None:
                self.dropped[_INVALID_VALUE] += 1
            else:
                values.append((slot, value))
        return self._group_values(values)

    def _group_values(self, values: list[tuple[str, str]]) -> dict[str, Any]:
        """Maps a `multiple` slot to the list of its distinct values, and any other slot to its last value."""
        grouped: dict[str, Any] = {}
        for slot, value in values:
            is_list = self._domain.slots[slot].multiple
            grouped[slot] = list(dict.fromkeys([*grouped.get(slot, ()), value])) if is_list else value
        return grouped


def _format_scalar(value: object) -> str:
    return str(value).strip() if type(value) in (str, int, float) else ""


def _find_span(phrase: str, text: str, spans: list[Message]) -> tuple[int, int] | None:
    """Returns the offsets of `phrase` in `text`, at word boundaries and overlapping none of `spans`.

    Of several occurrences, the first after the last of `spans` is preferred, and then an exact match.
    """
    pattern = r"\s++".join(re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    previous_end = spans[-1]["end"] if spans else 0
    candidates = [
        (match.start() < previous_end, match[0] != phrase, *match.span())
        for match in re.finditer(pattern, text, re.IGNORECASE)
        if not any(is_inside_word(text, offset) for offset in match.span())
        and not any(span["start"] < match.end() and match.start() < span["end"] for span in spans)
    ]
    return min(candidates)[2:] if candidates else None
