"""An auxiliary loss that makes the memory of a question predict the slots of its answer."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from ...remote_code.modeling_memory import MemoryModel


def add_next_slot_loss(model: MemoryModel) -> Callable[[], None]:
    """Adds the loss to the output of `model`, and returns the function that removes it.

    Most answers identify their slot ("from Oslo"), so the other losses rarely make the model use the question.
    """
    if model.slots is None or not model.config.reads_history:
        return lambda: None
    model.next_slots = layer = nn.Linear(model.config.hidden_size, len(model.config.labels["slots"]))
    captured: dict[str, Tensor] = {}

    def capture_previous_memory(_: nn.Module, inputs: tuple[Tensor, Tensor]) -> None:
        captured["memory"] = inputs[1][:, -1]

    def add_loss(_: nn.Module, __: Any, batch: dict[str, Tensor], output: Any) -> None:
        logits, tags = layer(captured.pop("memory")), batch["slot_labels"]
        message_indices = torch.repeat_interleave(batch["lengths"])
        targets = torch.zeros_like(logits)
        targets[message_indices[tags > 0], (tags[tags > 0] - 1) // 2] = 1
        # The loss covers which slot is filled, not whether one is: the tagger detects that from the words.
        losses = -(targets * logits.log_softmax(1)).sum(1) / targets.sum(1).clamp(min=1)
        output.loss = output.loss + losses.sum() / targets.any(1).sum().clamp(min=1)

    hooks = [
        model.attention.register_forward_pre_hook(capture_previous_memory),
        model.register_forward_hook(add_loss, with_kwargs=True),
    ]

    def remove_loss() -> None:
        for hook in hooks:
            hook.remove()
        del model.next_slots

    return remove_loss
