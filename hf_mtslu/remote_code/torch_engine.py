"""The `Engine` on torch."""

import hashlib
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch

from .engine import BY_WORD, Arrays, State, run_cascade
from .predictor import Predictor
from .text_encoding import BLANK, ID_COLUMNS, PIECE_COLUMNS

Outputs = tuple[dict[str, torch.Tensor], list[torch.Tensor]]  # a step's outputs, and the next state


class TorchEngine:
    """Runs an `MtsluModel`, whose module imports this one."""

    pads = True

    def __init__(self, model: Any) -> None:
        self.model = model

    def create_sample_tokens(self, length: int, message_count: int) -> np.ndarray:
        """Returns a valid input for any model, for finding shapes and for tracing."""
        config = self.model.config
        tokens = np.zeros((length, message_count, ID_COLUMNS[config.encoding] + 2), np.int64)
        tokens[:, :, 1:PIECE_COLUMNS] = config.vocab_size + BLANK
        tokens[:, :, -2:] = config.vocab_size
        return tokens

    @cached_property
    def initial_state(self) -> State:
        return [np.zeros_like(array) for array in self.full_step(self.create_sample_tokens(1, 1), [])[1]]

    @cached_property
    def fingerprint(self) -> str:
        digest, weights = hashlib.sha256(), self.model.state_dict()
        for name in sorted(weights, key=self.model.get_original_weight_name):
            digest.update(_to_numpy(weights[name].contiguous()).data)
        return digest.hexdigest()[:32]

    def step(self, tokens: np.ndarray, state: State) -> tuple[Arrays, State]:
        if self.model.has_quick_step:
            return run_cascade(partial(self._run_step, self.model.quick_step), self.full_step, tokens, state)
        return self.full_step(tokens, state)

    def full_step(self, tokens: np.ndarray, state: State) -> tuple[Arrays, State]:
        return self._run_step(self.model.step, tokens, state)

    def _run_step(self, step: Callable[..., Outputs], tokens: np.ndarray, state: State) -> tuple[Arrays, State]:
        """Runs `step`. Padded messages are packed first, as in training."""
        if self.model.training:  # `Trainer` leaves dropout on
            self.model.eval()
        to_tensor = partial(torch.as_tensor, device=self.model.device)
        mask = tokens[:, :, -1].T > 0
        is_padded = not mask[:, -1].all()
        rows, lengths = (tokens.swapaxes(0, 1)[mask], to_tensor(mask.sum(1))) if is_padded else (tokens, None)
        with torch.inference_mode():
            outputs, next_state = step(to_tensor(rows), *map(to_tensor, state), lengths=lengths)
        arrays = {name: _to_numpy(output) for name, output in outputs.items()}
        for name in arrays.keys() & BY_WORD if is_padded else ():
            padded = np.zeros((*mask.shape, arrays[name].shape[1]), np.float32)
            padded[mask] = arrays[name]
            arrays[name] = padded.swapaxes(0, 1)
        return arrays, [_to_numpy(part) for part in next_state]


def _to_numpy(tensor: torch.Tensor) -> np.ndarray:
    return tensor.float().numpy(force=True)


def create_torch_predictor(model: Any, scope_threshold: float | None = None) -> Predictor:
    """Returns a predictor for a torch model of any family."""
    return model.create_predictor(scope_threshold)
