import json
import random

import pytest
from annotating import learn_value_rules

from hf_mtslu.data.annotations import (
    AnnotatedConversation,
)
from hf_mtslu.remote_code.domain_schema import DomainSchema, SlotSpec
from hf_mtslu.remote_code.values_reader import ValueNormalizer
from hf_mtslu.training.categorical_slots import find_categorical_slots
from hf_mtslu.training.value_rules import merge_value_rules

WEDNESDAY = "2027-03-10T12:00:00"


def make_span_examples(slot, *pairs):
    """One conversation for each (text, value); a lone text is its own value."""
    conversations = []
    for pair in pairs:
        text, value = (pair, pair) if isinstance(pair, str) else pair
        message = {"role": "user", "content": text, "timestamp": WEDNESDAY}
        message["slots"] = [{"slot": slot, "start": 0, "end": len(text)}]
        conversations.append({"messages": [message if value is None else {**message, "values": {slot: value}}]})
    return conversations


def make_spanless_examples(name, values):
    return [
        {"messages": [{"role": "user", "content": "...", "slots": [], "values": {name: value}}]} for value in values
    ]


def learn_rules(conversations, types=None, synonyms=None):
    slots = {slot: SlotSpec(slot_type) for slot, slot_type in (types or {}).items()}
    return json.loads(json.dumps(learn_value_rules(conversations, DomainSchema(slots=slots, synonyms=synonyms or {}))))


def find_categories(conversations):
    return find_categorical_slots(list(map(AnnotatedConversation.from_dict, conversations)), learn_rules(conversations))


def make_parser(conversations, **options):
    reader = ValueNormalizer(learn_rules(conversations, **options))
    return lambda slot, text: reader.normalize_or_keep(slot, text, WEDNESDAY)


def test_a_type_follows_from_the_values_and_nothing_is_memorised():
    data = make_span_examples("a", ("tomorrow", "2027-03-11"), ("my birthday", "2027-06-01"), ("any day", "dontcare"))
    data += make_span_examples("b", ("7 pm", "19:00"), ("lunchtime", "12:00")) + make_span_examples(
        "c", ("two", "2"), ("a few", "3")
    )
    data += make_span_examples("d", ("tomorrow", "11 March"), ("7 pm", "7:00 PM"), "Oslo") + make_span_examples(
        "e", "12", "14", "B12"
    )
    slots = learn_rules(3 * data)["slots"]
    assert {slot: rule.get("type") for slot, rule in slots.items()} == {
        "a": "date",
        "b": "time",
        "c": "number",
        "d": None,
        "e": None,
    }
    assert [rule["synonyms"] for rule in slots.values() if "synonyms" in rule] == [{"any day": "dontcare"}]


@pytest.mark.parametrize(
    ("slot_type", "texts"),
    [
        ("date", "tomorrow|3 May|the 4th|Friday|my birthday"),
        ("time", "7|noon|6 pm|8:15"),
        ("period", "last month|this week|May"),
        ("duration", "2 hours|half an hour"),
        ("money", "$20|15 euros|80"),
        ("number", "4 people|two|3 kids|11"),
        ("email", "ann@example.com|bo at example dot org"),
        ("phone", "555-0134|+44 20 7946 0011"),
        (None, "4471|kh 524|9921|a 12|3310"),
        (None, "Yesterday|Help|Let It Be"),
    ],
)
def test_a_type_follows_from_spans_alone_and_is_logged(slot_type, texts, caplog):
    with caplog.at_level("INFO"):
        assert (
            learn_rules(make_span_examples("slot", *((text, None) for text in texts.split("|"))))["slots"]["slot"].get(
                "type"
            )
            == slot_type
        )
    assert (f"slot={slot_type}" in caplog.text) == (slot_type is not None)


