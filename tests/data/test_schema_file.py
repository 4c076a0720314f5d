import json
import re
from pathlib import Path

import pytest
import yaml
from data_helpers import get_slot_texts, make_user_message, read_conversations, write_file
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from hf_mtslu.remote_code.errors import InputError

SCHEMA = r"""language: no
intents:
  order:
    description: buy a drink
    topic: drinks
    examples:
      - A [big](size:large) one at 19:30
      - [Ida](guest) wants order #12  # as typed
      - note: it's for [Bo]{"entity": "guest"}
      - "quoted: \u00e9"
    required: [size, guest]
    optional: hour
  no:
    examples: |
      - no
      - 007
  out_of_scope: [what is love]
slots:
  size: {choices: {large: [big, XL], 007: [], no: }, ask: "Which size?"}
  milk: {choices: [yes, no, 19:30], multiple: true}
  hour: {type: time, ask: ["When?", "At what time?"]}
  code: {pattern: '[A-Z]\d{3}'}
topics:
  weather: {description: small talk, examples: [Nice day]}
"""
EXPECTED_SCHEMA = DomainSchema(
    "no",
    {"order": IntentSpec("buy a drink", ["size", "guest"], ["hour"]), "no": IntentSpec()},
    {
        "size": SlotSpec(choices={"large": ["big", "XL"], "007": [], "no": []}, ask=["Which size?"]),
        "milk": SlotSpec(choices={"yes": [], "no": [], "19:30": []}, multiple=True),
        "hour": SlotSpec("time", ask=["When?", "At what time?"]),
        "code": SlotSpec(pattern=r"[A-Z]\d{3}"),
        "guest": SlotSpec(),
    },
    {"weather": "small talk", "drinks": None},
    {"big": "large"},
)


def read_schema(path):
    source = open_data(path)
    return [row["messages"][0] for row in source.read("train")], source.declarations


@pytest.mark.parametrize(
    "content",
    [SCHEMA, "\ufeff" + SCHEMA.replace("\n", "\r\n"), SCHEMA.encode("utf-16")],
    ids=["plain", "crlf", "utf16"],
)
def test_examples_and_declarations(tmp_path, content):
    messages, schema = read_schema(write_file(tmp_path / "schema.yml", content))
    assert schema == EXPECTED_SCHEMA == DomainSchema.from_json(json.loads(json.dumps(schema.to_json())))
    span = {"slot": "size", "start": 2, "end": 5}
    assert messages[0] == make_user_message("A big one at 19:30", intent="order", topic="drinks", slots=[span]) | {
        "values": {"size": "large"}
    }
    assert [(message["content"], get_slot_texts(message)) for message in messages[1:4]] == [
        ("Ida wants order #12", [("guest", "Ida")]),
        ("note: it's for Bo", [("guest", "Bo")]),
        ("quoted: é", []),
    ]
    assert messages[4:] == [
        make_user_message("no", intent="no", slots=[]),
        make_user_message("007", intent="no", slots=[]),
        make_user_message("what is love", out_of_scope=True),
        make_user_message("Nice day", topic="weather"),
    ]


@pytest.mark.parametrize("names", [["logs.jsonl"], ["train.jsonl", "test.jsonl"], ["data/train.jsonl"]])
def test_a_schema_beside_conversations(tmp_path, caplog, names):
    write_file(tmp_path / "schema.yml", "intents:\n  greet: [hi]\nslots:\n  day: date")
    for name in names:
        write_file(tmp_path / name, json.dumps([make_user_message(name)]))
    messages, schema = read_schema(tmp_path)
    assert [message["content"] for message in messages] == ["hi", names[0]]
    assert schema.slots == {"day": SlotSpec("date")}
    assert not caplog.text


def test_a_schema_with_no_slots_gives_no_slot_labels(tmp_path):
    assert read_schema(write_file(tmp_path / "a.txt", "intents: {greet: [hi]}"))[0] == [
        make_user_message("hi", intent="greet")
    ]


