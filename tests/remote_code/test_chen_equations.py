"""Chen's models against the paper's equations, computed in NumPy from the weights alone."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_mtslu.remote_code.modeling_chen import ChenConfig, ChenModel
from hf_mtslu.remote_code.modeling_history import LiveHistory

VOCAB_SIZE, WIDTH = 12, 4


def build_model(knowledge, **sizes):
    torch.manual_seed(0)
    sizes = {"embedding_size": 5, "memory_width": WIDTH, "tagger_width": 3, "memory_size": 3, "dropout": 0.0} | sizes
    labels = {"intent": ["a", "b"], "slots": ["city"]}
    model = ChenModel(ChenConfig(knowledge=knowledge, vocab_size=VOCAB_SIZE, labels=labels, **sizes))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.7)
    return model.eval()


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)


def compute_gru_states(weights, name, ids, o=None):
    """With `o`, every gate gets `M o` at every step: equation 14."""
    input_weight, recurrent, bias, recurrent_bias = (
        weights[f"{name}.{part}_l0"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    w, m = np.split(input_weight, [weights["table.weight"].shape[1]], axis=1)
    state, states = np.zeros(recurrent.shape[1]), []
    for word in weights["table.weight"][ids]:
        x_r, x_z, x_n = np.split(w @ word + bias + (0 if o is None else m @ o), 3)
        h_r, h_z, h_n = np.split(recurrent @ state + recurrent_bias, 3)
        r, z = 1 / (1 + np.exp(-x_r - h_r)), 1 / (1 + np.exp(-x_z - h_z))
        state = (1 - z) * np.tanh(x_n + r * h_n) + z * state
        states.append(state)
    return np.array(states)


def compute_expected(model, earlier, current):
    """Returns the current message's tag and intent probabilities."""
    weights = {name: weight.double().numpy(force=True) for name, weight in model.named_parameters()}
    config, o = model.config, None
    earlier = earlier[-config.memory_size :]
    if config.knowledge == "current":
        o = compute_gru_states(weights, "encoder", current)[-1]
    elif config.knowledge == "history":
        text = [word for message in earlier for word in message[-config.max_history_words :]]
        o = compute_gru_states(weights, "encoder", text + current)[-1]
    elif config.knowledge == "memory":
        u = compute_gru_states(weights, "encoder", current)[-1]
        m = np.array([compute_gru_states(weights, "encoder", message)[-1] for message in earlier]).reshape(-1, WIDTH)
        o = weights["knowledge.weight"] @ (softmax(m @ u) @ m + u)
    states = compute_gru_states(weights, "tagger", current, o)
    tags = softmax(states @ weights["slots.weight"].T + weights["slots.bias"])
    return tags, softmax(weights["classifier.weight"] @ states[-1] + weights["classifier.bias"])


def make_rows(ids):
    return torch.tensor([[word, VOCAB_SIZE, VOCAB_SIZE] for word in ids])


messages = st.lists(st.integers(0, VOCAB_SIZE - 1), min_size=1, max_size=6)


@pytest.mark.parametrize("knowledge", ["none", "current", "history", "memory"])
def test_training_and_live_steps_follow_the_equations(knowledge):
    model = build_model(knowledge, max_history_words=4)

    @settings(max_examples=25)
    @given(st.lists(st.lists(messages, min_size=1, max_size=6), min_size=1, max_size=2))
    @torch.no_grad()
    def check_conversations(conversations):
        expected = []
        for conversation in conversations:
            state = []
            for index, message in enumerate(conversation):
                tags, intent = compute_expected(model, conversation[:index], message)
                arrays, state = model.eval().step(make_rows(message).unsqueeze(1), *state)
                np.testing.assert_allclose(arrays["slots"][:, 0], tags, atol=1e-4)
                np.testing.assert_allclose(arrays["classes"][0, 0], intent, atol=1e-4)
                expected.append(tags)
        flat = [message for conversation in conversations for message in conversation]
        lengths, turns = torch.tensor(list(map(len, flat))), torch.tensor(list(map(len, conversations)))
        output = model.train()(torch.cat(list(map(make_rows, flat))), lengths, turns)
        np.testing.assert_allclose(output.slot_logits.softmax(1), np.concatenate(expected), atol=1e-4)

    check_conversations()


@torch.no_grad()
def test_equations_3_to_5_on_round_numbers():
    model = build_model("memory", memory_width=2)
    model.knowledge.weight.copy_(torch.tensor([[1.0, 1.0], [0.0, 2.0]]))
    state, outputs = (), []
    for vector in ([1.0, 0.0], [0.0, 1.0], [float(np.log(3)), 0.0]):
        history = LiveHistory(tuple(state))
        (o,), p = model.attend_to_history((torch.tensor([vector]),), history)
        state = history.next_state
        outputs.append((o[0].tolist(), p[0].tolist()))
    assert outputs[0] == ([1, 0], [0, 0, 0])  # an empty memory gives h = 0
    assert outputs[1] == ([2, 2], [0, 0, 1])
    # u·m is ln 3 and 0, so p = h = (3/4, 1/4).
    assert outputs[2] == (pytest.approx([1 + np.log(3), 0.5]), pytest.approx([0, 0.75, 0.25]))


@torch.no_grad()
def test_row_d_encodes_the_window_without_padding():
    model, step_counts, state = build_model("history"), [], []
    model.encoder.register_forward_hook(lambda _, inputs, __: step_counts.append(len(inputs[0])))
    for length in (7, 2, 5, 3):
        _, state = model.step(make_rows([1] * length).unsqueeze(1), *state)
    step_counts.clear()
    _, next_state = model.step(make_rows([1] * 4).unsqueeze(1), *state)
    assert sum(step_counts) == 2 + 5 + 3 + 4
    assert [array.shape for array in next_state] == [array.shape for array in state]


def test_long_and_short_histories_in_one_batch_keep_gradients_finite():
    model = build_model("history", memory_size=20).train()
    lengths, turns = torch.tensor([100] * 8 + [2, 2]), torch.tensor([8, 2])
    model.encoder.weight_hh_l0.data[2 * WIDTH :] = 5 * torch.eye(WIDTH)  # unstable at rest
    model(make_rows([1] * 804), lengths, turns).slot_logits.sum().backward()
    assert model.encoder.weight_hh_l0.grad.isfinite().all()
