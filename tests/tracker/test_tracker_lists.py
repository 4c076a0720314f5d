import re

import pytest

from hf_mtslu.remote_code.tracker_lists import ListEdit, edit_list, edit_records, find_enumeration
from hf_mtslu.remote_code.tracker_outcomes import SpanMatch

ORDER = [{"kind": "ham", "size": "large"}, {"kind": "veggie", "size": "large"}]


def parse_edits(text):
    """Reads "add:kind=ham add:size=large | ..." as edits, where "|" starts a record."""
    return [
        ListEdit(0, *reversed(token.partition("=")[0].split(":")), token.partition("=")[2], index == 0)
        for record in text.split("|")
        for index, token in enumerate(record.split())
    ]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ("add:x=capers", ["ham", "olives", "capers"]),
        ("add:x=ham", ["ham", "olives", "ham"]),
        ("remove:x=Olives", ["ham"]),
        ("remove:x=ham add:x=capers", ["olives", "capers"]),
        ("set:x=capers set:x=onions", ["capers", "onions"]),
        ("remove:x=capers", None),
    ],
)
def test_edit_list(edits, expected):
    assert edit_list(["ham", "olives"], parse_edits(edits)) == expected


def test_removing_an_absent_choice_keeps_the_list():
    assert edit_list(["ham", "olives"], parse_edits("remove:x=capers"), is_closed=True) == ["ham", "olives"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ann, BOB and carl", ["ann", "BOB", "carl"]),
        ("ann, and the BOB", ["ann", "BOB"]),
        ("ann, BOB", []),
        ("BOB and ask carl", []),
        ("ann and carl with BOB", []),
        ("nobody", []),
    ],
)
def test_an_enumeration_has_a_conjunction_and_the_likeliest_match(text, expected):
    categories = {"and": {"AND"}, ",": {"COMMA"}, "the": {"THE"}}
    matches = [
        SpanMatch("x", item.span(), None, 0.9 if item[0].isupper() else 0.1)
        for item in re.finditer("ann|BOB|carl", text)
    ]
    spans = find_enumeration(matches, text, lambda word: categories.get(word, set()))
    assert [text[start:end] for start, end in spans] == expected


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ("add:size=small add:kind=tuna | add:kind=ham", [*ORDER, {"size": "small", "kind": "tuna"}, {"kind": "ham"}]),
        ("select:kind=veggie add:size=medium", [ORDER[0], {"kind": "veggie", "size": "medium"}]),
        ("remove:kind=ham", [ORDER[1]]),
        ("select:size=large add:size=small", None),
        ("remove:kind=tuna", None),
    ],
)
def test_edit_records(edits, expected):
    assert edit_records(ORDER, parse_edits(edits)) == expected
    assert ORDER[1] == {"kind": "veggie", "size": "large"}


def test_a_lone_field_completes_the_first_record_that_lacks_it():
    records = [{"kind": "ham", "size": "large"}, {"kind": "veggie"}, {"kind": "tuna"}]
    assert edit_records(records, parse_edits("add:size=small")) == [
        ORDER[0],
        {"kind": "veggie", "size": "small"},
        records[2],
    ]


def test_a_correction_of_one_field_changes_the_only_record():
    edits = parse_edits("add:size=small")
    assert edit_records(ORDER[:1], edits, is_correction=True) == [{"kind": "ham", "size": "small"}]
    assert edit_records(ORDER, edits, is_correction=True) is None
