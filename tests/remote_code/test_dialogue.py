"""The rule tracker: tasks, values, confirmations, scores, tool calls and stored states."""

import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted_bank import SLOTS, create_bank

from hf_mtslu.remote_code.domain_schema import SlotSpec
from hf_mtslu.remote_code.errors import InputError

MONDAY = "2027-03-01T12:00:00"
PAYING = ["pay $20 to Ann"]
VISITING = ["a visit in Bath on Friday at 9 am"]


@pytest.fixture(scope="module")
def nlu():
    return create_bank()


def build_messages(lines):
    """A line that starts with `>` is the assistant's, and so is a dict, which has a program's keys."""
    for line in lines:
        if isinstance(line, dict):
            yield {"role": "assistant", "content": "Well."} | line
        else:
            role = "assistant" if line.startswith(">") else "user"
            yield {"role": role, "content": line.removeprefix("> "), "timestamp": MONDAY}


def format_final_state(nlu, lines):
    result = nlu(list(build_messages(lines)))[-1]
    return " ".join(
        [str(result["task"]), *(f"{slot}={value}" for slot, value in sorted(result["dialogue_state"].items()))]
    )


CASES = {
    "short answers": (["pay", "> Who is it for?", "ann", "> How much?", "20"], "pay amount=20 recipient=ann"),
    "other wording": (["pay", "> And what sum would that be?", "it's 12"], "pay amount=12"),
    "no question": (["pay", "Zoe", "75"], "pay amount=75 recipient=Zoe"),
    "a name with carrier words": (["pay", "> Who is it for?", "um, it's for O'Neil please"], "pay recipient=O'Neil"),
    "a house number": (["atm", "> In which town?", "it's 21 Mill Road, flat 2"], "atm city=21 Mill Road, flat 2"),
    "no answer": (["pay", "> Who is it for?", "I don't know"], "pay"),
    "an unrelated question": (["pay", "> Who is it for?", "what's the weather on Friday?"], "pay"),
    "a part of a choice": (["block", "> Which card?", "the premium one"], "block card=gold"),
    "a real word is no typo": (["block that one"], "block"),
    "a whole text": (
        ["complain", "> What went wrong?", "It won't stop at 5"],
        "complain reason=It won't stop at 5 subject=service",
    ),
    "a yes as a value": (["order pens", "> Is it urgent?", "nope"], "order is_urgent=no items=['pens']"),
    "two of a type": (
        ["trip", {"asks": "to_city"}, "Rome", {"asks": "from_city"}, "Oslo"],
        "trip from_city=Oslo to_city=Rome",
    ),
    "against the question": (["trip", "> Where from?", "to Rome"], "trip to_city=Rome"),
    "a correction": ([*PAYING, "no wait, make it 30"], "pay amount=30 recipient=Ann"),
    "a correction while asked": (["pay $5", "> Who is it for?", "actually $6"], "pay amount=6"),
    "a rejection": (["pay with the gold card", "not the gold card"], "pay"),
    "an unresolved value": ([*VISITING, "> At what time?", "after 6 pm"], "visit city=Bath day=2027-03-05"),
    "cancelling": ([*PAYING, "never mind"], "None"),
    "not cancelling": ([*PAYING, "don't cancel"], "pay amount=20 recipient=Ann"),
    "cancelling for another": ([*PAYING, "forget it, block my gold card"], "block card=gold"),
    "dropping one": (["pay $20 tomorrow", "forget the day"], "pay amount=20"),
    "any": (["block", "> Which card?", "any"], "block card=dontcare"),
    "any by name": (["a visit in Bath, any time is fine"], "visit city=Bath hour=dontcare"),
    "an interruption": (["pay $5", "> Who is it for?", "the balance of my gold card"], "pay amount=5"),
    "another form": (["pay $5", "block it", "> Which card?", "gold"], "block card=gold"),
    "a resumed task": (["pay $5", "block my gold card", "> Who is it for?", "Jo"], "pay amount=5 recipient=Jo"),
    "a clean start": ([*VISITING, "pay $5"], "pay amount=5"),
    "a restarted task": ([*PAYING, "> It has been sent.", "pay $7"], "pay amount=7"),
    "there": ([*VISITING, {"done": True}, "find an atm there"], "atm city=Bath"),
    "no place": ([*VISITING, {"done": True}, "is there an atm"], "atm"),
    "her": ([*PAYING, {"done": True}, "pay her $3"], "pay amount=3 recipient=Ann"),
    "the same day": ([*VISITING, "pay $3 the same day"], "pay amount=3 day=2027-03-05"),
    "an offer declined": ([*VISITING, "> How about 2 pm?", "no"], "visit city=Bath day=2027-03-05 hour=09:00"),
    "an offer taken": (
        [*VISITING, "> 9 am is taken. How about 2 pm?", "that works"],
        "visit city=Bath day=2027-03-05 hour=14:00",
    ),
    "no offer": ([*PAYING, "> Your balance is $500. Shall I go ahead?", "yes"], "pay amount=20 recipient=Ann"),
    "the second one": (
        ["block", {"offers": [{"card": "gold"}, {"card": "basic"}]}, "the second one"],
        "block card=basic",
    ),
    "the first of two in the text": (["visit", "> The 13th or the 14th?", "the first"], "visit day=2027-03-13"),
    "a date that is no choice": (["visit", "> Which day, the 2nd or the 3rd?", "the second"], "visit day=2027-03-02"),
    "yes to two": (["block", {"offers": [{"card": "gold"}, {"card": "basic"}]}, "yes"], "block"),
    "an offer named": (
        ["pay", {"offers": [{"recipient": "Ann Lee"}, {"recipient": "Bo Ek"}]}, "Lee"],
        "pay recipient=Ann Lee",
    ),
    "set and cleared": (
        [*PAYING, {"sets": {"recipient": None, "card": "gold", "amount": 25}}],
        "pay amount=25 card=gold",
    ),
    "set before the task": ([{"sets": {"card": "gold"}}, "pay $5"], "pay amount=5 card=gold"),
    "set by a tool": ([*PAYING, {"role": "tool", "sets": {"amount": None}}], "pay recipient=Ann"),
    "done": ([*PAYING, {"done": True}], "None"),
    "items accumulate": (["order pens", "and stamps too"], "order items=['pens', 'stamps']"),
    "an item removed": (["order pens and stamps", "no pens"], "order items=['stamps']"),
}


