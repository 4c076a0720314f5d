import copy
import gzip
import io
import json
import re
import subprocess
import sys
from compression import zstd

import pytest
from data_helpers import make_user_message, read_conversations, write_file

from hf_mtslu.data import files
from hf_mtslu.data.readers import json_text
from hf_mtslu.data.source import open_data
from hf_mtslu.evaluation.scores import compute_scores
from hf_mtslu.remote_code.errors import InputError

CALLS = [
    {
        "id": "c1",
        "bot": "a",
        "messages": [make_user_message("To Tromsø", intent="go", slots=[{"slot": "to", "start": 3, "end": 9}])],
    },
    {"id": "c2", "messages": [make_user_message("Hi", channel="phone"), {"role": "assistant", "content": None}]},
]
LINES = "".join(json.dumps(call, ensure_ascii=False) + "\n" for call in CALLS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.JSONL", "\ufeff\n" + LINES.replace("\n", "\r\n\r\n\ufeff")),
        ("a.jsonl", LINES.encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl.zst", zstd.compress(LINES.encode())),
        ("a.json", LINES),
        ("a.log", LINES),
        ("a.json", json.dumps(CALLS)),
        ("a.json", json.dumps(CALLS, indent=2)),
        ("a.jsonl", "\n".join(json.dumps(call, indent=2) for call in CALLS)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_all_json_layouts_yield_same_conversations(tmp_path, name, content):
    assert read_conversations(write_file(tmp_path / name, content)) == CALLS


def test_legacy_encoding_must_be_specified(tmp_path):
    path = write_file(tmp_path / "a.jsonl", LINES.encode("cp1252"))
    with pytest.raises(InputError, match=r"line 1: .*--encoding cp1252"):
        read_conversations(path)
    assert read_conversations(path, encoding="cp1252") == CALLS
    with pytest.raises(InputError, match="unknown"):
        read_conversations(path, encoding="zip")


def test_standard_input_is_read_once(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(LINES.encode()))))
    source = open_data("-")
    assert list(source.read("train")) == CALLS
    with pytest.raises(InputError, match="only once"):
        list(source.read("train"))


def test_sharegpt_and_bare_lists_of_messages(tmp_path):
    read_turns = [{"from": "human", "value": "Hi"}, {"from": "observation", "value": "{}"}]
    expected = [{"role": "human", "content": "Hi"}, {"role": "tool", "content": "{}"}]
    assert read_conversations(
        write_file(tmp_path / "a.json", json.dumps([{"id": 1, "conversations": read_turns}]))
    ) == [{"id": 1, "messages": expected}]
    assert (
        read_conversations(write_file(tmp_path / "b.jsonl", f"{json.dumps(expected)}\n" * 2))
        == [{"messages": expected}] * 2
    )
    assert read_conversations(write_file(tmp_path / "c.json", json.dumps(expected, indent=1))) == [
        {"messages": expected}
    ]


def test_message_lines_are_read_as_table(tmp_path):
    rows = [{"session_id": key, **make_user_message(text)} for key, text in [("a", "1"), ("b", "2"), ("a", "3")]]
    expected = [
        {"id": "a", "messages": [make_user_message("1"), make_user_message("3")]},
        {"id": "b", "messages": [make_user_message("2")]},
    ]
    assert read_conversations(write_file(tmp_path / "a.jsonl", "\n".join(map(json.dumps, rows)))) == expected
    assert read_conversations(write_file(tmp_path / "a.json", json.dumps(rows))) == expected


@pytest.mark.parametrize(
    ("message", "expected_error"),
    [
        ({"content": "x"}, 'no "role"'),
        (make_user_message("x", intent=""), "leave it out"),
        (make_user_message("x", intent=3), "in quotes"),
        (make_user_message("x", topic=["a"]), "one name"),
        (make_user_message("x", slots={"a": "x"}), "must be a list"),
        (make_user_message("x", slots=[{"start": 0, "end": 1}]), "no name"),
        (make_user_message("to Oslo", slots=[{"slot": "a", "value": "Oslo"}]), '"start": 3, "end": 7'),
        (make_user_message("x", keywords=[{"start": 0, "end": 2}]), "outside the text"),
        (make_user_message("x", keywords=[{"start": False, "end": True}]), "needs integers"),
        (make_user_message("to Oslo", slots=[{"slot": "a", "start": 2, "end": 6, "value": "Oslo"}]), "covers ' Osl'"),
        (make_user_message("x", values={"a": [["b"]]}), "a list of strings"),
        (make_user_message("x", timestamp="01/02/2027"), "could be 2027-01-02 or 2027-02-01"),
        (make_user_message("x", timestamp="12:30"), "no whole date"),
        (make_user_message("x", timestamp=46467.5), "no whole date"),
        (make_user_message("x", timestamp="20270301120000"), "no whole date"),
    ],
)
def test_invalid_line_error_has_location_and_fix(tmp_path, message, expected_error):
    path = write_file(
        tmp_path / "a.jsonl", LINES + json.dumps({"id": "c3", "messages": [make_user_message("ok"), message]})
    )
    with pytest.raises(
        InputError, match=rf"a\.jsonl, line 3, conversation 'c3': message 2: .*{re.escape(expected_error)}"
    ):
        read_conversations(path)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("2027-03-01 12:00", "2027-03-01T12:00:00"),
        ("2027-03-01T12:00:00Z", "2027-03-01T12:00:00+00:00"),
        ("2027/03/01 12:00", "2027-03-01T12:00:00"),
        ("21.03.2027", "2027-03-21T00:00:00"),
        ("March 1, 2027 7:00 PM", "2027-03-01T19:00:00"),
        (1803902400, "2027-03-01T12:00:00+00:00"),
        ("1803902400000", "2027-03-01T12:00:00+00:00"),
    ],
)
def test_timestamps_are_normalized_to_iso(raw, expected):
    assert read_conversations([[make_user_message("x", timestamp=raw)]])[0]["messages"][0]["timestamp"] == expected


