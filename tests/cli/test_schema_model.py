"""Commands whose `--model` is a schema, and the dialogue policy that `mtslu chat` uses with one."""

import io
import json
import sys

import pytest

from hf_mtslu.cli.dialogue_policy import FormFillingPolicy
from hf_mtslu.cli.formatting import format_state
from hf_mtslu.cli.main import main
from hf_mtslu.data.schema_source import load_schema

SCHEMA = """
intents:
  book_table: {description: book a table at the restaurant, required: [guests], optional: [time]}
  order_pizza: {required: [pizzas]}
slots:
  guests: {type: integer, description: number of guests, max: 20}
  time: {type: time, ask: "At what time?"}
  pizzas:
    items:
      kind: {choices: [margherita, pepperoni]}
      size: {choices: [small, large], ask: "What size?"}
    required: [kind, size]
"""


@pytest.fixture
def schema(tmp_path):
    (tmp_path / "schema.yml").write_text(SCHEMA)
    return str(tmp_path / "schema.yml")


def test_the_policy_asks_for_an_items_missing_field(schema):
    result = {"task": "order_pizza", "dialogue_state": {"pizzas": [{"kind": "pepperoni"}]}, "missing": ["pizzas.size"]}
    assert FormFillingPolicy(load_schema(schema)[0]).reply(result) == {"content": "What size?", "asks": "pizzas.size"}
    assert format_state(result) == "task order_pizza; state pizzas=(kind=pepperoni); missing pizzas.size"


def test_the_policy_asks_again_for_an_unresolved_optional_value(schema):
    result = {"task": "book_table", "dialogue_state": {"guests": "4"}, "missing": [], "unresolved": ["time"]}
    reply = FormFillingPolicy(load_schema(schema)[0]).reply(result)
    assert reply == {"content": "I could not use that. At what time?", "asks": "time"}


def test_chat_asks_for_a_missing_slot_and_prints_the_call(schema, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("I would like to book a table\n4 guests\n"))
    assert main(["chat", "--model", schema, "--explain"]) == 0
    output = capsys.readouterr().out
    assert output.index("assistant: What is the number of guests?") < output.index("call book_table(guests=4)")


def test_evaluate_and_label_take_a_schema(schema, write_lines, tmp_path, capsys):
    booking = {"content": "Book a table for 4 guests", "intent": "book_table", "dialogue_state": {"guests": "4"}}
    order = {"content": "Order a large pepperoni pizza", "intent": "order_pizza", "dialogue_state": {}}
    data = write_lines("data.jsonl", [{"messages": [{"role": "user", **message}]} for message in (booking, order)])
    assert main(["evaluate", data, "--model", schema, "--json", "--report", str(tmp_path / "report.html")]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["intent"]["accuracy"], scores["dialogue_state"]["joint_goal_accuracy"]) == (1, 0.5)
    assert scores["calibration"]["dialogue_state"]["count"] == 2
    assert "kind: pepperoni" in (tmp_path / "report.html").read_text(encoding="utf-8")

    logs = write_lines(
        "logs.jsonl", [{"messages": [{"role": "user", "content": m["content"]}]} for m in (booking, order)]
    )
    assert main(["label", logs, "--model", schema, "--pick", "2", "-o", str(tmp_path / "out.jsonl")]) == 0
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert {json.loads(line)["messages"][0]["intent"] for line in lines} == {"book_table", "order_pizza"}
