import pytest

from hf_mtslu import InputError, evaluate
from hf_mtslu.cli.main import main
from hf_mtslu.evaluation.scores import compute_scores


def build_conversation(*states, role="user", **fields):
    return {"messages": [{"role": role, "content": "so", "dialogue_state": state, **fields} for state in states]}


@pytest.mark.parametrize(
    ("label", "prediction", "is_correct"),
    [
        ({}, {}, True),
        ({"a": "San Jose"}, {"a": "san jose"}, True),
        ({"a": ["Seafood", "fish"]}, {"a": "Fish"}, True),
        ({"a": ["Seafood", "fish"]}, {"a": "Seafood, fish"}, False),
        ({"a": ["Seafood", "fish"]}, {}, False),
        ({"a": ["ham", "egg"]}, {"a": ["Egg", "ham"]}, True),
        ({"a": ["ham", "egg"]}, {"a": ["ham"]}, False),
        ({"a": "ham"}, {"a": ["ham"]}, True),
        ({"a": "12.50"}, {"a": "12.5"}, True),
        ({"a": "007"}, {"a": "7"}, False),
        ({"a": "", "b": []}, {"c": None}, True),
        ({"a": "dontcare"}, {}, False),
        ({}, {"a": "1"}, False),
        ({"a": ["ham", "ham"]}, {"a": ["ham"]}, False),
        ({"a": [{"kind": "ham", "size": "S"}]}, {"a": [{"size": "s", "kind": "Ham"}]}, True),
        ({"a": [{"kind": "ham"}, {"kind": "egg"}]}, {"a": [{"kind": "egg"}, {"kind": "ham"}]}, True),
        (
            {"a": [{"kind": "ham", "size": "S"}, {"kind": "egg"}]},
            {"a": [{"kind": "ham"}, {"kind": "egg", "size": "S"}]},
            False,
        ),
    ],
)
def test_joint_goal_accuracy_needs_the_whole_state(label, prediction, is_correct):
    assert (
        compute_scores([build_conversation(label)], [build_conversation(prediction)])["dialogue_state"][
            "joint_goal_accuracy"
        ]
        == is_correct
    )


GOLD = [
    build_conversation(
        {"a": "1"}, {"a": "1", "b": ["x", "y"]}, {"a": "1", "b": ["x", "y"]}, {}, requests=["phone", "area"]
    )
]
WRONG = {"a": "1", "b": "z"}
PREDICTED = [build_conversation({"a": "1"}, WRONG, WRONG, {}, requests=["phone"], state_sources={"a": 0, "b": 1})]


def test_state_and_requests_on_a_worked_example():
    others = [build_conversation({"a": "1"}, role="assistant")], [build_conversation({}, role="assistant")]
    scores = evaluate(data=GOLD + others[0], predictions=PREDICTED + others[1])
    state = scores["dialogue_state"]
    assert (state["joint_goal_accuracy"], state["count"], state["f1"]) == (0.5, 4, 0.6)
    assert state["intervals"]["joint_goal_accuracy"] == pytest.approx([0.15, 0.85], abs=0.001)
    assert {slot: row["recall"] for slot, row in scores["by_label"]["dialogue_state"].items()} == {"a": 1, "b": 0}
    assert scores["requests"]["f1"] == pytest.approx(2 / 3)
    errors = {
        label: [(e["gold"], e["predicted"], e["count"]) for e in items] for label, items in scores["errors"].items()
    }
    assert errors == {"dialogue_state": [("b", "b (other value)", 1)], "requests": [("area", "(none)", 4)]}


def test_a_derived_state_is_predicted_with_action_keys_and_without_gold_labels(starter):
    messages = [
        {"role": "user", "content": "ok", "sets": {"city": "Oslo"}, "dialogue_state": {"city": "Oslo"}},
        {"role": "user", "content": "ok", "dialogue_state": {"city": "Rome"}, "requests": ["fee"]},
    ]
    scores = evaluate(starter, [messages])
    assert (scores["dialogue_state"]["joint_goal_accuracy"], scores["requests"]["f1"]) == (0.5, 0)
    assert {label: items[0]["gold"] for label, items in scores["errors"].items()} == {
        "dialogue_state": "city",
        "requests": "fee",
    }


def test_a_pseudo_labelled_state_is_not_scored():
    pseudo_labelled = [build_conversation({"a": "2"}, labelled_by="model")]
    assert (
        evaluate(data=GOLD + pseudo_labelled, predictions=PREDICTED + pseudo_labelled)["dialogue_state"]["count"] == 4
    )


def test_an_invalid_state_is_refused():
    with pytest.raises(InputError, match='"dialogue_state" must be an object'):
        evaluate(data=[build_conversation("a=1")], predictions=[build_conversation({})])


def test_the_table_and_the_report_show_state_metrics(write_lines, tmp_path, capsys):
    files = write_lines("gold.jsonl", GOLD), "--predictions", write_lines("out.jsonl", PREDICTED)
    assert main(["evaluate", *files, "--report", str(tmp_path / "report.html")]) == 0
    table, page = capsys.readouterr().out, (tmp_path / "report.html").read_text()
    assert all(words in output for words in ("Joint goal accuracy", "Request F1") for output in (table, page))
    assert "b = z" in page and "b = x" in page and "area + phone" in page
    assert "b from message 2" in page and "a from message" not in page
