import evaluate
import pytest

from hf_mtslu import topical_metrics
from hf_mtslu.evaluation import SCORES_MODULE, TOPICAL_MODULE
from hf_mtslu.evaluation.scores import compute_scores

GOLD = [
    [{"role": "user", "content": "Jazz", "topic": "Music", "act": ["A", "B"], "slots": []}],
    [
        {"role": "user", "content": "Rain?", "topic": "Sky", "act": "A"},
        {"role": "assistant", "content": "No", "topic": "Sky"},
    ],
]
PREDICTED = [[message | {"topic": "Sky"} for message in messages] for messages in GOLD]


@pytest.fixture
def load_module(monkeypatch, tmp_path):
    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    return lambda path: evaluate.load(path, cache_dir=str(tmp_path))


def test_the_scores_module_matches_score_in_one_call_or_incrementally(load_module):
    expected = compute_scores(*([{"messages": messages} for messages in side] for side in (GOLD, PREDICTED)))
    module = load_module(SCORES_MODULE)
    assert module.compute(predictions=PREDICTED, references=GOLD) == expected
    module.add(prediction=PREDICTED[0], reference={"messages": GOLD[0]})
    module.add_batch(predictions=PREDICTED[1:], references=GOLD[1:])
    assert module.compute() == expected
    assert expected["topic"]["accuracy"] == pytest.approx(2 / 3)


def test_the_topical_module_matches_topical_metrics(load_module):
    module = load_module(TOPICAL_MODULE)
    assert module.compute(conversations=GOLD) == topical_metrics(GOLD)
    assert module.compute(conversations=GOLD, min_length=2)["breadth"] == 0
