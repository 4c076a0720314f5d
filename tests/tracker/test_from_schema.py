"""The bundled tracker, through `from_schema`."""

import json
import pickle
import subprocess
import sys
from datetime import date
from typing import Literal

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hf_mtslu
from hf_mtslu.remote_code.state import StateEnvelope

NOW = "2027-03-01T12:00:00"
SCHEMA = {
    "intents": {
        "book_court": {"description": "reserve a tennis court", "required": ["day", "time", "players"]},
        "send_invoice": {"description": "bill a customer", "required": ["amount", "customer"]},
        "opening_hours": {"examples": ["When are you open?", "What time do you close?"]},
    },
    "slots": {
        "day": {"type": "date", "ask": "For which day?"},
        "time": {"type": "time", "ask": "At what time?"},
        "players": {"type": "integer", "description": "number of players", "ask": "How many players?", "max": 8},
        "amount": {"type": "money", "ask": "How much?"},
        "customer": {"type": "name", "ask": "Who is the customer?"},
    },
}
REQUEST = "Reserve a court for 4 players on Friday at 6 pm"
BOOKING = {"players": "4", "day": "2027-03-05", "time": "18:00"}


@pytest.fixture(scope="module")
def nlu():
    return hf_mtslu.from_schema(SCHEMA)


def start_conversation(nlu, text):
    chat = nlu.conversation()
    return chat, chat.add({"content": text, "timestamp": NOW})


def test_a_complete_request_gives_one_call(nlu):
    chat, result = start_conversation(nlu, REQUEST)
    assert (result["intent"], result["task"], result["dialogue_state"]) == ("book_court", "book_court", BOOKING)
    assert result["tool_calls"] == [{"name": "book_court", "arguments": {**BOOKING, "players": 4}}]
    assert result["state_scores"].keys() == BOOKING.keys()
    assert 0.5 < result["turn_score"] <= min(result["state_scores"].values()) < 1
    chat.add("Four players on Friday at 6 pm. Is that right?", role="assistant")
    result = chat.add("Yes please")
    assert (result["confirmation"], result["tool_calls"]) == ("yes", [])


def test_the_asked_slot_takes_a_bare_answer(nlu):
    chat, result = start_conversation(nlu, "I'd like to reserve a court")
    assert result["missing"] == ["day", "time", "players"]
    chat.add("And your group?", role="assistant", asks="players")
    assert chat.add("3")["dialogue_state"] == {"players": "3"}


@pytest.mark.parametrize("text", ["Hold on a moment", "Why do you need to know?", "Are you a robot?"])
def test_an_aside_writes_nothing(nlu, text):
    chat, _ = start_conversation(nlu, "I'd like to reserve a court")
    chat.add("How many players?", role="assistant", asks="players")
    result = chat.add(text)
    assert (result["task"], result["dialogue_state"]) == ("book_court", {})


@pytest.mark.parametrize(
    ("text", "changes"),
    [("No, make it 7 pm", {"time": "19:00"}), ("Yes, but on Saturday", {"day": "2027-03-06"}), ("Is that so?", {})],
)
def test_only_a_plain_yes_confirms(nlu, text, changes):
    chat, _ = start_conversation(nlu, REQUEST)
    chat.add("Four players on Friday at 6 pm. Is that right?", role="assistant")
    result = chat.add(text)
    assert result["confirmation"] != "yes"
    assert result["dialogue_state"] == BOOKING | changes


def test_a_value_outside_its_bounds_is_unresolved(nlu):
    _, result = start_conversation(nlu, REQUEST.replace("4", "12"))
    assert (result["unresolved"], result["missing"], result["tool_calls"]) == (["players"], ["players"], [])


def test_an_amount_keeps_its_currency(nlu):
    _, result = start_conversation(nlu, "Send an invoice for 5000 yen to Mara Lind")
    assert result["dialogue_state"] == {"amount": "5000", "customer": "Mara Lind"}
    assert result["currencies"] == {"amount": "JPY"}


