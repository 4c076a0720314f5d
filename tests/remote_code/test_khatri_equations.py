"""Khatri's models against the paper's definitions, computed in NumPy from the weights alone."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_mtslu.remote_code.messages import SPEAKERS
from hf_mtslu.remote_code.modeling_khatri import CONTEXTS, KhatriConfig, KhatriModel
from hf_mtslu.remote_code.text_encoding import FIRST_ROLE

VOCAB_SIZE, WIDTH = 12, 4


def build_model(network, context, acts):
    torch.manual_seed(0)
    sizes = {"embedding_size": WIDTH, "dense_width": 6, "lstm_width": 3, "vocab_size": VOCAB_SIZE}
    model = KhatriModel(
        KhatriConfig(network=network, context=context, feature_acts=acts, labels={"topic": list("abc")}, **sizes)
    )
    for name, weight in model.state_dict().items():
        if not name.startswith("heads."):
            weight.normal_(std=0.7)
    return model.eval()


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)


def compute_turn_vectors(table, earlier):
    turns = []
    for role, ids in earlier[-10:]:
        if role == "user" or not turns:
            turns.append([])
        turns[-1] += ids
    vectors = [table[ids].mean(0) for ids in turns[-5:]]
    return vectors, np.mean(vectors, 0) if vectors else np.zeros(WIDTH)


def compute_final_state(weights, direction, steps):
    state = cell = np.zeros(3)
    for step in steps:
        sums = weights[f"lstm.weight_ih_l0{direction}"] @ step + weights[f"lstm.weight_hh_l0{direction}"] @ state
        i, f, _, o = np.split(1 / (1 + np.exp(-sums)), 4)
        cell = f * cell + i * np.tanh(np.split(sums, 4)[2])
        state = o * np.tanh(cell)
    return state


def compute_expected(model, earlier, ids):
    weights, config = {name: weight.double().numpy() for name, weight in model.state_dict().items()}, model.config

    def apply_linear(name, *parts):
        return weights[f"{name}weight"] @ np.concatenate(parts) + weights[f"{name}bias"]

    act = []
    if config.feature_acts:
        table = weights["acts.table"]
        hidden = apply_linear("acts.hidden_", table[ids].mean(0), compute_turn_vectors(table, earlier)[1]).clip(0)
        act = [softmax(apply_linear("acts.classifier_", hidden))]
    words, (turns, mean) = weights["table.weight"][ids], compute_turn_vectors(weights["table.weight"], earlier)
    context = [mean] * (config.context == "mean")
    if config.network == "bilstm":
        steps = turns * (config.context == "sequence") + [np.concatenate([word, *context]) for word in words]
        finals = compute_final_state(weights, "", steps), compute_final_state(weights, "_reverse", steps[::-1])
        return softmax(apply_linear("classifier.", *finals, *act))
    message_vector = (
        words.mean(0) if config.network == "dan" else (softmax(weights["attention.weight"][ids].T) @ words).ravel()
    )
    return softmax(apply_linear("classifier.", apply_linear("hidden.", message_vector, *context, *act).clip(0)))


def make_rows(role, ids):
    return torch.tensor([[word, VOCAB_SIZE, VOCAB_SIZE + FIRST_ROLE + SPEAKERS.index(role)] for word in ids])


messages = st.tuples(st.sampled_from(SPEAKERS), st.lists(st.integers(0, VOCAB_SIZE - 1), min_size=1, max_size=6))


@pytest.mark.parametrize("acts", [[], ["ask", "tell"]])
@pytest.mark.parametrize(("network", "context"), [(name, context) for name in CONTEXTS for context in CONTEXTS[name]])
def test_training_and_live_steps_follow_the_definitions(network, context, acts):
    model = build_model(network, context, acts)

    @settings(max_examples=8)
    @given(st.lists(messages, min_size=13, max_size=13))
    @torch.no_grad()
    def check_conversation(conversation):
        expected, state = (
            [compute_expected(model, conversation[:index], ids) for index, (_, ids) in enumerate(conversation)],
            [],
        )
        for message, probabilities in zip(conversation, expected, strict=True):
            arrays, state = model.step(make_rows(*message).unsqueeze(1), *state)
            np.testing.assert_allclose(arrays["classes"][0, 0], probabilities, atol=1e-4)
        lengths = torch.tensor([len(ids) for _, ids in conversation])
        output = model(
            torch.cat([make_rows(*message) for message in conversation]), lengths, torch.tensor([len(conversation)])
        )
        np.testing.assert_allclose(output.class_logits.softmax(1), expected, atol=1e-4)

    check_conversation()
