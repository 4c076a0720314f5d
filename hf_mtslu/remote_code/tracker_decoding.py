"""The network's logits to one outcome per slot, with the probability of that outcome."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from .activations import sigmoid, softmax
from .entity_grammar import Value
from .tracker_calibration import Calibration
from .tracker_evidence import SlotEvidence
from .tracker_features import LIST_OPERATIONS, OPERATIONS, SPAN_OPERATIONS, Arrays, Candidate, TrackerInput
from .tracker_lists import ListEdit, edit_list, edit_records, find_enumeration
from .tracker_outcomes import SlotOutcome, Span, SpanMatch, select_outcome
from .tracker_review import OutcomeReviewer
from .tracker_schema import EncodedSlot
from .tracker_state import DONTCARE, Mention, SlotValue
from .tracker_text import COUNT_CLASS_COUNT, ENTITY_TYPES
from .tracker_values import GetTime, SlotNormalizer, SpanContext

MIN_PROBABILITY = 0.002  # less likely decisions are not evaluated
MAX_SPAN_COUNT = 8  # evaluated per slot
MAX_ELEMENT_COUNT = 64  # of a list, per message


@dataclass(frozen=True)
class SlotDecoder:
    """Decodes one forward pass. `outputs` has the fields of `TrackerOutput`, without the batch axis."""

    example: TrackerInput
    outputs: Arrays
    normalizer: SlotNormalizer
    get_time: GetTime
    calibration: Calibration

    @cached_property
    def evidence(self) -> SlotEvidence:
        return SlotEvidence(self.example, self.outputs, self.normalizer, self.calibration)

    @cached_property
    def updates(self) -> dict[str, SlotOutcome]:
        """The outcome of a user's message for each slot of the state."""
        logits = self.outputs["decisions"] / self.calibration.temperature
        probabilities = softmax(logits + np.log(self.evidence.compute_decision_odds()))
        scalars, list_rows = {}, defaultdict(list)
        for row, slot in enumerate(self.example.slots):
            if slot.spec.multiple:
                list_rows[slot.record_name or slot.name].append(row)
            else:
                scalars[slot.name] = self._add_bare_answer(
                    slot, list(self._list_outcomes(row, slot, probabilities[row]))
                )
        lists = {name: self._decode_list(name, rows, probabilities) for name, rows in list_rows.items()}
        distributions = self.evidence.apply_constraints(scalars | {name: [item] for name, item in lists.items()})
        values = self.example.state.values
        outcomes = {
            slot.name: select_outcome(distributions[slot.name], values.get(slot.name), slot.spec.type == "text")
            for slot in self.example.slots
            if slot.name in scalars
        }
        outcomes |= lists
        outcomes |= OutcomeReviewer(self.evidence, self._context)(outcomes)
        return {name: self._discount_truncation(outcome) for name, outcome in outcomes.items()}

    @cached_property
    def _context(self) -> SpanContext:
        return SpanContext(self.example.message, self.get_time, self.example.state)

    def _discount_truncation(self, outcome: SlotOutcome) -> SlotOutcome:
        """The unread end of a long message may revoke any value, except a text that extends over it."""
        message = self.example.message
        is_whole = any(match.span[1] > message.offsets[-1, 1] for match in outcome.matches)
        return outcome._replace(probability=0.0) if message.is_truncated and outcome.value and not is_whole else outcome

    def decode_mentions(self) -> tuple[list[Mention], list[SpanMatch]]:
        """Returns the values that an assistant's message mentions."""
        mentions, all_matches, threshold = [], [], self.calibration.mention_threshold
        for row, slot in enumerate(self.example.slots):
            matches = [match for _, match in self._find_elements(row, slot, threshold)[0] if match.value]
            if not matches:
                continue
            best_score = max(match.score for match in matches)
            matches = [match for match in matches if match.score >= min(best_score, 0.5)]  # no unlikely alternative
            distinct = list({match.value: match for match in matches}.values())
            mentions += [
                Mention(
                    slot.name,
                    self._build_value(match.value, match.span)._replace(score=match.score),
                    index,
                    len(distinct),
                )
                for index, match in enumerate(distinct)
            ]
            all_matches += matches
        return mentions, all_matches

    def _build_value(self, value: Value | None, span: Span) -> SlotValue:
        text, source = self.example.message.text[slice(*span)], self.example.state.message_count
        return SlotValue(value.text if value else text, text, 1.0, source, value.currency if value else None)

    @cached_property
    def _span_mask(self) -> np.ndarray:
        """[first token, last token]: 0 where that is a span of whole words, and -inf elsewhere."""
        shapes = self.example.message.shape_features
        return np.where(np.triu(np.outer(shapes[:, 0], shapes[:, 1])), np.float32(0), -np.inf)

    def _score_spans(self, name: str, row: int, favoured: list[Span], odds: float) -> np.ndarray:
        """Returns [first token, last token] logits over the message's tokens, with `odds` for the `favoured` spans."""
        start, end, inside = self.outputs[name][row, -len(self._span_mask) :].T / self.calibration.temperature
        total = inside.cumsum()
        logits = (start + inside - total)[:, None] + (end + total) + self._span_mask
        for first, last in {self.example.message.find_tokens(*span) for span in favoured}:
            if first <= last:
                logits[first, last] += np.log(odds)
        return logits

    def _get_span(self, first: int, last: int) -> Span:
        message = self.example.message
        is_rest = message.is_truncated and last == len(message.offsets) - 1
        return int(message.offsets[first, 0]), len(message.text.rstrip()) if is_rest else int(message.offsets[last, 1])

    def _rank_spans(self, row: int) -> list[tuple[Span, float]]:
        declared = [item.span for item in self.example.known_values[self.example.slots[row].name] if item.is_declared]
        logits = self._score_spans("spans", row, declared, self.calibration.lookup_odds)
        if not np.isfinite(logits).any():
            return []
        probabilities = softmax(logits.ravel())
        likely = np.flatnonzero(probabilities > MIN_PROBABILITY)
        best = likely[np.argsort(-probabilities[likely], kind="stable")[:MAX_SPAN_COUNT]].tolist()
        return [(self._get_span(*divmod(index, len(logits))), float(probabilities[index])) for index in best]

    def _list_outcomes(self, row: int, slot: EncodedSlot, probabilities: np.ndarray) -> Iterator[SlotOutcome]:
        """Yields the outcome of each likely decision, and of each likely span where the decision takes one."""
        floor = MIN_PROBABILITY * self.evidence.empty_correction_odds  # a correction makes any change likelier
        if probabilities[0] > 1 - floor:
            yield SlotOutcome("keep", float(probabilities[0]))
            return
        source, spans = self.example.state.message_count, self._rank_spans(row)
        choices = [choice for other in self.example.slots for choice in other.choices] or [""]  # padded to one
        literals = [*map(str, range(COUNT_CLASS_COUNT)), *choices]
        for index in np.flatnonzero(probabilities > floor).tolist():
            probability, position = float(probabilities[index]), index - len(OPERATIONS)
            operation = OPERATIONS[index] if position < 0 else None
            if operation in SPAN_OPERATIONS:
                likely = [(span, probability * share) for span, share in spans if probability * share > floor]
                yield from (self._evaluate_span(slot, str(operation), *item) for item in likely)
            elif operation in ("keep", "clear"):
                yield SlotOutcome("keep" if operation == "keep" else "clear", probability)
            elif operation == "dontcare":
                yield SlotOutcome("set", probability, SlotValue(DONTCARE, source=source))
            elif position < len(literals):
                yield self._select_literal(slot, literals[position], spans, probability)
            else:
                candidate = self.example.candidates[position - len(literals)]
                score = candidate.mention.value.score
                yield self._recall_value(slot, candidate, probability * score)
                if candidate.origin == "offer":  # if the mention was no offer, nothing changes
                    yield SlotOutcome("keep", probability * (1 - score))

    def _select_literal(
        self, slot: EncodedSlot, value: str, spans: list[tuple[Span, float]], probability: float
    ) -> SlotOutcome:
        """Returns a count or a choice. A choice's span is the one that names it, or else the network's likely one."""
        named = [item.span for item in self.example.known_values[slot.name] if item.value == value]
        likely = [span for span, share in spans if share > 0.5 and slot.choices]
        matches = tuple(SpanMatch(slot.name, span, Value(value), probability) for span in (named + likely)[:1])
        words = self.example.message.text[slice(*matches[0].span)] if matches else value
        return SlotOutcome(
            "set", probability, SlotValue(value, words, source=self.example.state.message_count), matches
        )

    def _add_bare_answer(self, slot: EncodedSlot, outcomes: list[SlotOutcome]) -> list[SlotOutcome]:
        """A message that is one value of the only asked slot answers it, even if the network points at no span."""
        message, asked = self.example.message, [item.name for item in self.evidence.asked_slots]
        if asked != [slot.name] or slot.spec.type not in ENTITY_TYPES:
            return outcomes
        span = len(message.text) - len(message.text.lstrip()), len(message.text.rstrip(" .!\n"))
        if not any(item[:2] == span and any(item.types.values()) for item in message.entities):
            return outcomes
        share = self.calibration.bare_answer_share * self.evidence.acts["inform"]
        answer = self._evaluate_span(slot, "set", span, share)
        if answer.kind != "set":
            return outcomes
        return [answer, *(item._replace(probability=item.probability * (1 - share)) for item in outcomes)]

    def _recall_value(self, slot: EncodedSlot, candidate: Candidate, probability: float) -> SlotOutcome:
        mention, origin = candidate
        if mention.alternative_count > 1 and not self.evidence.is_selected(mention):  # "yes" after two alternatives
            text = self.example.message.text
            return SlotOutcome(
                "unresolved", probability, SlotValue(text, text, source=self.example.state.message_count)
            )
        # Another slot's value must be a value of this slot too.
        is_valid = origin == "offer" or self.normalizer.is_canonical(slot.name, mention.value.value)
        return SlotOutcome("set" if is_valid else "unresolved", probability, mention.value)

    def _evaluate_span(self, slot: EncodedSlot, operation: str, span: Span, probability: float) -> SlotOutcome:
        state, context = self.example.state, self._context
        words, value = context.message.text[slice(*span)], None
        if operation == "set":
            value = self.normalizer.normalize_span(slot.name, *span, context)
        elif operation == "refine":
            value = self.normalizer.refine_value(slot.name, state.unresolved[slot.name].text, words, context)
        elif operation != "unresolved":
            sign = 1 if operation == "increase" else -1
            value = self.normalizer.shift_value(slot.name, state.values[slot.name], words, sign)
        matches = (SpanMatch(slot.name, span, value, probability),)
        return SlotOutcome("set" if value else "unresolved", probability, self._build_value(value, span), matches)

    def _list_expected_spans(self, slot: EncodedSlot) -> list[Span]:
        """Returns a user's stated values, or an assistant's dates and times that no other slot can take."""
        if self.example.role == "user":
            return [item.span for item in self.evidence.stated_values[slot.name]]
        known = self.example.known_values
        others = {item.span for name, items in known.items() if name != slot.name for item in items}
        return [
            item.span for item in known[slot.name] if slot.spec.type in ("date", "time") and item.span not in others
        ]

    def _find_elements(
        self,
        row: int,
        slot: EncodedSlot,
        threshold: float = 0.5,
        is_exclusive: bool = False,
        enumerated: Sequence[Span] = (),
    ) -> tuple[list[tuple[int, SpanMatch]], float]:
        """Returns the disjoint spans above `threshold`, each with its first token, and their joint probability.

        With `is_exclusive`, exactly one span is assumed to be an element. The `enumerated` spans are likelier.
        """
        expected = [*self._list_expected_spans(slot), *enumerated]
        logits = self._score_spans("list_spans", row, expected, self.calibration.mention_odds)
        elements, probability = list[tuple[int, SpanMatch]](), 1.0
        is_exclusive &= bool(np.isfinite(logits).any())
        probabilities = softmax(logits.ravel()).reshape(logits.shape) if is_exclusive else sigmoid(logits)
        while probabilities.size and len(elements) < MAX_ELEMENT_COUNT:
            first, last = divmod(int(probabilities.argmax()), len(probabilities))
            overlapping = probabilities[: last + 1, first:]
            if overlapping.sum() < threshold:  # spans that differ only in their boundaries share the evidence
                break
            span, score = self._get_span(first, last), float(probabilities[first, last] / max(overlapping.sum(), 1))
            value = self.normalizer.normalize_span(slot.name, *span, self._context)
            elements.append((first, SpanMatch(slot.name, span, value, score)))
            overlapping[:] = 0
            probability *= 1.0 if _is_default(slot, value) else score
        return sorted(elements), probability * (1 - float(probabilities.max(initial=0)))

    def _find_enumeration(self, row: int, slot: EncodedSlot) -> list[Span]:
        """Returns the enumerated spans of a list of open values, in which the network misses unfamiliar words."""
        if slot.spec.choices or slot.record_name:
            return []
        candidates, _ = self._find_elements(row, slot, threshold=1 / self.calibration.mention_odds)
        matches = [match for _, match in candidates]
        return find_enumeration(matches, self.example.message.text, self.normalizer.list_categories)

    def _list_edits(self, row: int) -> tuple[list[ListEdit], list[SpanMatch], float]:
        slot, token_count = self.example.slots[row], len(self.example.message.token_ids)
        elements, probability = self._find_elements(row, slot, enumerated=self._find_enumeration(row, slot))
        if not elements:  # the message edits this list, so it has at least one element
            elements, probability = self._find_elements(row, slot, is_exclusive=True)
        edits = []
        for first, match in elements:
            logits = self.outputs["list_operations"][row, first - token_count] / self.calibration.temperature
            operations = softmax(logits[:-1])
            is_edit = (slot.record_name or slot.name) in self.example.state.values
            # Without a current list, `add` and `set` are the same.
            probability *= float(operations.max() if is_edit else max(operations[:2].sum(), operations[2:].max()))
            field = slot.name.rpartition(".")[2]
            value = match.value.text if match.value else None
            is_ruled_out = not slot.record_name and self.evidence.is_negated(slot, match.span)
            operation = "remove" if is_ruled_out else LIST_OPERATIONS[operations.argmax()]
            edits.append(ListEdit(match.span[0], field, operation, value, bool(logits[-1] > 0)))
        return edits, [match for _, match in elements], probability

    def _decode_list(self, name: str, rows: list[int], probabilities: np.ndarray) -> SlotOutcome:
        state, edits, matches, probability = self.example.state, list[ListEdit](), list[SpanMatch](), 1.0
        for row in rows:
            operation = OPERATIONS[int(probabilities[row, : len(OPERATIONS)].argmax())]
            slot, share = self.example.slots[row], float(probabilities[row, OPERATIONS.index(operation)])
            if operation == "clear":
                return SlotOutcome("clear", probability * share)
            if operation == "dontcare" and not slot.record_name:
                return SlotOutcome("set", probability * share, SlotValue(DONTCARE, source=state.message_count))
            if operation == "set":
                row_edits, row_matches, row_probability = self._list_edits(row)
                edits, matches = edits + row_edits, matches + row_matches
                share = 1.0 if all(_is_default(slot, item.value) for item in row_matches) else share * row_probability
            probability *= share
        if not edits:
            return SlotOutcome("keep", probability)
        current = state.values.get(name, SlotValue([]))
        elements = current.value if isinstance(current.value, list) else []
        is_correction = self.evidence.acts["correct"] > 0.5
        edit: Callable[[list, list[ListEdit]], list | None] = (
            partial(edit_records, is_correction=is_correction)
            if slot.record_name
            else partial(edit_list, is_closed=bool(slot.spec.choices))
        )
        edited = edit(elements, sorted(edits)) if all(item.value for item in edits) else None
        if elements and edited == elements:  # keeping the list has the same result
            return SlotOutcome("keep", probability + float(probabilities[rows, OPERATIONS.index("keep")].prod()))
        words = self.example.message.text[min(item.span[0] for item in matches) : max(item.span[1] for item in matches)]
        value = SlotValue(
            words if edited is None else edited, words if edited is None else "", source=state.message_count
        )
        kind: Any = "unresolved" if edited is None else "set" if edited else "clear"
        return SlotOutcome(kind, probability * current.score, value, tuple(matches))


def _is_default(slot: EncodedSlot, value: Value | None) -> bool:
    """A record is the same with or without a field that has its default, as the quantity of "a pizza" is."""
    return bool(slot.record_name and value and value.text == slot.spec.default)