def test_null_labels_are_removed_without_mutating_input():
    span = {"start": 0.0, "end": 1, "value": None}
    raw = [[make_user_message("x", intent=None, slots=[], values={"a": None, "n": 2}, keywords=[span], other=None)]]
    before = copy.deepcopy(raw)
    assert read_conversations(raw)[0]["messages"] == [
        make_user_message("x", slots=[], values={"n": "2"}, keywords=[{"start": 0, "end": 1}], other=None)
    ]
    assert raw == before


def test_results_and_irregular_spans_are_preserved():
    slots = [
        {"slot": "time", "value": "7", "start": 3, "end": 4, "score": 0.9},
        {"slot": "when", "value": "at 7p", "start": 0, "end": 5, "score": 0.4},
    ]
    result = make_user_message("at 7pm", intent=[], slots=slots, scores={"intent": 0.5}, out_of_scope=False)
    assert read_conversations([[result]]) == [{"messages": [result]}]


def test_irregular_spans_and_unseen_labels_are_scored_exactly():
    outer_span, inner_span = {"slot": "when", "start": 0, "end": 9}, {"slot": "day", "start": 3, "end": 6}
    gold = read_conversations(
        [[make_user_message("on Monday", intent="never_trained", slots=[outer_span, inner_span])]]
    )
    widened = read_conversations(
        [[make_user_message("on Monday", intent="other", slots=[outer_span, inner_span | {"end": 9}])]]
    )
    scores = compute_scores(gold, widened, intervals=False)
    assert (scores["slots"]["precision"], scores["slots"]["recall"], scores["intent"]["accuracy"]) == (0.5, 0.5, 0)


def test_without_labels_only_roles_and_text_are_checked():
    raw = [{"messages": [make_user_message("x", intent=3, timestamp=12)]}]
    assert list(open_data(raw).read("train", labels=False)) == raw


def test_reading_continues_after_invalid_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(json_text, "MAX_LINE_CHARACTERS", 20_000)
    invalid_lines = [
        "{oops",
        "7",
        '{"text": "a"}',
        # Python's decoder is bounded by the stack, so it may finish this line or give up on it.
        "[" * 5000 + "]" * 5000,
        '"' + "x" * 50_000,
        '{"id": 123456789012345678901, "messages": []}',
    ]
    errors = []
    source = open_data(write_file(tmp_path / "a.jsonl", LINES + "\n".join(invalid_lines) + "\n" + LINES))
    assert list(source.read("train", on_invalid=errors.append)) == CALLS * 2
    expected_errors = [
        "not valid JSON",
        "expected a conversation",
        'no "messages"',
        "deeper",
        "over the limit",
        "64 bits",
    ]
    for number, (error, expected_error) in enumerate(zip(errors, expected_errors, strict=True), 3):
        assert f"line {number}: " in str(error) and expected_error in str(error)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_nesting_limit_is_exact(tmp_path, name):
    def write_nested_json(depth):
        line = (
            '{"messages": [{"role": "user", "content": "a"}], "x": ' + "[" * (depth - 1) + "1" + "]" * (depth - 1) + "}"
        )
        return write_file(tmp_path / name, line if name == "a.jsonl" else f"[\n{line}]")

    assert len(read_conversations(write_nested_json(json_text.MAX_NESTING))) == 1
    with pytest.raises(InputError, match="deeper than the limit"):
        read_conversations(write_nested_json(json_text.MAX_NESTING + 1))


def test_nan_is_a_missing_value(tmp_path):
    path = write_file(tmp_path / "a.jsonl", json.dumps({"messages": [make_user_message("x", intent=float("nan"))]}))
    assert read_conversations(path) == [{"messages": [make_user_message("x")]}]


def test_truncated_and_oversized_gzip_files_are_rejected(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cut short"):
        read_conversations(write_file(tmp_path / "a.jsonl.gz", gzip.compress(LINES.encode())[:-12]))
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        read_conversations(write_file(tmp_path / "a.csv.gz", gzip.compress(b"content\n" * 1000)))


def test_files_are_read_without_heavy_libraries(tmp_path):
    script = """
import sys
from hf_mtslu.data.source import open_data
list(open_data(sys.argv[1]).read("train"))
assert not {"chardet", "yaml", "huggingface_hub", "numpy", "arro3", "asyncio", "tqdm", "regex"} & set(sys.modules)
list(open_data(sys.argv[2]).read("train"))
assert not {"torch", "datasets", "pandas", "pyarrow"} & set(sys.modules)
"""
    paths = [write_file(tmp_path / "a.jsonl", LINES), write_file(tmp_path / "a.csv", "content\nHi\n")]
    subprocess.run([sys.executable, "-c", script, *paths], check=True)
