"""The topical metrics of `mtslu analyze`, as an `evaluate` module, which imports this package by its full name."""

from typing import Any

import evaluate

from hf_mtslu.analysis.topical import topical_metrics
from hf_mtslu.evaluation.modules.storage import ConversationInputMixin, build_features, deserialize_conversations


class MtsluTopical(ConversationInputMixin, evaluate.Measurement):
    def _info(self) -> evaluate.MeasurementInfo:
        return evaluate.MeasurementInfo(
            description="Topical depth, breadth and keyword coverage of conversations, and failure signals.",
            citation="",
            inputs_description="conversations: with a topic on each message. min_length, by, rating: optional.",
            features=build_features("conversations"),
        )

    def _compute(self, conversations: list[str], **options: Any) -> dict[str, Any]:
        return topical_metrics(deserialize_conversations(conversations), **options)
