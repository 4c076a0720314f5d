"""The `tracker` preset: its checkpoint on both runtimes, and fine-tuning on state labels."""

import json
import os
import random
import subprocess
import sys

import pytest
import torch
from annotating import annotate_conversations
from test_from_schema import NOW, REQUEST, SCHEMA

import hf_mtslu
from hf_mtslu.checkpoint.torch_loading import load_torch_model
from hf_mtslu.remote_code.domain_schema import DomainSchema, SlotSpec
from hf_mtslu.training.tracker.state_labels import add_labelled_slots

MESSAGES = [
    {"role": "user", "content": "I'd like to reserve a court on Friday", "timestamp": NOW},
    {"role": "assistant", "content": "Would 6 pm do?"},
    {"role": "user", "content": "Yes, for 4 players"},
]
STANDALONE_SCRIPT = """
import json, sys
sys.modules["hf_mtslu"] = None
from transformers import pipeline
print(json.dumps(pipeline(model=sys.argv[1], trust_remote_code=True)(json.loads(sys.argv[2]))[-1]))
"""


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return hf_mtslu.train(SCHEMA, output=tmp_path_factory.mktemp("tracker") / "model")


def test_a_schema_trains_the_model_that_from_schema_gives(checkpoint):
    nlu, untrained = hf_mtslu.load(checkpoint), hf_mtslu.from_schema(SCHEMA)
    assert json.loads((checkpoint / "config.json").read_text())["preset"] == "tracker"
    assert (nlu(MESSAGES), nlu.fingerprint) == (untrained(MESSAGES), untrained.fingerprint)
    assert all(b"When are you open" not in path.read_bytes() for path in checkpoint.iterdir() if path.is_file())


def test_a_state_moves_between_the_runtimes(checkpoint):
    onnx_nlu, torch_nlu = hf_mtslu.load(checkpoint), load_torch_model(checkpoint).create_predictor()
    assert onnx_nlu.fingerprint == torch_nlu.fingerprint
    chat = torch_nlu.conversation()
    chat.add({"content": REQUEST, "timestamp": NOW})
    results = [nlu.conversation(state=chat.state()).add("Make it 7 pm") for nlu in (onnx_nlu, torch_nlu)]
    assert (
        results[0]["dialogue_state"]
        == results[1]["dialogue_state"]
        == {"players": "4", "day": "2027-03-05", "time": "19:00"}
    )
    assert results[0]["state_scores"] == pytest.approx(results[1]["state_scores"], abs=0.05)


def test_a_tagger_state_is_refused(checkpoint):
    with pytest.raises(hf_mtslu.InputError, match="another model"):
        hf_mtslu.load(checkpoint).conversation(state=hf_mtslu.load().conversation().state())


@pytest.mark.slow
def test_the_checkpoint_runs_without_this_package(checkpoint, tmp_path):
    command = [sys.executable, "-c", STANDALONE_SCRIPT, checkpoint, json.dumps(MESSAGES)]
    output = subprocess.check_output(command, env=os.environ | {"HF_MODULES_CACHE": str(tmp_path)}, cwd=tmp_path)
    assert json.loads(output)["tool_calls"] == hf_mtslu.load(checkpoint)(MESSAGES)[-1]["tool_calls"] != []


def create_coded_conversation(rng):
    """The labels follow a convention that no pretrained model can know."""
    word, code = rng.choice([("quickly", "amber"), ("cheaply", "indigo"), ("safely", "violet")])
    day = rng.randint(10, 28)
    state = {"service": code, "pickup": f"2027-03-{day}"}
    text = f"{rng.choice(['Ship it', 'Please send this', 'I need it moved'])} {word} on March {day}"
    return {"messages": [{"role": "user", "content": text, "timestamp": NOW, "dialogue_state": state}]}


def test_slots_are_inferred_from_state_labels():
    rng = random.Random(0)
    conversations = [create_coded_conversation(rng) for _ in range(30)]
    for index, conversation in enumerate(conversations):
        conversation["messages"][0]["dialogue_state"]["sender"] = "Acme" if index < 3 else f"Person {index}"
    slots = add_labelled_slots(DomainSchema(), annotate_conversations(conversations)).slots
    assert (slots["pickup"].type, list(slots["service"].choices)) == ("date", ["amber", "indigo", "violet"])
    assert slots["sender"].lookups == ["Acme"]


@pytest.mark.parametrize("is_multiple", [False, True])
def test_a_list_label_holds_spellings_unless_the_slot_is_multiple(is_multiple):
    state = {"city": ["New York", "NY"], "express": "True"}
    conversations = [{"messages": [{"role": "user", "content": "To NY, fast", "dialogue_state": state}]}] * 3
    slots = add_labelled_slots(
        DomainSchema(slots={"city": SlotSpec(multiple=is_multiple)}), annotate_conversations(conversations)
    ).slots
    assert (slots["city"].multiple, list(slots["express"].choices)) == (is_multiple, ["True"])
    assert ("NY" in [*slots["city"].lookups, *slots["city"].choices]) == is_multiple


@pytest.mark.slow
def test_fine_tuning_learns_the_labels_convention(tmp_path):
    rng = random.Random(0)
    data = [create_coded_conversation(rng) for _ in range(300)]
    nlu = hf_mtslu.load(hf_mtslu.train(data, output=tmp_path / "model", preset="tracker"))
    messages = [create_coded_conversation(rng)["messages"][0] for _ in range(20)]
    assert [nlu(message)["dialogue_state"] for message in messages] == [item["dialogue_state"] for item in messages]


def test_calls_that_need_fixed_inputs_name_the_supported_ones(checkpoint):
    model = load_torch_model(checkpoint)
    for call in (lambda: model(input_ids=torch.ones(1, 3, dtype=torch.long)), lambda: hf_mtslu.Collator(model)):
        with pytest.raises(hf_mtslu.InputError, match="predict with `pipeline`"):
            call()
    with pytest.raises(hf_mtslu.InputError, match="frozen"):
        model.resize_token_embeddings(31000)


def test_a_state_that_the_program_ends_is_not_learnt_as_cleared_by_the_user(tmp_path, monkeypatch):
    messages = [
        {"role": "user", "content": "Reserve a court for 4 players", "dialogue_state": {"players": "4"}},
        {"role": "assistant", "content": "Booked.", "done": True},
        {"role": "user", "content": "Now a court at 6 pm", "dialogue_state": {"time": "18:00"}},
    ]

    def record_turns(network, turns, *_):
        user_turns.extend(turn for turn in turns if turn.message.role == "user")
        raise InterruptedError

    user_turns = []
    monkeypatch.setattr("hf_mtslu.training.tracker.fine_tuning.train_network", record_turns)
    with pytest.raises(InterruptedError):
        hf_mtslu.train([messages], output=tmp_path / "model", preset="tracker")
    assert [(label.slot, label.operation) for label in user_turns[-1].message.slots] == [("time", "set")]
    assert not user_turns[-1].state.values