def test_rare_values_and_words_are_not_stored_in_plain_text():
    data = make_span_examples("name", ("ilse varnhagen", "Ilse Varnhagen")) + make_span_examples(
        "iban", ("nl91 abna 0417", "NL91ABNA0417")
    )
    data += make_span_examples(
        "city", "Bergen", "Bergen", ("bjørgvin", "Bergen"), ("Tiger City", "Oslo"), ("Tiger City", "Oslo")
    )
    data += make_span_examples("count", ("3 wombats", "3"), ("two", "2"))
    data += [conversation | {"synthetic": True} for conversation in 3 * data]
    stored = json.dumps(learn_rules(data), ensure_ascii=False).lower()
    assert [
        word for word in ("ilse", "varnhagen", "abna", "bjørgvin", "tiger", "oslo", "wombat") if word in stored
    ] == []
    parse = make_parser(data)
    assert [parse("name", "ILSE varnhagen"), parse("city", "Bjørgvin"), parse("count", "8 wombats")] == [
        "Ilse Varnhagen",
        "Bergen",
        "8",
    ]


def test_rare_values_of_format_1_are_not_carried_over():
    old = {"slots": {"name": {"synonyms": {"ilse varnhagen": "Ilse Varnhagen", "my iban": "NL91"}}}, "synonyms": {}}
    merged = merge_value_rules(old, learn_rules(make_span_examples("name", "Bo")), ["name"])
    assert "varnhagen" not in json.dumps(merged).lower() and "NL91" not in json.dumps(merged)
    assert ValueNormalizer(merged).normalize_or_keep("name", "ilse varnhagen", None) == "Ilse Varnhagen"


def test_a_stale_value_teaches_no_synonym():
    slots = [{"slot": "origin", "start": 15, "end": 21}]
    message = {"role": "user", "content": "from Boston to Bangor", "slots": slots, "values": {"origin": "Boston"}}
    assert make_parser(3 * [{"messages": [message]}])("origin", "Bangor") == "Bangor"


def test_the_option_gives_or_overrides_a_type():
    data = make_span_examples("when", ("today", None)) + make_span_examples("film", "1917", "300")
    parse = make_parser(data, types={"when": "date", "film": "text"}, synonyms={"2moro": "tomorrow"})
    assert (parse("when", "Friday"), parse("when", "2Moro"), parse("film", "Seven")) == (
        "2027-03-12",
        "2027-03-11",
        "Seven",
    )


def test_synonyms_go_by_majority_in_any_case():
    data = make_span_examples(
        "city", *[("NYC", "New York")] * 2, ("nyc", "Newark"), "Paris", "Paris", ("Paris", "Paris, TX"), "oslo"
    )
    data *= 2
    assert learn_rules(data)["slots"]["city"]["synonyms"] == {"nyc": "New York"}
    parse = make_parser(data, synonyms={"Big Apple": "New York"})
    assert {parse("city", text) for text in ("Nyc", "NYC.", "new york", "big  apple")} == {"New York"}
    assert (parse("city", "tromsø"), parse("other", "NYC"), parse("other", "BIG APPLE")) == (
        "tromsø",
        "NYC",
        "New York",
    )


def test_synonyms_are_shared_only_between_slots_that_agree():
    data = make_span_examples("origin", ("LA", "Los Angeles"), "Boston", "Washington")
    data += make_span_examples("destination", "Boston", "Washington", "Denver")
    data += make_span_examples("person", "Boston", "Washington", "LA") + make_span_examples(
        "song", "Yesterday", "Boston", "Help"
    )
    parse = make_parser(3 * data)
    assert [parse(slot, "LA") for slot in ("destination", "person", "song")] == ["Los Angeles", "LA", "LA"]


