import json

import pytest

from hf_mtslu import InputError, evaluate
from hf_mtslu.cli.main import main
from hf_mtslu.data.holdout import fingerprint_conversations


def build_conversation(name, text, intent, **labels):
    user_message = {"role": "user", "content": text, "intent": intent, "topic": "Custom", **labels}
    return {
        "id": name,
        "bot": name,
        "messages": [user_message, {"role": "assistant", "content": text, "topic": "Custom"}],
    }


CALLS = [
    build_conversation("a", "some jazz", "Play", act="ASK"),
    build_conversation("b", "rain?", "Weather"),
    build_conversation("c", "more jazz", "Play"),
]
UNLABELLED = [[{"role": role, "content": "some jazz"} for role in ("user", "assistant")]]


def test_scores_list_missing_heads_unseen_names_and_errors(spotter):
    scores = evaluate(spotter, CALLS)
    assert scores["intent"]["accuracy"] == pytest.approx(2 / 3)
    assert (scores["no_head"], scores["unseen"]["intent"]) == ({"act": {"user": 1}}, {"Weather": 1})
    example = {"number": 2, "id": "b", "message": 0, "text": "rain?"}
    assert scores["errors"]["intent"] == [{"gold": "Weather", "predicted": "Other", "count": 1, "example": example}]
    assert "act" not in scores["errors"]


def test_a_format_1_checkpoint_is_scored_on_its_holdout(spotter, write_lines):
    spotter.schema.held_out = {fingerprint_conversations(CALLS): [1]}
    scores = evaluate(spotter, write_lines("calls.jsonl", CALLS))
    assert (scores["conversations"], scores["set_aside_from"], scores["intent"]["accuracy"]) == (1, 3, 0)
    assert scores["errors"]["intent"][0]["example"]["number"] == 2
    assert evaluate(spotter, CALLS[:2])["conversations"] == 2
    spotter.schema.held_out = {fingerprint_conversations(CALLS): []}
    assert evaluate(spotter, CALLS)["warning"].startswith("All 3 labelled conversations were seen in training")


def test_invalid_arguments_are_reported(spotter, tmp_path):
    for arguments, options, expected_error in [
        ((spotter, UNLABELLED), {}, "no labels to score against"),
        ((CALLS,), {}, "either a model or predictions"),
        ((CALLS, CALLS), {}, "expected a model's name"),
        ((spotter, CALLS), {"report": tmp_path / "calls.jsonl"}, "ends in .html"),
        ((spotter, CALLS), {"report": tmp_path / "no" / "report.html"}, "does not exist"),
    ]:
        with pytest.raises(InputError, match=expected_error):
            evaluate(*arguments, **options)


def test_the_command_scores_predictions_of_the_chosen_split(write_lines, tmp_path, capsys):
    write_lines("data/validation.jsonl", CALLS)
    write_lines("data/test.jsonl", CALLS[:1])
    predictions = write_lines("out.jsonl", [build_conversation("a", "some jazz", "\x1b[2J"), *CALLS[1:]])
    command = ["evaluate", str(tmp_path / "data"), "--predictions", predictions]
    assert main([*command, "--split", "validation", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["intent"]["accuracy"] == pytest.approx(2 / 3)
    assert main([*command, "--split", "validation"]) == 0
    table = capsys.readouterr().out
    assert "66.7%" in table and "Not scored: act" in table and "\\x1b[2J" in table and "\x1b" not in table
    assert main(command) == 1
    assert "conversation 2 is in the predictions but not in the data" in capsys.readouterr().err
    assert main([*command, "--model", "chat"]) == 1


def test_a_wrong_slot_is_paired_with_the_prediction_that_overlaps_it():
    def build_tagged(*spans):
        slots = [{"slot": name, "start": start, "end": end} for name, start, end in spans]
        return [[{"role": "user", "content": "x" * 20, "slots": slots}]]

    gold = build_tagged(("from", 0, 4), ("to", 5, 9), ("time", 10, 12))
    predicted = build_tagged(("city", 3, 6), ("time", 11, 14), ("date", 14, 16))
    errors = evaluate(data=gold, predictions=predicted)["errors"]["slots"]
    assert {(error["gold"], error["predicted"]) for error in errors} == {
        ("from", "city"),
        ("to", "(none)"),
        ("time", "time (other span)"),
        ("(none)", "date"),
    }
