"""The full step runs only on the messages that the quick step marks as uncertain."""

import numpy as np
import pytest

from hf_mtslu.remote_code.engine import UNCERTAIN, run_cascade


def make_step(offset, received_ids):
    def step(tokens, state):
        received_ids.append(tokens[0, :, 0].tolist())
        arrays = {"classes": tokens[0] + offset, "slots": tokens + offset}
        return arrays | ({UNCERTAIN: tokens[0, :, 0] % 2 == 1} if offset == 100 else {}), [state[0] + offset]

    return step


@pytest.mark.parametrize("ids", [[2, 4], [1, 3], [1, 2, 4, 5, 6], [2], [1]])
def test_only_uncertain_messages_run_the_full_step_from_the_previous_state(ids):
    tokens, received_ids = np.tile(np.array(ids)[None, :, None], (3, 1, 1)), []
    state = [np.array(ids)[:, None]]
    arrays, [next_state] = run_cascade(make_step(100, []), make_step(200, received_ids), tokens, state)
    odd_ids, expected = (
        [token_id for token_id in ids if token_id % 2],
        [token_id + (200 if token_id % 2 else 100) for token_id in ids],
    )
    assert received_ids == ([odd_ids] if odd_ids else [])
    assert arrays.keys() == {"classes", "slots"}
    assert arrays["classes"][:, 0].tolist() == next_state[:, 0].tolist() == expected
    assert arrays["slots"][:, :, 0].tolist() == [expected] * 3
    assert state[0][:, 0].tolist() == ids
