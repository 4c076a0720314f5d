"""A schema's slots and intents as the tracker's network reads them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from .domain_schema import DomainSchema, SlotSpec
from .entity_lists import Gazetteer, ListMatch
from .entity_patterns import SlotPattern
from .normalization import normalize_rows
from .tracker_text import TokenizedMessage

MAX_ENCODED_CHOICE_COUNT = 128  # a longer list of choices is matched by spelling alone
MAX_INTENT_COUNT = 4  # the nearest intents, among which the network decides
MAX_QUESTION_COUNT = 2
FIELD_MARK = ""  # in `SlotSpec.required`, marks a field of an `items` slot; a nested parameter has a dotted name too
MAX_DESCRIPTION_LENGTH = 240  # characters
MAX_SYNONYM_COUNT = 8  # per choice, for static word similarity
CACHED_SEARCH_COUNT = 64

_IDENTIFIER_BOUNDARY = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

SpanExample = tuple[TokenizedMessage, int, int]  # an example line, and the character span of a value in it


class KnownValue(NamedTuple):
    """A span that is a value of a slot, whatever the network predicts.

    Attributes:
        span: Its character offsets.
        value: The choice or lookup that it names, if it names one.
        is_declared: Whether the schema lists it or has its pattern. Otherwise it only has the slot's type.
    """

    span: tuple[int, int]
    value: str | None
    is_declared: bool


@lru_cache(maxsize=CACHED_SEARCH_COUNT)
def _search_text(matcher: Gazetteer | SlotPattern, text: str) -> list[Any]:
    """A text is searched for each pass of the network, for decoding, and again as the next message's prompt."""
    return matcher.find(text)


def split_identifier(name: str) -> str:
    """Returns the words of `checkInDate` or `check_in.date`, in lower case."""
    return " ".join(_IDENTIFIER_BOUNDARY.split(name)).strip().lower() or name


def list_task_slots(schema: DomainSchema, task: str | None) -> Iterator[tuple[str, SlotSpec, bool]]:
    """Yields the name, specification and requiredness of each slot of `task`. An `items` slot yields its fields."""
    intent = schema.intents.get(task) if task is not None else None
    for name in (*intent.required, *intent.optional) if intent else ():
        spec = schema.get_slot(task, name)
        is_required = intent is not None and name in intent.required
        if not spec.items:
            yield name, spec, is_required
        for field_name, field_spec in spec.items.items():
            yield (
                f"{name}.{field_name}",
                field_spec.merged(SlotSpec(multiple=True, required=[FIELD_MARK])),
                field_name in spec.required,
            )


class VectorGroups:
    """Groups of vectors in one matrix, which a single product compares with a message's tokens."""

    def __init__(self, groups: Sequence[np.ndarray]) -> None:
        padded = [group if len(group) else np.zeros((1, group.shape[1]), np.float32) for group in groups]
        self._matrix, self._starts = np.concatenate(padded), np.cumsum([0, *map(len, padded[:-1])])

    def compute_similarities(self, vectors: np.ndarray) -> np.ndarray:
        """Returns [groups, vectors]: the largest dot product within each group, and 0 for an empty group."""
        return np.maximum.reduceat(self._matrix @ vectors.T, self._starts)


