import datetime
import json
import subprocess
import sys

import pytest

from hf_mtslu.data.annotations import convert_to_dicts
from hf_mtslu.data.schema_source import is_schema_source, load_schema
from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.domain_schema import BOOLEAN_CHOICES, DomainSchema, SlotSpec
from hf_mtslu.remote_code.errors import InputError
from hf_mtslu.remote_code.tracker_tools import (
    build_tool_call,
    is_argument_valid,
    is_value_allowed,
    list_missing_slots,
    to_tools,
)

PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
FUNCTION = {"name": "get_weather", "description": "Look up a forecast", "parameters": PARAMETERS}
MCP_TOOL = {"name": "get_weather", "description": "Look up a forecast", "inputSchema": PARAMETERS}
BIKE_SHOP = {
    "intents": {"rent": {"required": ["bikes", "handover", "hotel"], "optional": ["days", "insured", "start"]}},
    "slots": {
        "bikes": {
            "items": {"model": ["city", "cargo"], "frame": ["S", "L"], "count": {"type": "integer", "default": 1}},
            "required": ["model", "frame"],
        },
        "handover": {"choices": ["shop", "hotel"]},
        "hotel": {"type": "place", "required_if": {"handover": "hotel"}},
        "days": {"type": "integer", "min": 1, "max": 14, "description": "length of the rental"},
        "insured": {"type": "boolean", "default": False},
        "start": "date",
    },
}


def load_tool(properties, required=(), **keywords):
    parameters = {"type": "object", "properties": properties, "required": list(required), **keywords}
    return load_schema([{"name": "tool", "parameters": parameters}])[0]


def build_arguments(schema, values, intent="tool", **options):
    call = build_tool_call(schema, intent, values, **options)
    return call and call["arguments"]


@pytest.mark.parametrize(
    "source",
    [
        [{"type": "function", "function": FUNCTION}],
        [{"type": "function", **FUNCTION}],
        [{"name": "get_weather", "description": "Look up a forecast", "input_schema": PARAMETERS}],
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP_TOOL]}},
        {"model": "any", "messages": [], "tools": [{"type": "function", "function": FUNCTION}]},
        [{"function": FUNCTION}],
        [{"functionDeclarations": [FUNCTION]}],
        FUNCTION,
    ],
)
def test_every_tool_form_gives_the_same_schema(source, tmp_path):
    (tmp_path / "tools.json").write_text(json.dumps(source))
    schema, examples = load_schema(source)
    assert (schema, examples) == load_schema(tmp_path / "tools.json")
    if "messages" not in source:
        data = open_data(tmp_path / "tools.json")
        assert (list(data.read("train")), data.declarations) == ([], schema)
    assert schema == DomainSchema.from_json(json.loads(json.dumps(schema.to_json())))
    assert to_tools(schema) == [{"type": "function", "function": FUNCTION}]
    assert (schema.intents["get_weather"].required, schema.slots, examples) == (["city"], {"city": SlotSpec()}, [])


@pytest.mark.parametrize(
    ("parameter", "expected_spec", "state_value", "expected_argument"),
    [
        ({"type": "String"}, SlotSpec(), "007", "007"),
        ({"type": "any"}, SlotSpec(), "x", "x"),
        ({"type": "float", "maximum": 20}, SlotSpec("number", json_type="number", max=20), "12.50", 12.5),
        ({"type": "integer", "exclusiveMinimum": 0}, SlotSpec("number", json_type="integer", min=1), "4", 4),
        ({"type": "boolean"}, SlotSpec(choices=BOOLEAN_CHOICES, json_type="boolean"), "false", False),
        ({"enum": [1, 2]}, SlotSpec("number", {"1": [], "2": []}, json_type="integer"), "2", 2),
        ({"type": "string", "enum": ["1"], "default": "1"}, SlotSpec(choices={"1": []}, default="1"), "1", "1"),
        ({"oneOf": [{"const": "a"}, {"const": "b"}]}, SlotSpec(choices={"a": [], "b": []}), "b", "b"),
        ({"type": "string", "format": "time"}, SlotSpec("time"), "20:00", "20:00"),
        ({"type": "string", "format": "date-time"}, SlotSpec("datetime"), "2027-03-05T20:00", "2027-03-05T20:00:00"),
        ({"type": "string", "format": "uri"}, SlotSpec("url"), "example.com/a", "https://example.com/a"),
        ({"type": "string", "pattern": r"^A\d+$"}, SlotSpec(pattern=r"A\d+"), "A12", "A12"),
        ({"type": "string", "pattern": "^A"}, SlotSpec(), "Abc", "Abc"),
        (
            {"type": "tuple", "items": {"type": "int"}},
            SlotSpec("number", multiple=True, json_type="integer"),
            ["2", "2"],
            [2, 2],
        ),
    ],
)
def test_parameter_converts_to_slot_and_back(parameter, expected_spec, state_value, expected_argument):
    schema = load_tool({"value": parameter})
    assert schema.slots["value"] == expected_spec
    assert json.dumps(build_arguments(schema, {"value": state_value})) == json.dumps({"value": expected_argument})