@pytest.mark.parametrize(("lines", "expected"), CASES.values(), ids=CASES)
def test_final_state(nlu, lines, expected):
    assert format_final_state(nlu, lines) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (text, "yes")
            for text in ("yes please", "Yes, that seems right, thanks", "ok", "Yes, that's what I want, thanks")
        ),
        *((text, None) for text in ("yes, but $30", "ok, how much?", "Correct the amount", "Correct it", "sure?")),
        *((text, None) for text in ("yes maybe", "yes if possible", "Yes, I must ask my wife")),
        ("yes " * 500 + "but wait", None),
        ("no", "no"),
        ("never mind", "cancel"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_only_a_bare_acceptance_confirms(nlu, text, expected):
    result = nlu(list(build_messages([*PAYING, "> Shall I send it?", text])))[-1]
    assert result["confirmation"] == expected
    assert expected is None or "thanks" in text or (result["intent"], result["out_of_scope"]) == ("pay", False)


def test_a_tool_call_is_emitted_when_it_is_completed_or_changed(nlu):
    lines = ["pay $5", "> Who is it for?", "Ann", "> Shall I send it?", "yes", "make it $6", "$6", "never mind"]
    calls = [result["tool_calls"] for result in nlu(list(build_messages(lines))) if result["role"] == "user"]
    first, second = ({"name": "pay", "arguments": {"recipient": "Ann", "amount": amount}} for amount in (5, 6))
    assert calls == [[], [first], [], [second], [], []]


def test_an_interruption_and_a_repeated_request_are_calls_too(nlu):
    results = nlu(list(build_messages([*PAYING, "the balance of my gold card", {"done": True}, *PAYING])))
    assert results[1]["tool_calls"] == [{"name": "balance", "arguments": {"card": "gold"}}]
    assert results[3]["tool_calls"] == results[0]["tool_calls"] != []
    assert "tool_calls" not in results[2]


def test_scores_and_currencies_follow_their_values_through_a_stored_state(nlu):
    chat = nlu.conversation()
    span = chat.add("pay €5")["slots"][0]
    chat.add("Noted.", role="assistant", sets={"card": "gold"})
    result = nlu.conversation(state=chat.state()).add("thanks")
    assert (result["state_scores"], result["currencies"]) == ({"amount": span["score"], "card": 1.0}, {"amount": "EUR"})
    assert chat.add("make it 7 dollars")["currencies"] == {"amount": "USD"}


def test_a_value_outside_its_limits_is_unresolved():
    nlu = create_bank(amount=SlotSpec("money", min=1, max=100))
    result = nlu(list(build_messages([*PAYING, "make it $500"])))[-1]
    assert (result["unresolved"], result["missing"], result["tool_calls"]) == (["amount"], ["amount"], [])


def test_missing_follows_defaults_and_conditions():
    nlu = create_bank(amount=SlotSpec("money", default="10"), day=SlotSpec("date", required_if={"card": ["gold"]}))
    assert nlu(list(build_messages(["pay to Ann with the gold card"])))[-1]["missing"] == ["day"]
    result = nlu(list(build_messages(["pay to Ann"])))[-1]
    assert (result["missing"], result["tool_calls"][0]["arguments"]) == ([], {"recipient": "Ann", "amount": 10})


def test_another_language():
    nlu = create_bank("de")
    assert (
        format_final_state(nlu, ["pay", {"asks": "recipient"}, "für Anna bitte", {"asks": "card"}, "ist mir egal"])
        == "pay card=dontcare recipient=Anna"
    )
    assert format_final_state(nlu, ["pay", {"offers": {"amount": "5"}}, "ja, gerne"]) == "pay amount=5"
    assert format_final_state(nlu, ["pay", "vergiss es"]) == "None"


def test_an_answer_is_in_scope_and_missing_is_ordered(nlu):
    opening, question, answer = nlu(list(build_messages(["a visit please", "> Which day?", "Friday"])), explain=True)
    assert (opening["missing"], question["requests"]) == (["city", "day", "hour"], ["day"])
    assert (answer["intent"], answer["out_of_scope"], answer["missing"]) == ("visit", False, ["city", "hour"])
    assert answer["state_sources"] == {"day": 2}


def test_an_accepted_value_comes_from_the_offer_and_requests_from_their_names(nlu):
    lines = ["block", {"offers": {"card": "gold", "fee": 3}}, "yes"]
    assert nlu(list(build_messages(lines)), explain=True)[-1]["state_sources"] == {"card": 1}
    assert nlu(list(build_messages([*PAYING, "what was the amount?"])))[-1]["requests"] == ["amount"]


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"asks": "crad"}, "did you mean 'card'"),
        ({"asks": 3}, '"asks" must be'),
        ({"offers": ["gold"]}, '"offers" must be a list with a dict'),
        ({"offers": [{"card": "gold"}] * 21}, "the limit is 20"),
        ({"sets": {"card": {"a": 1}}}, "must be a text"),
        ({"sets": {"card": "x" * 2001}}, "2,000 characters"),
        ({"done": "yes"}, '"done" must be true or false'),
    ],
)
def test_an_invalid_program_key_is_rejected_and_changes_nothing(nlu, keys, error):
    chat = nlu.conversation()
    chat.add("pay $5")
    before = chat.state()
    with pytest.raises(InputError, match=f"message 2: .*{error}"):
        chat.add("Well.", role="assistant", **keys)
    assert chat.state() == before


