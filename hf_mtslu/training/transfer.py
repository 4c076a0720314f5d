"""Copies a checkpoint's weights into a model with a different label set."""

from typing import Any

import torch

from ..remote_code.label_config import LabelConfig
from ..remote_code.messages import REQUESTS
from ..remote_code.modeling_base import MtsluModel


def _get_row_labels(schema: LabelConfig) -> dict[str, list[Any]]:
    """Returns the label of each row, by output layer. Every model family uses these layer names."""
    return {
        "classifier": [(head, label) for head, labels in schema.get_class_heads().items() for label in labels],
        "slots": schema.get_slot_tags(),
        "salience": schema.labels.get("topic", []),
        "requests": schema.labels.get(REQUESTS, []),
    }


@torch.no_grad()
def transfer_weights(source: MtsluModel, model: MtsluModel) -> None:
    """Copies each parameter whose shape matches, and in an output layer the rows of the labels that both have."""
    source_weights = dict(source.named_parameters())
    source_labels, labels = _get_row_labels(source.config), _get_row_labels(model.config)
    for name, weight in model.named_parameters():
        source_weight, layer = source_weights.get(name), name.removeprefix("transformer_stage.").partition(".")[0]
        if source_weight is None or source_weight.shape[1:] != weight.shape[1:]:
            continue
        if layer in labels:
            source_rows = {label: row for row, label in enumerate(source_labels[layer])}
            for row, label in enumerate(labels[layer]):
                if label in source_rows:
                    weight[row] = source_weight[source_rows[label]]
        elif source_weight.shape == weight.shape:
            weight.copy_(source_weight)
