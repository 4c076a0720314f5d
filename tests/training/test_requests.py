from itertools import combinations

import pytest

import hf_mtslu
from hf_mtslu.checkpoint.torch_loading import load_torch_model
from hf_mtslu.remote_code.torch_engine import create_torch_predictor

SLOT_PHRASES = {"address": "address", "phone": "number", "price": "cost", "hours": "opening times"}


def make_conversation(*slots):
    text = f"what is their {' and '.join(map(SLOT_PHRASES.get, slots))}?" if slots else "thanks, goodbye"
    return [
        {"role": "user", "content": "find me a cafe", "dialogue_state": {"kind": "cafe"}, "requests": []},
        {"role": "assistant", "content": "Luna is a nice one."},
        {"role": "user", "content": text, "dialogue_state": {"kind": "cafe"}, "requests": sorted(slots)},
    ]


@pytest.mark.slow
def test_requested_slots_generalize_to_an_unseen_pair(tmp_path, caplog):
    seen = [make_conversation(*slots) for count in range(3) for slots in combinations(SLOT_PHRASES, count)]
    seen.remove(unseen := make_conversation("address", "hours"))
    data = {
        "train": [{"messages": messages} for messages in seen * 3],
        "validation": [{"messages": messages} for messages in seen],
    }
    with caplog.at_level("INFO", "hf_mtslu"):
        directory = hf_mtslu.train(data, output=tmp_path / "model", epochs=20, mixed_precision="no")
    assert "requests 100.0" in caplog.text  # among the scores that choose the epoch
    unlabelled = [{"role": message["role"], "content": message["content"]} for message in unseen]
    for nlu in (hf_mtslu.load(directory), create_torch_predictor(load_torch_model(directory))):
        assert [sorted(result["requests"]) for result in nlu(unlabelled)[::2]] == [[], ["address", "hours"]]