@dataclass(frozen=True)
class EncodedSlot:
    """One slot.

    Attributes:
        name: The slot's name, or `slot.field` for a field of an `items` slot.
        spec: Its specification.
        is_required: Whether the task requires it.
        sentence_vectors: [2, width], for the name with the description, and for the questions (zero if none).
        word_vectors: Static vectors [words, static width] of the name, of the description and of the questions.
        choices: The values that the network can select without a span.
        choice_vectors: [choices, width].
        choice_word_vectors: For each choice, static vectors [words, static width] of it and its synonyms.
        example_vectors: [examples, width], the mean contextual vector of each example value.
        example_context_vectors: [examples, static width], the word before each example value.
        gazetteer: Matches choices, synonyms and lookups.
        pattern: Matches the slot's regular expression.
    """

    name: str
    spec: SlotSpec
    is_required: bool
    sentence_vectors: np.ndarray
    word_vectors: tuple[np.ndarray, ...]
    choices: tuple[str, ...]
    choice_vectors: np.ndarray
    choice_word_vectors: tuple[np.ndarray, ...]
    example_vectors: np.ndarray
    example_context_vectors: np.ndarray
    gazetteer: Gazetteer | None
    pattern: SlotPattern | None

    @cached_property
    def input_vector(self) -> np.ndarray:
        """Both sentence vectors, and the mean static vector of the name."""
        return np.concatenate([*self.sentence_vectors, normalize_rows(self.word_vectors[0].sum(0))])

    @cached_property
    def word_groups(self) -> "VectorGroups":
        """The three groups of `word_vectors`, the words before the example values, and each choice's words."""
        return VectorGroups([*self.word_vectors, self.example_context_vectors, *self.choice_word_vectors])

    @cached_property
    def sentence_groups(self) -> "VectorGroups":
        """Each of `sentence_vectors`, the example values, and each choice."""
        return VectorGroups([*self.sentence_vectors[:, None], self.example_vectors, *self.choice_vectors[:, None]])

    def find_listed(self, message: TokenizedMessage) -> list[ListMatch]:
        """Returns the choices, synonyms and lookups in `message`. The list is cached, so do not modify it."""
        return _search_text(self.gazetteer, message.read_text) if self.gazetteer else []

    def find_codes(self, message: TokenizedMessage) -> list[tuple[int, int]]:
        """Returns the spans of `message` that match the slot's pattern. The list is cached, so do not modify it."""
        return _search_text(self.pattern, message.read_text) if self.pattern else []

    def find_known_values(self, message: TokenizedMessage) -> list[KnownValue]:
        """Returns the listed values, codes and entities. A yes or a no is too common to be a slot's value."""
        matches = [] if self.spec.json_type == "boolean" else self.find_listed(message)
        listed = [item for item in matches if not any(_is_inside(item, other) for other in matches)]
        return [
            *(KnownValue(item[:2], item.values[self.name], True) for item in listed if item.is_confident),
            *(KnownValue(span, None, True) for span in self.find_codes(message)),
            *(KnownValue(item[:2], None, False) for item in message.entities if item.types.get(self.spec.type or "")),
        ]

    @property
    def record_name(self) -> str | None:
        """The name of the `items` slot that this is a field of, if any."""
        return self.name.rpartition(".")[0] if self.spec.required == [FIELD_MARK] else None


@dataclass(frozen=True)
class EncodedIntent:
    """One intent.

    Attributes:
        name: The intent's name.
        has_slots: Whether it is a task.
        sentence_vector: [width], for the name with the description.
        word_vectors: Static vectors [words, static width] of the name and of the description.
        example_vectors: [examples, width], the sentence vectors of its example lines.
    """

    name: str
    has_slots: bool
    sentence_vector: np.ndarray
    word_vectors: tuple[np.ndarray, ...]
    example_vectors: np.ndarray


def rank_intents(intents: Sequence[EncodedIntent], vector: np.ndarray) -> list[EncodedIntent]:
    """Sorts `intents` by the similarity of their definition or nearest example to a sentence vector."""
    return sorted(intents, key=lambda item: -(item.example_vectors @ vector).max(initial=item.sentence_vector @ vector))


