"""For any input bytes, a reader yields conversations or raises InputError."""

import gzip
import io
import json
import os
import random
import re
import zipfile

import orjson
import pytest
from data_helpers import write_file
from test_exports import EXPORTS
from test_json_reading import CALLS, LINES
from test_logs import LOGS
from test_rasa import CONFIG, DOMAIN, NLU, RENTAL, STORIES
from test_schema_file import SCHEMA
from test_table_reading import FILES

from hf_mtslu.data.source import open_data
from hf_mtslu.data.summary import Summary
from hf_mtslu.remote_code.errors import InputError

ROUNDS = int(os.environ.get("MTSLU_FUZZ_ROUNDS", "40"))

SGD_FRAME = {
    "service": "A_1",
    "slots": [{"slot": "a", "start": 0, "exclusive_end": 1}],
    "actions": [{"act": "INFORM", "slot": "a", "values": ["a"], "canonical_values": ["b"]}],
    "state": {"active_intent": "c", "slot_values": {"a": ["a"]}},
}
SIM_TURN = {"user_utterance": {"text": "a", "tokens": ["a"], "slots": SGD_FRAME["slots"]}, "user_intents": ["b"]}
CONVLAB_ACTS = {"categorical": [{"intent": "a", "domain": "b", "slot": "c", "value": "d"}]}
CONVLAB_TURN = {"speaker": "user", "utterance": "a", "dialogue_acts": CONVLAB_ACTS, "state": {"b": {"c": "d"}}}
TOPICAL_TURN = {"message": "a", "agent": "agent_1", "knowledge_source": ["FS1"]}
CORPUS_FILES = {
    "sgd": [{"dialogue_id": "a", "turns": [{"speaker": "USER", "utterance": "a", "frames": [SGD_FRAME]}]}],
    "sim": [{"dialogue_id": "a", "turns": [SIM_TURN]}],
    "convlab": [{"dialogue_id": "a", "data_split": "train", "domains": ["b"], "turns": [CONVLAB_TURN]}],
    "topical": {"a": {"content": [TOPICAL_TURN], "conversation_rating": {"agent_1": "Good"}}},
    "conture": [
        {"dialog_id": 1, "turns": [{"user": "a", "chatbot": "b", "overall impression": 1}], "dialog_ratings": []}
    ],
    "dstc9": [{"context": "User: a", "human (overall)": 1}],
}
SEEDS = {
    **FILES,
    **LOGS,
    **EXPORTS,
    **{f"{name}.json": json.dumps(content) for name, content in CORPUS_FILES.items()},
    "lines.jsonl": LINES + '{"messages": [{"role": "user", "content": "a", "timestamp": "21 March 2027 7:00 +01"}]}',
    "lines.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(CALLS, indent=1),
    "log.jsonl": '{"session": "a", "text": "b", "slots": "c=b"}\n{"session": "a", "text": "c"}',
    "details.csv": "content,slots,mtslu_details\nab,a=a,"
    '"{""message"":{""slots"":[{""slot"":""a"",""start"":0,""end"":1}]}}"',
    "rasa.yml": NLU + STORIES + "responses:\n  utter_when:\n  - text: When?\n",
    "project.yml": "---\n".join([DOMAIN, CONFIG, RENTAL]),
    "schema.yml": SCHEMA,
    "chen.iob": "BOS a b EOS\tO B-c I-c d\t1\nBOS a EOS\tO O O\t0\n",
    "words.iob": "# intent: a\nto\tO\nb\tB-c\n\nd\tO\n",
    "seq.in": "a b\nc\n",
    "multidogo.tsv": "conversationId\tturnNumber\tutterance\tslot-labels\tintent\na\t1\tb c\tO d\te\n",
}
MUTATION_BYTES = [
    *(bytes([byte]) for byte in b"\0\xff\xc3\r\n\t \"',;=@:-[]{}()*&"),
    b"",
    b"9" * 30,
    b"\\ud83d",
    b"\xff\xfe",
]
MUTATION_VALUES = [b"null", b"[]", b"{}", b"-1", b"true", b"1e999", b'""', b"[[1]]", b'{"a": 1}', b'"a"', b"[null]"]


def mutate_bytes(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.7:
        buffer = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
            for name in old.namelist():
                new.writestr(name, mutate_bytes(old.read(name), rng) if rng.random() < 0.2 else old.read(name))
        return buffer.getvalue()
    # Replacing a value keeps JSON and YAML well formed, so the code after the parser is exercised.
    values = list(re.finditer(rb'(?<=: )("[^"]*"|\w+|\[[^\[\]]*\]|\{[^{}]*\})', data))
    if values and rng.random() < 0.5:
        match = rng.choice(values)
        return data[: match.start()] + rng.choice(MUTATION_VALUES) + data[match.end() :]
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        replacement = rng.choice([*MUTATION_BYTES, rng.randbytes(1), rng.randbytes(1)])
        data = data[:start] + replacement + data[start + rng.choice([0, 1, 1, len(replacement), 9, len(data)]) :]
    return data


def count_conversations(path):
    """Reads, summarizes and serializes the file, and returns its conversation count."""
    source = open_data(path)
    summary = Summary(source.splits)
    rows = [row for split in source.splits for row in summary.count_split(split, source.read(split, on_invalid=str))]
    orjson.dumps(rows)
    return len(rows)


@pytest.mark.parametrize("name", SEEDS)
def test_corrupted_files_raise_only_input_errors(tmp_path, name):
    seed = write_file(tmp_path / name, SEEDS[name]).read_bytes()
    assert count_conversations(tmp_path / name) > 0
    rng = random.Random(name)
    for _ in range(ROUNDS // 10 if name.endswith(".parquet") else ROUNDS):  # each Parquet read starts a process
        try:
            count_conversations(write_file(tmp_path / name, mutate_bytes(seed, rng)))
        except InputError as error:
            assert name in str(error) or str(tmp_path) in str(error)
