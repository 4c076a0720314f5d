"""Log exports of help desks and chat tools, read by column names."""

import json
import random
import re

import pytest
from data_helpers import make_user_message, read_conversations, write_file
from test_table_reading import format_csv

from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.errors import InputError
from hf_mtslu.remote_code.messages import read_messages

QUESTION, ANSWER, THANKS = "Is the pool open?", "Until nine.", "Thanks"
TURNS = [("user", QUESTION), ("assistant", ANSWER), ("user", THANKS)]
MESSAGES = [{"role": role, "content": text} for role, text in TURNS]


def read_turns(data, **options):
    return [read_messages(conversation["messages"]) for conversation in read_conversations(data, **options)]


def format_table(header, *rows):
    return "\n".join([header, *(row.format(text) for row, (_, text) in zip(rows, TURNS, strict=True))])


def make_node(parent, role, text, **fields):
    return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}, **fields}}


def reverse_rows(text):
    header, *rows = text.split("\n")
    return "\n".join([header, *reversed(rows)])


THREAD = format_table(
    "tweet_id,author_id,inbound,created_at,text,in_response_to_tweet_id",
    "9,501,True,Tue Mar 02 10:00:00 +0000 2027,{},",
    "4,Spa,False,Tue Mar 02 10:05:00 +0000 2027,{},9.0",
    "6,501,True,Tue Mar 02 10:05:00 +0000 2027,{},4.0",
)
TREE = {
    "root": {"parent": None, "message": None},
    "a": make_node("root", "user", QUESTION, create_time=1803902400.5),
    "old": make_node("a", "assistant", "No idea."),
    "hidden": make_node("a", "user", "About me", metadata={"is_visually_hidden_from_conversation": True}),
    "b": make_node("hidden", "assistant", ANSWER),
    "c": make_node("b", "user", THANKS),
}
EVENTS = [
    {"event": "action", "name": "listen"},
    *({"event": role.replace("assistant", "bot"), "text": text} for role, text in TURNS),
]
LOGS = {
    "pairs.csv": f"session,question,answer\n1,{QUESTION},{ANSWER}\n1,{THANKS},",
    "parties.csv": f"chat,User,Bot\n1,{QUESTION},{ANSWER}\n1,{THANKS},",
    "pairs.json": json.dumps({"id": 1, "history": [{"user": QUESTION, "bot": ANSWER}, {"user": THANKS}]}),
    "cell.csv": format_csv([["id", "transcript"], [1, json.dumps(MESSAGES)]]),
    "python-cell.csv": format_csv([["Ref", "Log"], [1, repr([{"from": role, "text": text} for role, text in TURNS])]]),
    "keys.jsonl": json.dumps({"chat_id": 1, "turns": [{"speaker": role, "utterance": text} for role, text in TURNS]}),
    "deep.json": json.dumps(
        {
            "data": [{"parts": {"list": [{"author": {"type": role}, "body": text} for role, text in TURNS]}}],
            "next": None,
        }
    ),
    "bare-list.json": json.dumps([{"sender": role, "text": text} for role, text in TURNS]),
    "events.json": json.dumps({"sender_id": "x", "events": EVENTS}),
    "ticket.json": json.dumps(
        {
            "requester_id": 5,
            "comments": [{"author_id": 5 if role == "user" else 8, "body": text} for role, text in TURNS],
        }
    ),
    "rows.jsonl": "\n".join(json.dumps({"ticket_id": 1, "from": {"type": role}, "text": text}) for role, text in TURNS),
    "thread.csv": reverse_rows(THREAD),
    "parents.csv": reverse_rows(
        format_table("id,parent_id,role,text", "a,,prompter,{}", "b,a,assistant,{}", "c,b,prompter,{}")
    ),
    "chatgpt.json": json.dumps([{"title": "Pool", "mapping": TREE, "current_node": "c"}]),
    "flag.csv": format_table("id,ticket_id,author,is_agent,body", "1,7,Ann,0,{}", "2,7,Bo,1,{}", "3,7,Ann,,{}"),
    "agent-id.csv": format_table("call,agent_id,text", "1,,{}", "1,44,{}", "1,,{}"),
    "sender-id.csv": format_table("call,sender_id,customer_id,text", "1,5,5,{}", "1,44,5,{}", "1,5,5,{}"),
    "direction.csv": format_table("call,Way,text", "1,Inbound,{}", "1,Outbound,{}", "1,Inbound,{}"),
    "newest-first.csv": reverse_rows(
        format_table(
            "call,role,text,timestamp",
            "1,user,{},2027-03-02 10:00",
            "1,bot,{},2027-03-02 10:00",
            "1,user,{},2027-03-02 10:01",
        )
    ),
    "date-and-time.csv": reverse_rows(
        format_table(
            "call,role,text,Date,Time",
            "1,user,{},04.03.2027,9:58",
            "1,bot,{},04.03.2027,10:00",
            "1,user,{},13.03.2027,8:00",
        )
    ),
    "voices.vtt": "WEBVTT\n\nNOTE a test\n\nx/1-0\n00:01.000 --> 00:02.000 line:0\n"
    "<v.loud Caller>Is the <i>pool</i></v>\n\n"
    "00:02.000 --> 00:03.000\nopen&#63;\n\n00:03.000 --> 00:05.000\n<v Agent>Until\nnine.</v>\n<v Caller>Thanks\n",
    "names.srt": "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{role}: {text}\n\n" for n, (role, text) in enumerate(TURNS)
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_log_layouts_yield_both_roles_in_order(tmp_path, caplog, name):
    assert read_turns(write_file(tmp_path / name, LOGS[name])) == [TURNS]
    assert not caplog.text


def test_column_mapping_applies_to_nested_keys():
    record = {"ref": "a", "log": {"lines": [{"by": {"name": role[0]}, "said": text} for role, text in TURNS]}}
    columns = {"ref": "conversation", "log.lines": "messages", "by.name": "role", "said": "content"}
    assert read_conversations([record], columns=columns, roles={"a": "assistant", "*": "user"}) == [
        {"id": "a", "ref": "a", "messages": MESSAGES}
    ]
    with pytest.raises(InputError, match="--column KEY=messages"):
        read_conversations([record])
    with pytest.raises(InputError, match="--column said=content"):
        read_conversations([record], columns={"log.lines": "messages"})


def test_response_column_is_not_a_reply_when_roles_exist(tmp_path):
    path = write_file(tmp_path / "a.csv", "role,text,response,date,slots\nuser,Hi,200,2027-03-01,")
    assert read_conversations(path)[0]["messages"] == [make_user_message("Hi", response="200", date="2027-03-01")]


def test_assignee_id_is_not_used_as_speaker(tmp_path):
    path = write_file(tmp_path / "a.csv", "call,agent_id,opened_by,text\n1,44,agent,a\n1,44,agent,b\n2,,customer,c")
    assert read_turns(path) == [[("user", "a"), ("user", "b")], [("user", "c")]]


def test_threads_with_missing_root_or_cycle(tmp_path):
    path = write_file(tmp_path / "a.csv", "id,reply_to,text\n2,1,a\n5,6,b\n3,1,c\n6,5,d\n7,,e")
    assert [sorted(text for _, text in conversation) for conversation in read_turns(path)] == [
        ["a", "c"],
        ["b", "d"],
        ["e"],
    ]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "date_format", ["2027-03-{:02}T10:00:00+01:00", "{:02}.03.2027", "3/{}/27 1:00 PM", "18039{:02}000000"]
)
def test_shuffled_rows_are_sorted_by_timestamp(tmp_path, date_format, seed):
    rows = [[day % 2, "user", str(day), date_format.format(day)] for day in range(8, 16)]
    random.Random(seed).shuffle(rows)
    conversations = read_conversations(
        write_file(tmp_path / "a.csv", format_csv([["call", "role", "text", "created_at"], *rows]))
    )
    messages = [
        message
        for conversation in sorted(conversations, key=lambda conversation: conversation["id"])
        for message in conversation["messages"]
    ]
    assert [int(message["content"]) for message in messages] == [8, 10, 12, 14, 9, 11, 13, 15]
    assert all(message["timestamp"].startswith("2027-03-") for message in messages)


