"""A slot value's occurrence in a message, between the tagger and the result."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from .entity_grammar import Value
from .entity_matches import EntityMatch
from .messages import Message

# Checkpoints of formats 1 and 2 report this for a span or an intent that a rule assigns, and they keep their scores.
LEGACY_RULE_SCORE = 0.9

_get_value_start, _get_value_end = attrgetter("value_start"), attrgetter("value_end")


@dataclass(slots=True)
class Mention:
    """A span of a slot.

    Attributes:
        value_start: With `value_end`, the text to normalize. It exceeds the span if labels omit, say, the currency.
        meanings: The grammar's parses of that text, if they are known.
        value: The normalized value, or None if it is unresolved.
        is_rejected: Whether the message negates or corrects it.
        bound: The span of "before 6 pm", if the value is only a bound or one of two alternatives.
        choice: The value, if only the preceding question shows which choice the words mean.
        legacy_score: What a checkpoint of format 2 reports in place of `score`.
    """

    slot: str
    start: int
    end: int
    score: float
    value_start: int
    value_end: int
    meanings: tuple[Any, ...] = ()
    value: Value | None = None
    is_rejected: bool = False
    bound: tuple[int, int] | None = None
    choice: str | None = None
    legacy_score: float | None = None

    @classmethod
    def from_span(cls, span: Message) -> "Mention":
        """Converts a span of a result or of a label."""
        return cls(span["slot"], span["start"], span["end"], span.get("score", 1.0), span["start"], span["end"])

    def overlaps(self, start: int, end: int) -> bool:
        return self.value_start < end and start < self.value_end

    def set_span(self, start: int, end: int) -> None:
        self.start, self.end = self.value_start, self.value_end = start, end


GetProbabilities = Callable[[int, int], dict[str, float]]  # the tagger's mean probability of each slot over a span


class Extraction(NamedTuple):
    """What the tagger and the grammar found in a message, before normalization.

    Attributes:
        mentions: The repaired spans, with the slots that the message alone suggests.
        entities: The matches of the grammar and of the declared values.
        flags: The prefilter's bit mask for each word, and `all_flags` their union.
        has_anchors: Whether the grammar ran on any word.
        assigned: The mentions with their final slots, if the dialogue decided those.
    """

    mentions: list[Mention]
    entities: list[EntityMatch]
    get_probabilities: GetProbabilities
    flags: list[int]
    all_flags: int
    has_anchors: bool
    assigned: list[Mention] | None = None


def has_legacy_scores(dialogue_rules: dict[str, Any]) -> bool:
    return not dialogue_rules.get("model_scores")


def find_overlapping(mentions: list[Mention], start: int, end: int) -> list[Mention]:
    """Returns the mentions that overlap a span. `mentions` must be sorted and disjoint."""
    first = bisect_right(mentions, start, key=_get_value_end)
    return mentions[first : bisect_left(mentions, end, first, key=_get_value_start)]


def get_intents(message: Message) -> list[str]:
    """Returns the intents of a single-label or a multi-label message."""
    intent = message.get("intent")
    return [intent] if isinstance(intent, str) else intent or []
