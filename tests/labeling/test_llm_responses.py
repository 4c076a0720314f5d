"""A response becomes labels only where the schema and the text support it."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback_llm import LoopbackLlm, build_completion

import hf_mtslu
from hf_mtslu.data.labels import validate_labels
from hf_mtslu.data.source import open_data
from hf_mtslu.labeling.label_set import LabelSet
from hf_mtslu.labeling.llm.prompt import build_response_schema, build_system_prompt, split_conversation
from hf_mtslu.labeling.llm.response_parser import ResponseParser

SCHEMA = r"""
intents:
  book_room:
    description: reserve a hotel room
    examples: ["A room in [Bergen](city)"]
    required: [city, day]
  cancel: {}
slots:
  day: {type: date}
  hour: {type: time}
  nights: {type: number}
  guests: {type: number}
  bed: {choices: {double: [big bed], single: []}}
  code: {pattern: 'R-\d{3}'}
  mail: {type: email}
  extras: {multiple: true}
"""


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "schema.yml"
    path.write_text(SCHEMA)
    return path


@pytest.fixture(scope="module")
def labels(schema):
    return LabelSet.from_data(open_data(schema))


def build_item(slot, text, value=None, **fields):
    return {"slot": slot, "text": text, "value": value, **fields}


def parse_entry(labels, text, timestamp="2027-05-03T10:00:00", /, **entry):
    [segment] = split_conversation({"messages": [{"role": "user", "content": text, "timestamp": timestamp}]})
    parser = ResponseParser(labels)
    return parser.parse_labels(json.dumps({"messages": [{"message": 1, **entry}]}), segment).get(0, {}), dict(
        +parser.dropped
    )


@pytest.mark.parametrize(
    ("text", "given", "span_text", "value"),
    [
        ("to new  York please", build_item("city", "New York", "NYC"), "new  York", "new  York"),
        ("at O’Hare", build_item("city", "O'Hare"), "O’Hare", "O’Hare"),
        ("for tomorrow", build_item("day", "tomorrow", "2024-01-02"), "tomorrow", "2027-05-04"),
        ("on my birthday", build_item("day", "my birthday", "2027-08-09"), "my birthday", "2027-08-09"),
        ("say at 8", build_item("hour", "8", "20:00"), "8", "20:00"),
        ("say at 8", build_item("hour", "8", "08:00"), "8", "08:00"),
        ("say at 8 am", build_item("hour", "8 am", "20:00"), "8 am", "08:00"),
        ("three nights", build_item("nights", "three", 4), "three", "3"),
        ("with my wife", build_item("guests", "", "2"), None, "2"),
        ("a Big Bed", build_item("bed", "big bed"), "Big Bed", "double"),
        ("one we can share", build_item("bed", "", "double"), None, "double"),
        ("any bed", build_item("bed", "any", "dontcare"), None, "dontcare"),
        ("it is R-204", build_item("code", "R-204"), "R-204", "R-204"),
    ],
)
def test_spans_are_located_and_values_parsed(labels, text, given, span_text, value):
    parsed, dropped = parse_entry(labels, text, slots=[given])
    assert [text[span["start"] : span["end"]] for span in parsed["slots"]] == [span_text] * bool(span_text)
    assert (parsed["values"], dropped) == ({given["slot"]: value}, {})


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (build_item("city", "Paris"), "values that are not in the text"),
        (build_item("nights", "2", "2"), "values that are not in the text"),
        (build_item("city", "", "Paris"), "values that do not fit their slot"),
        (build_item("day", "", "2027-05-09"), "values that do not fit their slot"),
        (build_item("bed", "Tromsø", "bunk"), "values that do not fit their slot"),
        (build_item("code", "12"), "values that do not fit their slot"),
        (build_item("mail", "Tromsø", "ann@example.com"), "values that do not fit their slot"),
        (build_item("price", "12"), "slots that are not in the schema"),
        ("Tromsø", "slots that are not in the schema"),
    ],
)
def test_hallucinated_values_are_dropped_and_counted(labels, given, reason):
    parsed, dropped = parse_entry(labels, "Tromsø for 12", intent="Book_Room", slots=[given], dialogue_state=[given])
    assert parsed == {"intent": "book_room", "slots": [], "values": {}, "dialogue_state": {}, "out_of_scope": False}
    assert dropped == {reason: 2}


def test_an_unknown_intent_is_dropped_and_an_out_of_scope_message_has_no_labels(labels):
    assert parse_entry(labels, "pay", intent="pay") == ({}, {"intents that are not in the schema": 1})
    assert parse_entry(labels, "a joke", intent="cancel", out_of_scope=True) == ({"out_of_scope": True}, {})


def test_requests_are_slots_of_the_schema(labels):
    assert parse_entry(labels, "Which code?", requests=["Code", "code"])[0]["requests"] == ["code"]
    assert parse_entry(labels, "Code, price?", requests=["code", "price"]) == (
        {},
        {"slots that are not in the schema": 1},
    )


def test_a_date_is_not_hallucinated_without_a_timestamp(labels):
    parsed, _ = parse_entry(labels, "tomorrow", None, slots=[build_item("day", "tomorrow", "2024-06-02")])
    assert (len(parsed["slots"]), "values" in parsed) == (1, False)


def test_repeated_words_rejections_and_lists(labels):
    slots = [build_item("city", "Oslo", rejected=True), build_item("nights", "2"), build_item("guests", "2")]
    slots += [build_item("extras", "cot"), build_item("extras", "desk")]
    parsed, _ = parse_entry(labels, "Not Oslo. 2 nights, 2 of us, cot and desk", slots=slots)
    assert [(span["start"], "rejected" in span) for span in parsed["slots"][:3]] == [
        (4, True),
        (10, False),
        (20, False),
    ]
    assert parsed["values"] == {"nights": "2", "guests": "2", "extras": ["cot", "desk"]}


@pytest.mark.parametrize(
    "template", ["Sure!\n```json\n{}\n```", '<think>{"messages": [{"message": 1}]}</think> {} Bye']
)
def test_json_is_extracted_from_surrounding_text(labels, template):
    [segment] = split_conversation({"messages": [{"role": "user", "content": "cancel it"}]})
    response = template.replace("{}", '{"messages": [{"message": "1", "intent": "cancel"}]}')
    assert ResponseParser(labels).parse_labels(response, segment)[0]["intent"] == "cancel"


def test_a_truncated_response_gives_its_complete_entries_and_an_echo_gives_none(labels):
    [segment] = split_conversation(
        {"messages": [{"role": "user", "content": '{"message": 1, "intent": "cancel"}'}] * 2}
    )
    assert list(
        ResponseParser(labels).parse_labels(
            '{"messages": [{"message": 1, "intent": "cancel"}, {"message": 2, "in', segment
        )
    ) == [0]
    assert ResponseParser(labels).parse_labels(segment.to_json(), segment) == {}


WORDS = st.sampled_from(
    ["city", "day", "bed", "hour", "extras", "cancel", "Oslo", "8", "at 8", "", "dontcare", "\ud800"]
)
KEYS = st.sampled_from(
    ["slot", "text", "value", "rejected", "intent", "slots", "dialogue_state", "requests", "out_of_scope"]
)
ANY = st.recursive(
    WORDS | st.none() | st.booleans() | st.floats(),
    lambda value: st.lists(value) | st.dictionaries(KEYS, value),
    max_leaves=6,
)
ITEMS = st.lists(st.builds(build_item, WORDS, WORDS | ANY, WORDS | ANY), max_size=4)


@given(st.dictionaries(KEYS, ITEMS | ANY))
def test_any_response_gives_valid_labels(labels, entry):
    parsed, _ = parse_entry(labels, "Oslo at 8, Oslo", **entry)
    assert validate_labels(parsed, "Oslo at 8, Oslo") == parsed
    assert parsed.get("intent", "cancel") == "cancel"


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_the_state_is_validated_and_survives_writing(schema, labels, tmp_path, name):
    texts = [
        ("user", "A room in Bergen"),
        ("assistant", "Shall I book it for June 5, 2027?"),
        ("user", "Yes, 3 nights"),
    ]
    city, nights = build_item("city", "Bergen"), build_item("nights", "3", "3")
    states = {1: [city, nights], 3: [city, build_item("day", "June 5, 2027", "2027-06-05"), nights]}
    common = {"intent": "book_room", "out_of_scope": False, "slots": [], "requests": []}
    response = {"messages": [common | {"message": number, "dialogue_state": value} for number, value in states.items()]}
    jsonschema.validate(response, build_response_schema(labels))
    with LoopbackLlm() as server:
        server.reply = lambda body: build_completion(response)
        logs = [[{"role": role, "content": text} for role, text in texts]]
        summary = hf_mtslu.label(logs, schema=schema, llm=server.url, llm_model="tutor", output=tmp_path / name)
    [conversation] = open_data(tmp_path / name).read("train")
    assert [(value.get("dialogue_state"), value.get("labelled_by")) for value in conversation["messages"]] == [
        ({"city": "Bergen"}, "llm"),
        (None, None),
        ({"city": "Bergen", "day": "2027-06-05", "nights": "3"}, "llm"),
    ]
    assert summary["dropped"] == {"values that are not in the text": 1}  # the nights, before they were mentioned


def test_the_prompt_includes_the_schema(labels):
    prompt = build_system_prompt(labels)
    assert all(fact in prompt for fact in ("reserve a hotel room", "A room in Bergen", "big bed", "- cancel", "18:30"))