def test_a_key_given_twice_is_rejected(nlu):
    with pytest.raises(InputError, match="give it once"):
        nlu.conversation().add({"content": "Well.", "done": False}, role="assistant", done=True)


def test_editing_a_result_or_adding_a_partial_message_leaves_the_state_unchanged(nlu):
    chat = nlu.conversation()
    chat.add("order pens")["dialogue_state"]["items"].append("gold bars")
    assert chat.add("never mind", remember=False)["task"] is None
    assert chat.add("hm")["dialogue_state"] == {"items": ["pens"]}


def test_the_state_size_is_bounded(nlu):
    chat, sizes = nlu.conversation(), []
    for index in range(300):
        chat.add(f"pay ${index} to Ann" if index % 2 else f"a visit in Bath at {index % 12 + 1} pm")
        chat.add("Well. " * index, role="assistant")
        sizes.append(len(chat.state()))
    assert max(sizes[150:]) <= max(sizes[:150]) < 3000


def replace_dialogue(nlu, dialogue):
    state = nlu.conversation().state()
    body = state[: state.index(b"[null")] + dialogue
    return body + zlib.crc32(body).to_bytes(4, "little")


def encode_dialogue(entry):
    frames = {"pay": {"amount": entry}}
    return json.dumps(["pay", None, False, "pay", "", frames, [], "", -1, [], None, [], False, False]).encode()


