"""Converts logits to probabilities and losses, for all tagger families."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .label_config import SCOPE, VALUE_PREFIX, LabelConfig
from .messages import REQUESTS
from .modeling_history import gather_rows

UNKNOWN = -100
ROW_LEVEL_FIELDS = ("slots", "keywords", "salience", "word_states")
_SCOPE_LOSS_WEIGHT = 0.5
_SPARSE_HEAD_LOSS_WEIGHT = 2.0  # few messages set or request a given slot, so those heads would learn more slowly


class Logits(NamedTuple):
    """The result of `compute_logits`. A field is None if the model has no such head."""

    classes: Tensor | None = None  # [messages, classes]: the schema's class heads, concatenated
    slots: Tensor | None = None  # [length, messages, tags]
    keywords: Tensor | None = None  # [length, messages, 3]
    salience: Tensor | None = None  # [length, messages, topics]: each topic's attention scores, before the softmax
    evidence: Tensor | None = None  # [messages, topics]: logits from the attention alone, for an auxiliary loss
    word_states: Tensor | None = None  # [length, messages, width], for `hidden_states`
    message_states: Tensor | None = None  # [messages, width], for `hidden_states`


def get_head_columns(schema: LabelConfig) -> dict[str, slice]:
    """Returns each class head's columns in the class logits."""
    columns, start = {}, 0
    for name, labels in schema.get_class_heads().items():
        columns[name] = slice(start, start + len(labels))
        start += len(labels)
    return columns


class ClassHeads(nn.Module):
    """Arranges the heads as the rows of a grid, so that one softmax computes them all."""

    def __init__(self, schema: LabelConfig) -> None:
        super().__init__()
        self.columns = get_head_columns(schema)
        starts = np.array([columns.start for columns in self.columns.values()])[:, None]
        stops = np.array([columns.stop for columns in self.columns.values()])[:, None]
        self.size = int(stops.max())
        # NumPy arrays, because loading leaves a buffer that is not in the checkpoint uninitialized.
        cells = starts + np.arange((stops - starts).max())
        self.grid = np.minimum(cells, stops - 1)
        self.padding = np.where(cells < stops, 0, -1e4).astype(np.float32)
        self.multi_label = np.array([name in schema.multi_label for name in self.columns])[:, None]
        weights = {name: _SPARSE_HEAD_LOSS_WEIGHT for name in self.columns if name.startswith((VALUE_PREFIX, REQUESTS))}
        weights[SCOPE] = _SCOPE_LOSS_WEIGHT
        self.head_indices = np.repeat(np.arange(len(self.columns)), (stops - starts).ravel())  # of each logit
        self.loss_weights = np.array([weights.get(name, 1.0) for name in self.columns], np.float32)[self.head_indices]
        self.inverse_temperature = nn.Buffer(torch.ones(len(self.columns), 1))  # of each head, fitted after training

    def pad_head(self, head: str, logits: Tensor) -> Tensor:
        """Returns class logits with `logits` in the columns of `head`, and zeros elsewhere."""
        return nn.functional.pad(logits, (self.columns[head].start, self.size - self.columns[head].stop))

    def forward(self, logits: Tensor) -> Tensor:
        """Returns calibrated probabilities, [messages, heads, classes]."""
        cells = logits[:, torch.as_tensor(self.grid, device=logits.device)].float()
        scores = cells * self.inverse_temperature + torch.as_tensor(self.padding, device=logits.device)
        if not self.multi_label.any():
            return scores.softmax(2)
        return torch.where(torch.as_tensor(self.multi_label, device=logits.device), scores.sigmoid(), scores.softmax(2))

    def set_targets(self, targets: Tensor | None, head: str, labels: Tensor) -> Tensor:
        """Returns a copy of `targets` with `labels` for `head`: class indices [messages], or a row for each message."""
        columns = self.columns[head]
        if labels.dim() == 1:
            one_hot = nn.functional.one_hot(labels.clamp(min=0), columns.stop - columns.start)
            labels = one_hot.masked_fill(labels[:, None] == UNKNOWN, UNKNOWN)
        targets = labels.new_full((len(labels), self.size), UNKNOWN).float() if targets is None else targets.clone()
        targets[:, columns] = labels
        return targets

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        """Returns the sum of the heads' mean losses. `targets` holds probabilities, or `UNKNOWN`."""
        # Most of the grid is padding, so the loss does not use it. Transposed, a head is a range of whole rows.
        to_tensor = partial(torch.as_tensor, device=logits.device)
        scores, targets, heads = logits.float().T.contiguous(), targets.T.contiguous(), to_tensor(self.head_indices)
        is_known, targets = targets >= 0, targets.clamp(min=0)
        zeros = scores.new_zeros(len(self.columns), len(logits))
        maxima = zeros.scatter_reduce(0, heads[:, None].expand_as(scores), scores.detach(), "amax", include_self=False)
        shifted = scores - gather_rows(maxima, heads)
        losses = targets * (gather_rows(zeros.index_add(0, heads, shifted.exp()).log(), heads) - shifted)
        if self.multi_label.any():
            binary = nn.functional.binary_cross_entropy_with_logits(scores, targets, reduction="none")
            losses = torch.where(to_tensor(self.multi_label[self.head_indices]), binary * is_known, losses)
        return (losses.sum(1) / is_known.sum(1).clamp(min=1) * to_tensor(self.loss_weights)).sum()

    def compute_evidence_loss(self, evidence: Tensor, targets: Tensor) -> Tensor:
        topics = targets[:, self.columns["topic"]].clamp(min=0)
        return -(topics * evidence.float().log_softmax(1)).sum() / topics.sum().clamp(min=1)


def compute_tag_loss(logits: Tensor, tags: Tensor) -> Tensor:
    """Returns the mean loss of the known tags. With none it is a differentiable zero, as distributed training needs."""
    total = nn.functional.cross_entropy(logits.float(), tags, ignore_index=UNKNOWN, reduction="sum")
    return total / (tags != UNKNOWN).sum().clamp(min=1)
