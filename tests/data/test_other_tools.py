"""Other tools' training files, and small inventions in the corpora's own formats."""

import json
import zipfile

import pytest
from data_helpers import get_slot_texts, make_user_message, read_conversations, write_file

from hf_mtslu.remote_code.errors import InputError


def test_chens_file(tmp_path):
    lines = [
        "BOS mail Ann Lee EOS\tO O I-send_mail.to-name I-send_mail.to-name O\t1",
        "BOS Bo Cy EOS\tO B-name B-name O\t0",
        "",
        "BOS fares EOS\tO O fare#flight",
    ]
    first, second = read_conversations(write_file(tmp_path / "a.iob", "\r\n".join(lines)))
    assert list(map(get_slot_texts, first["messages"])) == [
        [("send_mail.to-name", "Ann Lee")],
        [("name", "Bo"), ("name", "Cy")],
    ]
    assert second["messages"] == [make_user_message("fares", intent=["fare", "flight"], slots=[])]
    with pytest.raises(InputError, match="line 2: it has 4 words but 3 tags"):
        read_conversations(write_file(tmp_path / "b.txt", f"{lines[0]}\nBOS a b EOS\tO O O\t0"))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.iob", "{1}\t{2}"),
        ("a.txt", "{1} NN B-NP {2}"),
        ("a.tsv", "{1}\t{2}"),
        ("a.bio", "{2}\t{1}"),
        ("a.conll", "{0}\t{1}\tgo\t{2}"),
    ],
)
def test_a_word_a_line(tmp_path, name, line):
    messages = ["to/O New/B-city York/I-city #/O", "Rome/B-city"]
    blocks = [[line.format(at, *word.split("/")) for at, word in enumerate(text.split(), 1)] for text in messages]
    text = "# intent: go\n" + "\r\n\r\n".join(map("\r\n".join, blocks))
    first, second = (row["messages"] for row in read_conversations(write_file(tmp_path / name, text)))
    assert first == [make_user_message("to New York #", intent="go", slots=[{"slot": "city", "start": 3, "end": 11}])]
    assert second == [make_user_message("Rome", slots=[{"slot": "city", "start": 0, "end": 4}])]


def test_a_word_with_no_tag_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 3 must have one word and its tag"):
        read_conversations(write_file(tmp_path / "a.iob", "-DOCSTART- O\nto\tO\nRome\n"))


def test_seq_folders(tmp_path):
    for name, text in {"seq.in": "to  new  york \nhi\n", "seq.out": "O B-a I-a\nO\n", "label": "x#y\nz"}.items():
        write_file(tmp_path / "dev" / name, text)
    first, second = (row["messages"][0] for row in read_conversations(tmp_path, "validation"))
    assert (get_slot_texts(first), first["intent"]) == ([("a", "new  york")], ["x", "y"])
    assert second == make_user_message("hi", intent="z", slots=[])
    write_file(tmp_path / "dev/label", "x\n")
    with pytest.raises(InputError, match="label has 1"):
        read_conversations(tmp_path / "dev")


def test_any_convlab_corpus(tmp_path):
    acts = {
        "categorical": [{"intent": "inform", "domain": "inn", "slot": "parking", "value": "yes"}],
        "non-categorical": [{"intent": "inform", "domain": "inn", "slot": "day", "value": "Mon", "start": 0, "end": 3}],
        "binary": [{"intent": "request", "domain": "inn", "slot": "price"}],
    }
    turns = [
        {"speaker": "user", "utterance": "Mon, with parking?", "dialogue_acts": acts},
        {"speaker": "system", "utterance": "Yes"},
    ]
    dialogue = {"dataset": "x", "data_split": "test", "dialogue_id": "d", "domains": ["inn", "cab"], "turns": turns}
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data/dialogues.json", json.dumps([dialogue]))
    expected = [
        make_user_message(
            "Mon, with parking?", topic="inn", act="inform+request", slots=[{"slot": "day", "start": 0, "end": 3}]
        )
        | {"values": {"day": "Mon", "parking": "yes"}, "requests": ["price"]},
        {"role": "assistant", "content": "Yes"},
    ]
    for copy in (tmp_path, tmp_path / "data.zip", write_file(tmp_path / "x/d.json", json.dumps([dialogue]))):
        assert read_conversations(copy, "test") == [{"id": "d", "messages": expected}]


def test_multidogo_rows(tmp_path):
    text = "conversationId\tturnNumber\tutteranceId\tutterance\tslot-labels\tintent\n"
    text += 'c\t10.0\tu\t"new york \t 12"\tcity city O zip\ta<div>b\nc\t2.0\tu\t\tO\tnone\n'
    blank, later = read_conversations(write_file(tmp_path / "a.tsv", text))[0]["messages"]
    assert blank == make_user_message("", intent="none", slots=[])
    assert (get_slot_texts(later), later["intent"]) == ([("city", "new york"), ("zip", "12")], ["a", "b"])


def test_dstc9_rows(tmp_path):
    rows = [{"context": "User: hi\nthere\nSystem: yo\n", "human (overall)": rating} for rating in (2, "N/A", 5)]
    messages = [make_user_message("hi\nthere"), {"role": "assistant", "content": "yo"}]
    assert read_conversations(write_file(tmp_path / "bot3.json", json.dumps(rows))) == [
        {"id": "bot3-1", "messages": messages, "bot": "bot3", "rating": 3.5}
    ]