def test_ambiguous_dates_are_rejected_as_labels_but_sorted(tmp_path):
    path = write_file(tmp_path / "a.csv", "call,text,timestamp\n1,b,04.03.2027 10:01\n1,a,04.03.2027 10:00")
    with pytest.raises(InputError, match="could be 2027-04-03 or 2027-03-04"):
        read_conversations(path)
    assert [message["content"] for message in next(open_data(path).read("train", labels=False))["messages"]] == [
        "a",
        "b",
    ]


def test_missing_role_column_suggests_author_column(tmp_path, caplog):
    path = write_file(tmp_path / "a.csv", "call,author_id,text\n1,501,a\n1,Spa,b\n2,502,c\n2,Spa,d")
    assert {role for conversation in read_turns(path) for role, _ in conversation} == {"user"}
    assert '--column "author_id=role" --role "Spa=assistant" --role "*=user"' in caplog.text
    mapped = read_turns(path, columns={"author_id": "role"}, roles={"Spa": "assistant", "*": "user"})
    assert mapped[1] == [("user", "c"), ("assistant", "d")]


def test_missing_conversation_column_suggests_id_column(tmp_path, caplog):
    read_conversations(write_file(tmp_path / "a.csv", "id,channel,order_ref,text\n1,web,A,a\n2,web,A,b\n3,web,B,c"))
    assert '--column "order_ref=conversation"' in caplog.text


