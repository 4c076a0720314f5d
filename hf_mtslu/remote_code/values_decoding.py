"""Decodes the tagger's spans and the categorical heads into a result's `slots` and `values`, before normalization."""

from itertools import compress
from math import exp

import numpy as np

from .label_config import VALUE_PREFIX, LabelConfig
from .messages import Message
from .text_spans import Span
from .text_words import get_word_ends, strip_word
from .turns import Turn, round_probability

_EPSILON = 1e-6


class ValueDecoder:
    def __init__(self, schema: LabelConfig) -> None:
        self._schema = schema
        self._heads = [
            (row, name.removeprefix(VALUE_PREFIX), labels)
            for row, (name, labels) in enumerate(schema.get_class_heads().items())
            if name.startswith(VALUE_PREFIX)
        ]
        self._first_row = self._heads[0][0] if self._heads else 0
        self._rows = {name: row for row, name, _ in self._heads}

    def __call__(self, turn: Turn, spans: list[Span] | None, best_classes: list[int]) -> None:
        """Writes into the turn's result. `spans` is None for a role without slots."""
        if spans is not None:
            turn.result["slots"] = self._format_slots(turn, spans) if spans else []
        if turn.role in self._schema.roles.get("values", ()):
            heads = compress(self._heads, best_classes[self._first_row :]) if turn.encoded.words else ()
            turn.result["values"] = {name: labels[best_classes[row]] for row, name, labels in heads}

    def get_head_scores(self, values: dict[str, str], probabilities: np.ndarray) -> dict[str, float]:
        """Returns the probability of each decoded value. `probabilities` is [heads, labels]."""
        choices = self._schema.categorical_slots
        return {
            slot: round_probability(probabilities.item(self._rows[slot], 1 + choices[slot].index(value)))
            for slot, value in values.items()
        }

    def _format_slots(self, turn: Turn, spans: list[Span]) -> list[Message]:
        scored = [(label, first, last, calibrate_span(self._schema, score)) for label, first, last, score in spans]
        names = self._schema.labels["slots"]
        return [
            {"slot": names[span[0]], **keys} for span, keys in zip(spans, format_word_spans(turn, scored), strict=True)
        ]


def calibrate_span(schema: LabelConfig, probability: float) -> float:
    slope, offset = schema.span_calibration
    odds_against = (1 + _EPSILON - min(probability, 1)) / (probability + _EPSILON)
    return round_probability(1 / (1 + exp(-offset) * odds_against**slope))


def format_word_spans(turn: Turn, spans: list[Span]) -> list[Message]:
    """Converts spans of word indices to their text, character offsets and score."""
    if not spans:
        return []
    text, words = turn.result["content"], turn.encoded.words
    ends = get_word_ends(words)
    results = []
    for _, first, last, probability in spans:
        start, end = ends[first + 1] - len(strip_word(words[first])), ends[last + 1]
        results.append({"value": text[start:end], "start": start, "end": end, "score": round_probability(probability)})
    return results
