"""Weight sharing between related labels. It is folded into plain linear layers before the model is saved."""

from collections.abc import Callable, Hashable

import torch
from torch import Tensor, nn

from ...remote_code.label_config import VALUE_PREFIX
from ...remote_code.modeling_memory import MemoryModel


class SharedRows(nn.Module):
    """A linear layer in which each row is an individual vector plus the vectors of the groups that it belongs to."""

    def __init__(self, layer: nn.Linear, row_groups: list[list[Hashable]]) -> None:
        super().__init__()
        names = list(dict.fromkeys(name for groups in row_groups for name in groups))
        self.weight, self.bias = layer.weight, layer.bias
        self.shared = nn.Parameter(torch.zeros(len(names), layer.in_features))
        self.membership: Tensor
        membership = torch.tensor([[name in groups for name in names] for groups in row_groups]).float()
        self.register_buffer("membership", membership, persistent=False)

    def compute_weight(self) -> Tensor:
        return self.weight + self.membership @ self.shared

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, self.compute_weight(), self.bias)


def share_rows(model: MemoryModel) -> Callable[[], None]:
    """Groups the categories of one slot, equal categories of all slots, a slot's two tags, all B tags and all I tags.

    Returns the function that folds the shared vectors into the original layers.
    """
    config = model.config
    groups: dict[str, list[list[Hashable]]] = {}
    if config.categorical_slots:
        groups["classifier"] = [
            [("slot", head), ("value", label)] if label and head.startswith(VALUE_PREFIX) else []
            for head, labels in config.get_class_heads().items()
            for label in labels
        ]
    if model.slots is not None:
        groups["slots"] = [
            [("prefix", tag[0]), ("slot", tag[2:])] if tag != "O" else [] for tag in config.get_slot_tags()
        ]
    original_layers = {name: getattr(model, name) for name in groups}
    for name, layer in original_layers.items():
        setattr(model, name, SharedRows(layer, groups[name]))

    def fold_rows() -> None:
        for name, layer in original_layers.items():
            layer.weight.data = getattr(model, name).compute_weight().detach()
            setattr(model, name, layer)

    return fold_rows
