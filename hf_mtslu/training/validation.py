"""Scores a model during training, through the prediction path that users call."""

from typing import Any

from accelerate import Accelerator
from accelerate.utils import gather_object

from ..evaluation.scores import compute_scores
from ..remote_code.messages import Conversation
from ..remote_code.modeling_base import MtsluModel
from ..remote_code.torch_engine import create_torch_predictor

MAIN_METRICS = {
    "intent": "accuracy",
    "topic": "accuracy",
    "act": "accuracy",
    "slots": "f1",
    "frame": "accuracy",
    "values": "f1",
    "requests": "f1",
}


def validate_model(model: MtsluModel, conversations: list[Conversation], accelerator: Accelerator) -> dict[str, Any]:
    """Returns the scores on `conversations`. Each process predicts a disjoint shard, and all score the union."""
    shard = conversations[accelerator.process_index :: accelerator.num_processes]
    pairs = gather_object(list(zip(shard, create_torch_predictor(model)(shard), strict=True)))
    return compute_scores((gold for gold, _ in pairs), ({"messages": results} for _, results in pairs), intervals=False)


def select_main_metrics(scores: dict[str, Any]) -> dict[str, float]:
    """Returns the metrics that training logs. Their mean selects the best epoch."""
    metrics = {label: scores[label][metric] for label, metric in MAIN_METRICS.items() if label in scores}
    if not metrics and "keywords" in scores:
        metrics["keywords"] = scores["keywords"]["f1"]
    return {label: value for label, value in metrics.items() if value is not None}
