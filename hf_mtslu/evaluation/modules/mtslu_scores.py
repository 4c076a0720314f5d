"""The scores of `mtslu evaluate`, as an `evaluate` module."""

from typing import Any

import evaluate

from hf_mtslu.evaluation.modules.storage import ConversationInputMixin, build_features, deserialize_conversations
from hf_mtslu.evaluation.scores import compute_scores


class MtsluScores(ConversationInputMixin, evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="Intent, topic, act, slot, frame, value and keyword scores of conversations.",
            citation="",
            inputs_description="predictions, references: conversations. intervals: whether to give 95% intervals.",
            features=build_features("predictions", "references"),
        )

    def _compute(self, predictions: list[str], references: list[str], intervals: bool = True) -> dict[str, Any]:
        return compute_scores(
            deserialize_conversations(references), deserialize_conversations(predictions), intervals=intervals
        )
