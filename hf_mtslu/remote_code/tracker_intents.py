"""Scores which intents a user's message requests, from the network, the example lines and the schema's values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from .activations import sigmoid, softmax
from .entity_lexicon import Lexicon
from .tracker_calibration import Calibration
from .tracker_domain import PreparedDomain
from .tracker_schema import EncodedIntent
from .tracker_text import TokenizedMessage

EXAMPLE_LOGIT_DIVISOR = 4  # example lines rank the intents better than the network does

_search_clause_end = re.compile(r"[,;.?!](?:\s|$)|$").search
_search_coordination = re.compile(r"[,;.?!]\s+\w|\b(?:and|then|also|plus)\b|\n", re.IGNORECASE).search


def sort_scores(scores: dict[str, float]) -> dict[str, float]:
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


@dataclass(frozen=True)
class IntentScorer:
    """The evidence of one message. `is_idle` means that no unfinished task could explain its values."""

    message: TokenizedMessage
    domain: PreparedDomain
    encode: Callable[[str], TokenizedMessage]
    lexicon: Lexicon
    calibration: Calibration
    is_idle: bool

    @cached_property
    def ridge_scores(self) -> dict[str, float]:
        """The regression's score of each intent of the shortlist, in descending order."""
        return self.domain.score_intents(self.message)

    def combine_scores(self, intents: list[EncodedIntent], logits: np.ndarray, weight: float) -> dict[str, float]:
        """Returns each intent's probability, in descending order. Alternatives to the best one share its score.

        `logits` are the network's, which scores each intent alone. `weight` is that of the example lines, from 0 to 1.
        """
        calibration = self.calibration
        logits = logits + np.array([self._value_logits.get(intent.name, 0.0) for intent in intents])
        probabilities = sigmoid(logits)
        rows = [
            row
            for row, intent in enumerate(intents)
            if intent.name in self.ridge_scores and intent.name != self._negated_intent
        ]
        if rows:
            ridge = np.array([self.ridge_scores.get(intent.name, 0.0) for intent in intents])
            has_examples = np.array([len(intent.example_vectors) > 0 for intent in intents])
            ranks = (
                logits / (EXAMPLE_LOGIT_DIVISOR if has_examples[rows].all() else 1) + calibration.ridge_scale * ridge
            )
            best = intents[max(rows, key=ranks.__getitem__)]
            rows = [row for row in rows if self._are_alternatives(best, intents[row])]
            probability = probabilities[rows].max()
            if has_examples[rows].all():
                with_examples = sigmoid(np.dot(calibration.request_weights, (logits[rows].max(), ridge[rows].max(), 1)))
                probability += weight * (with_examples - probability)
            probabilities[rows] = probability * softmax(ranks[rows])
        named = {
            intent.name: probability * (calibration.negated_request_odds if intent.name == self._negated_intent else 1)
            for intent, probability in zip(intents, probabilities.tolist(), strict=True)
        }
        return sort_scores(named)

    def _are_alternatives(self, first: EncodedIntent, second: EncodedIntent) -> bool:
        """Returns whether the message is unlikely to request both. Two different tasks may take a clause each."""
        if not (first.has_slots or second.has_slots) or not _search_coordination(self.message.read_text):
            return True
        return first.sentence_vector @ second.sentence_vector >= self.calibration.alternative_similarity

    @cached_property
    def _value_logits(self) -> dict[str, float]:
        """A choice, a lookup, a code or a required slot's type is evidence for the task that can take it."""
        logits, calibration = {}, self.calibration
        for name in self.ridge_scores if self.is_idle else ():
            slots = self.domain.get_task(name).slots
            known = [(slot, item) for slot in slots for item in slot.find_known_values(self.message)]
            has_declared = any(item.is_declared for _, item in known)
            has_entity = any(slot.is_required and not item.is_declared for slot, item in known)
            logits[name] = log(
                calibration.declared_request_odds**has_declared * calibration.entity_request_odds**has_entity
            )
        return logits

    @cached_property
    def _negated_intent(self) -> str | None:
        """The intent that a clause such as "don't send it" forbids. The encoder hardly tells it from a request.

        The clause forbids the intent that it resembles more without the negation, unless the rest requests that one.
        """
        text = self.message.read_text
        tokens, items = self.lexicon.find_terminals(text)
        exempt = {item.start for item in items if item.category == "KEEPS"}  # "don't forget to"
        for start, end, category, *_ in items:
            is_imperative = category == "DO_NOT" and not (start and tokens[start - 1].text.isalnum())
            if not (is_imperative or category == "REFUSAL") or end in exempt:
                continue
            match = _search_clause_end(text, tokens[end - 1].end)
            first, verb, last = tokens[start].start, tokens[end - 1].end, match.end() if match else len(text)
            affirmative, *others = (
                self.domain.score_intents(self.encode(part))
                for part in (text[verb:last], text[first:last], text[:first] + text[last:])
            )
            name = next(iter(affirmative), None)
            return name if name and all(affirmative[name] > scores.get(name, 0.0) for scores in others) else None
        return None
