"""`evaluate` excludes a model's training data from its scores."""

import json
from uuid import uuid4

import pytest

from hf_mtslu import evaluate
from hf_mtslu.cli.main import main
from hf_mtslu.data.training_record import TrainingRecord


def build_conversation(*texts):
    return {"messages": [{"role": "user", "content": text, "intent": "Play"} for text in texts]}


TRAINING_DATA = [
    build_conversation("Play some jazz, please!"),
    build_conversation("👍"),
    build_conversation("?"),
    build_conversation("Hello", "I'd like jazz", "louder"),
]


@pytest.fixture
def nlu(spotter):
    spotter.fingerprint = uuid4().hex
    record = TrainingRecord()
    record.add(TRAINING_DATA, [build_conversation("more jazz")])
    record.save(spotter.fingerprint)
    return spotter


@pytest.mark.parametrize(
    ("texts", "scored_count"),
    [
        (["play some JAZZ please"], 0),
        (["'Play some jazz,\r\nplease! "], 0),
        (["Ｐlay some\u00a0jazz\u200b please"], 0),
        (["hello", "I’d like jazz"], 0),
        (["Play some jazz please", "👍"], 0),
        (["👎"], 1),
        (["!"], 1),
        (["louder"], 1),
        (["Hello", "I'd like rain"], 2),
        (["Hello", "I'd like jazz", "louder", "softer"], 1),
        (["Good day", "play some jazz please"], 1),
    ],
)
def test_only_new_messages_are_scored(nlu, texts, scored_count):
    assert (
        evaluate(nlu, [build_conversation(*texts), build_conversation("fresh")])["intent"]["count"] == scored_count + 1
    )


def test_a_system_message_does_not_make_a_conversation_unseen(nlu):
    prompted = {"messages": [{"role": "system", "content": "Be kind"}, *TRAINING_DATA[3]["messages"]]}
    assert evaluate(nlu, [prompted, build_conversation("fresh")])["conversations"] == 1


def test_excluded_data_is_counted_and_can_be_included(nlu):
    data = [*TRAINING_DATA, build_conversation("more jazz"), build_conversation("fresh", "👍")]
    scores = evaluate(nlu, data)
    assert scores["seen"] == {"conversations": 4, "messages": 1, "scored": False, "validation": 1}
    assert (scores["conversations"], scores["errors"]["intent"][0]["example"]["number"]) == (2, 6)
    assert "warning" not in scores
    all_scores = evaluate(nlu, data, include_seen=True)
    assert all_scores["intent"]["count"] == 9
    assert "4 of 6" in all_scores["warning"]


def test_every_output_starts_with_a_warning_if_all_data_was_seen(nlu, write_lines, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("hf_mtslu.cli.evaluate.load_model", lambda arguments: nlu)
    command, expected = (
        ["evaluate", write_lines("calls.jsonl", TRAINING_DATA)],
        "All 4 labelled conversations were seen",
    )
    assert main([*command, "--report", str(tmp_path / "r.html")]) == 0
    assert capsys.readouterr().out.startswith(expected)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.index(expected) < page.index("Intent accuracy")
    assert main([*command, "--json"]) == 0
    assert next(iter(json.loads(capsys.readouterr().out).values())).startswith(expected)


def test_the_record_is_private_and_an_unwritable_directory_is_only_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    TrainingRecord().save("abc")
    [path] = tmp_path.rglob("abc*")
    assert path.parent.stat().st_mode & 0o077 == 0
    path.write_bytes(path.read_bytes()[:50])
    assert TrainingRecord.find("abc") is None
    monkeypatch.setenv("XDG_STATE_HOME", str(path))
    TrainingRecord().save("abc")
    assert "XDG_STATE_HOME" in caplog.text
