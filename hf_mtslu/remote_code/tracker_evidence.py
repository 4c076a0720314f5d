"""Combines the network's scores with what it cannot be trusted to weigh: the schema, the grammar and its own act."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from .activations import softmax
from .entity_parties import find_party
from .tracker_calibration import Calibration
from .tracker_features import OPERATIONS, USER_ACTS, Arrays, TrackerInput, compute_overlaps
from .tracker_outcomes import (
    Distributions,
    Expectation,
    SlotOutcome,
    Span,
    apply_expectation,
    discount_shared_spans,
    is_kept,
    is_same_value,
    reweight_outcomes,
)
from .tracker_schema import EncodedSlot, KnownValue
from .tracker_state import Mention
from .tracker_values import SlotNormalizer

STATEMENT_ACTS = ("inform", "correct", "confirm")
_is_in_question = re.compile(r"[^.!?]{0,200}\?").match
_ORDERED_TYPES = ("date", "time", "datetime")


@dataclass(frozen=True)
class SlotEvidence:
    """The priors of one user's message under one task. `outputs` is the network's, without the batch axis."""

    example: TrackerInput
    outputs: Arrays
    normalizer: SlotNormalizer
    calibration: Calibration

    @cached_property
    def acts(self) -> dict[str, float]:
        return dict(zip(USER_ACTS, softmax(self.outputs["acts"][: len(USER_ACTS)]).tolist(), strict=True))

    @property
    def empty_correction_odds(self) -> float:
        """The factor for the odds that the message changes no slot."""
        return self._mix_odds(self.calibration.empty_correction_odds, ("correct",))

    def compute_decision_odds(self) -> np.ndarray:
        """Returns the factor [slots, decisions] by which the context scales the odds of each change."""
        odds, state, calibration = np.ones_like(self.outputs["decisions"]), self.example.state, self.calibration
        for row, slot in enumerate(self.example.slots if state.asks else ()):
            odds[row, 1:] = calibration.asked_odds if slot.name in (state.asks or ()) else calibration.unasked_odds
        for row, slot in enumerate(self.example.slots):
            if slot.spec.multiple and self.stated_values[slot.name]:  # a list has one outcome, so this applies first
                odds[row, OPERATIONS.index("set")] /= self._unused_value_odds
        return odds * self._compute_offer_odds()

    def _compute_offer_odds(self) -> np.ndarray:
        odds, state, calibration = np.ones_like(self.outputs["decisions"]), self.example.state, self.calibration
        candidates = self.example.candidates
        for index, (mention, origin) in enumerate(candidates, odds.shape[1] - len(candidates)):
            if mention.alternative_count > 1 and self._selected_alternatives:
                odds[:, index] *= calibration.selection_odds ** (1 if self.is_selected(mention) else -1)
            is_mentioned = origin == "offer" and mention.value.text  # and not offered by the program
            if not is_mentioned or is_same_value(mention.value, state.values.get(mention.slot)):
                continue
            odds[:, index] *= calibration.offer_odds
            # A category that the assistant states, as in "it serves Thai food", mostly describes and does not offer.
            if mention.alternative_count <= 1 and not state.is_verifying:
                rows = [row for row, slot in enumerate(self.example.slots) if slot.spec.choices]
                odds[rows, index] *= calibration.category_offer_odds
            if mention.slot in self.normalizer.bound_slots:
                odds[:, index] *= calibration.bound_offer_odds  # the offer meets the bound, and is not the bound
        return odds

    @cached_property
    def asked_slots(self) -> list[EncodedSlot]:
        """The slots that the program has asked for, or else those that the network finds in the prompt."""
        asks, logits = self.example.state.asks, self.outputs["requests"][:, 1]
        pairs = zip(self.example.slots, logits, strict=False)
        return [slot for slot, logit in pairs if (logit > 0 if asks is None else slot.name in asks)]

    def is_selected(self, mention: Mention) -> bool:
        """Returns whether the message identifies the alternative that `mention` belongs to."""
        return (mention.value.source, mention.alternative_index) in self._selected_alternatives

    @cached_property
    def _selected_alternatives(self) -> set[tuple[int, int]]:
        """The source and index of each alternative that the message selects, by position, order or words."""
        offers = [item for item in self.example.candidates if item.mention.alternative_count > 1]
        if not offers:
            return set()
        message, mentions = self.example.message, [item.mention for item in offers]
        ordinal, overlaps = self.normalizer.find_ordinal(message), compute_overlaps(message.read_text, offers)[1]
        positioned = [item for item in mentions if ordinal in item.ordinals]
        named = [item for item, overlap in zip(mentions, overlaps, strict=True) if overlap == max(overlaps)]
        by_position, by_words, by_order = (
            {(item.value.source, item.alternative_index) for item in items}
            for items in (positioned, named, self._find_extreme_offers(mentions))
        )
        return by_position or next((keys for keys in (by_words, by_order) if len(keys) == 1), set())

    def _find_extreme_offers(self, mentions: list[Mention]) -> list[Mention]:
        """Returns the earliest or the latest date or time, if the message asks for it."""
        ordered = {slot.name for slot in self.example.slots if slot.spec.type in _ORDERED_TYPES}
        mentions = [item for item in mentions if item.slot in ordered]
        index = self.normalizer.find_extreme(self.example.message)
        if index is None or len({item.slot for item in mentions}) != 1:
            return []
        return [sorted(mentions, key=lambda item: str(item.value.value))[index]]

    def apply_constraints(self, distributions: Distributions) -> Distributions:
        """Returns each slot's outcomes, conditioned on the message's negations, known values and act."""
        slots = {slot.name: slot for slot in self.example.slots if not slot.spec.multiple}
        distributions = {
            name: [self._apply_negation(slots[name], item) for item in items] if name in slots else items
            for name, items in distributions.items()
        }
        distributions |= self._count_party(distributions)
        for expectation in self._list_expectations():
            distributions = apply_expectation(distributions, expectation)
        odds = self.calibration.shared_span_odds
        return {name: discount_shared_spans(name, distributions, odds) for name in distributions}

    def _mix_odds(self, odds: float, acts: tuple[str, ...]) -> float:
        """Returns a factor that is `odds` under one of `acts`, and 1 under any other act."""
        return 1 - (1 - odds) * min(sum(map(self.acts.__getitem__, acts)), 1)

    def is_negated(self, slot: EncodedSlot, span: Span) -> bool:
        is_filled = slot.name in self.example.state.values
        return self.normalizer.is_negated(slot.name, span, self.example.message.text, is_filled)

    def _apply_negation(self, slot: EncodedSlot, outcome: SlotOutcome) -> SlotOutcome:
        """A value that the message rules out clears the slot if the slot has it, and otherwise changes nothing."""
        if outcome.kind != "set" or outcome.value is None:
            return outcome
        spans = [item.span for item in self.example.known_values[slot.name] if item.value == outcome.value.value]
        if not (spans or slot.choices):  # a choice may be a negated phrase, as "not urgent" is
            spans = [match.span for match in outcome.matches]
        if not spans or not all(self.is_negated(slot, span) for span in spans):
            return outcome
        is_current = is_same_value(outcome.value, self.example.state.values.get(slot.name))
        return SlotOutcome("clear" if is_current else "keep", outcome.probability)

    def _count_party(self, distributions: Distributions) -> Distributions:
        """Favours the size of a group such as "me and two friends", in the one slot that the network counts it for."""
        shares = {
            name: sum(item.probability for item in items if _is_count(item)) for name, items in distributions.items()
        }
        slot = max(shares, key=shares.__getitem__, default=None)
        if slot is None or shares[slot] < self.calibration.party_threshold:
            return {}
        party = find_party(self.example.message.read_text, self.normalizer.lexicon)
        others = [item for name, items in distributions.items() if name != slot for item in items]
        if party is None or sum(item.probability for item in others if item.overlaps(party.span)) > 0.5:
            return {}

        outcomes, size, odds = distributions[slot], str(party.size), self.calibration.party_odds
        if party.size is None:
            return {slot: [item._replace(kind="unresolved") if item.kind == "set" else item for item in outcomes]}
        return {slot: reweight_outcomes(outcomes, lambda item: odds if item.value and item.value.value == size else 1)}

    @cached_property
    def stated_values(self) -> dict[str, list[KnownValue]]:
        """Each slot's known values that it should take, unless another slot does.

        These are its listed values and codes outside questions, and in a request the entities of its type too.
        """
        example, text = self.example, self.example.message.text
        return {
            slot.name: [
                item
                for item in example.known_values[slot.name]
                if item.is_declared or example.is_new_task
                if (example.is_new_task or not _is_in_question(text, item.span[1]))
                and not self.is_negated(slot, item.span)
            ]
            for slot in example.slots
        }

    @property
    def _unused_value_odds(self) -> float:
        odds = self.calibration.unused_value_odds
        return odds if self.example.is_new_task else self._mix_odds(odds, STATEMENT_ACTS)

    def _list_expectations(self) -> Iterator[Expectation]:
        """A statement seldom has a value that no slot takes, and a correction seldom changes nothing."""
        values = self.example.state.values
        for span in dict.fromkeys(item.span for items in self.stated_values.values() for item in items):
            takers = {
                slot.record_name or slot.name: item.value
                for slot in self.example.slots
                for item in self.example.known_values[slot.name]
                if item.span == span
            }
            yield Expectation(partial(_takes_value, span, takers), self._unused_value_odds)
        yield Expectation(lambda slot, outcome: not is_kept(outcome, values.get(slot)), self.empty_correction_odds)


def _is_count(outcome: SlotOutcome) -> bool:
    """Returns whether `outcome` sets a number that no span of the message gives."""
    return outcome.kind == "set" and not outcome.matches and bool(outcome.value and outcome.value.text.isdecimal())


def _takes_value(span: Span, values: dict[str, str | None], slot: str, outcome: SlotOutcome) -> bool:
    """`values` has, for each slot that can take `span`, the listed value that it names or None.

    A span may also be part of any other slot's text, or of a count.
    """
    if values.get(slot) is not None and outcome.value and isinstance(outcome.value.value, str):
        return outcome.value.value == values[slot]
    return outcome.overlaps(span) or (slot in values and _is_count(outcome))
