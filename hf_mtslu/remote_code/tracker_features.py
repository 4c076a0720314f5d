"""The inputs of the tracker's network for one message. Training and both runtimes share this code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .domain_schema import SLOT_TYPES
from .normalization import normalize_rows
from .tracker_schema import MAX_ENCODED_CHOICE_COUNT, EncodedIntent, EncodedSlot, KnownValue
from .tracker_state import DONTCARE, DialogueState, Mention
from .tracker_text import COUNT_CLASS_COUNT, ENTITY_TYPES, SHAPE_FEATURE_COUNT, TokenizedMessage

USER_ACTS = ("inform", "confirm", "decline", "cancel", "correct", "ask", "hesitate", "digress", "close")
ASSISTANT_ACTS = ("inform", "request", "offer", "verify", "succeed", "fail")
# The operations on one slot. Those in SPAN_OPERATIONS take a span of the message as their argument.
OPERATIONS = ("keep", "set", "unresolved", "increase", "decrease", "refine", "dontcare", "clear")
SPAN_OPERATIONS = OPERATIONS[1:6]
LIST_OPERATIONS = ("add", "set", "remove", "select")

MAX_PROMPT_TOKEN_COUNT = 40
MAX_CANDIDATE_COUNT = 48
CACHED_WORD_SET_COUNT = 512
ORDINAL_COUNT = 5  # the alternatives of an offer that have a position feature

MESSAGE_FEATURE_COUNT = 7
TOKEN_FEATURE_COUNT = SHAPE_FEATURE_COUNT + 2 * len(ENTITY_TYPES) + COUNT_CLASS_COUNT + 4
SLOT_FEATURE_COUNT = len(SLOT_TYPES) + 23
PAIR_FEATURE_COUNT = 18
SIMILARITY_FEATURE_COUNT = 5  # the first pair features compare a token with the slot's name, description and questions
CHOICE_FEATURE_COUNT, CHOICE_PAIR_FEATURE_COUNT = 4, 3
CANDIDATE_FEATURE_COUNT = ORDINAL_COUNT + 16
INTENT_FEATURE_COUNT = 14

Arrays = dict[str, np.ndarray]
_COUNT_ONE_HOT = np.eye(COUNT_CLASS_COUNT + 1, COUNT_CLASS_COUNT, dtype=np.float32)  # row -1 is zero
_WORD_PATTERN = re.compile(r"[^\W_]+")
_NUMERIC_TYPES = ("number", "money", "time", "date", "datetime", "duration")


class Candidate(NamedTuple):
    """A value that a slot can take without the message naming it. `origin` is `offer`, `state` or `earlier`."""

    mention: Mention
    origin: str


@dataclass(frozen=True)
class TrackerInput:
    """One message and its context.

    Attributes:
        role: `user` or `assistant`.
        message: The message.
        prompt: The assistant's text that a user's message responds to.
        state: The state before the message, with the task that `slots` belong to.
        slots: The task's slots.
        intents: The intents that the message may request.
        is_new_task: Whether the task is a hypothesis: it starts only if the message requests it.
    """

    role: str
    message: TokenizedMessage
    prompt: TokenizedMessage | None
    state: DialogueState
    slots: Sequence[EncodedSlot]
    intents: Sequence[EncodedIntent] = ()
    is_new_task: bool = False

    @cached_property
    def known_values(self) -> dict[str, list[KnownValue]]:
        return {slot.name: slot.find_known_values(self.message) for slot in self.slots}

    @cached_property
    def candidates(self) -> list[Candidate]:
        state, names = self.state, {slot.name for slot in self.slots}
        candidates = [
            *(Candidate(offer, "offer") for offer in state.offers if offer.slot in names),
            *(Candidate(Mention(slot, value), "state") for slot, value in state.values.items()),
            *(Candidate(mention, "earlier") for mention in reversed(state.earlier_values)),
        ]
        is_usable = (item.origin == "offer" or _is_scalar(item.mention.value.value) for item in candidates)
        usable = [item for item, keep in zip(candidates, is_usable, strict=True) if keep and self.role == "user"]
        return usable[:MAX_CANDIDATE_COUNT]


def _is_scalar(value: object) -> bool:
    return isinstance(value, str) and value != DONTCARE


def _mean_coverage(references: np.ndarray, rows: np.ndarray) -> float:
    return float((references @ rows.T).max(1, initial=0).sum()) / max(len(references), 1)


@lru_cache(maxsize=CACHED_WORD_SET_COUNT)
def _split_words(text: str) -> frozenset[str]:
    return frozenset(_WORD_PATTERN.findall(text.lower()))


class _Tokens:
    """The last tokens of the prompt, followed by those of the message."""

    def __init__(self, example: TrackerInput, static_vectors: np.ndarray) -> None:
        self.message, self.prompt = example.message, example.prompt
        self.texts = [text for text in (example.prompt, example.message) if text is not None]
        self.prompt_length = min(len(example.prompt.token_ids), MAX_PROMPT_TOKEN_COUNT) if example.prompt else 0
        self.length = self.prompt_length + len(example.message.token_ids)
        self.ids = self.concatenate([text.token_ids for text in self.texts])
        self.vectors = self.concatenate([text.token_vectors for text in self.texts]).astype(np.float32)
        self.static_vectors = static_vectors[self.ids]
        self.entity_flags = self.concatenate([text.entity_flags for text in self.texts])
        self.words = [word for text in self.texts for word in text.words]
        self.words = self.words[len(self.words) - self.length :]

    def concatenate(self, arrays: list[np.ndarray]) -> np.ndarray:
        joined = np.concatenate(arrays) if len(arrays) > 1 else arrays[0]
        return joined[len(joined) - self.length :]

    def match_words(self, text: str) -> list[bool]:
        words = _split_words(text)
        return [word in words for word in self.words]

    def build_features(self) -> np.ndarray:
        is_current = np.arange(self.length) >= self.prompt_length
        is_repeated = ((self.ids[:, None] == self.ids) & (is_current[:, None] != is_current)).any(1)
        positions = np.arange(self.length)
        columns = [
            is_current[:, None],
            self.concatenate([text.shape_features for text in self.texts]),
            self.entity_flags[:, :, 0],
            self.entity_flags[:, :, 2],
            _COUNT_ONE_HOT[self.concatenate([text.counts for text in self.texts])],
            np.stack([is_repeated, positions == self.prompt_length, positions == self.length - 1], 1),
        ]
        return np.concatenate(columns, 1, dtype=np.float32)


def _build_pair_features(slot: EncodedSlot, tokens: _Tokens, state: DialogueState) -> tuple[np.ndarray, np.ndarray]:
    """Returns the features of each token for the slot [tokens, features], and for its choices [choices, tokens, 3]."""
    features = np.zeros((tokens.length, PAIR_FEATURE_COUNT), np.float32)
    choice_features = np.zeros((len(slot.choices), tokens.length, CHOICE_PAIR_FEATURE_COUNT), np.float32)
    contextual = slot.sentence_groups.compute_similarities(tokens.vectors)
    static = np.maximum(slot.word_groups.compute_similarities(tokens.static_vectors), 0)
    features[:, :2], features[:, 2:5] = contextual[:2].T, static[:3].T
    if slot.spec.type in ENTITY_TYPES:
        features[:, 5:8] = tokens.entity_flags[:, ENTITY_TYPES.index(slot.spec.type)]
    if slot.pattern:
        features[:, 5:8] = tokens.concatenate([text.mark_spans(slot.find_codes(text)) for text in tokens.texts])
    matches = [(text, slot.find_listed(text)) for text in tokens.texts]
    if any(found for _, found in matches):
        features[:, 8:11] = tokens.concatenate([text.mark_spans(item[:2] for item in found) for text, found in matches])
        for choice in {item.values[slot.name] for _, found in matches for item in found}.intersection(slot.choices):
            flags = [
                text.mark_spans(item[:2] for item in found if item.values[slot.name] == choice)
                for text, found in matches
            ]
            choice_features[slot.choices.index(choice), :, 2] = tokens.concatenate(flags)[:, 2]
    if slot.choices:
        choice_features[:, :, 0], choice_features[:, :, 1] = contextual[3:], static[4:]
        features[:, 11:13] = choice_features[:, :, :2].max(0)
    if len(slot.example_vectors):
        features[:, 13], features[1:, 14] = np.maximum(contextual[2], 0), static[3, :-1]
    if current := state.values.get(slot.name) or state.values.get(slot.name.rpartition(".")[0]):
        features[:, 15] = tokens.match_words(f"{current.text} {current.value}")
    if offered := [offer.value for offer in state.offers if offer.slot == slot.name]:
        features[:, 16] = tokens.match_words(" ".join(f"{value.text} {value.value}" for value in offered))
    features[:, 17] = slot.name in (state.asks or ())
    return features, choice_features


def _build_slot_features(slot: EncodedSlot, state: DialogueState, next_missing: str | None) -> list[float]:
    spec, current = slot.spec, state.values.get(slot.name) or state.values.get(slot.name.rpartition(".")[0])
    offers = [offer.value for offer in state.offers if offer.slot == slot.name]
    is_long = len(spec.choices) > MAX_ENCODED_CHOICE_COUNT  # such choices are read as lookups
    offer_age = state.message_count - offers[0].source if offers else 0
    return [
        *(spec.type == name for name in SLOT_TYPES),
        *(
            bool(spec.choices) and not is_long,
            bool(spec.lookups) or is_long,
            bool(spec.pattern),
            spec.multiple,
            bool(spec.ask),
        ),
        *(bool(spec.description), len(slot.example_vectors) > 0, slot.is_required, slot.name == next_missing),
        *(spec.multiple and "." in slot.name, {choice.lower() for choice in slot.choices} & {"yes", "true"} != set()),
        current is not None,
        current is not None and current.value == DONTCARE,
        current is not None and state.message_count - current.source <= 2,
        slot.name in state.unresolved,
        slot.name in (state.asks or ()),
        *(len(offers) > 0, len(offers) > 1, offer_age == 1, 1 < offer_age <= 3, 1 / (offer_age or np.inf)),
        current is not None and any(offer.value == current.value for offer in offers),
        any(mention.slot == slot.name for mention in state.earlier_values),
    ]


def compute_overlaps(text: str, candidates: list[Candidate]) -> tuple[list[float], list[float]]:
    """Returns the share of each candidate's words that `text` has, and the largest share within its alternative."""
    words = _split_words(text)
    value_words = [_split_words(str(item.mention.value.text or item.mention.value.value)) for item in candidates]
    overlaps = [len(words & item) / max(len(item), 1) for item in value_words]
    keys = [(item.origin, item.mention.value.source, item.mention.alternative_index) for item in candidates]
    pairs = list(zip(overlaps, keys, strict=True))
    return overlaps, [max(overlap for overlap, other in pairs if other == key) for key in keys]