def test_click_rows_warn_and_can_be_excluded(tmp_path, caplog):
    path = write_file(
        tmp_path / "a.csv", "call,role,type,text\n1,user,postback,Menu\n1,user,text,GET_STARTED\n1,user,text,Hi"
    )
    read_conversations(path)
    assert "such as 'Menu'" in caplog.text and "--role click=system" in caplog.text
    assert [role for role, _ in read_turns(path, roles={"click": "system"})[0]] == ["system", "system", "user"]


def test_captions_with_and_without_speakers(tmp_path, caplog):
    path = write_file(tmp_path / "a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann Lee>Hi\n")
    with pytest.raises(InputError, match='--role "Ann Lee=user"'):
        read_conversations(path)
    assert read_turns(path, roles={"ann lee": "user"}) == [[("user", "Hi")]]
    cues = "".join(f"\n00:01.000 --> 00:02.000\n{text}\n" for text in ("Hi", "my code is: 5", "Bye"))
    assert read_turns(write_file(path, "WEBVTT\n" + cues)) == [
        [("user", "Hi"), ("user", "my code is: 5"), ("user", "Bye")]
    ]
    assert "does not identify speakers" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "expected_error"),
    [
        ("a.xls", "<html><table></table></html>", "is HTML or XML, which is not read"),
        ("a.csv", "%PDF-1.7", "is a PDF file"),
        ("a.docx", b"PK\x03\x04", "is a .docx document"),
        ("a.txt", "[10:00] Ann: Hi\n[10:01] Bo: Hello", "is in none of the formats"),
        (
            "a.csv",
            format_csv([["id", "transcript"], [1, json.dumps(MESSAGES)[:-9]]]),
            "messages that are not valid JSON",
        ),
        ("a.csv", "Said,Kind\nHi,question\nBye,text", "the columns are 'Said', 'Kind'"),
    ],
)
def test_unsupported_format_is_named_in_error(tmp_path, name, content, expected_error):
    with pytest.raises(InputError, match=re.escape(expected_error)):
        read_conversations(write_file(tmp_path / name, content))


def write_captions(path, *cues):
    separator = "," if path.suffix == ".srt" else "."
    blocks = (f"{n}\n00:00:0{n}{separator}000 --> 00:00:0{n}{separator}900\n{cue}\n" for n, cue in enumerate(cues, 1))
    return write_file(path, "WEBVTT\n\n" * (path.suffix == ".vtt") + " \n".join(blocks))


