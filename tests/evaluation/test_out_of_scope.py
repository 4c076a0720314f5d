import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mtslu import evaluate
from hf_mtslu.cli.main import main


def build_data(rows):
    """Returns data and predictions for (gold intent or None, predicted intent, out-of-scope score)."""
    gold, predicted = [], []
    for number, (gold_intent, predicted_intent, scope_score) in enumerate(rows):
        message = {"role": "user", "content": f"line {number}"}
        gold.append({"messages": [message | ({"intent": gold_intent} if gold_intent else {"out_of_scope": True})]})
        scores = {
            "scores": {"intent": 1 - scope_score},
            "out_of_scope_score": scope_score,
            "out_of_scope": scope_score > 0.5,
        }
        predicted.append({"messages": [message | {"intent": predicted_intent} | scores]})
    return gold, predicted


ROWS = [("a", "a", 0.0), ("a", "a", 0.125), ("b", "a", 0.25), ("b", "b", 0.75), (None, "a", 0.375), (None, "b", 0.875)]


def test_metrics_on_a_worked_example():
    gold, predicted = build_data(ROWS)
    scores = evaluate(data=gold, predictions=predicted)
    metrics = scores["out_of_scope"]
    assert [metrics[name] for name in ("caught", "flagged", "accuracy", "count", "support")] == [0.5, 0.25, 0.5, 6, 2]
    assert scores["intent"]["accuracy"] == 0.75
    rows = {row.pop("threshold"): row for row in scores["coverage"]["out_of_scope"]}
    assert rows[0.25] == pytest.approx(
        {"coverage": 0.5, "accuracy": 2 / 3, "caught": 1, "flagged": 0.25, "overall": 4 / 6}
    )
    assert [row["threshold"] for row in scores["coverage"]["intent"]] == [1 - threshold for threshold in rows]


def test_a_flagged_message_without_an_intent_is_counted():
    gold, predicted = build_data(ROWS)
    del predicted[3]["messages"][0]["intent"]
    assert evaluate(data=gold, predictions=predicted)["out_of_scope"]["flagged"] == 0.25


@given(st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.sampled_from("ab"), st.floats(0, 1)), min_size=1))
def test_each_row_matches_its_threshold(rows):
    gold, predicted = build_data(rows)
    curve = evaluate(data=gold, predictions=predicted)["coverage"]["out_of_scope"]
    assert curve[0]["coverage"] == 1
    for row in curve:
        correct = [
            gold_intent is None if scope_score > row["threshold"] else gold_intent == predicted_intent
            for gold_intent, predicted_intent, scope_score in rows
        ]
        assert row["overall"] == pytest.approx(sum(correct) / len(rows))


def test_the_intent_score_replaces_a_missing_scope_score_and_a_label_overrides_the_flag(spotter):
    data = [[{"role": "user", "content": text, "intent": "Play", "out_of_scope": True}] for text in ("jazz", "zzz")]
    scores = evaluate(spotter, data)
    assert list(scores["coverage"]) == ["intent"]
    assert (scores["out_of_scope"]["caught"], scores["out_of_scope"]["flagged"]) == (None, 0.5)


def test_the_terminal_and_the_report_show_out_of_scope_metrics(write_lines, tmp_path, capsys):
    gold, predicted = map(write_lines, ("gold.jsonl", "predicted.jsonl"), build_data(ROWS), strict=True)
    assert main(["evaluate", gold, "--predictions", predicted, "--report", str(tmp_path / "r.html")]) == 0
    for output in (capsys.readouterr().out, (tmp_path / "r.html").read_text(encoding="utf-8")):
        assert all(
            part in output for part in ("Overall accuracy", "by the out-of-scope score", "0.375", "by the intent")
        )
