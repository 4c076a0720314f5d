"""Adds errors to the tagger's results on its training data, which are better than its results on new data."""

import re
from collections import Counter, defaultdict
from random import Random

from ...data.annotations import AnnotatedMessage, Conversations
from ...remote_code.label_config import LabelConfig
from ...remote_code.messages import Message
from ...remote_code.values_reader import ValueNormalizer

# The prior error rates, and their weight in messages.
_DELETION_RATE, _SUBSTITUTION_RATE, _INSERTION_RATE, _PRIOR_WEIGHT = 0.08, 0.03, 0.02, 20
_PRIOR_INSERTION_SCORES = (0.4, 0.55, 0.7, 0.85)
_WORD_PATTERN = re.compile(r"[^\W\d_]{3,}")
_MAX_TEXT_LENGTH = 300  # characters from which an inserted value is drawn


class NluErrorSimulator:
    def __init__(
        self,
        schema: LabelConfig,
        normalizer: ValueNormalizer,
        validation: Conversations,
        results: list[list[Message]],
    ) -> None:
        """Counts each slot's deleted, substituted and inserted values in the `results` for `validation`."""
        self._categorical_slots, self._normalizer = schema.categorical_slots, normalizer
        self._outcome_counts: dict[str, Counter[str]] = defaultdict(Counter)  # by slot
        self._inserted_slots: dict[str, list[str]] = defaultdict(list)  # by topic
        self._message_counts: Counter[str] = Counter()  # by topic
        self._insertion_scores = list(_PRIOR_INSERTION_SCORES)
        for conversation, conversation_results in zip(validation, results, strict=True):
            for message, result in zip(conversation.messages, conversation_results, strict=True):
                if message.values is not None and "values" in result:
                    self._count_errors(message, result)

    def __call__(self, result: Message, slots: list[str], unknown: set[tuple[str, str]], random: Random) -> Message:
        """Returns a copy of `result` with errors. A slot and value in `unknown` loses its normalization."""
        values, spans = dict(result.get("values", {})), []
        for span in result.get("slots", ()):
            is_unknown = (span["slot"], span["canonical"]) in unknown
            spans.append(span | {"canonical": span["value"]} if is_unknown else span)
            values |= {span["slot"]: span["value"]} if is_unknown else {}
        for slot in list(values):
            choices = self._categorical_slots.get(slot)
            if random.random() < self._estimate_rate(slot, "deletion", _DELETION_RATE):
                del values[slot]
                spans = [span for span in spans if span["slot"] != slot]
            elif choices and random.random() < self._estimate_rate(slot, "substitution", _SUBSTITUTION_RATE):
                values[slot] = random.choice(choices)
        topic = str(result.get("topic"))
        inserted = self._inserted_slots[topic]
        if slots and random.random() < _INSERTION_RATE + len(inserted) / (self._message_counts[topic] + _PRIOR_WEIGHT):
            slot = random.choice([*inserted, random.choice(slots)])
            words = list(_WORD_PATTERN.finditer(result["content"][:_MAX_TEXT_LENGTH]))
            if slot in self._categorical_slots:
                values.setdefault(slot, random.choice(self._categorical_slots[slot]))
            elif words and not self._normalizer.get_slot(slot).kind and slot not in values:
                word, score = random.choice(words), random.choice(self._insertion_scores)
                values[slot] = word[0]
                span = {"slot": slot, "value": word[0], "canonical": word[0], "start": word.start(), "end": word.end()}
                spans.append(span | {"score": score})
        return result | {"values": values, "slots": spans}

    def _count_errors(self, message: AnnotatedMessage, result: Message) -> None:
        expected, actual, topic = message.values or {}, result["values"], str(result.get("topic"))
        labelled = message.get_slot_names()
        self._message_counts[topic] += 1
        self._inserted_slots[topic] += sorted(actual.keys() - labelled)
        self._insertion_scores += [span["score"] for span in result.get("slots", ()) if span["slot"] not in labelled]
        for slot, value in expected.items():
            is_correct = str(actual.get(slot)).lower() == str(value.to_json()).lower()
            self._outcome_counts[slot][
                "correct" if is_correct else "substitution" if slot in actual else "deletion"
            ] += 1

    def _estimate_rate(self, slot: str, outcome: str, prior: float) -> float:
        counts = self._outcome_counts[slot]
        return max((counts[outcome] + prior * _PRIOR_WEIGHT) / (counts.total() + _PRIOR_WEIGHT), prior / 2)
