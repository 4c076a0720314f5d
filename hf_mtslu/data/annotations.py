"""Labelled conversations as typed objects. `from_dict` and `to_dict` convert from and to the public form."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..remote_code.label_config import SCOPE
from ..remote_code.messages import HEADS, LABELLED_BY, STATE, Conversation, Message
from .label_forms import as_list
from .labellers import LABELLERS, MODEL, PERSON, get_labeller


@dataclass(frozen=True, slots=True)
class Label:
    """A class label or a slot's value, which the public form writes as a string or as a list of strings."""

    texts: tuple[str, ...]
    is_list: bool = False  # a list makes a head multi-label, even if it has one item

    @classmethod
    def from_json(cls, label: str | Iterable[str]) -> Self:
        return cls(tuple(as_list(label)), not isinstance(label, str))

    def to_json(self) -> str | list[str]:
        return list(self.texts) if self.is_list else self.text

    @property
    def text(self) -> str:
        """The only text, or the first of a list."""
        return self.texts[0]


class Span(NamedTuple):
    """A range of characters in a message's content."""

    start: int
    end: int  # exclusive
    slot: str = ""  # empty for a keyword
    is_rejected: bool = False  # whether the message negates or corrects the value


type Labels = dict[str, Label]


@dataclass(slots=True)
class AnnotatedMessage:
    """A user's or an assistant's message. A label that is None is unknown, and one that is empty is known to be."""

    role: str
    content: str
    timestamp: str | None = None
    classes: Labels = field(default_factory=dict)  # by head: those of intent, topic, act and requests that are known
    slots: list[Span] | None = None
    keywords: list[Span] | None = None
    values: Labels | None = None  # by slot
    state: Labels | None = None  # by slot: the dialogue state after the message
    is_out_of_scope: bool | None = False
    labeller: str = PERSON
    weight: float = 1.0  # of the labels in the loss
    is_done: bool = False  # whether the program ends the task with this message
    program_values: Labels = field(default_factory=dict)  # what it `sets`; a cleared slot has no texts

    @classmethod
    def from_dict(cls, message: Message) -> Self:
        """Converts a validated message that has a standard role and plain text. The records of `items` are omitted."""
        slots, keywords = message.get("slots"), message.get("keywords")
        return cls(
            message["role"],
            message["content"],
            message.get("timestamp"),
            {head: Label.from_json(message[head]) for head in HEADS if message.get(head) is not None},
            slots and [Span(item["start"], item["end"], item["slot"], bool(item.get("rejected"))) for item in slots],
            keywords and [Span(item["start"], item["end"]) for item in keywords],
            _parse_values(message.get("values")),
            _parse_values(message.get(STATE)),
            bool(message.get(SCOPE)),
            get_labeller(message),
            is_done=message.get("done") is True,
            program_values=_parse_program_values(message.get("sets")),
        )

    def to_dict(self) -> Message:
        fields: dict[str, Any] = {
            "role": self.role,
            "content": self.content,
            "timestamp": self.timestamp,
            **{head: label.to_json() for head, label in self.classes.items()},
            "slots": self.slots and list(map(self._format_span, self.slots)),
            "keywords": self.keywords and list(map(self._format_span, self.keywords)),
            "values": self.values and {slot: value.to_json() for slot, value in self.values.items()},
            STATE: self.state and {slot: value.to_json() for slot, value in self.state.items()},
            "done": self.is_done or None,
            SCOPE: self.is_out_of_scope or None,
            LABELLED_BY: None if self.labeller == PERSON else self.labeller,
        }
        return {key: value for key, value in fields.items() if value is not None}

    def _format_span(self, span: Span) -> dict[str, Any]:
        fields = {"value": self.get_text(span), "start": span.start, "end": span.end}
        return ({"slot": span.slot} if span.slot else {}) | fields | ({"rejected": True} if span.is_rejected else {})

    @property
    def intents(self) -> tuple[str, ...]:
        return self.get_classes("intent")

    @property
    def is_labelled(self) -> bool:
        """Whether any label is known. The out-of-scope flag does not count."""
        return bool(self.classes) or (self.slots, self.keywords, self.values, self.state) != (None,) * 4

    @property
    def has_training_target(self) -> bool:
        return bool(self.is_out_of_scope) or self.is_labelled

    def has_trusted_labels(self, min_labeller: str = MODEL) -> bool:
        """Returns whether it has a target from a labeller that is at least as trusted as `min_labeller`."""
        return self.has_training_target and LABELLERS.index(self.labeller) <= LABELLERS.index(min_labeller)

    def get_classes(self, head: str) -> tuple[str, ...]:
        return self.classes[head].texts if head in self.classes else ()

    def get_text(self, span: Span) -> str:
        return self.content[span.start : span.end]

    def get_slot_texts(self) -> dict[str, list[str]]:
        """Returns the texts of each slot's spans."""
        texts: dict[str, list[str]] = {}
        for span in self.slots or ():
            texts.setdefault(span.slot, []).append(self.get_text(span))
        return texts

    def get_value_pairs(self) -> list[tuple[str, str]]:
        """Returns (slot, value) pairs. A list gives one pair per item."""
        return [(slot, text) for slot, value in (self.values or {}).items() for text in value.texts]

    def get_slot_names(self) -> set[str]:
        """Returns the slots that have a span or a value."""
        return {span.slot for span in self.slots or ()}.union(self.values or ())

    def strip_labels(self) -> Self:
        """Returns a copy with only the role and the content."""
        return type(self)(self.role, self.content)


type Messages = list[AnnotatedMessage]


@dataclass(slots=True)
class AnnotatedConversation:
    messages: Messages
    is_synthetic: bool = False  # composed by training, so it is no evidence of what users say
    is_discovered: bool = False  # its intents are the names of clusters

    @classmethod
    def from_dict(cls, conversation: Conversation) -> Self:
        return cls(list(map(AnnotatedMessage.from_dict, conversation["messages"])), bool(conversation.get("synthetic")))

    @property
    def state_count(self) -> int:
        """The number of messages that have a state label."""
        return sum(message.state is not None for message in self.messages)

    def to_dict(self) -> Conversation:
        messages = [message.to_dict() for message in self.messages]
        return {"messages": messages} | ({"synthetic": True} if self.is_synthetic else {})


type Conversations = list[AnnotatedConversation]


def _parse_values(values: Mapping[str, Any] | None) -> Labels | None:
    if values is None:
        return None
    return {
        slot: Label.from_json(value) for slot, value in values.items() if not (value and isinstance(value[0], dict))
    }


def _parse_program_values(values: object) -> Labels:
    return {
        slot: Label.from_json(map(str, value) if isinstance(value, list) else () if value is None else str(value))
        for slot, value in (values.items() if isinstance(values, dict) else ())
    }


def convert_to_dicts(conversations: Iterable[AnnotatedConversation]) -> list[Conversation]:
    return [conversation.to_dict() for conversation in conversations]


def chain_messages(conversations: Iterable[AnnotatedConversation]) -> Iterator[AnnotatedMessage]:
    return (message for conversation in conversations for message in conversation.messages)


def chain_original_messages(conversations: Iterable[AnnotatedConversation]) -> Iterator[AnnotatedMessage]:
    """Yields the messages of the conversations that are not synthetic."""
    return chain_messages(conversation for conversation in conversations if not conversation.is_synthetic)
