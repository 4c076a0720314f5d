"""The interface to a runtime, which takes and returns NumPy arrays."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

State = list[np.ndarray]
Arrays = dict[str, np.ndarray]
Step = Callable[[np.ndarray, State], tuple[Arrays, State]]

BY_WORD = ("slots", "keywords", "salience")  # these outputs are [length, messages, ...], and the rest [messages, ...]
UNCERTAIN = "unsure"  # the name of a quick step's extra output, [messages], in stored graphs too


class Engine(Protocol):
    pads: bool  # whether messages of different sizes can share a step

    @property
    def initial_state(self) -> State:
        """The state of one conversation before its first message: float32 arrays [1, ...]."""

    @property
    def fingerprint(self) -> str:
        """Identifies the weights in 32 hexadecimal digits, which are equal on both runtimes."""

    def step(self, tokens: np.ndarray, state: State) -> tuple[Arrays, State]:
        """Runs the next message of each conversation. `tokens` is [length, messages, columns]."""

    def full_step(self, tokens: np.ndarray, state: State) -> tuple[Arrays, State]:
        """Runs the full model on every message, without trying a quick step first."""


def run_cascade(quick_step: Step, full_step: Step, tokens: np.ndarray, state: State) -> tuple[Arrays, State]:
    """Runs `quick_step`, and then `full_step` from the same `state` on the messages that it marks as uncertain."""
    outputs, next_state = quick_step(tokens, state)
    [rows] = outputs.pop(UNCERTAIN).nonzero()
    if not len(rows):
        return outputs, next_state
    if len(rows) == tokens.shape[1]:
        return full_step(tokens, state)
    full_outputs, full_state = full_step(tokens.take(rows, axis=1), [array[rows] for array in state])
    for name, array in outputs.items():
        array[(slice(None), rows) if name in BY_WORD else rows] = full_outputs[name]
    for array, full_array in zip(next_state, full_state, strict=True):
        array[rows] = full_array
    return outputs, next_state
