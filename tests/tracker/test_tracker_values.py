from datetime import datetime

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from hf_mtslu.remote_code.domain_schema import SlotSpec
from hf_mtslu.remote_code.entity_parties import find_party
from hf_mtslu.remote_code.tracker_state import DialogueState, Mention, SlotValue
from hf_mtslu.remote_code.tracker_text import MessageEncoder
from hf_mtslu.remote_code.tracker_values import SlotNormalizer, SpanContext

SPECS = {
    **{kind: SlotSpec(kind) for kind in ("date", "time", "datetime", "number", "money", "name")},
    "nights": SlotSpec("number", ask=["For how many nights?"]),
    "minutes": SlotSpec("number"),
    "weight": SlotSpec("number", description="in kilograms"),
    "code": SlotSpec(pattern=r"[A-Z]{2}-\d{4}"),
    "date_of_birth": SlotSpec("date"),
    "size": SlotSpec(choices={"large": ["big"]}),
}
NORMALIZER = SlotNormalizer(SPECS, {})


@pytest.fixture(scope="module")
def create_context():
    tokenizer = Tokenizer(models.WordLevel({"x": 0}, "x"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    encoder = MessageEncoder(tokenizer, lambda token_ids: np.ones((len(token_ids), 4)))
    # The encoder drops the first and the last token as special ones.
    return lambda text: SpanContext(encoder.encode(f"^ {text} ^"), lambda: datetime(2027, 3, 1, 12))


@pytest.mark.parametrize(
    ("slot", "text", "expected"),
    [
        ("time", "at [7] pm please", "19:00"),
        ("time", "at [7]", None),
        ("time", "tonight at [7]", "19:00"),
        ("time", "at [10:15]", "10:15"),
        ("time", "dinner at [10:15]", "22:15"),
        ("date", "on [March] 9th", "2027-03-09"),
        ("datetime", "tomorrow at [9 am]", "2027-03-02T09:00"),
        ("date_of_birth", "it is [25/12/61]", "1961-12-25"),
        ("number", "for [two people]", "2"),
        ("number", "[a] coffee", "1"),
        ("nights", "for [3] nights", "3"),
        ("nights", "for [2] weeks", "14"),
        ("nights", "for [2] months", None),
        ("minutes", "for [half] an hour", "30"),
        ("minutes", "for [an hour and 5 minutes]", "65"),
        ("minutes", "for [100] seconds", None),
        ("weight", "it is [500] grams", "0.5"),
        ("weight", "it is [3 kilos]", "3"),
        ("weight", "it is [2.5kg]", "2.5"),
        ("weight", "it is [250g]", "0.25"),
        ("weight", "it is [3] metres", None),
        ("weight", "it is [3] boxes", "3"),
        ("number", "it is [500] grams", "500"),
        ("code", "it is [KX] 2291", "KX-2291"),
        ("money", "send $[20]", "20"),
        ("name", 'call it ["Blue Fern"]', "Blue Fern"),
        ("size", "a [big] one", "large"),
        ("size", "a [tiny] one", None),
    ],
)
def test_normalize_span(create_context, slot, text, expected):
    context = create_context(text.replace("[", "").replace("]", ""))
    value = NORMALIZER.normalize_span(slot, text.index("[") + 2, text.index("]") + 1, context)
    assert (value and value.text) == expected


@pytest.mark.parametrize(
    ("slot", "current", "amount", "sign", "expected"),
    [
        ("time", "20:00", "half an hour", -1, "19:30"),
        ("time", "23:30", "an hour", 1, None),
        ("time", "20:00", "two", 1, None),
        ("date", "2027-03-31", "a day", 1, "2027-04-01"),
        ("date", "2027-03-31", "3 hours", 1, None),
        ("date", "2027-03-31", "a month", 1, None),
        ("date", "dontcare", "a day", 1, None),
        ("number", "2", "three", 1, "5"),
        ("number", "2", "three", -1, None),
        ("money", "12.50", "$5", 1, "17.50"),
        ("money", "12.50", "5 euros", 1, None),
    ],
)
def test_shift_value(slot, current, amount, sign, expected):
    value = NORMALIZER.shift_value(slot, SlotValue(current, currency="USD" if slot == "money" else None), amount, sign)
    assert (value and value.text) == expected


@pytest.mark.parametrize(("answer", "expected"), [("evening", "20:15"), ("am", "08:15"), ("soon", None)])
def test_refine_value(create_context, answer, expected):
    value = NORMALIZER.refine_value("time", "8:15", answer, create_context(answer))
    assert (value and value.text) == expected


def test_a_copied_value_must_fit_the_slot():
    assert NORMALIZER.is_canonical("date", "2027-03-05")
    assert NORMALIZER.is_canonical("time", "10:30")
    assert not NORMALIZER.is_canonical("date", "Oslo")
    assert not NORMALIZER.is_canonical("size", "small")


@pytest.mark.parametrize(
    ("slot", "text", "values", "offers", "expected"),
    [
        ("check_out", "the 3rd", {}, [], "2027-03-03"),
        ("check_out", "the 3rd", {"check_in": "2027-04-28"}, [], "2027-05-03"),
        ("check_out", "Friday", {"check_in": "2027-05-14"}, [], "2027-05-21"),
        ("check_out", "tomorrow", {"check_in": "2027-05-14"}, [], "2027-03-02"),
        ("check_out", "the 3rd", {"check_in": "dontcare"}, [], "2027-03-03"),
        ("check_in", "the 12th", {"check_in": "2027-06-14"}, [], "2027-06-12"),
        ("check_in", "the 21st", {}, ["2027-06-14", "2027-06-21"], "2027-06-21"),
        ("check_in", "Tuesday", {}, ["2027-06-14", "2027-06-15"], "2027-06-15"),
        ("check_in", "the 9th", {}, ["2027-06-14"], "2027-03-09"),
    ],
)
def test_a_partial_date_counts_from_the_dialogues_dates(create_context, slot, text, values, offers, expected):
    normalizer = SlotNormalizer({"check_out": SlotSpec("date"), "check_in": SlotSpec("date")}, {})
    state = DialogueState(
        values={name: SlotValue(value) for name, value in values.items()},
        offers=tuple(Mention(slot, SlotValue(value)) for value in offers),
    )
    assert (
        normalizer.normalize_span(slot, 2, 2 + len(text), create_context(text)._replace(state=state)).text == expected
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("just me", 1),
        ("my wife and I", 2),
        ("a table for me and my two kids on Friday", 3),
        ("me, my brother and a friend", 3),
        ("three friends and me", 4),
        ("myself plus 5", 6),
        ("me and my parents", None),
        ("my colleagues and I", None),
    ],
)
def test_find_party(text, expected):
    assert find_party(text, NORMALIZER.lexicon).size == expected


@pytest.mark.parametrize("text", ["", "four adults", "I need 3"])
def test_a_text_without_a_group_has_no_party(text):
    assert find_party(text, NORMALIZER.lexicon) is None