@pytest.mark.parametrize(
    ("labelled", "text", "value"),
    [
        ([("5/6", "2027-06-05")], "3/4", "2027-04-03"),
        ([("5/6", "2027-05-06")], "4/3/2027", "2027-04-03"),
        ([("25/6", "2027-06-25")], "3/4", "2027-04-03"),
        ([("6/25", "2027-06-25")], "4/3", "2027-04-03"),
        ([("5/6", "2027-06-05"), ("5/7", "2027-05-07")], "3/4", "3/4"),
        ([("today", "2027-03-10")], "3/4", "3/4"),
        ([("next Thursday", "2027-03-11")], "next Friday", "2027-03-12"),
        ([("March 2", "2027-03-02")], "Friday", "2027-03-05"),
        ([("March 2", "2027-03-02")], "the 20th", "2027-02-20"),
        ([("7", "19:00")], "seven", "19:00"),
        ([("7", "19:00"), ("7", "07:00")], "7", "7"),
        ([("7 pm", "19:00"), ("8 pm", "20:00")] * 3, "half past six", "18:30"),
        ([("7 pm", "19:00"), ("7 am", "07:00")] * 3, "7:30", "7:30"),
        ([("7 pm", "19:00")], "7", "7"),
        ([("1,5", "1.5")], "1.200,75", "1200.75"),
        ([("20 minutes", "20")], "forty five minutes", "45"),
        ([("20 minutes", "20")], "2 hours", "2 hours"),
        ([("2 hours", "120")], "3 hours", "3 hours"),
    ],
)
def test_ambiguous_forms_follow_the_labels(labelled, text, value):
    assert make_parser(make_span_examples("slot", *labelled))("slot", text) == value


def test_the_order_of_day_and_month_carries_to_other_slots():
    parse = make_parser(
        make_span_examples("arrive", ("5/6", "2027-06-05")) + make_span_examples("leave", ("today", "2027-03-10"))
    )
    assert parse("leave", "3/4") == "2027-04-03"


def test_mixed_date_orders_select_no_order():
    parse = make_parser(
        make_span_examples("on", ("25/12", "2027-12-25"), ("24/12", "2027-12-24"), ("12/26", "2027-12-26"))
    )
    assert parse("on", "01/11") == "01/11"


@pytest.mark.parametrize("count", [12, 300, pytest.param(30_000, marks=pytest.mark.slow)])
def test_categorical_slots_at_any_data_size(count):
    rng = random.Random(0)
    sizes = [str(rng.randint(1, 8)) for _ in range(count)]
    data = make_spanless_examples("size", sizes) + make_spanless_examples(
        "class", rng.choices(["economy", "business"], k=count)
    )
    data += (
        make_spanless_examples("pets", ["True"])
        + make_spanless_examples("day", ["2027-03-01"] * count)
        + make_spanless_examples("at", ["19:00"] * count)
    )
    data += make_spanless_examples("name", [f"Guest {rng.randrange(count)}x" for _ in range(count)])
    data += make_spanless_examples("amount", [str(rng.randrange(5000)) for _ in range(count)])
    data += make_span_examples("city", *["Oslo"] * 9) + make_spanless_examples("city", ["dontcare"])
    expected = {"class": ["business", "economy"], "pets": ["True"], "size": sorted(set(sizes))}
    assert find_categories(data) == expected


def test_rare_values_are_not_categories():
    data = make_spanless_examples("seat", ["aisle", "window"] * 10 + ["next to Ilse"]) + make_spanless_examples(
        "guest", ["Ravi", "Bo"] * 2
    )
    assert find_categories(data) == {"seat": ["aisle", "window"]}


def test_sgd_dates_and_times(corpora):
    train, validation = (
        [json.loads(line) for line in (corpora / "sgd16" / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()]
        for split in ("train", "validation")
    )
    reader = ValueNormalizer(learn_rules(train))
    is_correct = [
        reader.normalize_or_keep(span["slot"], message["content"][span["start"] : span["end"]], message["timestamp"])
        == message["values"][span["slot"]]
        for conversation in validation
        for message in conversation["messages"]
        for span in message.get("slots", ())
        if span["slot"].endswith(("date", "time"))
    ]
    assert sum(is_correct) / len(is_correct) >= 0.99
