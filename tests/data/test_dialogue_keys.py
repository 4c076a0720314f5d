"""Dialogue state, requests and program keys in every format, and log columns with the same names."""

import json

import pytest
from data_helpers import make_user_message, read_conversations, write_file

from hf_mtslu import InputError, analyze
from hf_mtslu.data.hf_datasets import load_dialogues
from hf_mtslu.data.source import open_data
from hf_mtslu.data.writing import write_splits


def make_assistant_message(content, **keys):
    return {"role": "assistant", "content": content, **keys}


TRACKER_KEYS = {"task": "pay", "missing": ["card"], "state_sources": {"type": 0}}
CONVERSATION = {
    "id": "a",
    "messages": [
        make_user_message("Pay Bob", dialogue_state={"type": ["Bob", "bob"]}, requests=[], **TRACKER_KEYS),
        make_assistant_message(
            "Which?", asks="card", offers=[{"card": "gold"}, {"card": "007"}], sets={"type": None, "fee": "2"}
        ),
        make_user_message("Fee?", dialogue_state={}, requests=["fee"]),
        make_assistant_message("And?", asks=["card", "day"], offers={"card": "gold"}, done=False),
        make_assistant_message("Paid", done=True),
    ],
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_dialogue_keys_round_trip_through_writers(tmp_path, suffix):
    assert read_conversations(write_splits({tmp_path / f"a{suffix}": [CONVERSATION]})[0]) == [CONVERSATION]


def test_dialogue_keys_round_trip_through_dataset_and_parquet(tmp_path):
    dataset = load_dialogues([CONVERSATION])["train"]
    dataset.to_parquet(tmp_path / "a.parquet")
    assert read_conversations(dataset) == read_conversations(tmp_path / "a.parquet") == [CONVERSATION]


def test_dialogue_keys_are_read_from_message_lines(tmp_path):
    lines = "".join(json.dumps({"session": "a", **message}) + "\n" for message in CONVERSATION["messages"])
    assert read_conversations(write_file(tmp_path / "a.jsonl", lines)) == [CONVERSATION]


def test_null_in_sets_survives_data_frame_and_struct():
    import pandas
    from datasets import Dataset

    assert read_conversations(pandas.DataFrame([CONVERSATION])) == [CONVERSATION]
    conversations = [{"messages": [make_assistant_message("No", sets={"to": None})]}]
    assert read_conversations(Dataset.from_list(conversations)) == conversations


def test_done_cell_is_case_insensitive(tmp_path):
    table = write_splits({tmp_path / "a.csv": [CONVERSATION]})[0]
    assert read_conversations(write_file(table, table.read_text().replace(",true,", ",TRUE,"))) == [CONVERSATION]


def test_dialogue_keys_in_plain_notation(tmp_path):
    rows = 'chat,user,bot,Asks,offers,sets,Done\n1,Pay,Which?,card; day,card=gold,"{""to"": null}",\n1,Gold,Paid,,,,yes'
    assert read_conversations(write_file(tmp_path / "a.csv", rows))[0]["messages"] == [
        make_user_message("Pay"),
        make_assistant_message("Which?", asks=["card", "day"], offers={"card": "gold"}, sets={"to": None}),
        make_user_message("Gold"),
        make_assistant_message("Paid", done=True),
    ]


def test_empty_requests_cell_means_none_in_labelled_row(tmp_path):
    rows = "chat,text,dialogue_state,requests\n1,Thai,food=thai,\n1,Where?,food=thai,address\n1,Bye,,\n1,Oh,[],?"
    messages = read_conversations(write_file(tmp_path / "a.csv", rows))[0]["messages"]
    assert [message.get("requests") for message in messages] == [[], ["address"], None, None]


def write_log(tmp_path, column, *cells):
    rows = [f"1,user,jazz {number},{cell}" for number, cell in enumerate(cells)]
    return write_file(tmp_path / "log.csv", "\n".join([f"chat,role,text,{column}", *rows]))


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("done", ["TRUE", "TRUE"]),
        ("done", ["no", "yes", "yes"]),
        ("done", ["2027-03-01", "2027-03-02"]),
        ("sets", ["3", "4"]),
        ("offers", ["Spring sale", "none"]),
        ("asks", ["Where is it?", "2"]),
        ("requests", ["1", "12"]),
        ("dialogue_state", ["GREETING", "MAIN_MENU"]),
    ],
)
def test_reserved_column_with_other_format_passes_through(tmp_path, caplog, column, cells):
    messages = read_conversations(write_log(tmp_path, column, *cells))[0]["messages"]
    assert messages == [
        make_user_message(f"jazz {number}", **{f"log_{column}": cell}) for number, cell in enumerate(cells)
    ]
    assert f'--column "{column}={column}"' in caplog.text


def test_mapped_reserved_column_is_parsed_and_validated(tmp_path):
    assert (
        read_conversations(write_log(tmp_path, "Over", "1", "1"), columns={"Over": "done"})[0]["messages"][1]["done"]
        is True
    )
    with pytest.raises(InputError, match=r"row 3.*sets cell 'to: Ann'"):
        read_conversations(write_log(tmp_path, "sets", "to=Bob", "to: Ann"))


def test_prediction_preserves_log_task_column(tmp_path, spotter):
    path = write_log(tmp_path, "task", "T-1", "T-1")
    assert read_conversations(path)[0]["messages"][0]["task"] == "T-1"
    [results] = spotter(list(open_data(path).read("train", labels=False)))
    assert results[0]["log_task"] == "T-1"
    assert analyze(path, spotter, where="task=T-1")["messages"] == 2
