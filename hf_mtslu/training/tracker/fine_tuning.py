"""Fine-tunes the pretrained tracker's network on a user's state labels."""

import logging
import math
import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...data.annotations import Conversations, chain_messages
from ...remote_code.domain_schema import DomainSchema
from ...remote_code.messages import REQUESTS
from ...remote_code.modeling_tracker_network import TrackerNetwork
from ...remote_code.tracker_domain import ExampleLine, PreparedDomain
from ...remote_code.tracker_features import Arrays, TrackerInput, build_features
from ...remote_code.tracker_interpreter import Interpreter
from ...remote_code.tracker_processor import TrackerBackend
from ...remote_code.tracker_text import TokenizedMessage
from ...runtime.schema_loading import PreparedSchema, add_bound_slots
from ..arguments import TrackerTrainingArguments
from .labels import UserAct
from .loop import train_network
from .state_labels import StateLabeller
from .targets import build_targets
from .turns import Turn, replay_dialogue

logger = logging.getLogger(__name__)

MIN_EPOCH_COUNT, MAX_EPOCH_COUNT = 2, 20
EMPTY_ASSISTANT_TURN_RATE = 0.3  # the share that is kept of the assistant's messages with no value
MIN_BOUND_SHARE = 0.01  # of a slot's labelled values; above it, the labels' convention takes "after 5" for a value
TARGET_TURN_COUNT = 25_000  # over all epochs


class DomainSampler:
    """Builds training examples under the user's schema, exactly as prediction does."""

    def __init__(
        self, domain: PreparedDomain, encode: Callable[[str], TokenizedMessage], static_vectors: np.ndarray
    ) -> None:
        self._domain, self._encode, self._static_vectors = domain, encode, static_vectors

    def estimate_size(self, turn: Turn) -> tuple[int, int]:
        slot_count = len(self._domain.slot_names.get(str(turn.state.task), ()))
        return slot_count, sum(len(self._encode(text).token_ids) for text in (turn.message.content, turn.state.prompt))

    def sample_example(self, turn: Turn, rng: random.Random) -> Arrays:
        domain, state, message = self._domain, turn.state, self._encode(turn.message.content)
        names = (
            [*domain.score_intents(message), *turn.message.intents, state.task] if turn.message.role == "user" else []
        )
        intents = [domain.intents[name] for name in dict.fromkeys(names) if name in domain.intents]
        prompt, slots = self._encode(state.prompt) if state.prompt else None, domain.get_task(state.task).slots
        example = TrackerInput(turn.message.role, message, prompt, state, slots, intents, turn.is_new_task)
        features = build_features(example, self._static_vectors)
        return features | build_targets(example, features, turn)


def _add_teacher_labels(turn: Turn, teacher: Interpreter, has_requests: bool) -> Turn:
    """Gives a user's message the pretrained network's act and requests, so that fine-tuning does not erase them."""
    if turn.message.role != "user":
        return turn
    meaning = teacher.interpret_user(turn.message.content, turn.state, lambda: None)
    requests = (
        turn.message.requests if has_requests else tuple(slot for item in meaning.updates for slot in item.requests)
    )
    slotless = [name for name in meaning.requested_intents if all(item.state.task != name for item in meaning.updates)]
    intents = turn.message.intents or tuple(slotless)
    return replace(
        turn, message=replace(turn.message, act=cast(UserAct, meaning.act), requests=requests, intents=intents)
    )


def fine_tune_network(
    network: TrackerNetwork,
    backend: TrackerBackend,
    prepared: PreparedSchema,
    conversations: Conversations,
    arguments: TrackerTrainingArguments,
    epoch_count: int | None,
    checkpoint_path: Path,
) -> tuple[int, dict[str, Any]]:
    """Trains `network`, which starts equal to that of `backend`. Returns the number of epochs, and the value rules."""
    encode = cache(backend.message_encoder.encode)
    schema = DomainSchema.from_json(prepared.value_rules["declarations"])
    domain = PreparedDomain(schema, prepared.value_rules, prepared.examples, backend.create_schema_encoder())
    teacher = Interpreter(domain, encode, backend.run_network, backend.static_vectors, backend.calibration)
    labeller, rng = StateLabeller(domain, encode, teacher), random.Random(arguments.seed)
    has_requests = any(REQUESTS in message.classes for message in chain_messages(conversations))
    turns = [
        _add_teacher_labels(turn, teacher, has_requests)
        for conversation in conversations
        for turn in replay_dialogue(labeller.label_conversation(conversation), rng)
        if (turn.message.role == "user" or turn.message.slots or rng.random() < EMPTY_ASSISTANT_TURN_RATE)
        and len(encode(turn.message.content).token_ids)
    ]
    epoch_count = epoch_count or min(
        max(round(TARGET_TURN_COUNT / max(len(turns), 1)), MIN_EPOCH_COUNT), MAX_EPOCH_COUNT
    )
    logger.info("Fine-tuning the tracker on %s messages for %d epochs.", f"{len(turns):,}", epoch_count)
    arguments = replace(arguments, step_count=math.ceil(epoch_count * len(turns) / arguments.batch_size))
    train_network(network, turns, DomainSampler(domain, encode, backend.static_vectors), arguments, checkpoint_path)
    lines = [
        ExampleLine(turn.message.content, turn.state.task or "", ((label.slot, *label.span),))
        for turn in turns
        for label in turn.message.slots
        if turn.message.role == "user" and label.span
    ]
    return epoch_count, add_bound_slots(prepared.value_rules, lines, encode, MIN_BOUND_SHARE)
