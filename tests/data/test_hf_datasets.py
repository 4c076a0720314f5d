"""`load_dialogues`, the dataset script, and datasets on a loopback Hub."""

import hashlib
import json
import os
import runpy
import subprocess
import sys
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import datasets
import pandas as pd
import pytest
from data_helpers import make_user_message, read_conversations, run_server, write_file
from datasets import ClassLabel, Dataset, Features, Json, List, Value, data_files

from hf_mtslu import load_dialogues
from hf_mtslu.data.corpora import corpus, find_corpus
from hf_mtslu.data.hub_datasets import resolve_split_files
from hf_mtslu.data.readers import read_files

SLOT = {"slot": "city", "start": 3, "end": 7}
CALLS = [
    {
        "id": "007",
        "rating": 4.5,
        "meta": {"a": [1, None]},
        "messages": [
            make_user_message("to Oslo", intent="go", slots=[SLOT], values={"city": "OSL", "n": "7"}, mixed="7"),
            {"role": "assistant", "content": None, "mixed": 7},
            make_user_message("no", intent="stop", slots=[], values={}, scores={"intent": 0.1 + 0.2}),
        ],
    },
    {"id": "7", "messages": [make_user_message("unlabelled")]},
    {"messages": []},
]


def test_features_are_typed_and_unknown_is_not_empty():
    dialogues = load_dialogues({"train": CALLS, "test": CALLS[1:]})
    fields = dialogues["test"].features["messages"].feature
    assert dialogues["test"].features == dialogues["train"].features
    assert (fields["intent"], fields["values"]) == (Value("string"), Json())
    assert fields["slots"] == List({"slot": Value("string"), "start": Value("int64"), "end": Value("int64")})
    labels = [(message["slots"], message["values"]) for message in dialogues["train"][0]["messages"]]
    assert labels == [([SLOT], {"city": "OSL", "n": "7"}), (None, None), ([], {})]


def test_rows_round_trip_through_memory_and_parquet(tmp_path):
    dialogues = load_dialogues(CALLS)
    dialogues["train"].to_parquet(tmp_path / "a.parquet")
    assert read_conversations(tmp_path / "a.parquet") == CALLS
    assert read_conversations(dialogues) == read_conversations(dialogues["train"].with_format("numpy")) == CALLS
    assert read_conversations(list(dialogues["train"]))[0]["messages"][0]["values"] == {"city": "OSL", "n": "7"}


def test_one_list_of_intents_makes_all_of_them_lists():
    rows = load_dialogues(
        [[make_user_message("a", intent="x"), make_user_message("b", intent=["x", "y"]), make_user_message("c")]]
    )["train"]
    assert [message["intent"] for message in rows[0]["messages"]] == [["x"], ["x", "y"], None]


def test_a_changed_source_is_never_stale(tmp_path):
    for text in ("old", "new"):
        rows = load_dialogues(write_file(tmp_path / "a.csv", f"content\n{text}\n"))["train"]
        assert rows.map(lambda row: {"first": row["messages"][0]["content"]})["first"][0] == text


def test_flat_datasets_and_frames_are_tables(tmp_path):
    features = Features({"text": Value("string"), "label": ClassLabel(names=["a", "b"])})
    flat = Dataset.from_dict({"text": ["x", "y"], "label": [1, -1]}, features)
    flat.to_parquet(tmp_path / "a.parquet")
    for data in (flat, tmp_path / "a.parquet", pd.DataFrame({"text": ["x", "y"], "label": ["b", None]})):
        assert read_conversations(data, columns={"label": "intent"}) == [
            {"messages": [make_user_message("x", intent="b")]},
            {"messages": [make_user_message("y")]},
        ]


def test_the_dataset_script_writes_what_load_dataset_takes(tmp_path, monkeypatch):
    build_dataset = runpy.run_path(str(Path(__file__).parents[2] / "dataset_scripts/build.py"))["build_dataset"]
    monkeypatch.setattr(corpus, "fetch_files", lambda *_: [tmp_path / "a.json"])
    monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)
    for calls in (CALLS, CALLS[:1]):
        write_file(tmp_path / "a.json", json.dumps(calls))
        build_dataset(replace(find_corpus("conture"), read=read_files), tmp_path / "built")
        assert read_conversations(datasets.load_dataset(str(tmp_path / "built"), cache_dir=tmp_path / "cache")) == calls
    card = (tmp_path / "built/README.md").read_text()
    assert "license: cc-by-4.0" in card and "| train | 1 | 3 |" in card


