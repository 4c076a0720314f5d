"""A schema prepared for the tracker: which intents are tasks, their slots, and the vectors of its example lines."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .domain_schema import DomainSchema, IntentSpec
from .tracker_schema import MAX_INTENT_COUNT, EncodedIntent, EncodedSlot, SchemaEncoder, SpanExample, list_task_slots
from .tracker_state import IMPLICIT_TASK, DialogueState
from .tracker_text import TokenizedMessage
from .tracker_values import SlotNormalizer

MAX_SPAN_EXAMPLE_COUNT = 16  # per slot
RIDGE_PENALTY = 0.1
MAX_RIDGE_EXAMPLE_COUNT = 5000  # solving is cubic in the examples

ExampleVectors = dict[str, np.ndarray]  # keyed by the JSON of ["intent", name], ["slot", name] or ["ridge"]


class ExampleLine(NamedTuple):
    """A request for `intent`. `spans` has the slot, the start and the end of each marked value."""

    text: str
    intent: str
    spans: tuple[tuple[str, int, int], ...] = ()


class Task(NamedTuple):
    slots: tuple[EncodedSlot, ...]
    normalizer: SlotNormalizer


def assign_slots(schema: DomainSchema, examples: Iterable[ExampleLine]) -> DomainSchema:
    """Returns `schema` with every intent of `examples`, and with every slot listed under an intent.

    An example adds the slots that it marks to its intent, unless that intent lists none and another lists the slot, as
    with Rasa's `inform`. A slot that is still unlisted belongs to every task.
    """
    listed = {slot for intent in schema.intents.values() for slot in (*intent.required, *intent.optional)}
    intents = dict(schema.intents)
    for _, name, spans in examples:
        declared = schema.intents.get(name, IntentSpec())
        marked = [slot for slot, _, _ in spans if not schema.get_slot(name, slot.partition(".")[0]).items]
        added = [slot for slot in marked if declared.required or declared.optional or slot not in listed]
        intents[name] = intents.get(name, declared).merged(IntentSpec(optional=list(dict.fromkeys(added))))
    tasks = [name for name, intent in intents.items() if intent.required or intent.optional]
    assigned = {slot for intent in intents.values() for slot in (*intent.required, *intent.optional, *intent.sets)}
    if unassigned := [slot for slot in schema.slots if slot not in assigned]:
        for name in tasks or list(intents) or [IMPLICIT_TASK]:
            intents[name] = intents.get(name, IntentSpec()).merged(IntentSpec(optional=unassigned))
    return replace(schema, intents=intents)


def create_dialogue_state(schema: DomainSchema) -> DialogueState:
    task = IMPLICIT_TASK if IMPLICIT_TASK in schema.intents else None
    return DialogueState(task, kept_values={} if schema.accumulates_state else None)


def _compute_kernel(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.exp(2 * left @ right.T - 2)


def encode_examples(
    schema: DomainSchema,
    examples: Iterable[ExampleLine],
    encode: Callable[[str], TokenizedMessage],
    encoder: SchemaEncoder,
) -> ExampleVectors:
    """Returns all that prediction needs of the example lines, so that a checkpoint holds none of their text."""
    sentences: dict[str, list[np.ndarray]] = {name: [] for name in schema.intents}
    spans: dict[str, list[SpanExample]] = defaultdict(list)
    for example in examples:
        message = encode(example.text)
        sentences[example.intent].append(message.sentence_vector)
        if message.carrier_phrase != message.read_text:
            sentences[example.intent].append(encode(message.carrier_phrase).sentence_vector)
        for slot, start, end in example.spans:
            if len(spans[slot]) < MAX_SPAN_EXAMPLE_COUNT:
                spans[slot].append((message, start, end))
    vectors = {json.dumps(["intent", name]): np.array(rows) for name, rows in sentences.items() if rows}
    vectors |= {json.dumps(["slot", name]): encoder.encode_span_examples(items) for name, items in spans.items()}
    return {key: array.astype(np.float16) for key, array in vectors.items()}


class PreparedDomain:
    """Encodes the intents at once, and a task's slots when the task is first needed."""

    def __init__(
        self, schema: DomainSchema, value_rules: dict[str, Any], examples: ExampleVectors, encoder: SchemaEncoder
    ) -> None:
        self.schema, self._value_rules, self._examples, self._encoder = schema, value_rules, examples, encoder
        self.slot_names = {name: [slot for slot, _, _ in list_task_slots(schema, name)] for name in schema.intents}
        self.intents = {
            name: encoder.encode_intent(name, spec.description, bool(self.slot_names[name]), self._get_vectors(name))
            for name, spec in schema.intents.items()
            if name != IMPLICIT_TASK
        }
        self.get_task = lru_cache(maxsize=None)(self._prepare_task)
        self._fit_ridge(list(self.intents.values()))

    def _get_vectors(self, intent: str) -> np.ndarray | None:
        vectors = self._examples.get(json.dumps(["intent", intent]))
        return None if vectors is None else vectors.astype(np.float32)

    def _fit_ridge(self, intents: list[EncodedIntent]) -> None:
        """Fits kernel ridge regression from each intent's definition and examples to the intent."""
        limit = max(MAX_RIDGE_EXAMPLE_COUNT // max(len(intents), 1), 1)
        groups = [np.vstack([intent.sentence_vector, intent.example_vectors])[:limit] for intent in intents]
        self._support = np.vstack(groups) if groups else np.zeros((0, 1), np.float32)
        targets = np.repeat(np.eye(len(groups), dtype=np.float32), list(map(len, groups)), 0)
        kernel = _compute_kernel(self._support, self._support)
        self._weights = np.linalg.solve(kernel + RIDGE_PENALTY * np.eye(len(kernel), dtype=np.float32), targets)

    def score_intents(self, message: TokenizedMessage) -> dict[str, float]:
        """Returns the regression's score of the best MAX_INTENT_COUNT intents, in descending order."""
        if not self.intents:
            return {}
        scores, names = _compute_kernel(message.sentence_vector, self._support) @ self._weights, list(self.intents)
        return {names[index]: float(scores[index]) for index in np.argsort(-scores, kind="stable")[:MAX_INTENT_COUNT]}

    def _prepare_task(self, task: str | None) -> Task:
        empty = self._encoder.encode_span_examples(())
        slots = tuple(
            self._encoder.encode_slot(name, spec, is_required, self._examples.get(json.dumps(["slot", name]), empty))
            for name, spec, is_required in list_task_slots(self.schema, task)
        )
        return Task(slots, SlotNormalizer({slot.name: slot.spec for slot in slots}, self._value_rules))