@pytest.mark.parametrize("suffix", [".vtt", ".srt"])
@pytest.mark.parametrize("caller", ["447700900123", "+44 7700 900123", "(555) 010-0199", "Speaker 2", "[SPEAKER_01]"])
def test_caption_speakers_and_text_are_preserved(tmp_path, suffix, caller):
    cues = [
        "{\\an8}<i>Agent:</i> Hello",
        f" \n{caller}: under <3 kg or >5?",
        "My code is: 42",
        "[noise] sorry\nAgent: OK",
    ]
    assert read_turns(write_captions(tmp_path / f"a{suffix}", *cues), roles={"*": "user"}) == [
        [("assistant", "Hello"), ("user", "under <3 kg or >5? My code is: 42 [noise] sorry"), ("assistant", "OK")]
    ]


def test_caption_text_outside_a_cue_is_an_error(tmp_path):
    with pytest.raises(InputError, match="line 7: 'lost words' is not part of a valid caption"):
        read_conversations(write_captions(tmp_path / "a.vtt", "Hi\n\nlost words"))


@pytest.mark.parametrize(
    "table",
    [
        "type,text\nmessage,a\nmessage,b\nmessage,c",
        "channel,text\nweb,a\nphone,b\nweb,c",
        "order_id,text\n" + "".join(f"{number // 2},a\n" for number in range(600)) + ",b",
    ],
    ids=["constant", "scattered", "incomplete"],
)
def test_unsuitable_conversation_column_is_not_suggested(tmp_path, caplog, table):
    read_conversations(write_file(tmp_path / "a.csv", table))
    assert "--column NAME=conversation" in caplog.text


def test_suggested_content_column_holds_the_text(tmp_path):
    path = write_file(tmp_path / "a.csv", "Status,Customer wrote\nopen,My bell is loose\nopen,Is it in stock?")
    with pytest.raises(InputError, match="--column 'Customer wrote=content'"):
        read_conversations(path)


def test_call_files_get_their_name_as_id_and_keep_times(tmp_path):
    for name in ("Call-1", "Call-2"):
        write_file(
            tmp_path / f"{name}.json", json.dumps([{"speaker": "caller", "text": "Hi", "start_time_ms": 1803902400000}])
        )
    assert [(call["id"], call["messages"][0]["timestamp"]) for call in read_conversations(tmp_path)] == [
        ("Call-1", "2027-03-01T12:00:00+00:00"),
        ("Call-2", "2027-03-01T12:00:00+00:00"),
    ]


@pytest.mark.parametrize("item", [{"messages": MESSAGES}, {"turns": MESSAGES}, MESSAGES, {"text": "Hi", "intent": "a"}])
def test_splits_of_one_json_file_are_kept_apart(tmp_path, item):
    path = write_file(
        tmp_path / "a.json", json.dumps({"version": 1, "train": [item] * 3, "dev": [item] * 2, "test": [item]})
    )
    source = open_data(path)
    assert {split: len(list(source.read(split))) for split in source.splits} == {"train": 3, "validation": 2, "test": 1}
    with pytest.raises(InputError, match="holds the splits train, validation, test"):
        read_conversations(tmp_path)


def test_unrelated_list_named_like_a_split_is_ignored(tmp_path):
    conversation = {"turns": MESSAGES, "validation": [{"passed": True}]}
    assert read_turns(write_file(tmp_path / "a.json", json.dumps(conversation))) == [TURNS]


def test_every_list_of_an_envelope_is_read(tmp_path):
    envelope = {"open": [{"messages": MESSAGES}], "closed": [{"messages": MESSAGES}] * 2}
    assert read_turns(write_file(tmp_path / "a.json", json.dumps(envelope))) == [TURNS] * 3
    page = {"issues": [{"id": 1, "body": "a"}, {"id": 2, "body": "b"}], "has_more": False}
    assert read_turns(write_file(tmp_path / "b.json", json.dumps(page))) == [[("user", "a")], [("user", "b")]]
