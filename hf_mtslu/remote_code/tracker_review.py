"""Reads the values that one message sets together, and unresolves those that its wording does not settle."""

from dataclasses import dataclass

from .entity_grammar import Value
from .tracker_evidence import SlotEvidence
from .tracker_outcomes import SlotOutcome, Span, SpanMatch, is_overlapping
from .tracker_schema import EncodedSlot
from .tracker_state import SlotValue
from .tracker_values import SpanContext
from .values_mentions import Mention
from .values_ranges import DependentDateResolver

MAX_GAP_WORD_COUNT = 3  # between two coordinated values, as in "$20 to Ann and $30"


@dataclass(frozen=True)
class OutcomeReviewer:
    evidence: SlotEvidence
    context: SpanContext

    def __call__(self, outcomes: dict[str, SlotOutcome]) -> dict[str, SlotOutcome]:
        """Returns those of `outcomes` that change: a bound, one of several values, or an end of a date range."""
        normalizer, text = self.evidence.normalizer, self.context.message.text
        slots = {slot.name: slot for slot in self.evidence.example.slots if not slot.spec.multiple}
        matches = [item.matches[0] for name, item in outcomes.items() if name in slots and item.matches]
        matches = sorted((item for item in matches if item.value), key=lambda item: item.span)
        mentions = [normalizer.create_mention(match, self.context.message) for match in matches]
        normalizer.cues.mark_mentions(mentions, text, can_negate=False)
        for mention, match in zip(mentions, matches, strict=True):
            mention.bound = mention.bound or self._find_coordination(slots[match.slot], mention, outcomes)
            # The span of a relative change, such as "by a day", is not the value.
            if mention.bound and normalizer.normalize_span(match.slot, *match.span, self.context) == match.value:
                mention.value = None
        dates = [mention for mention in mentions if slots[mention.slot].spec.type == "date"]
        DependentDateResolver(normalizer.grammar, normalizer.cues)(
            dates, text, lambda mention: normalizer.build_resolution_context(mention.slot, "", self.context)
        )
        return {
            match.slot: self._revise_outcome(outcomes[match.slot], match, mention.value, mention.bound)
            for match, mention in zip(matches, mentions, strict=True)
            if mention.value != match.value
        }

    def _revise_outcome(
        self, outcome: SlotOutcome, match: SpanMatch, value: Value | None, bound: Span | None
    ) -> SlotOutcome:
        words, source = self.context.message.text[slice(*bound or match.span)], self.context.state.message_count
        revised = SlotValue(value.text if value else words, words, source=source)
        return SlotOutcome(
            "set" if value else "unresolved", outcome.probability, revised, (match._replace(value=value),)
        )

    def _find_coordination(self, slot: EncodedSlot, mention: Mention, outcomes: dict[str, SlotOutcome]) -> Span | None:
        """Returns the span of "a cat or a dog", if the slot can take the second value too and no slot has taken it."""
        text, span = self.context.message.text, (mention.value_start, mention.value_end)
        list_categories = self.evidence.normalizer.list_categories
        if slot.spec.type in ("name", "place") and "OR" in list_categories(text[slice(*span)]):
            return span
        for other, value, _ in self.evidence.example.known_values[slot.name]:
            gap = text[min(span[1], other[1]) : max(span[0], other[0])]
            if is_overlapping(other, span) or len(gap.split()) > MAX_GAP_WORD_COUNT:
                continue
            categories = list_categories(gap)
            is_taken = any(
                item.overlaps(other) or (item.value and item.value.value == value) for item in outcomes.values()
            )
            is_coordinated = not categories.isdisjoint(("AND", "OR")) and "CORRECTION" not in categories
            if is_coordinated and not (is_taken or self._is_part(other) or self.evidence.is_negated(slot, other)):
                return min(span[0], other[0]), max(span[1], other[1])
        return None

    def _is_part(self, span: Span) -> bool:
        """Returns whether `span` lies inside a longer entity, as the 3 of "3 hours" does."""
        return any(item[:2] != span and is_overlapping(item[:2], span) for item in self.context.message.entities)
