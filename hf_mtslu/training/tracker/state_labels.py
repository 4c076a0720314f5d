"""Derives the tracker's labels from conversations that have only the state after each user message."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from ...data.annotations import AnnotatedConversation, AnnotatedMessage, Conversations, Labels
from ...remote_code.domain_schema import DomainSchema, SlotSpec
from ...remote_code.messages import REQUESTS
from ...remote_code.state import ConversationClock
from ...remote_code.tracker_domain import PreparedDomain, create_dialogue_state
from ...remote_code.tracker_interpreter import Interpreter
from ...remote_code.tracker_schema import EncodedSlot
from ...remote_code.tracker_state import DONTCARE, DialogueState
from ...remote_code.tracker_text import TokenizedMessage
from ...remote_code.tracker_values import GetTime, SpanContext
from .corpora import find_span
from .labels import AssistantAct, LabelledDialogue, LabelledMessage, SlotLabel

MIN_CONVERSATION_COUNT = 3  # a value that fewer conversations have is not stored in the checkpoint
MAX_CHOICE_COUNT = 12
MIN_COVERAGE = 0.97  # of a slot's labels, by its choices or by its type's format
MAX_OFFER_AGE = 10  # in messages
_POLAR_VALUES = {"true", "false", "yes", "no"}  # no message spells these, so even one is a choice
_VALUE_FORMATS = {"date": r"\d{4}-\d\d-\d\d", "time": r"\d\d:\d\d", "number": r"-?\d+(\.\d+)?"}


def _get_texts(labels: Labels | None, slot: str) -> tuple[str, ...]:
    return labels[slot].texts if labels and slot in labels else ()


def _infer_slot(counts: Counter[str]) -> SlotSpec:
    """`counts` has the number of conversations for each value."""
    for kind, pattern in _VALUE_FORMATS.items():
        if (
            counts
            and sum(counts[value] for value in counts if re.fullmatch(pattern, value)) >= MIN_COVERAGE * counts.total()
        ):
            return SlotSpec(kind)
    if counts and {value.lower() for value in counts} <= _POLAR_VALUES:
        return SlotSpec(choices={value: [] for value in sorted(counts)})
    common = sorted(value for value, count in counts.items() if count >= MIN_CONVERSATION_COUNT)
    if 1 < len(common) <= MAX_CHOICE_COUNT and sum(map(counts.__getitem__, common)) >= MIN_COVERAGE * counts.total():
        return SlotSpec(choices={value: [] for value in common})
    return SlotSpec(lookups=common)


def add_labelled_slots(schema: DomainSchema, conversations: Conversations) -> DomainSchema:
    """Returns `schema` with every slot that the labels name. What it does not declare is inferred from the values.

    A list holds the spellings of one value, unless `schema` declares the slot as `multiple`.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for conversation in conversations:
        values: dict[str, set[str]] = defaultdict(set)
        for message in conversation.messages:
            values |= {slot: values[slot] for slot in message.get_classes(REQUESTS)}
            for slot, value in (message.state or {}).items():
                is_list = schema.slots.get(slot, SlotSpec()).multiple
                values[slot].update(value.texts[: None if is_list else 1])
        for slot, found in values.items():
            counts[slot].update(found - {DONTCARE})
    slots = dict(schema.slots)
    for name in sorted(counts):
        declared = slots.get(name, SlotSpec())
        if not (declared.type or declared.choices or declared.pattern or declared.items):
            slots[name] = _infer_slot(counts[name]).merged(declared)
    return replace(schema, slots=slots)


def _is_changed(slot: EncodedSlot, state: Labels, previous_state: Labels) -> bool:
    """A label that gains a spelling keeps its value."""
    texts, previous = _get_texts(state, slot.name), _get_texts(previous_state, slot.name)
    return texts != previous and (slot.spec.multiple or set(texts).isdisjoint(previous))


