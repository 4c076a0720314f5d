"""The tracker's `TurnProcessor`: message, interpretation, state update, result."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from .dialogue_program import parse_system_action
from .domain_schema import DomainSchema
from .errors import InputError
from .label_config import LabelConfig
from .messages import SYSTEM_ACTION_KEYS, Message
from .state import CLOCK_LAYOUT, ConversationClock, StateEnvelope
from .tracker_calibration import Calibration
from .tracker_domain import ExampleVectors, PreparedDomain, create_dialogue_state
from .tracker_interpreter import Interpreter, RunNetwork
from .tracker_results import format_assistant_message, format_state, format_user_message
from .tracker_schema import SchemaEncoder
from .tracker_state import DialogueState
from .tracker_storage import PAYLOAD_MAGIC, deserialize_state, serialize_state
from .tracker_text import MessageEncoder
from .tracker_updating import StateTracker
from .tracker_values import GetTime
from .turn_processor import PendingConversation, PredictionOptions

EXAMPLES_FILE, ENCODER_GRAPH_FILE = "examples.safetensors", "encoder.onnx"


def hash_weights(weights: Mapping[str, np.ndarray]) -> str:
    """Returns a digest of all but the frozen encoder's weights, in the half precision in which they are stored."""
    digest = hashlib.sha256()
    for name in sorted(weights):
        if not name.startswith("encoder."):
            digest.update(weights[name].astype(np.float16).tobytes())
    return digest.hexdigest()


class TrackerBackend(NamedTuple):
    """The pretrained parts, on either runtime. They are the same for every schema."""

    message_encoder: MessageEncoder
    run_network: RunNetwork
    static_vectors: np.ndarray
    calibration: Calibration
    weights_digest: str

    def create_schema_encoder(self) -> SchemaEncoder:
        return SchemaEncoder(self.message_encoder.encode, self.static_vectors, self.message_encoder.vocabulary)


class ConversationState(NamedTuple):
    dialogue: DialogueState
    clock: ConversationClock


class TrackerProcessor:
    def __init__(
        self,
        schema: LabelConfig,
        value_rules: dict[str, Any],
        examples: ExampleVectors,
        backend: TrackerBackend,
    ) -> None:
        """`value_rules` is the content of values.json, whose `declarations` are a result of `assign_slots`."""
        self.schema, self.value_rules = schema, value_rules
        content = [backend.weights_digest, value_rules, hash_weights(examples)]
        self.fingerprint = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]
        self.declarations = DomainSchema.from_json(value_rules["declarations"])
        domain = PreparedDomain(self.declarations, value_rules, examples, backend.create_schema_encoder())
        self._interpreter = Interpreter(
            domain, backend.message_encoder.encode, backend.run_network, backend.static_vectors, backend.calibration
        )
        self._tracker, self._initial_state = (
            StateTracker(domain, backend.calibration),
            create_dialogue_state(domain.schema),
        )
        self._state_slots = {
            name: [*intent.required, *intent.optional, *intent.sets]
            for name, intent in self.declarations.intents.items()
        }
        self._settable_slots = {slot for slots in self._state_slots.values() for slot in slots}
        self._askable_slots = self._settable_slots.union(*domain.slot_names.values())

    def create_state(self) -> ConversationState:
        return ConversationState(self._initial_state, ConversationClock())

    def process_message(
        self, role: str, result: Message, state: ConversationState, options: PredictionOptions
    ) -> ConversationState:
        dialogue, has_program_keys = state.dialogue, any(result.get(key) is not None for key in SYSTEM_ACTION_KEYS)
        program = parse_system_action(result, dialogue.message_count, self._settable_slots, self._askable_slots)
        get_time = cache(partial(state.clock.get_reference_time, dict(result), options.clock))
        if role == "user":
            dialogue = self._process_user(result, dialogue, get_time, options)
        elif role == "assistant":
            dialogue = self._process_assistant(result, dialogue, get_time)
        if has_program_keys:
            dialogue = self._tracker.apply_program(dialogue, program)
            if role != "user" and (program.asks is not None or role != "assistant"):
                result["requests"] = program.asks or []
        if has_program_keys or role in ("user", "assistant"):
            result |= format_state(dialogue, self._tracker.list_missing_slots(dialogue), options)
        return ConversationState(dialogue.count_message(), state.clock.observe_message(result))

    def _process_user(
        self, result: Message, dialogue: DialogueState, get_time: GetTime, options: PredictionOptions
    ) -> DialogueState:
        text = result["content"]
        meaning = self._interpreter.interpret_user(text, dialogue, get_time)
        update = self._tracker.apply_user_message(dialogue, meaning, _find_timezone(get_time))
        result |= format_user_message(
            text, meaning, dialogue.task, update, self.schema.scope_threshold or 0, options.top_k
        )
        return update.state.clear_prompt() if text.strip() else dialogue

    def _process_assistant(self, result: Message, dialogue: DialogueState, get_time: GetTime) -> DialogueState:
        text = result["content"]
        meaning = self._interpreter.interpret_assistant(text, dialogue, get_time)
        result |= format_assistant_message(text, meaning)
        if text.strip():
            dialogue = self._tracker.apply_assistant_message(dialogue, text, meaning)
        for name, arguments in _list_tool_calls(result):
            dialogue = self._tracker.apply_tool_call(dialogue, name, arguments)
        return dialogue

    def predict_batch(self, conversations: list[PendingConversation], options: PredictionOptions) -> None:
        for conversation in conversations:
            state = self.create_state()
            for role, result in conversation:
                state = self.process_message(role, result, state, options)

    def pack_state(self, state: ConversationState) -> bytes:
        return StateEnvelope(self.fingerprint, state.clock.to_bytes() + serialize_state(state.dialogue)).to_bytes()

    def unpack_state(self, data: object) -> ConversationState:
        """Opens the state of any model of this family: the tasks and slots that this schema has carry over."""
        envelope = StateEnvelope.from_bytes(data)
        payload = envelope.payload[CLOCK_LAYOUT.size :]
        if not payload.startswith(PAYLOAD_MAGIC):
            envelope.check_fingerprint(self.fingerprint)
        dialogue = deserialize_state(payload, self._state_slots)
        if (dialogue.kept_values is None) != (self._initial_state.kept_values is None):
            dialogue = replace(dialogue, kept_values=self._initial_state.kept_values)
        return ConversationState(dialogue, ConversationClock.from_bytes(envelope.payload))


def _find_timezone(get_time: GetTime) -> Any:
    """An unreadable timestamp is an error only in a message whose values need it."""
    try:
        time = get_time()
    except InputError:
        return None
    return time.tzinfo if isinstance(time, datetime) else None


def _list_tool_calls(message: Message) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the name and arguments of each well-formed call in an assistant's `tool_calls`."""
    calls = message.get("tool_calls")
    for call in calls if isinstance(calls, list) else ():
        function = call.get("function", call) if isinstance(call, dict) else None
        if isinstance(function, dict) and isinstance(function.get("name"), str):
            arguments = function.get("arguments")
            try:
                arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
            except (ValueError, RecursionError):
                continue
            yield function["name"], arguments if isinstance(arguments, dict) else {}
