import json
import re

import pytest
import seqeval.metrics
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st

from hf_mtslu import InputError
from hf_mtslu.evaluation.scores import compute_scores


def build_user(content="a b c d", **labels):
    return {"role": "user", "content": content, **labels}


def build_assistant(content="a b c d", **labels):
    return {"role": "assistant", "content": content, **labels}


def build_conversations(*conversations):
    return [{"messages": list(messages)} for messages in conversations]


def build_span(slot, start, end, **fields):
    return {"slot": slot, "start": start, "end": end, **fields}


def test_each_score_on_a_worked_example():
    gold = build_conversations(
        [
            build_user(
                intent="A",
                slots=[build_span("x", 0, 1)],
                values={"n": "1", "m": "2"},
                keywords=[{"start": 0, "end": 1}],
            ),
            build_assistant(),
            build_user(intent="A", slots=[build_span("x", 0, 1), build_span("y", 2, 3)]),
            build_user(intent="B", slots=[]),
            build_user(intent="B"),
            build_user(),
        ]
    )
    predicted = build_conversations(
        [
            build_user(
                intent="A",
                slots=[build_span("x", 0, 1)],
                values={"n": "1", "m": "3"},
                keywords=[{"start": 0, "end": 3}],
            ),
            build_assistant(),
            build_user(intent="B", slots=[build_span("x", 0, 1), build_span("y", 2, 5)]),
            build_user(intent="B", slots=[]),
            build_user(intent="B", slots=[build_span("x", 0, 1)]),
            build_user(intent="A", slots=[build_span("x", 0, 1)]),
        ]
    )
    scores = compute_scores(gold, predicted)
    assert (scores["intent"]["accuracy"], scores["intent"]["count"]) == (0.75, 4)
    assert scores["intent"]["macro_f1"] == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert scores["slots"]["f1"] == scores["frame"]["accuracy"] == pytest.approx(2 / 3)
    assert scores["semantic_tags"]["f1"] == pytest.approx(1 / 3)
    assert (scores["values"]["f1"], scores["keywords"]["f1"]) == (0.5, 0)
    assert [scores["by_turn"][part]["frame"]["accuracy"] for part in ("first", "later")] == [1, 0.5]
    assert scores["by_label"]["intent"]["A"]["recall"] == 0.5
    assert "topic" not in scores
    json.dumps(scores, allow_nan=False)


def test_a_first_turn_is_each_roles_first_message_even_if_unlabelled():
    gold = build_conversations(
        [
            {"role": "system", "content": "x"},
            build_assistant(act="A"),
            build_user(),
            build_user(act="A"),
            build_assistant(act="A"),
        ]
    )
    assert [part["act"]["count"] for part in compute_scores(gold, gold)["by_turn"].values()] == [1, 2]


def test_lists_are_sets_and_a_string_is_a_list_of_one():
    gold = build_conversations(
        [build_user(act="A"), build_user(act=["A", "B"]), build_user(act=["A", "B"]), build_user(act=[])]
    )
    predicted = build_conversations(
        [build_user(act=["A"]), build_user(act=["B", "A"]), build_user(act="A"), build_user(act=[])]
    )
    metrics = compute_scores(gold, predicted)["act"]
    assert (metrics["accuracy"], metrics["macro_f1"]) == (0.75, pytest.approx((1 + 2 / 3) / 2))


def test_overlapping_and_nested_gold_spans_are_scored_unchanged():
    gold = build_conversations([build_user("New Yorker", slots=[build_span("x", 0, 10), build_span("y", 4, 8)])])
    metrics = compute_scores(gold, build_conversations([build_user("New Yorker", slots=[build_span("x", 0, 10)])]))
    assert (metrics["slots"]["precision"], metrics["slots"]["recall"]) == (1, 0.5)


def test_a_missing_head_is_listed_and_a_missing_prediction_is_an_error():
    gold = build_conversations(
        [build_user(intent="A", topic="T", slots=[]), build_assistant(topic="T"), build_user(topic="T")]
    )
    scores = compute_scores(
        gold, build_conversations([build_user(intent="A", topic="T"), build_assistant(), build_user()])
    )
    assert scores["no_head"] == {"slots": {"user": 1}, "topic": {"assistant": 1}}
    assert not {"slots", "frame"} & scores.keys()
    assert (scores["topic"]["accuracy"], scores["topic"]["count"]) == (0.5, 2)