def _build_candidate_features(example: TrackerInput, candidates: list[Candidate]) -> np.ndarray:
    """Returns [slots, candidates, features]. Feature 0 says whether the slot can take the candidate."""
    state, slots = example.state, example.slots
    features = np.zeros((len(slots), len(candidates), CANDIDATE_FEATURE_COUNT), np.float32)
    if not (candidates and slots):
        return features
    words = _split_words(example.message.read_text)
    overlaps, alternative_overlaps = compute_overlaps(example.message.read_text, candidates)
    indices = {slot.name: index for index, slot in enumerate(slots)}
    definitions = np.stack([slot.sentence_vectors[0] for slot in slots])
    similarities = (definitions @ definitions.T).tolist()
    message_similarities = (definitions @ example.message.sentence_vector).tolist()
    current_values = [state.values[slot.name].value if slot.name in state.values else None for slot in slots]
    slot_words = [_split_words(slot.name) for slot in slots]
    pair_rows, shared_rows = [], []
    for index, ((name, value, position, count), origin) in enumerate(candidates):
        name_words, age, owner = _split_words(name), state.message_count - value.source, indices.get(name)
        siblings = [str(other.mention.value.value) for other in candidates if other.mention.slot == name]
        pair_rows.append(
            [
                (
                    row == owner if origin == "offer" else origin == "earlier" or row != owner,
                    row == owner,
                    current_values[row] == value.value,
                    len(name_words & slot_words[row]) / max(len(name_words), 1),
                    *((0, 0) if owner is None else (similarities[owner][row], message_similarities[owner])),
                )
                for row in range(len(slots))
            ]
        )
        shared_row = [
            *(origin == "offer", origin == "state", age == 1, 1 / max(age, 1), overlaps[index]),
            alternative_overlaps[index],
            len(name_words & words) / max(len(name_words), 1),
            any(map(str.isdigit, str(value.value))),
            count > 1 and position == count - 1,
            count > 1 and str(value.value) == min(siblings, key=lambda text: (len(text), text)),
            *(count > 1 and position == ordinal for ordinal in range(ORDINAL_COUNT)),
        ]
        shared_rows.append(shared_row)
    features[:, :, :6], features[:, :, 6:] = np.array(pair_rows, np.float32).swapaxes(0, 1), shared_rows
    return features