@pytest.mark.parametrize(
    ("description", "expected_type", "state_value", "expected_argument"),
    [
        ("Day of travel (YYYY-MM-DD).", "date", "2027-03-05", "2027-03-05"),
        ("An ISO 8601 date", "date", "2027-03-05", "2027-03-05"),
        ("Day, as DD.MM.YYYY", "date", "2027-03-05", "05.03.2027"),
        ("24-hour time, HH:MM", "time", "08:00", "08:00"),
        ("Start, as 'yyyy-MM-dd HH:mm:ss'", "datetime", "2027-03-05T08:00", "2027-03-05 08:00:00"),
        ("Day of travel", None, "Friday", "Friday"),
        ("Time, as HH:MM AM/PM", None, "8 pm", "8 pm"),
        ("From YYYY-MM-DD to YYYY-MM-DD", None, "May", "May"),
    ],
)
def test_description_gives_date_or_time_format(description, expected_type, state_value, expected_argument):
    schema = load_tool({"value": {"type": "string", "description": description}})
    assert schema.slots["value"].type == expected_type
    assert build_arguments(schema, {"value": state_value}) == {"value": expected_argument}


def test_datetime_needs_a_time_and_uses_the_timezone():
    schema = load_tool({"local": {"format": "date-time"}, "utc": {"description": "YYYY-MM-DDTHH:MM:SSZ"}})
    values = dict.fromkeys(["local", "utc"], "2027-03-05T20:00")
    assert build_arguments(schema, values) is None
    assert build_arguments(schema, values, timezone=datetime.timezone(datetime.timedelta(hours=1))) == {
        "local": "2027-03-05T20:00:00+01:00",
        "utc": "2027-03-05T19:00:00Z",
    }
    assert is_argument_valid(schema, "tool", "local", "2027-03-05T20:00")
    assert not is_argument_valid(schema, "tool", "local", "2027-03-05")


@pytest.mark.parametrize("required", [["value"], []])
@pytest.mark.parametrize(
    ("parameter", "construct"),
    [
        ({"type": "object"}, "free-form keys"),
        ({"anyOf": [{"type": "integer"}, {"type": "string"}]}, '"anyOf"'),
        ({"type": "array", "items": {"type": "array"}}, "nested array"),
        ({"type": "string", "not": {"const": "a"}}, '"not"'),
        ({"type": "string", "format": "binary"}, "binary"),
        ({"type": "string", "pattern": "("}, "pattern"),
        ({"type": "integer", "minimum": "1"}, '"minimum"'),
        ({"type": "integer", "enum": ["1"]}, '"enum"'),
        ({"type": "number", "exclusiveMaximum": 10**400}, "range of a float"),
        ({"$ref": "#"}, "recursive"),
        ({"$ref": "other.json"}, '"$ref"'),
    ],
)
def test_unsupported_construct_disables_only_its_tool(parameter, construct, required):
    parameters = {"type": "object", "properties": {"value": parameter}, "required": required}
    schema, _ = load_schema([{"name": "tool", "parameters": parameters}, FUNCTION])
    assert "'value" in schema.intents["tool"].unavailable_reason
    assert construct in schema.intents["tool"].unavailable_reason
    assert build_tool_call(schema, "tool", {"value": "1"}) is None
    assert build_arguments(schema, {"city": "Oslo"}, "get_weather") == {"city": "Oslo"}


def test_deprecated_optional_parameter_is_omitted():
    assert build_arguments(load_tool({"legacy": {"type": "object", "deprecated": True}}), {}) == {}


def test_slow_pattern_times_out():
    assert build_arguments(load_tool({"code": {"pattern": "^(a|a)+$"}}), {"code": "a" * 60 + "b"}) is None


def test_provider_tool_is_unavailable():
    assert "web_search" in load_schema([{"type": "web_search"}, FUNCTION])[0].intents["web_search"].unavailable_reason


def test_tools_may_give_one_name_different_types():
    other = {"name": "other", "parameters": {"type": "object", "properties": {"city": {"type": "integer"}}}}
    schema, _ = load_schema([FUNCTION, other])
    assert build_arguments(schema, {"city": "7"}, "get_weather") == {"city": "7"}
    assert build_arguments(schema, {"city": "7"}, "other") == {"city": 7}


