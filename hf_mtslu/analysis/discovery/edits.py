"""Applies a user's edits of a discovered schema to the labelled logs.

The schema's examples are masked messages of the logs. The intent that now holds a cluster's examples replaces the
cluster's name.
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ...data.conversations import normalize_for_comparison
from ...data.source import Source
from ...remote_code.label_config import SCOPE
from ...remote_code.messages import Conversation, Message, get_message_text, iter_messages
from ...reports.masking import Masker
from ..transcripts import strip_transcription_tags

logger = logging.getLogger(__name__)

DISCOVERED_KEY = "discovered"  # the key that marks a conversation whose intents are cluster names
# One or two examples that were moved out of a deleted cluster do not move the rest of it.
_MIN_MOVED_EXAMPLE_COUNT = 3
# A placeholder or the ellipsis of a truncated example is a wildcard.
_split_at_wildcards = re.compile(r"\[(?:address|code|date|email|name|number|secret|url|word)\]|…$").split
_ANCHOR_LENGTH = 6
MAX_EXAMPLE_LENGTH = 300


class _ExampleIndex:
    """Finds the schema example that a message was masked to."""

    def __init__(self, examples: Iterable[Message]) -> None:
        self._exact: dict[str, tuple[str, str]] = {}
        # Examples with wildcards, by the index of their first or last literal segment and that segment's edge.
        self._templates: defaultdict[tuple[int, str], list[tuple[list[str], str]]] = defaultdict(list)
        for example in examples:
            if isinstance(intent := SCOPE if example.get(SCOPE) else example.get("intent"), str):
                segments = [
                    normalize_for_comparison(segment) for segment in _split_at_wildcards(get_message_text(example))
                ]
                if len(segments) == 1:
                    self._exact[segments[0]] = segments[0], intent
                elif any(segments):
                    key = (0, segments[0][:_ANCHOR_LENGTH]) if segments[0] else (-1, segments[-1][-_ANCHOR_LENGTH:])
                    self._templates[key].append((segments, intent))

    def find_example(self, message: Message) -> tuple[str, str] | None:
        """Returns the matching example's normalized text and its intent."""
        speech = strip_transcription_tags(get_message_text(message))
        text = normalize_for_comparison(speech)
        if text in self._exact:
            return self._exact[text]
        keys = [(0, text[:length]) for length in range(1, _ANCHOR_LENGTH + 1)]
        keys += [(-1, text[len(text) - length :]) for length in range(_ANCHOR_LENGTH + 1)]
        matches = [
            ("*".join(segments), intent)
            for key in keys
            for segments, intent in self._templates.get(key, ())
            if _matches_template(text, segments)
        ]
        if not matches:
            return None
        template, intent = max(matches, key=lambda match: len(match[0]))
        # A wildcard stands only for maskable text. A masker with no observations masks at least what discovery did.
        unmasked = "".join(_split_at_wildcards(Masker().mask_text(speech, MAX_EXAMPLE_LENGTH)))
        return (template, intent) if len(normalize_for_comparison(unmasked)) <= len(template.replace("*", "")) else None


def _matches_template(text: str, segments: list[str]) -> bool:
    if not (text.startswith(segments[0]) and text.endswith(segments[-1])):
        return False
    position = 0
    for segment in segments:
        if (position := text.find(segment, position)) < 0:
            return False
        position += len(segment)
    return True


class SchemaEdits:
    """Maps the intents of discovered conversations to those of an edited schema."""

    def __init__(self, examples: Iterable[Conversation], declared: set[str], logs: Iterable[Conversation]) -> None:
        """`examples` and `declared` are the schema's example lines and intent names."""
        messages = list(iter_messages(examples))
        self._index = _ExampleIndex(messages)
        self._topics = {
            message["intent"]: message["topic"]
            for message in messages
            if isinstance(message.get("intent"), str) and message.get("topic")
        }
        matched_examples: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for message in iter_messages(conversation for conversation in logs if conversation.get(DISCOVERED_KEY)):
            if isinstance(name := message.get("intent"), str):
                matched_examples[name].update(filter(None, [self._index.find_example(message)]))
        self.new_names = {
            name: _resolve_name(name, Counter(intent for _, intent in sorted(matches)), declared)
            for name, matches in matched_examples.items()
        }
        # If nothing matches, the schema was not discovered in these logs.
        self.is_applicable = any(self.new_names.values())
        for name, new_name in self.new_names.items() if self.is_applicable else ():
            if new_name != name:
                change = f"now {new_name}" if new_name else "deleted"
                logger.info("Following the schema, the discovered intent %s is %s.", name, change)

    def apply(self, conversation: Conversation) -> Conversation:
        if not (self.is_applicable and conversation.get(DISCOVERED_KEY)):
            return conversation
        return {**conversation, "messages": list(map(self._relabel_message, conversation["messages"]))}

    def add_topics(self, conversation: Conversation) -> Conversation:
        """Gives each message that has no topic the one that the schema has for its intent."""
        messages = [
            message | {"topic": self._topics[intent]}
            if isinstance(intent := message.get("intent"), str) and intent in self._topics and not message.get("topic")
            else message
            for message in conversation["messages"]
        ]
        return {**conversation, "messages": messages}

    def _relabel_message(self, message: Message) -> Message:
        if not isinstance(name := message.get("intent"), str):
            return message
        example = self._index.find_example(message)
        intent = example[1] if example else self.new_names[name]
        unlabelled = {key: value for key, value in message.items() if key != "intent"}
        return unlabelled | ({SCOPE: True} if intent == SCOPE else {"intent": intent} if intent else {})


def is_example_line(conversation: Conversation) -> bool:
    """Returns whether `conversation` has the form of a schema's example: one labelled message, and no id."""
    if len(conversation["messages"]) != 1 or conversation.get(DISCOVERED_KEY) or conversation.get("id") is not None:
        return False
    return any(conversation["messages"][0].get(key) for key in ("intent", "topic", SCOPE))


def read_with_edits(sources: Sequence[Source]) -> list[list[Conversation]]:
    """Returns each source's train split, with discovered intents mapped to the schemas among `sources`."""
    splits = [list(source.read("train")) for source in sources]
    examples = [
        conversation
        for source, split in zip(sources, splits, strict=True)
        if source.declarations.intents
        for conversation in split
        if not conversation.get(DISCOVERED_KEY)
    ]
    if not (examples and any(conversation.get(DISCOVERED_KEY) for split in splits for conversation in split)):
        return splits
    declared = {name for source in sources for name in source.declarations.intents}
    return [list(map(SchemaEdits(examples, declared, split).apply, split)) for split in splits]


def _resolve_name(name: str, example_counts: Counter[str], declared: set[str]) -> str | None:
    """Returns the new intent of the cluster `name`. `example_counts` counts its examples under each intent."""
    for intent, count in example_counts.most_common(1):
        if count >= _MIN_MOVED_EXAMPLE_COUNT or intent == name:
            return intent
    return name if name in declared else None