def test_a_dialogue_of_format_2_opens(nlu):
    result = nlu.conversation(state=replace_dialogue(nlu, encode_dialogue(["5", 0]))).add("Ann")
    assert result["dialogue_state"] == {"amount": "5", "recipient": "Ann"}


@pytest.mark.parametrize(
    "entry", [["", 0], ["5", -1], ["5", 0, 1.5, None], ["5", 0, float("nan"), None], ["5", 0, 0.5, "<b>"]]
)
def test_an_invalid_stored_entry_is_dropped(nlu, entry):
    result = nlu.conversation(state=replace_dialogue(nlu, encode_dialogue(entry))).add("Ann")
    assert result["dialogue_state"] == {"recipient": "Ann"}


@pytest.mark.parametrize("dialogue", [b"[]", b"{", b"[" * 100_000, json.dumps([1] * 14).encode()], ids=len)
def test_an_invalid_stored_dialogue_is_rejected(nlu, dialogue):
    with pytest.raises(InputError, match="damaged"):
        nlu.conversation(state=replace_dialogue(nlu, dialogue))


_WORDS = (
    "pay block visit order complain trip Ann gold 20 $5 Friday 7pm no yes not any there her it same second one pens"
)
_WORDS += " cancel actually from to ? . , İ ß \u200b 你 the last forget"
_TEXTS = st.lists(st.sampled_from(_WORDS.split(" ")), max_size=6).map(" ".join)
_VALUES = st.dictionaries(st.sampled_from(sorted(SLOTS)), st.sampled_from(["a", "7", ["b"]]), max_size=2)
_KEYS = {
    "asks": st.sampled_from(sorted(SLOTS)),
    "offers": st.lists(_VALUES, max_size=3),
    "sets": _VALUES,
    "done": st.booleans(),
}
_LINES = st.one_of(_TEXTS, _TEXTS, _TEXTS.map("> {}".format), st.fixed_dictionaries({}, optional=_KEYS))


@given(st.lists(_LINES, min_size=1, max_size=12))
def test_a_stored_conversation_continues_like_a_batch(nlu, lines):
    conversation, state = [item | {"timestamp": MONDAY} for item in build_messages(lines)], None
    for message, result in zip(conversation, nlu(conversation, explain=True), strict=True):
        chat = nlu.conversation(state=state)
        assert chat.add(message, explain=True) == result
        assert result["state_sources"].keys() == result["state_scores"].keys() == result["dialogue_state"].keys()
        assert all(0 <= score <= 1 for score in result["state_scores"].values())
        assert set(result["missing"]).isdisjoint(result["dialogue_state"])
        spans = result.get("slots", [])
        assert all(span["value"] == message["content"][span["start"] : span["end"]] for span in spans)
        state = chat.state()


def test_a_new_model_scores_an_answer_by_its_probabilities(nlu):
    answer = nlu(list(build_messages(["pay", "> Who is it for?", "ann"])))[-1]
    assert (answer["slots"][0]["score"], answer["scores"]["intent"]) == (1.0, 1.0)  # nothing competes with either
