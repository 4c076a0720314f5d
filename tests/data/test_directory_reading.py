import json
import logging

import pytest
from data_helpers import make_user_message, read_conversations, write_file

from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.errors import InputError


def create_files(directory, *names):
    for name in names:
        write_file(
            directory / name,
            f"content\n{name}\n" if name.lower().endswith("csv") else json.dumps([make_user_message(name)]),
        )
    return directory


def read_texts(source):
    return {split: [row["messages"][0]["content"] for row in source.read(split)] for split in source.splits}


@pytest.mark.parametrize(
    "expected",
    [
        {"train": ["Train.CSV"], "validation": ["dev.jsonl"], "test": ["test.json"]},
        {"train": ["data/train-00000-of-00002.jsonl", "data/train-00001-of-00002.jsonl"]},
        {"train": ["train/a.jsonl", "train/b.csv"], "test": ["calls_test.csv"]},
        {"train": ["latest.jsonl", "monday.jsonl"]},
    ],
)
def test_files_are_assigned_to_splits(tmp_path, expected):
    source = open_data(create_files(tmp_path / "calls", *(name for names in expected.values() for name in names)))
    assert read_texts(source) == expected
    assert source.name == "calls"


def test_skipped_file_is_logged(tmp_path, caplog):
    assert read_texts(open_data(create_files(tmp_path, "test.jsonl", "test_old.jsonl"))) == {"test": ["test.jsonl"]}
    assert "not read: test_old.jsonl" in caplog.text


def test_two_files_for_one_split_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"both train\.csv and train\.jsonl"):
        open_data(create_files(tmp_path, "train.csv", "train.jsonl"))


def test_choosing_a_split(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    source = open_data(create_files(tmp_path, "train.jsonl", "validation.jsonl"))
    assert (source.choose_split(), source.choose_split("dev"), source.choose_split("train")) == (
        "validation",
        "validation",
        "train",
    )
    assert "Reading the validation split" in caplog.text
    with pytest.raises(InputError, match="it has train, validation"):
        source.choose_split("test")
    assert open_data(create_files(tmp_path, "test.jsonl")).choose_split() == "test"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cals.csv", "did you mean calls.csv"),
        ("snipps", "did you mean snips"),
        ("nowhere/x.jsonl", "check the path"),
        ("empty/x", "check the path"),
        ("empty", "holds no conversations"),
        ("x" * 5000, "too long"),
        ("", "DATA is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_mistyped_name_gets_a_suggestion(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(create_files(tmp_path, "calls.csv"))
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=message):
        open_data(name)


def test_conversations_in_memory():
    expected = [{"messages": [make_user_message("a")]}]
    source = open_data([make_user_message("a")] for _ in range(1))
    assert list(source.read("train")) == list(source.read("train")) == expected
    assert (
        read_conversations(expected[0])
        == read_conversations([make_user_message("a")])
        == read_conversations({"dev": expected}, "validation")
        == expected
    )
    assert read_conversations([[{"role": "Patient", "content": "a"}]], roles={"patient": "user"}) == expected
    for invalid in (3, {"other": expected}, ["Hello"]):
        with pytest.raises(InputError, match="expected"):
            read_conversations(invalid)