def test_required_nullable_parameter_is_optional_and_sent_as_null():
    schema = load_tool({"note": {"type": ["string", "null"]}, "kind": {"const": "a"}}, ["note", "kind"])
    assert list_missing_slots(schema, "tool", {}) == []
    assert build_arguments(schema, {}) == {"note": None, "kind": "a"}


def test_optional_object_requires_its_fields_once_one_is_set():
    fields = {"street": {"type": "string"}, "city": {"type": "string"}, "floor": {"type": "integer", "default": 0}}
    schema = load_tool({"address": {"type": "object", "properties": fields, "required": ["street", "city"]}})
    assert build_arguments(schema, {}) == {}
    assert list_missing_slots(schema, "tool", {"address.city": "Oslo"}) == ["address.street"]
    assert build_arguments(schema, {"address.city": "Oslo", "address.street": "Storgata"}) == {
        "address": {"street": "Storgata", "city": "Oslo", "floor": 0}
    }


def test_missing_slots_and_call_from_a_schema_dict():
    schema, _ = load_schema(BIKE_SHOP)
    bikes = [{"model": "city", "frame": "S", "count": "2"}, {"model": "cargo"}]
    assert list_missing_slots(schema, "rent", {}) == ["bikes", "handover"]
    assert list_missing_slots(schema, "rent", {"bikes": bikes, "handover": "hotel"}) == ["bikes.frame", "hotel"]
    values = {"bikes": [bikes[0], {"model": "cargo", "frame": "L"}], "handover": "shop", "days": "dontcare"}
    assert build_arguments(schema, values, "rent") == {
        "bikes": [{"model": "city", "frame": "S", "count": 2}, {"model": "cargo", "frame": "L", "count": 1}],
        "handover": "shop",
        "insured": False,
    }
    for change in ({"days": "15"}, {"handover": "dontcare"}, {"handover": "hotel"}, {"start": "Friday"}):
        assert build_tool_call(schema, "rent", values | change) is None
    parameters = to_tools(schema)[0]["function"]["parameters"]
    assert parameters["required"] == ["bikes", "handover"]
    assert parameters["properties"]["start"] == {"type": "string", "format": "date"}
    allowed = [
        is_value_allowed(schema.slots["days"], value) for value in ("0", "1", "1.5", "14", "15", "x", "dontcare")
    ]
    assert allowed == [False, True, False, True, False, False, True]


def test_malformed_json_file_names_its_line(tmp_path):
    (tmp_path / "tools.json").write_text('[\n{"name": "a",}]')
    with pytest.raises(InputError, match="line 2: it is not valid JSON"):
        load_schema(tmp_path / "tools.json")


@pytest.mark.parametrize("name", ["tools.json", "schema.json"])
def test_schema_file_adds_examples_to_tools(tmp_path, name):
    (tmp_path / name).write_text(json.dumps([FUNCTION]))
    (tmp_path / "lines.yml").write_text("intents: {get_weather: ['rain in [Oslo](city)?']}\nslots: {city: place}")
    (tmp_path / "calls.json").write_text(
        json.dumps({"tools": [FUNCTION], "messages": [{"role": "user", "content": "hi"}]})
    )
    source = open_data(tmp_path)
    assert [row["messages"][0]["content"] for row in source.read("train")] == ["rain in Oslo?", "hi"]
    assert source.declarations.intents["get_weather"].parameters == PARAMETERS
    assert source.declarations.slots == {"city": SlotSpec("place")}


def test_schema_file_adds_a_question_to_every_tool_with_the_parameter(tmp_path):
    other = {"name": "other", "parameters": {"type": "object", "properties": {"city": {"type": "integer"}}}}
    (tmp_path / "tools.json").write_text(json.dumps([FUNCTION, other]))
    (tmp_path / "schema.yml").write_text("slots: {city: {ask: Where to}}")
    schema, _ = load_schema(tmp_path)
    assert [schema.get_slot(intent, "city").ask for intent in schema.intents] == [["Where to"], ["Where to"]]


def test_is_schema_source(tmp_path):
    (tmp_path / "schema.yml").write_text("intents: {greet: [hi]}")
    assert is_schema_source(tmp_path) and is_schema_source(tmp_path / "schema.yml")
    assert convert_to_dicts(load_schema(tmp_path)[1]) == [
        {"messages": [{"role": "user", "content": "hi", "intent": "greet"}]}
    ]
    (tmp_path / "config.json").write_text("{}")
    assert not is_schema_source(tmp_path) and not is_schema_source("organization/model")


def test_loading_a_schema_imports_no_heavy_library():
    code = (
        "import sys; from hf_mtslu.data.schema_source import load_schema; load_schema({'intents': ['greet']}); "
        "assert not {'torch', 'datasets', 'pydantic'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