class StateLabeller:
    """Explains each change of a labelled state by a span, an offer or another slot's value."""

    def __init__(self, domain: PreparedDomain, encode: Callable[[str], TokenizedMessage], teacher: Interpreter) -> None:
        """`teacher` labels the assistant's messages."""
        self._domain, self._encode, self._teacher = domain, encode, teacher

    def label_conversation(self, conversation: AnnotatedConversation) -> LabelledDialogue:
        labelled: list[LabelledMessage] = []
        clock, task = ConversationClock(), create_dialogue_state(self._domain.schema).task
        previous: Labels = {}
        for message in conversation.messages:
            timed = {"timestamp": message.timestamp}
            get_time, clock = partial(clock.get_reference_time, timed, None), clock.observe_message(timed)
            if message.role == "assistant":
                labelled.append(self._label_assistant(message, task, get_time))
                previous = {} if message.is_done else previous | message.program_values
                task = create_dialogue_state(self._domain.schema).task if message.is_done else task
                continue
            if (state := message.state) is None:
                break  # later changes could not be attributed to a message
            next_task = self._find_task(message.intents, state, previous, task)
            intents = (next_task,) if next_task and next_task != task else ()
            previous, task = {} if intents and not self._domain.schema.accumulates_state else previous, next_task
            slots = [slot for slot in self._domain.get_task(task).slots if _is_changed(slot, state, previous)]
            context = SpanContext(self._encode(message.content), get_time)
            labels = [item for slot in slots for item in self._label_change(task, slot, message, context, labelled)]
            requests = message.get_classes(REQUESTS)
            labelled.append(LabelledMessage("user", message.content, None, intents, tuple(labels), requests))
            previous = state
        return LabelledDialogue("user data", self._domain.schema, tuple(labelled))

    def _find_task(self, intents: tuple[str, ...], state: Labels, previous: Labels, task: str | None) -> str | None:
        slot_names = self._domain.slot_names
        if len(intents) == 1 and slot_names.get(intents[0]):
            return intents[0]
        changed = {slot for slot, value in state.items() if value != previous.get(slot)}
        tasks = [name for name in (task, *slot_names) if name is not None and changed <= set(slot_names[name])]
        return tasks[0] if changed and tasks else task

    def _label_assistant(self, message: AnnotatedMessage, task: str | None, get_time: GetTime) -> LabelledMessage:
        meaning = self._teacher.interpret_assistant(message.content, DialogueState(task), get_time)
        labels = [SlotLabel(item.slot, "set", item.span, item.value.text) for item in meaning.matches if item.value]
        if message.slots is not None:
            values = dict(message.get_value_pairs())
            labels = [
                SlotLabel(span.slot, "set", (span.start, span.end), values.get(span.slot)) for span in message.slots
            ]
        requests, act = message.get_classes(REQUESTS) or tuple(meaning.requests), cast(AssistantAct, meaning.act)
        return LabelledMessage("assistant", message.content, act, (), tuple(labels), requests, message.is_done)

    def _find_value(
        self, task: str | None, slot: EncodedSlot, spellings: list[str], context: SpanContext
    ) -> tuple[int, int] | None:
        """Returns a span that is one of `spellings`, or that the slot normalizes to one."""
        text, normalizer = context.message.text, self._domain.get_task(task).normalizer
        spans = [entity[:2] for entity in context.message.entities if slot.spec.type in entity.types]
        spans += [match[:2] for match in slot.find_listed(context.message)]
        for span in sorted(spans, key=lambda item: item[0] - item[1]):
            found = normalizer.normalize_span(slot.name, *span, context)
            if found and found.text.casefold() in map(str.casefold, spellings):
                return span
        return find_span(text, spellings)

    def _label_change(
        self,
        task: str | None,
        slot: EncodedSlot,
        message: AnnotatedMessage,
        context: SpanContext,
        history: list[LabelledMessage],
    ) -> list[SlotLabel]:
        """Returns the user's labels. If the assistant gave the value, its message in `history` is relabelled."""
        spellings = list(_get_texts(message.state, slot.name))
        if spellings in ([], [DONTCARE]):
            return [SlotLabel(slot.name, "dontcare" if spellings else "clear")]
        annotated = [(span.start, span.end) for span in message.slots or () if span.slot == slot.name]
        if slot.spec.multiple:
            return [
                SlotLabel(slot.name, "set", self._find_value(task, slot, [item], context), item) for item in spellings
            ]
        value = spellings[0]
        if span := self._find_value(task, slot, spellings, context) or next(iter(annotated), None):
            return [SlotLabel(slot.name, "set", span, value)]
        # The assistant may well have repeated a value that is copied from another slot, without offering it.
        is_copy = any(value in label.texts for name, label in (message.state or {}).items() if name != slot.name)
        for index in reversed(range(len(history))[-MAX_OFFER_AGE:]) if not is_copy else ():
            earlier = history[index]
            offer = context._replace(message=self._encode(earlier.content))
            if earlier.role == "assistant" and (span := self._find_value(task, slot, spellings, offer)):
                kept = [label for label in earlier.slots if label.slot != slot.name]
                history[index] = replace(earlier, slots=(*kept, SlotLabel(slot.name, "set", span, value)))
                return [SlotLabel(slot.name, "accept", None, value)]
        return [SlotLabel(slot.name, "set", None, value)]