def test_unseen_labels_are_errors_and_are_listed():
    gold = build_conversations([build_user(intent="A"), build_user(intent="New"), build_user(intent="New")])
    scores = compute_scores(gold, build_conversations([build_user(intent="A")] * 3), known_names={"intent": ["A", "B"]})
    assert scores["unseen"] == {"intent": {"New": 2}}
    assert scores["intent"]["accuracy"] == pytest.approx(1 / 3)


def test_calibration_error():
    gold = build_conversations([build_user(intent="A", slots=[build_span("x", 0, 1)])] * 4)
    predictions = [("A", 1.0), ("B", 0.9), ("A", 0.25), ("B", 0.25)]
    predicted = build_conversations(
        [build_user(intent=i, scores={"intent": s}, slots=[build_span("x", 0, 1, score=0.7)]) for i, s in predictions]
    )
    metrics = compute_scores(gold, predicted)["calibration"]
    assert (metrics["intent"]["ece"], metrics["slots"]["ece"]) == pytest.approx(((0.9 + 0.5) / 4, 0.3))
    assert compute_scores(gold, gold)["calibration"] == {}


def test_intervals_count_conversations_not_turns():
    def compute_interval(conversations, turns):
        gold = build_conversations(*[[build_user(intent="A")] * turns] * conversations)
        predicted = build_conversations(
            *[[build_user(intent="AB"[index % 2])] * turns for index in range(conversations)]
        )
        return compute_scores(gold, predicted)["intent"]["intervals"]["accuracy"]

    assert compute_interval(20, 20) == pytest.approx([0.28, 0.72], abs=0.035)
    assert compute_interval(400, 1) == pytest.approx([0.451, 0.549], abs=0.008)
    assert compute_interval(5000, 1) == pytest.approx([0.486, 0.514], abs=0.003)
    assert compute_interval(20, 20) == compute_interval(20, 20)


def test_a_small_perfect_sample_has_a_wide_interval():
    gold = build_conversations(*[[build_user(intent="A")]] * 10)
    assert compute_scores(gold, gold)["intent"]["intervals"]["accuracy"] == pytest.approx([0.722, 1], abs=0.001)


@pytest.mark.parametrize(
    ("predicted", "expected_error"),
    [
        (build_conversations([build_user()]), "conversation 2 is in the data but not in the predictions"),
        (
            build_conversations([build_user()], [build_user()], [build_user()]),
            "conversation 3 is in the predictions but not in the data",
        ),
        (
            build_conversations([build_user()], [build_user(), build_assistant()]),
            "conversation 2: it has 1 messages in the data and 2 in the predictions",
        ),
        (
            build_conversations([build_user()], [build_user("other")]),
            "conversation 2: message 1 reads 'a b c d', but 'other'",
        ),
        (
            build_conversations([build_assistant()], [build_user()]),
            "conversation 1: message 1 is the user's, but the assistant's",
        ),
    ],
)
def test_misaligned_predictions_are_refused(predicted, expected_error):
    with pytest.raises(InputError, match=re.escape(expected_error)):
        compute_scores(build_conversations([build_user()], [build_user()]), predicted)


def build_tagged(tags):
    """One character a word, so that a word's index is its offset."""
    spans = []
    for index, tag in enumerate(tags):
        if tag[0] == "I" and index and tags[index - 1][2:] == tag[2:]:
            spans[-1]["end"] += 1
        elif tag != "O":
            spans.append(build_span(tag[2:], index, index + 1))
    return build_user("w" * len(tags), slots=spans)


TAGS = st.sampled_from(["O", "B-x", "I-x", "B-y", "I-y"])


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=6), max_size=6))
def test_slot_scores_equal_seqevals(sentences):
    sides = [[[pair[side] for pair in sentence] for sentence in [[("B-x", "O")], *sentences]] for side in (0, 1)]
    metrics = compute_scores(*(build_conversations(map(build_tagged, side)) for side in sides), intervals=False)[
        "slots"
    ]
    for name in ("precision", "recall", "f1"):
        assert metrics[name] == pytest.approx(getattr(seqeval.metrics, f"{name}_score")(*sides, zero_division=0))


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from("ABD")), min_size=1))
def test_macro_f1_equals_scikit_learns_and_lies_in_its_interval(pairs):
    gold, predicted = zip(*pairs, strict=True)
    metrics = compute_scores(
        *(build_conversations(*([build_user(topic=name)] for name in side)) for side in (gold, predicted))
    )["topic"]
    assert metrics["macro_f1"] == pytest.approx(sklearn.metrics.f1_score(gold, predicted, average="macro"))
    assert all(0 <= low <= metrics[name] <= high <= 1 for name, (low, high) in metrics["intervals"].items())