def test_program_keys(nlu):
    chat, _ = start_conversation(nlu, REQUEST)
    assert chat.add("We are full then.", role="assistant", sets={"time": None})["missing"] == ["time"]
    chat.add("Would 4 pm or 8 pm do?", role="assistant", offers=[{"time": "16:00"}, {"time": "20:00"}])
    assert chat.add("The second one")["dialogue_state"]["time"] == "20:00"
    result = chat.add("Booked.", role="assistant", done=True)
    assert (result["task"], result["dialogue_state"]) == (None, {})
    with pytest.raises(hf_mtslu.InputError, match="did you mean 'time'"):
        chat.add("When?", role="assistant", asks="tme")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("The first", "16:00"), ("The second one", "20:00"), ("The last one", "20:00"), ("Yes", None)],
)
@pytest.mark.parametrize("offers", [None, [{"time": "16:00"}, {"time": "20:00"}]])
def test_an_alternative_is_taken_only_if_the_answer_identifies_it(nlu, offers, answer, expected):
    chat, _ = start_conversation(nlu, "Reserve a court for Friday")
    chat.add("Would 4 pm or 8 pm do?", role="assistant", offers=offers)
    assert chat.add(answer)["dialogue_state"].get("time") == expected


def test_an_interruption_keeps_the_task_and_cancelling_ends_it(nlu):
    chat, _ = start_conversation(nlu, "Reserve a court for Friday")
    result = chat.add("When do you close?")
    assert (result["intent"], result["task"], result["dialogue_state"]) == (
        "opening_hours",
        "book_court",
        {"day": "2027-03-05"},
    )
    result = chat.add("Never mind, cancel that")
    assert (result["confirmation"], result["task"], result["dialogue_state"]) == ("cancel", None, {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never mind", {"cancel"}),
        ("never mind.", {"cancel"}),
        ("Oh, never mind then", {"cancel", "no", None}),
        ("Yes", {"yes"}),
    ],
)
def test_abandoning_a_task_does_not_confirm_it(nlu, text, expected):
    chat, _ = start_conversation(nlu, "Reserve a court for Friday at 8 pm")
    chat.add("A court on Friday at 8 pm. Is that right?", role="assistant")
    assert chat.add(text)["confirmation"] in expected


@pytest.mark.parametrize("text", ["What is the capital of Peru?", "", "   "])
def test_an_unrelated_message_is_out_of_scope(nlu, text):
    result = nlu(text)
    assert (result["out_of_scope"], result["task"], result["tool_calls"]) == (True, None, [])


def test_a_call_in_the_history_is_context(nlu):
    call = {"id": "1", "type": "function", "function": {"name": "book_court", "arguments": json.dumps(BOOKING)}}
    messages = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": "ok", "tool_call_id": "1"},
        {"role": "user", "content": "Actually, make it 7 pm"},
    ]
    results = nlu(messages)
    assert results[0]["tool_calls"] == [call]
    assert results[-1]["dialogue_state"] == BOOKING | {"time": "19:00"}


def test_a_typed_function_is_a_schema():
    def order_flowers(day: date, color: Literal["red", "white"], stems: int = 12):
        """Order a bouquet of flowers for delivery."""

    nlu = hf_mtslu.from_schema([order_flowers])
    _, result = start_conversation(nlu, "I want to order white flowers for tomorrow")
    arguments = {"day": "2027-03-02", "color": "white", "stems": 12}
    assert result["tool_calls"] == [{"name": "order_flowers", "arguments": arguments}]
    assert nlu.to_tools()[0]["function"]["parameters"]["required"] == ["day", "color"]


def test_a_schema_without_intents_tracks_all_its_slots():
    result = hf_mtslu.from_schema({"slots": SCHEMA["slots"]})({"content": "Friday at 6 pm", "timestamp": NOW})
    assert (result["task"], result["dialogue_state"]) == (None, {"day": "2027-03-05", "time": "18:00"})


