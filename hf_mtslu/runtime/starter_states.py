"""Converts the stored state of an earlier starter's network to the current starter's.

A state holds no text to encode again, only vectors. So two affine maps, fitted on conversations that both networks
have read, convert it: one for each memory, and one for the recurrent arrays. `model_cards/fit_state_map.py` fits them.
"""

from pathlib import Path

import numpy as np

from ..remote_code.engine import State

STATE_MAP_DIRECTORY = Path(__file__).parent.parent / "starters" / "state_maps"


def get_state_map_path(old_fingerprint: str, new_fingerprint: str) -> Path:
    return STATE_MAP_DIRECTORY / f"{old_fingerprint}-{new_fingerprint}.npz"


def get_memory_features(memories: np.ndarray) -> np.ndarray:
    """Returns the input of the memory map for `memories` [..., width]."""
    return np.concatenate([memories, np.ones_like(memories[..., :1])], axis=-1)


def get_recurrent_features(state: State) -> np.ndarray:
    """Returns the input of the recurrent map: both recurrent arrays and the last two memories."""
    gru_state, memories, topic_sums = state
    return np.concatenate([gru_state, topic_sums, memories[:, -2], get_memory_features(memories[:, -1])], axis=1)


def convert_state(state: State, history_length: int, path: Path) -> State:
    """Applies the maps in `path` to `state`, of which the last `history_length` memories are in use."""
    if not history_length:
        return state
    with np.load(path) as maps:
        memories = (get_memory_features(state[1]) @ maps["memory"]).clip(-1, 1)  # the range of tanh
        gru_state, topic_sums = np.split(get_recurrent_features(state) @ maps["recurrent"], [state[0].shape[1]], axis=1)
    memories[:, :-history_length] = 0
    return [gru_state.clip(-1, 1), memories, np.ascontiguousarray(topic_sums)]