def _build_intent_features(example: TrackerInput, tokens: _Tokens) -> np.ndarray:
    vector, words = example.message.sentence_vector, tokens.static_vectors[tokens.prompt_length :]
    features = np.zeros((len(example.intents), INTENT_FEATURE_COUNT), np.float32)
    for row, intent in zip(features, example.intents, strict=True):
        is_task = intent.name == example.state.task
        row[0] = intent.sentence_vector @ vector
        if len(intent.example_vectors):
            row[1] = (intent.example_vectors @ vector).max()
            row[2] = normalize_rows(intent.example_vectors.sum(0)) @ vector
            row[3] = 1 / len(intent.example_vectors) ** 0.5
        row[4:6] = [_mean_coverage(references, words) for references in intent.word_vectors]
        row[6] = intent.sentence_vector @ example.prompt.sentence_vector if example.prompt else 0
        row[7:10] = intent.has_slots, is_task and example.is_new_task, is_task and not example.is_new_task
    compared = features[:, [0, 1, 2, 4]]
    features[:, 10:] = compared - compared.max(0, initial=0)
    return features


def _build_operation_mask(slot: EncodedSlot, state: DialogueState) -> list[bool]:
    """Returns which of OPERATIONS, and then which counts, the slot allows."""
    spec = slot.spec
    is_relative = spec.type in _NUMERIC_TYPES and slot.name in state.values and not spec.multiple
    allowed = {"set": not slot.choices, "unresolved": not spec.multiple, "increase": is_relative}
    allowed |= {"decrease": is_relative, "refine": slot.name in state.unresolved}
    is_count = spec.type == "number" and not (spec.multiple or spec.choices)
    return [allowed.get(name, True) for name in OPERATIONS] + [is_count] * COUNT_CLASS_COUNT


