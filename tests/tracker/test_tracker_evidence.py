"""What the grammar and the schema add to the bundled network, through `from_schema`."""

import pytest

import hf_mtslu

SCHEMA = {
    "intents": {
        "rent_van": {"description": "rent a van", "required": ["size", "start", "end"], "optional": ["extras"]},
        "refund_deposit": {"description": "refund a customer's deposit", "required": ["amount"]},
        "report_damage": {"description": "report damage to a vehicle", "required": ["details"]},
    },
    "slots": {
        "size": {"choices": ["compact", "long wheelbase", "pricey"]},
        "start": {"type": "date", "description": "first day of the rental"},
        "end": {"type": "date", "description": "last day of the rental"},
        "extras": {"choices": ["trolley", "blankets"], "multiple": True},
        "amount": "money",
        "details": "text",
    },
}


@pytest.fixture(scope="module")
def nlu():
    return hf_mtslu.from_schema(SCHEMA)


def predict_last(nlu, *texts):
    """The user has the first message, and the speakers alternate."""
    roles = ["user", "assistant"] * len(texts)
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]
    return nlu([message | {"timestamp": "2027-03-01T12:00"} for message in messages])[-1]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Rent a van", "Which size?", "not compact"], {}),
        (["Rent a van, anything but a compact"], {}),
        (["Rent a compact van", "From when?", "wait, not a compact"], {}),
        (["Rent a van with a trolley but no blankets"], {"extras": ["trolley"]}),
        (["Rent a van that is reasonably priced"], {}),
        (["Rent a van from the 10th to the 14th of May"], {"start": "2027-05-10", "end": "2027-05-14"}),
        (["Rent a van", "You can start on 7 June or 3 June.", "the earlier one"], {"start": "2027-06-03"}),
        (["Refund the deposit of $80"], {"amount": "80"}),
        (["Refund a deposit of $80", "Refund $80?", "no, 90"], {"amount": "90"}),
    ],
)
def test_final_state(nlu, texts, expected):
    assert predict_last(nlu, *texts)["dialogue_state"] == expected


@pytest.mark.parametrize(
    ("text", "call_count"),
    [
        ("Refund the deposit of $80", 1),
        ("Don't forget to refund the deposit of $80", 1),
        ("Don't refund the deposit of $80", 0),
        ("No need to refund the deposit of $80", 0),
        ("Please do not refund the $80 deposit", 0),
    ],
)
def test_a_forbidden_action_makes_no_call(nlu, text, call_count):
    assert len(nlu(text)["tool_calls"]) == call_count


@pytest.mark.parametrize(("text", "is_yes"), [("yep", True), ("ok", True), ("ok?", False), ("yes maybe", False)])
def test_a_bare_acceptance_confirms(nlu, text, is_yes):
    result = predict_last(nlu, "Refund a deposit of $80", "Refund $80 to the card?", text)
    assert (result["confirmation"] == "yes") == is_yes


def test_a_long_text_answer_is_settled(nlu):
    answer = "I wanted to return it on Monday and the mirror was cracked"
    result = predict_last(nlu, "I want to report damage", "What are the details?", answer)
    assert result["dialogue_state"] == {"details": answer}


def test_a_listed_value_starts_its_task_and_a_bare_quantity_answers_in_the_slots_unit():
    intents = {"join_class": {"required": ["activity", "weeks"]}, "buy_towel": {"required": ["count"]}}
    slots = {"activity": {"choices": ["spinning", "boxing"]}, "weeks": "integer", "count": "integer"}
    chat = hf_mtslu.from_schema({"intents": intents, "slots": slots}).conversation()
    assert chat.add("spinning please")["task"] == "join_class"
    chat.add("For how long?", role="assistant", asks="weeks")
    assert chat.add("a fortnight")["dialogue_state"] == {"activity": "spinning", "weeks": "2"}


@pytest.mark.parametrize(
    ("slot", "examples", "words", "expected"),
    [
        *(("time", [], words, None) for words in ("by 6 pm", "before 6 pm", "at 6 pm or later", "at 6 pm Oslo time")),
        ("time", [], "at 6 pm", "18:00"),
        ("latest_time", [], "by 6 pm", "18:00"),
        ("time", ["Collect my laundry before [9 am](time)"], "before 6 pm", "18:00"),
    ],
)
def test_a_bound_is_settled_only_in_a_slot_that_holds_one(slot, examples, words, expected):
    intent = {"description": "collect laundry", "required": [slot], "examples": examples}
    result = hf_mtslu.from_schema({"intents": {"collect": intent}, "slots": {slot: "time"}})(
        f"Collect my laundry {words}"
    )
    assert (result["dialogue_state"].get(slot), result["unresolved"]) == (expected, [] if expected else [slot])


@pytest.mark.parametrize("text", ["Refund deposits of $20 and $30", "Rent a compact van or a long wheelbase"])
def test_two_values_of_one_slot_are_unresolved(nlu, text):
    result = nlu(text)
    assert (result["dialogue_state"], result["tool_calls"], len(result["unresolved"])) == ({}, [], 1)


@pytest.mark.parametrize("text", ["Ship a crate from Oslo to Tromso", "ship this to Disneyland Paris"])
def test_a_request_matches_an_example_line_that_has_other_names(text):
    lines = ["I want to send a parcel", "Ship a box from [Leeds](origin) to [York](destination)"]
    intents = {"send_parcel": {"examples": lines, "required": ["origin", "destination", "weight"]}, "greet": ["hello"]}
    nlu = hf_mtslu.from_schema({"intents": intents, "slots": {"weight": "number"}})
    assert nlu(text)["task"] == "send_parcel"


@pytest.mark.parametrize(("amount", "currency"), [("£50", "GBP"), ("$50", "USD")])
def test_an_article_is_no_part_of_an_amount(nlu, amount, currency):
    result = nlu(f"Please refund a {amount} deposit to the customer")
    assert (result["dialogue_state"], result["currencies"]) == ({"amount": "50"}, {"amount": currency})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("invite Ann and Bob to a meeting", ["Ann", "Bob"]),
        ("Invite Ann, Bob and Carl to a meeting", ["Ann", "Bob", "Carl"]),
        ("Invite Ann and let me know", ["Ann"]),
    ],
)
def test_a_list_of_open_values_takes_the_whole_enumeration(text, expected):
    def invite(guests: list[str]):
        """Invite people to a meeting."""

    assert predict_last(hf_mtslu.from_schema([invite]), text)["dialogue_state"] == {"guests": expected}


def test_removing_an_absent_choice_keeps_the_list(nlu):
    result = predict_last(nlu, "Rent a van with a trolley", "Anything else?", "remove the blankets")
    assert (result["dialogue_state"], result["unresolved"]) == ({"extras": ["trolley"]}, [])
