"""The tracker's first stage: a text to its tokens, their frozen encoder vectors and the grammar's entities."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from .entity_finding import EntityExtractor
from .entity_grammar import PARSED_TYPES
from .normalization import normalize_rows
from .values_reader import ValueNormalizer

MAX_TOKEN_COUNT = 256  # per message, with the encoder's two special tokens
MAX_CHARACTER_COUNT = 4000
COUNT_CLASS_COUNT = 13  # the integers from 0 that the network can read and predict without a span
ENTITY_TYPES = ("date", "time", "datetime", "period", "duration", "number", "money", "email", "url", "phone")
SHAPE_FEATURE_COUNT = 7
assert set(ENTITY_TYPES) == set(PARSED_TYPES)

_remove_names = re.compile(r"(?<=[^\s.!?])(?: [A-Z](?!\b)[\w'-]+)+").sub

EncodeTokens = Callable[[list[int]], np.ndarray]  # token ids to contextual vectors [tokens, width]


class Entity(NamedTuple):
    """A span that the grammar can read. `types` maps each possible slot type to whether the reading is certain."""

    start: int
    end: int
    types: dict[str, bool]


@dataclass(frozen=True)
class TokenizedMessage:
    """A text as the network reads it.

    Attributes:
        text: The whole text.
        token_ids: [tokens], without special tokens.
        offsets: [tokens, 2], the character span of each token.
        token_vectors: [tokens, width], contextual and of unit length.
        sentence_vector: [width], of unit length.
        entities: Compound entities come before their parts.
        counts: [tokens], the small integer that a token spells, or -1.
        is_truncated: Whether the text goes on after the last token.
    """

    text: str
    token_ids: np.ndarray
    offsets: np.ndarray
    token_vectors: np.ndarray
    sentence_vector: np.ndarray
    entities: tuple[Entity, ...]
    counts: np.ndarray
    is_truncated: bool

    def find_tokens(self, start: int, end: int) -> tuple[int, int]:
        """Returns the indices of the first and last token that overlap a character span; first > last if none does."""
        return int(self.offsets[:, 1].searchsorted(start, "right")), int(self.offsets[:, 0].searchsorted(end)) - 1

    def mark_spans(self, spans: Iterable[tuple[int, int]]) -> np.ndarray:
        """Returns [tokens, 3] flags: a token starts one of the character spans, ends one, or lies inside one."""
        flags = np.zeros((len(self.token_ids), 3), np.float32)
        for start, end in spans:
            first, last = self.find_tokens(start, end)
            if first <= last:
                flags[first, 0] = flags[last, 1] = flags[first : last + 1, 2] = 1
        return flags

    @cached_property
    def read_text(self) -> str:
        """The text up to the end of its last token."""
        return self.text[: self.offsets[-1, 1] if len(self.offsets) else 0]

    @cached_property
    def carrier_phrase(self) -> str:
        """`read_text` without its capitalized names, which dominate a sentence vector but say little of the intent."""
        return self.read_text if self.read_text.isupper() else _remove_names("", self.read_text)

    @cached_property
    def words(self) -> list[str]:
        """Each token's text, in lower case."""
        return [self.text[start:end].lower() for start, end in self.offsets.tolist()]

    @cached_property
    def entity_flags(self) -> np.ndarray:
        """[tokens, entity types, 3]: `mark_spans` for each type, halved where the reading is uncertain."""
        flags = np.zeros((len(self.token_ids), len(ENTITY_TYPES), 3), np.float32)
        for start, end, types in self.entities:
            marks = self.mark_spans([(start, end)])
            for name, is_certain in types.items():
                column = flags[:, ENTITY_TYPES.index(name)]
                np.maximum(column, marks if is_certain else marks / 2, out=column)
        return flags

    @cached_property
    def shape_features(self) -> np.ndarray:
        """[tokens, SHAPE_FEATURE_COUNT]. The first two columns say whether a token starts and ends a word."""
        text, rows = self.text, []
        for start, end in self.offsets.tolist():
            token, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
            boundaries = (not _is_same_word(before, token[:1]), not _is_same_word(token[-1:], after))
            case = (token[:1].isupper(), token.isupper() and len(token) > 1)
            rows.append((*boundaries, *case, token.isdigit(), not token.isalnum(), not before.strip()))
        return np.array(rows, np.float32).reshape(len(rows), SHAPE_FEATURE_COUNT)


def _is_same_word(left: str, right: str) -> bool:
    return (left.isalpha() and right.isalpha()) or (left.isdigit() and right.isdigit())


class MessageEncoder:
    """Turns texts into `TokenizedMessage`s. Each text is encoded alone, so a result never depends on its batch."""

    def __init__(self, tokenizer: Tokenizer, encode_tokens: EncodeTokens, locale: dict[str, Any] | None = None) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKEN_COUNT)
        self._encode_tokens = encode_tokens
        rules = {"slots": {name: {"type": name} for name in ENTITY_TYPES}} | ({"locale": locale} if locale else {})
        normalizer = ValueNormalizer(rules)
        self.grammar = normalizer.grammar
        self._extractor = EntityExtractor(normalizer, ENTITY_TYPES)
        self._counts: dict[int, int] = {}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.tokenizer.get_vocab())

    def encode(self, text: str) -> TokenizedMessage:
        # A lone surrogate becomes one "?", which keeps the offsets.
        prefix = text[:MAX_CHARACTER_COUNT].encode(errors="replace").decode()
        encoding = self.tokenizer.encode(prefix)
        vectors = self._encode_tokens(encoding.ids)
        token_ids, offsets = encoding.ids[1:-1], encoding.offsets[1:-1]
        end = offsets[-1][1] if offsets else 0
        return TokenizedMessage(
            text,
            np.array(token_ids, np.int64),
            np.array(offsets, np.int64).reshape(-1, 2),
            normalize_rows(vectors[1:-1]),
            normalize_rows(vectors.mean(0)),
            tuple(_flatten_matches(self._extractor.extract_entities(prefix[:end]))),
            np.array([self._parse_count(token_id) for token_id in token_ids], np.int64),
            bool(encoding.overflowing) or bool(text[len(prefix) :].strip()),
        )

    def _parse_count(self, token_id: int) -> int:
        if token_id not in self._counts:
            meanings = self.grammar.parse_meanings(self.tokenizer.id_to_token(token_id) or "", "number")
            digits = str(meanings[0]) if meanings else ""
            self._counts[token_id] = int(digits) if digits.isdecimal() and int(digits) < COUNT_CLASS_COUNT else -1
        return self._counts[token_id]


def _flatten_matches(matches: Iterable[Any]) -> Iterator[Entity]:
    for match in matches:
        yield Entity(match.start, match.end, {name: parse.is_confident for name, parse in match.slot_parses.items()})
        yield from _flatten_matches(match.parts)
