"""Layers that several families share."""

from typing import Any

import torch
from torch import Tensor, nn

_CLOSED_GATE_WEIGHT = -60.0


def zero_padding(words: Tensor, mask: Tensor | None) -> Tensor:
    return words if mask is None else words * mask


def mask_scores(scores: Tensor, mask: Tensor | None) -> Tensor:
    """Gives padding a score that a maximum or a softmax over the words ignores."""
    return scores if mask is None else scores.masked_fill(~mask, -1e4)


def run_bilstm(lstm: nn.LSTM, words: Tensor, mask: Any) -> Tensor:
    """Returns the states of a one-layer BiLSTM without biases, with no state passing between messages.

    An extra input, which is 1 on padding, closes every gate. That resets the state, and also stops the gradient, which
    could otherwise overflow over hundreds of padding steps.
    """
    if mask is None:
        return lstm(words)[0]
    is_word = mask if isinstance(mask, Tensor) else mask.is_word  # a `Packing`
    inputs = torch.cat([words * is_word, ~is_word], dim=2).to(lstm.get_parameter("weight_hh_l0").dtype)
    weights = [
        nn.functional.pad(weight, (0, 1), value=_CLOSED_GATE_WEIGHT) if "_ih_" in name else weight
        for name, weight in lstm.named_parameters()
    ]
    zeros = inputs.new_zeros(2, inputs.shape[1], lstm.hidden_size)
    # Most CPUs without AVX-512 have no half-precision LSTM kernel.
    uses_autocast = torch.is_autocast_enabled("cpu") and torch.backends.cpu.get_cpu_capability() == "AVX512"
    with torch.autocast("cpu", torch.get_autocast_dtype("cpu"), enabled=uses_autocast):
        return torch.lstm(inputs, (zeros, zeros), weights, False, 1, 0.0, torch.is_grad_enabled(), True, False)[0]