def test_a_schema_adds_to_a_rasa_project(tmp_path):
    write_file(tmp_path / "data/nlu.yml", "nlu:\n- intent: pay\n  examples: |\n    - pay [$5](amount)\n")
    write_file(tmp_path / "schema.yml", "intents: {pay: {required: [amount]}}\nslots: {amount: {type: money}}")
    assert read_schema(tmp_path)[1] == DomainSchema(
        None, {"pay": IntentSpec(None, ["amount"])}, {"amount": SlotSpec("money", json_type="number")}
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("intent:\n  a: [b]", "line 1: the key 'intent' is unknown; did you mean 'intents'?"),
        ("intents:\n  a:\n    exampels: [b]", "line 3: the key 'exampels' is unknown; did you mean 'examples'?"),
        ("slots:\n  a: {ask: So, who}", "line 2: the key 'who' is unknown; check its indentation, and put a text with"),
        ("slots:\n  a:\n    type: Data", "line 3: the type 'Data' is unknown; did you mean 'date'?"),
        ("slots:\n  a: {multiple: often}", 'line 2: "multiple" must be true or false'),
        ("slots:\n  a: {choices: {b: [x], c: [x]}}", "line 2: 'x' stands for both 'b' and 'c'"),
        ("slots:\n  a:\n    choices: b, c", "line 3: the choices must be a list; write [b, c]"),
        ("slots:\n  a:\n    pattern: '(b'", "line 3: the pattern '(b' is no regular expression"),
        ("slots:\n  a:\n    pattern: '((b{999}){999}){999}'", "line 3: the pattern's counts multiply"),
        ('slots:\n  a:\n    pattern: "\\bb"', "line 3: in double quotes"),
        ('slots:\n  a:\n    pattern: "\\d"', "line 3: it is not valid YAML"),
        ("slots: {city: }\nintents:\n  a:\n    required: [citty]", "line 4: the required slot 'citty' of 'a' is not"),
        ("slots: {city: }\nintents:\n  a:\n    optional: [citty]", "did you mean 'city'?"),
        ("intents:\n  a: [b]\n  a: [c]", "line 3: the key 'a' occurs twice, here and on line 2"),
        ("intents:\n  a:\n    examples: |\n      - b\n      - [c](d", "line 5: the entity"),
        ("intents:\n  a:\n    examples:\n    - b\n    - [c](d", "line 5: the entity"),
        ("slots: {d: }\nintents:\n  a:\n    examples:\n    - to [c] (d)", "line 5: '[c] (d)' marks no slot"),
        ("language: English\ntopics: [a]", "line 1: the language 'English' is no language code"),
        ("slots:\n  a: {min: 1}", 'line 2: "min" needs the type integer, number or money'),
        ("slots:\n  a: {type: money, max: ten}", 'line 2: "max" must be a number'),
        ("slots:\n  a: {type: integer, min: 3, max: 2}", 'line 2: "min" (3) is greater than "max" (2)'),
        (
            "slots:\n  a:\n    type: integer\n    default: 1.5",
            "line 4: the value '1.5' of 'default' must be an integer",
        ),
        (
            "slots:\n  a: {type: date, default: today}",
            "line 2: the value 'today' of 'default' is not a normalized date",
        ),
        ("slots:\n  a: {choices: [b], default: c}", "line 2: the value 'c' of 'default' is not a choice"),
        ("slots:\n  a: {pattern: 'b+', default: c}", 'does not match "pattern"'),
        ("slots:\n  a: {default: [b, c]}", 'line 2: "default" is a list'),
        ("slots:\n  a: {type: boolean, default: maybe}", 'line 2: "default" must be true or false'),
        ("slots:\n  a: {type: boolean, choices: [b]}", "line 2: a boolean has the choices true and false"),
        ("slots:\n  a: {required_if: {b: c}}", "line 2: \"required_if\" names 'b', which is not declared"),
        ("slots:\n  a: {required_if: {b: d}}\n  b: [c]", "line 2: the value 'd' of 'b' is not a choice"),
        ("slots:\n  a: {required: true}", 'line 2: "required" in a slot lists the fields of its "items"'),
        ("slots:\n  a: {items: [size], required: [sise]}", "line 2: the required field 'sise' is not in"),
        ("slots:\n  a:\n    items:\n      b: {items: [c]}", "line 4: the key 'items' is unknown"),
        (
            "slots: {a: {items: [b]}}\nintents:\n  c: ['[x](a.d)']",
            "line 3: 'a.d' is not a field of 'a'; mark one of a.b",
        ),
        ("intents: " + "[" * 200, "deeper than the limit"),
        ('intents: {a: ["\\ud83d"]}', "half of a character"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_the_line_and_the_fix(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_conversations(write_file(tmp_path / "a.yml", text))


def test_item_fields_and_conditions(tmp_path, caplog):
    text = """intents:
  order: {examples: ["a [big](drinks.size:large) tea"], required: [drinks, takeaway]}
slots:
  drinks: {items: {size: [small, large]}, required: [size]}
  takeaway: boolean
  bag: {type: boolean, required_if: {takeaway: yes}}
"""
    (message,), schema = read_schema(write_file(tmp_path / "a.yml", text))
    assert message == make_user_message(
        "a big tea", intent="order", slots=[{"slot": "drinks.size", "start": 2, "end": 5}]
    )
    size = SlotSpec(choices={"small": [], "large": []})
    assert schema.slots["drinks"] == SlotSpec(multiple=True, items={"size": size}, required=["size"])
    assert (schema.slots["bag"].required_if, schema.intents["order"].optional) == ({"takeaway": ["true"]}, ["bag"])
    assert not caplog.text


def test_a_misspelt_slot_in_an_example_logs_a_warning(tmp_path, caplog):
    read_conversations(
        write_file(tmp_path / "a.yml", "slots: {city: place}\nintents:\n  a:\n    examples:\n    - to [Oslo](citty)")
    )
    assert "line 5: 'citty' is not among the slots; did you mean 'city'?" in caplog.text


def test_aliases_work_up_to_a_limit(tmp_path):
    shared = "slots:\n  from: &town {type: place}\n  to: {<<: *town, ask: Where}"
    assert read_schema(write_file(tmp_path / "a.yml", shared))[1].slots["to"] == SlotSpec("place", ask=["Where"])
    levels = "".join(f"  a{level + 1}: &a{level + 1} [{f'*a{level}, ' * 9}]\n" for level in range(30))
    with pytest.raises(InputError, match="aliases repeat more than the limit"):
        read_conversations(write_file(tmp_path / "b.yml", "intents:\n  a0: &a0 [hi]\n" + levels))


def test_an_emoji_written_as_two_escapes(tmp_path):
    assert read_schema(write_file(tmp_path / "a.yml", json.dumps({"topics": {"a": ["🙂"]}})))[0] == [
        make_user_message("🙂", topic="a")
    ]


TEXT_FRAGMENTS = [*"a 0:#-'\"\n*&|>{}é🙂", "no", "null", "text: ", "a long stretch of words " * 2]


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=6).map("".join).map(str.strip).filter(bool), max_size=4)
)
def test_dumped_yaml_round_trips(tmp_path_factory, lines):
    text = yaml.safe_dump({"intents": {"a": {"examples": lines}}}, allow_unicode=True, width=40)
    messages, _ = read_schema(write_file(tmp_path_factory.getbasetemp() / "dumped.yml", text))
    assert [message["content"] for message in messages] == lines


def test_the_examples_of_the_manual(tmp_path):
    page = (Path(__file__).parents[2] / "docs/schema.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    results = [read_schema(write_file(tmp_path / "a.yml", block)) for block in blocks]
    assert results[0][1].intents["book_table"].required == ["day", "guests"]
    assert all(messages or schema.slots for messages, schema in results)
