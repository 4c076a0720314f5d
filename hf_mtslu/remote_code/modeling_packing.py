"""Packs the messages of a training batch into the columns of one grid, with almost no padding, and pools over them."""

import heapq
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .modeling_grouping import Group
from .modeling_history import gather_rows
from .modeling_layers import mask_scores

_MIN_HEIGHT = 48


class Packing(NamedTuple):
    """Replaces a mask. In `message_index`, padding has the index `message_count`."""

    message_index: Tensor  # [height, columns]
    is_word: Tensor  # [height, columns, 1]
    message_count: int

    def broadcast_to_words(self, vectors: Tensor) -> Tensor:
        """Repeats each message's vector [messages, width] at each of its words."""
        return gather_rows(nn.functional.pad(vectors, (0, 0, 0, 1)), self.message_index)

    def max_pool(self, words: Tensor) -> Tensor:
        flat, indices = words.flatten(0, 1), self.message_index.flatten()
        with torch.no_grad():
            maxima = flat.new_full((self.message_count + 1, flat.shape[1]), -torch.inf)
            maxima.scatter_reduce_(0, indices[:, None].expand_as(flat), flat, "amax")
            weights = (flat == gather_rows(maxima, indices)).to(flat.dtype)
            weights /= gather_rows(self._sum_by_message(weights), indices)
        return self._sum_by_message(flat * weights)[:-1]

    def log_sum_exp(self, words: Tensor) -> Tensor:
        maxima = self.max_pool(words.detach().float())
        shifted = (words - self.broadcast_to_words(maxima)) * self.is_word
        return self._sum_by_message(shifted.exp().flatten(0, 1))[:-1].log() + maxima

    def _sum_by_message(self, flat: Tensor) -> Tensor:
        return flat.new_zeros(self.message_count + 1, flat.shape[1]).index_add(0, self.message_index.flatten(), flat)


Layout = Tensor | Packing | None


def pack_messages(lengths: Tensor, gap: int = 1) -> tuple[list[Group], Tensor, Tensor]:
    """Like `group_by_length`, but returns one group, with `gap` rows of padding after each message."""
    sizes = lengths.numpy(force=True)
    min_width = int(sizes.sum() + gap * len(sizes)) // max(_MIN_HEIGHT, int(sizes.max())) + 1
    width = min_width if min_width < 8 else -(-min_width // 4) * 4
    columns, first_cells = [(0, column) for column in range(width)], np.empty_like(sizes)
    for message in np.argsort(-sizes, kind="stable"):
        height, column = columns[0]
        first_cells[message] = height * width + column
        heapq.heapreplace(columns, (height + sizes[message] + gap, column))
    cell_count = -(-(max(columns)[0] - gap) // 4) * 4 * width
    messages = np.repeat(np.arange(len(sizes)), sizes)
    cells = first_cells[messages] + (np.arange(len(messages)) - (sizes.cumsum() - sizes)[messages]) * width
    rows, cell_messages = np.zeros(cell_count, np.int64), np.full(cell_count, len(sizes))
    rows[cells], cell_messages[cells] = np.arange(len(cells)), messages
    grid, indices = (
        torch.as_tensor(array.reshape(-1, width), device=lengths.device) for array in (rows, cell_messages)
    )
    members = torch.arange(len(sizes), device=lengths.device)
    packing = Packing(indices, (indices < len(sizes))[:, :, None], len(sizes))
    return [Group(members, grid, packing)], members, torch.as_tensor(cells, device=lengths.device)


def broadcast_to_words(vectors: Tensor, mask: Layout) -> Tensor:
    """Returns `vectors` [messages, width] in a shape that can be added to the words."""
    return mask.broadcast_to_words(vectors) if isinstance(mask, Packing) else vectors


def log_sum_exp(words: Tensor, mask: Layout) -> Tensor:
    return mask.log_sum_exp(words) if isinstance(mask, Packing) else mask_scores(words, mask).logsumexp(0)


def max_pool(words: Tensor, mask: Layout) -> Tensor:
    """Returns each feature's maximum over the words, [messages, width]."""
    if isinstance(mask, Packing):
        return mask.max_pool(words)
    return words.amax(0) if mask is None else mask_scores(words, mask).max(0).values


class MessageDropout(nn.Dropout):
    """Variational dropout: it drops the same features at every time step of a column."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(input.new_ones(input.shape[1:])) if self.training else input