CARD = """---
license: [mit, cc-by-4.0]
configs:
- config_name: en
  data_files: [{split: train, path: en/a*}, {split: test_sft, path: en/b.csv}]
- config_name: no-text
  data_files: other.csv
---
"""
REPOSITORIES = {
    "me/carded": {"README.md": CARD, "en/a.csv": "id,text\n007,a\n7,b\n", "en/b.csv": "text\nc\n"},
    "me/plain": {"data/dev.jsonl": json.dumps(CALLS[1])},
}


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = self.path.partition("?")[0].removeprefix("/api").split("/")[2:]
        files = REPOSITORIES.get("/".join(parts[:2]))
        if files is None:
            body = "{}"
        elif parts[2:3] == ["resolve"]:
            body = files["/".join(parts[4:])]
        elif parts[2:3] == ["tree"]:
            body = json.dumps([{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files])
        else:
            body = json.dumps(
                {"id": "/".join(parts[:2]), "sha": "1" * 40, "siblings": [{"rfilename": f} for f in files]}
            )
        self.send_response(200 if files else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body.encode()).hexdigest())
        self.send_header(*(("X-Repo-Commit", "1" * 40) if files else ("X-Error-Code", "RepoNotFound")))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body.encode())

    do_HEAD = do_GET


@pytest.mark.parametrize(
    ("config", "names"),
    [
        ({"data_dir": "en"}, "en/train.jsonl en/test.jsonl en/notes.jsonl de/train.jsonl"),
        ({"data_dir": "en/"}, "en/train/a.jsonl en/eval_2/b.jsonl en/dev.jsonl"),
        ({"data_dir": "en"}, "en/a.jsonl en/b/contest.jsonl en/.hidden/test.jsonl en/__MACOSX/test.jsonl"),
        ({"data_files": "data/*.jsonl"}, "data/a.jsonl data/test/b.jsonl data/.c.jsonl"),
        ({"data_files": ["data/**/*.jsonl"]}, "data/a.jsonl data/b/c/d.jsonl e.jsonl"),
        ({"data_dir": "x", "data_files": [{"split": "test", "path": ["./[ab].jsonl"]}]}, "x/a.jsonl x/c.jsonl b.jsonl"),
        ({}, "data/train-00000-of-00001.jsonl data/test_sft-00000-of-00001-ab.jsonl test.jsonl"),
        ({}, "calls_train1.jsonl old/calls.val.jsonl evaluation.jsonl latest.jsonl dataset_info.json"),
    ],
)
def test_the_splits_of_a_hub_dataset_are_those_of_datasets(tmp_path, config, names):
    for name in names.split():
        write_file(tmp_path / name, "{}")
    base, configured = str(tmp_path / config.get("data_dir", "")), config.get("data_files")
    patterns = data_files.sanitize_patterns(configured) if configured else data_files.get_data_patterns(base)
    resolved = data_files.DataFilesDict.from_patterns(patterns, base)
    expected = {
        split: {Path(file).relative_to(tmp_path).as_posix() for file in files} for split, files in resolved.items()
    }
    assert {split: set(files) for split, files in resolve_split_files(config, names.split()).items()} == expected


def test_a_hub_dataset(tmp_path):
    script = """
import json, sys
from hf_mtslu.data.source import InputError, open_data
for name in sys.argv[1:]:
    try:
        source = open_data(name)
        ids = {split: [row.get("id") for row in source.read(split)] for split in source.splits}
        print(json.dumps([source.licence, ids]))
    except InputError as error:
        print(error)
"""
    with run_server(HubHandler) as address:
        settings = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
        settings |= {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-c", script, "me/carded:en", "me/plain", "me/carded", "me/missing"]
        output = subprocess.check_output(command, env=os.environ | settings, cwd=tmp_path, text=True)
    carded, plain, ambiguous, missing = output.splitlines()
    assert json.loads(carded) == ["mit, cc-by-4.0", {"train": ["007", "7"], "test": [None]}]
    assert json.loads(plain) == [None, {"validation": ["7"]}]
    assert "it has en, no-text" in ambiguous
    assert "no dataset on the Hub" in missing
