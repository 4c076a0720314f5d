"""Access to the earlier messages, so that `attend_to_history` is written once for training and for prediction."""

from typing import Protocol

import torch
from torch import Tensor, nn


class History(Protocol):
    def get_window(self, vectors: Tensor, size: int) -> Tensor:
        """Stores `vectors` [messages, width], and returns the `size` stored before each, [messages, size, width].

        The newest is last. Positions before the start of a conversation are zeros.
        """

    def run_gru(self, gru: nn.GRU, vectors: Tensor) -> Tensor:
        """Returns the state of `gru` after each message and the earlier ones of its conversation, [messages, width]."""

    def compute_decayed_sum(self, vectors: Tensor, decay: Tensor) -> Tensor:
        """Returns a running sum: each message's vector, plus `decay` [messages, 1] times the previous sum."""


class WholeHistory:
    """Concatenated conversations, with `turns` [conversations] messages in each."""

    def __init__(self, turns: Tensor) -> None:
        self.turns = turns
        self.starts = turns.cumsum(0) - turns
        self.conversation_index = torch.repeat_interleave(turns)
        self.index = torch.arange(len(self.conversation_index), device=turns.device)
        self.position = self.index - self.starts[self.conversation_index]

    def get_window(self, vectors: Tensor, size: int) -> Tensor:
        distances = torch.arange(size, 0, -1, device=vectors.device)
        rows = (self.index[:, None] - distances + 1) * (self.position[:, None] >= distances)
        return gather_rows(nn.functional.pad(vectors, (0, 0, 1, 0)), rows)

    def run_gru(self, gru: nn.GRU, vectors: Tensor) -> Tensor:
        steps = torch.arange(int(self.turns.max()), device=vectors.device)
        # A short conversation is padded with the messages of the next one, and those states are dropped.
        states, _ = gru(gather_rows(vectors, (self.starts + steps[:, None]).clamp(max=len(vectors) - 1)))
        return gather_rows(states.flatten(0, 1), self.position * len(self.turns) + self.conversation_index)

    def compute_decayed_sum(self, vectors: Tensor, decay: Tensor) -> Tensor:
        decay = decay * (self.position > 0)[:, None]
        # A parallel scan, with at least one round so that `decay` gets a gradient.
        for power in range(int(self.turns.max() - 1).bit_length() or 1):
            shifted = [nn.functional.pad(part, (0, 0, 2**power, 0))[: len(part)] for part in (vectors, decay)]
            vectors, decay = vectors + decay * shifted[0], decay * shifted[1]
        return vectors


class LiveHistory:
    """One message per conversation. Each call consumes one array of `state`, or zeros, and appends to `next_state`."""

    def __init__(self, state: tuple[Tensor, ...]) -> None:
        self._state = iter(state)
        self.next_state: list[Tensor] = []

    def _pop_state(self, vectors: Tensor, *shape: int) -> Tensor:
        stored = next(self._state, None)
        return vectors.new_zeros(len(vectors), *shape) if stored is None else stored.to(vectors.dtype)

    def get_window(self, vectors: Tensor, size: int) -> Tensor:
        stored = self._pop_state(vectors, size, vectors.shape[1])
        self.next_state.append(torch.cat([stored[:, 1:], vectors.unsqueeze(1)], dim=1))
        return stored

    def run_gru(self, gru: nn.GRU, vectors: Tensor) -> Tensor:
        _, state = gru(vectors.unsqueeze(0), self._pop_state(vectors, gru.hidden_size).unsqueeze(0))
        self.next_state.append(state.reshape(-1, gru.hidden_size))
        return self.next_state[-1]

    def compute_decayed_sum(self, vectors: Tensor, decay: Tensor) -> Tensor:
        self.next_state.append(vectors + decay * self._pop_state(vectors, vectors.shape[1]))
        return self.next_state[-1]


def gather_rows(table: Tensor, rows: Tensor) -> Tensor:
    """Returns `table[rows]`, with a backward pass that is fast and deterministic on a CPU."""
    return table.index_select(0, rows.flatten()).unflatten(0, rows.shape)