class SchemaEncoder:
    def __init__(
        self, encode: Callable[[str], TokenizedMessage], static_vectors: np.ndarray, real_words: Iterable[str] = ()
    ) -> None:
        """`static_vectors` is [vocabulary, static width], with rows of unit length. `real_words` are never typos."""
        self._encode, self._static_vectors, self._real_words = encode, static_vectors, frozenset(real_words)

    def encode_intent(
        self, name: str, description: str | None, has_slots: bool, example_vectors: np.ndarray | None = None
    ) -> EncodedIntent:
        sentence_vector, word_vectors = self._encode_definition(name, description)
        if example_vectors is None:
            example_vectors = np.zeros((0, len(sentence_vector)), np.float32)
        return EncodedIntent(name, has_slots, sentence_vector, word_vectors, example_vectors)

    def encode_slot(self, name: str, spec: SlotSpec, is_required: bool, examples: np.ndarray) -> EncodedSlot:
        """`examples` is a result of `encode_span_examples`."""
        definition_vector, word_vectors = self._encode_definition(name, spec.description)
        questions = [self._encode(question) for question in spec.ask[:MAX_QUESTION_COUNT]]
        question_vector = normalize_rows(sum((item.sentence_vector for item in questions), 0 * definition_vector))
        is_selectable = len(spec.choices) <= MAX_ENCODED_CHOICE_COUNT and not spec.multiple
        choices = tuple(spec.choices) if is_selectable else ()
        choice_texts = [
            [self._encode(split_identifier(text)) for text in (choice, *spec.choices[choice][:MAX_SYNONYM_COUNT])]
            for choice in choices
        ]
        choice_vectors = [np.sum([text.sentence_vector for text in texts], 0) for texts in choice_texts]
        return EncodedSlot(
            name,
            spec,
            is_required,
            np.stack([definition_vector, question_vector]).astype(np.float32),
            (*word_vectors, self._embed_words(questions)),
            choices,
            _stack_unit_rows(choice_vectors, len(definition_vector)),
            tuple(map(self._embed_words, choice_texts)),
            examples[:, : len(definition_vector)].astype(np.float32),
            examples[:, len(definition_vector) :].astype(np.float32),
            _build_gazetteer(name, spec, self._real_words),
            SlotPattern(name, spec.pattern) if spec.pattern else None,
        )

    def _encode_definition(self, name: str, description: str | None) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
        words = split_identifier(name)
        encoded = self._encode(f"{words}: {description[:MAX_DESCRIPTION_LENGTH]}" if description else words)
        name_length = encoded.find_tokens(0, len(words))[1] + 1
        vectors = self._static_vectors[encoded.token_ids]
        return encoded.sentence_vector.astype(np.float32), (vectors[:name_length], vectors[name_length + 1 :])

    def _embed_words(self, texts: Sequence[TokenizedMessage]) -> np.ndarray:
        return self._static_vectors[[token_id for text in texts for token_id in text.token_ids]]

    def encode_span_examples(self, examples: Sequence[SpanExample]) -> np.ndarray:
        """Returns a row per example value: its mean contextual vector, then the static vector of the token before."""
        rows = []
        for message, start, end in examples:
            first, last = message.find_tokens(start, end)
            if first <= last:
                context = self._static_vectors[message.token_ids[:first][-1:]].sum(0)
                rows.append([*normalize_rows(message.token_vectors[first : last + 1].mean(0, np.float32)), *context])
        width = len(self._encode("").sentence_vector) + self._static_vectors.shape[1]
        return np.array(rows, np.float32).reshape(len(rows), width)


def _is_inside(inner: ListMatch, outer: ListMatch) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]


def _stack_unit_rows(rows: list[np.ndarray], width: int) -> np.ndarray:
    return normalize_rows(np.array(rows, np.float32).reshape(len(rows), width))


def _build_gazetteer(name: str, spec: SlotSpec, real_words: frozenset[str]) -> Gazetteer | None:
    forms = {value: value for value in spec.lookups}
    forms |= {synonym: choice for choice, synonyms in spec.choices.items() for synonym in synonyms}
    forms |= {form: choice for choice in spec.choices for form in (choice.replace("_", " "), choice)}
    return Gazetteer({name: forms}, real_words) if forms else None
