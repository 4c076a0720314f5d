"""What a message may do to each slot, and how the slots' probabilities constrain each other.

The network scores each slot alone. These functions condition its distributions on events that involve several slots.
"""

from collections.abc import Callable
from math import prod
from typing import Any, Literal, NamedTuple

from .entity_grammar import Value
from .tracker_state import SlotValue

Span = tuple[int, int]  # character offsets


class SpanMatch(NamedTuple):
    """A span that gives a slot's value, or an element of it."""

    slot: str
    span: Span
    value: Value | None
    score: float


class SlotOutcome(NamedTuple):
    """What a message does to one slot.

    Attributes:
        kind: `keep` also stands for restating the current value.
        probability: The total probability of the decisions that lead to this outcome.
        value: The new value; for `unresolved`, the words as typed.
        matches: The spans that give it.
    """

    kind: Literal["keep", "set", "clear", "unresolved"]
    probability: float
    value: SlotValue | None = None
    matches: tuple[SpanMatch, ...] = ()

    def overlaps(self, span: Span) -> bool:
        return any(is_overlapping(match.span, span) for match in self.matches)


Distributions = dict[str, list[SlotOutcome]]  # each slot's likely outcomes


class Expectation(NamedTuple):
    """Some slot should have an outcome that `is_met` by. `odds` multiplies the odds that none has."""

    is_met: Callable[[str, SlotOutcome], bool]
    odds: float


def is_overlapping(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def apply_expectation(distributions: Distributions, expectation: Expectation) -> Distributions:
    """Returns each slot's marginal distribution given `expectation`."""
    flags = {slot: [expectation.is_met(slot, item) for item in items] for slot, items in distributions.items()}
    unmet = {
        slot: max(1 - sum(item.probability for item, is_met in zip(items, flags[slot], strict=True) if is_met), 0)
        for slot, items in distributions.items()
    }
    total, result = 1 - (1 - expectation.odds) * prod(unmet.values()), dict(distributions)
    for slot in (slot for slot in distributions if any(flags[slot])):
        weight = 1 - (1 - expectation.odds) * prod(share for other, share in unmet.items() if other != slot)
        result[slot] = [
            item._replace(probability=item.probability * (1 if is_met else weight) / total)
            for item, is_met in zip(distributions[slot], flags[slot], strict=True)
        ]
    return result


def reweight_outcomes(outcomes: list[SlotOutcome], get_odds: Callable[[SlotOutcome], float]) -> list[SlotOutcome]:
    """Multiplies each outcome's odds. The probability that `outcomes` lack keeps the factor 1."""
    weights = [outcome.probability * get_odds(outcome) for outcome in outcomes]
    total = max(1 - sum(outcome.probability for outcome in outcomes), 0) + sum(weights)
    return [outcome._replace(probability=weight / total) for outcome, weight in zip(outcomes, weights, strict=True)]


def discount_shared_spans(slot: str, distributions: Distributions, odds: float) -> list[SlotOutcome]:
    """Returns a slot's outcomes given that two slots seldom take the same words."""
    rivals = [items for other, items in distributions.items() if other != slot]

    def get_odds(outcome: SlotOutcome) -> float:
        return prod(
            1 - (1 - odds) * sum(item.probability for item in items if item.overlaps(match.span))
            for match in outcome.matches
            for items in rivals
        )

    outcomes = distributions[slot]
    return reweight_outcomes(outcomes, get_odds) if any(outcome.matches for outcome in outcomes) else outcomes


def is_same_value(first: SlotValue | None, second: SlotValue | None) -> bool:
    if first is None or second is None:
        return False
    return str(first.value).casefold() == str(second.value).casefold() and first.currency in (None, second.currency)


def is_kept(outcome: SlotOutcome, current: SlotValue | None) -> bool:
    """Returns whether `outcome` leaves a slot with the value `current` as it is."""
    is_restated = outcome.kind == "set" and is_same_value(outcome.value, current)
    return outcome.kind == "keep" or is_restated or (outcome.kind == "clear" and current is None)


def select_outcome(outcomes: list[SlotOutcome], current: SlotValue | None, is_text: bool) -> SlotOutcome:
    """Returns the likeliest outcome, after merging those that leave the slot with the same value.

    The spans of a free text, `is_text`, differ only in their boundaries, so they count as one value.
    """
    totals: dict[Any, SlotOutcome] = {}
    for outcome in sorted(outcomes, key=lambda item: -item.probability):
        value = outcome.value if outcome.kind == "set" and not (is_text and outcome.matches) else None
        key = "keep" if is_kept(outcome, current) else (outcome.kind, value and str(value.value).casefold())
        total = totals.get(key, outcome._replace(kind="keep" if key == "keep" else outcome.kind, probability=0.0))
        totals[key] = total._replace(probability=total.probability + outcome.probability)
    return max(totals.values(), key=lambda item: item.probability, default=SlotOutcome("keep", 0.0))
