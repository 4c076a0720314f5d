"""A GRU with a hand-written backward pass. On a CPU, where torch has no fused kernel, it takes a third of the time."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn


class _GruRecurrence(torch.autograd.Function):
    """The equations of `nn.GRU`. Whatever does not depend on the previous step is computed for all steps at once."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        """Maps the projected inputs [steps, batch, 3 * size] to the hidden states [steps, batch, size]."""
        size = weight.shape[1]
        states = inputs.new_zeros(len(inputs) + 1, inputs.shape[1], size)
        candidates = inputs[..., 2 * size :].clone()
        gates = nn.functional.pad(inputs[..., : 2 * size], (0, size)) + bias
        steps = zip(states, states[1:], candidates, gates, gates[..., : 2 * size], *gates.chunk(3, 2), strict=False)
        transposed_weight = weight.T.contiguous()
        for previous, state, candidate, step_gates, sigmoid_gates, reset, update, hidden_projection in steps:
            step_gates.addmm_(previous, transposed_weight)
            sigmoid_gates.sigmoid_()
            torch.lerp(candidate.addcmul_(reset, hidden_projection).tanh_(), previous, update, out=state)
        context.save_for_backward(states, candidates, gates, weight)
        return states[1:]

    @staticmethod
    def backward(context: Any, *output_grads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, candidates, gates, weight = context.saved_tensors
        (reset, update, hidden_projection), previous = gates.chunk(3, 2), states[:-1]
        # The derivatives of a state by each gate's pre-activation. The loop multiplies them by the state's gradient.
        by_candidate = (1 - update) * (1 - candidates.square())
        by_reset = by_candidate * hidden_projection * reset * (1 - reset)
        by_update = (previous - candidates) * update * (1 - update)
        gate_grads = torch.stack([by_reset, by_update, by_candidate * reset], dim=2)
        flat_grads = gate_grads.flatten(2)
        state_grads = nn.functional.pad(output_grads[0], (0, 0, 0, 0, 1, 0)).contiguous()
        steps = zip(
            state_grads, state_grads[1:], state_grads[1:, :, None], gate_grads, flat_grads, update, strict=False
        )
        for previous_grad, state_grad, broadcast_grad, gate_grad, flat_grad, step_update in reversed(list(steps)):
            gate_grad.mul_(broadcast_grad)
            previous_grad.addcmul_(state_grad, step_update).addmm_(flat_grad, weight)
        input_grads = torch.cat([gate_grads[:, :, :2].flatten(2), by_candidate * state_grads[1:]], dim=2)
        return input_grads, flat_grads.flatten(0, 1).T @ previous.flatten(0, 1), flat_grads.sum((0, 1))


def install_cpu_gru(gru: nn.GRU) -> Callable[[], None]:
    """Overrides `forward` of a one-layer GRU for CPU training from a zero state. Returns the function to undo that."""

    def forward(inputs: Tensor, state: Tensor | None = None) -> tuple[Tensor, Tensor]:
        if not (gru.training and inputs.is_cpu and state is None):
            return nn.GRU.forward(gru, inputs, state)
        input_weight, hidden_weight, input_bias, hidden_bias = gru.parameters()
        states = _GruRecurrence.apply(
            nn.functional.linear(inputs, input_weight, input_bias), hidden_weight, hidden_bias
        )
        return states, states[-1:]

    gru.forward = forward  # type: ignore[assignment]
    return lambda: delattr(gru, "forward")