def build_features(example: TrackerInput, static_vectors: np.ndarray) -> Arrays:
    """Returns the network's inputs, without a batch axis. `TrackerNetwork.forward` documents their shapes."""
    tokens, state, slots, message = _Tokens(example, static_vectors), example.state, example.slots, example.message
    width, static_width = len(message.sentence_vector), static_vectors.shape[1]
    missing = [slot.name for slot in slots if slot.is_required and slot.name not in state.values]
    pairs = [_build_pair_features(slot, tokens, state) for slot in slots]
    prompt_vector = example.prompt.sentence_vector if example.prompt else np.zeros(width)
    choices = [(index, choice) for index, slot in enumerate(slots) for choice in slot.choices]
    choice_vectors = np.concatenate([np.zeros((0, width)), *(slot.choice_vectors for slot in slots)])
    offered = [(offer.slot, offer.value.value) for offer in state.offers]
    current = [(name, value.value) for name, value in state.values.items()]
    choice_features = [
        (vector @ message.sentence_vector, vector @ prompt_vector, key in current, key in offered)
        for vector, key in zip(choice_vectors, [(slots[index].name, value) for index, value in choices], strict=True)
    ]
    message_features = [example.role == "user", bool(slots), example.is_new_task, not missing, bool(example.prompt)]
    arrays = {
        "message_vectors": ([prompt_vector, message.sentence_vector], (2, width)),
        "message_features": ([*message_features, state.asks is not None, state.is_finished], (-1,)),
        "token_vectors": (np.concatenate([tokens.vectors, tokens.static_vectors], 1), (-1, width + static_width)),
        "token_features": (tokens.build_features(), (-1, TOKEN_FEATURE_COUNT)),
        "slot_vectors": ([slot.input_vector for slot in slots], (-1, 2 * width + static_width)),
        "slot_features": (
            [_build_slot_features(slot, state, missing[0] if missing else None) for slot in slots],
            (-1, SLOT_FEATURE_COUNT),
        ),
        "operation_mask": (
            [_build_operation_mask(slot, state) for slot in slots],
            (-1, len(OPERATIONS) + COUNT_CLASS_COUNT),
        ),
        "pair_features": ([pair[0] for pair in pairs], (len(slots), tokens.length, PAIR_FEATURE_COUNT)),
        "choice_slots": (np.eye(len(slots))[[index for index, _ in choices]], (len(choices), len(slots))),
        "choice_vectors": (choice_vectors, (-1, width)),
        "choice_features": (choice_features, (-1, CHOICE_FEATURE_COUNT)),
        "choice_pair_features": (
            [row for pair in pairs for row in pair[1]],
            (len(choices), tokens.length, CHOICE_PAIR_FEATURE_COUNT),
        ),
        "intent_vectors": ([intent.sentence_vector for intent in example.intents], (-1, width)),
    }
    return {name: np.asarray(values, np.float32).reshape(shape) for name, (values, shape) in arrays.items()} | {
        "token_mask": np.ones(tokens.length, np.float32),
        "slot_mask": np.ones(len(slots), np.float32),
        "candidate_features": _build_candidate_features(example, example.candidates),
        "intent_features": _build_intent_features(example, tokens),
    }


def stack_features(examples: Sequence[Arrays], dtype: type = np.float32) -> Arrays:
    """Adds a batch axis, padding every other axis with zeros to its longest length and to at least 1."""
    if len(examples) == 1 and dtype is np.float32:
        return {
            name: array[None] if array.size else np.zeros((1, *np.maximum(array.shape, 1)), dtype)
            for name, array in examples[0].items()
        }
    batch: Arrays = {}
    for name in examples[0]:
        shape = [max(1, *lengths) for lengths in zip(*(example[name].shape for example in examples), strict=True)]
        batch[name] = np.zeros((len(examples), *shape), dtype)
        for row, example in enumerate(examples):
            batch[name][row][tuple(map(slice, example[name].shape))] = example[name]
    return batch