def test_a_stored_state_continues_under_a_changed_schema(nlu):
    chat, _ = start_conversation(nlu, REQUEST)
    assert nlu.conversation(state=chat.state()).add("Make it 7 pm") == chat.add("Make it 7 pm", remember=False)
    changed = SCHEMA | {"intents": {"book_court": {"required": ["day", "players"]}}}
    changed["slots"] = {name: SCHEMA["slots"][name] for name in ("day", "players")}
    result = hf_mtslu.from_schema(changed).conversation(state=chat.state()).add("Thanks")
    assert (result["task"], result["dialogue_state"]) == ("book_court", {"players": "4", "day": "2027-03-05"})


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "day", "book_court", "x"]),
    lambda children: st.lists(children, max_size=5) | st.dictionaries(st.sampled_from(["day", "x"]), children),
    max_leaves=6,
)


@given(data=st.data(), replacement=JSON_VALUES)
def test_an_edited_state_is_refused_or_works(nlu, data, replacement):
    chat, _ = start_conversation(nlu, REQUEST)
    chat.add("Or 8 pm?", role="assistant", offers={"time": "20:00"})
    envelope = StateEnvelope.from_bytes(chat.state())
    prefix, _, text = envelope.payload.partition(b"TRAK")
    node = stored = json.loads(text)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], list | dict) and node[key] and data.draw(st.booleans())):
            break
        node = node[key]
    node[key] = replacement
    try:
        resumed = nlu.conversation(
            state=envelope._replace(payload=prefix + b"TRAK" + json.dumps(stored).encode()).to_bytes()
        )
    except hf_mtslu.InputError:
        return
    assert json.loads(json.dumps(resumed.add("Yes, and two more players"), allow_nan=False))["role"] == "user"


WORDS = "reserve a court invoice for 3 12 players $20 Friday at 6 pm no yes Ann cancel , ? \u0301 \ud800 \U0001f600"


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join), min_size=1, max_size=3))
def test_results_are_consistent_for_any_text(nlu, texts):
    parameters = {tool["function"]["name"]: tool["function"]["parameters"] for tool in nlu.to_tools()}
    for result in nlu([{"role": "user", "content": text, "timestamp": NOW} for text in texts]):
        assert all(result["content"][span["start"] : span["end"]] == span["value"] for span in result["slots"])
        assert result["dialogue_state"].keys().isdisjoint(result["unresolved"] + result["missing"])
        assert all(0 <= score <= 1 for score in [*result["state_scores"].values(), result["turn_score"]])
        for call in result["tool_calls"]:
            jsonschema.validate(call["arguments"], parameters[call["name"]])


def test_a_message_that_is_too_long_to_read_settles_nothing(nlu):
    _, result = start_conversation(nlu, f"{REQUEST}. {'It has been a long week. ' * 100} No, make it Saturday.")
    assert (result["dialogue_state"], result["tool_calls"]) == ({}, [])


def test_a_pickled_predictor_gives_the_same_result(nlu):
    copy = pickle.loads(pickle.dumps(nlu))
    assert (copy("Bill Ann for $20"), copy.fingerprint) == (nlu("Bill Ann for $20"), nlu.fingerprint)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (SCHEMA | {"language": "de"}, "language is 'de'"),
        ({"intents": {"termin": ["Ich möchte einen Termin vereinbaren", "Haben Sie morgen noch etwas frei?"]}}, "'de'"),
        ({"topics": {"billing": ["I was charged twice"]}}, "has neither"),
    ],
)
def test_a_schema_that_needs_training_is_refused(schema, message):
    with pytest.raises(hf_mtslu.InputError, match=f"{message}.*mtslu train"):
        hf_mtslu.from_schema(schema)


def test_the_chat_command_takes_a_schema_without_torch(tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    code = "import sys; sys.modules['torch'] = None; from hf_mtslu.cli.main import main; main()"
    command = [sys.executable, "-c", code, "chat", "--model", tmp_path / "schema.json"]
    assert "players=4" in subprocess.check_output(command, input=f"{REQUEST}\n", text=True)
