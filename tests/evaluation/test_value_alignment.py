import pytest

from hf_mtslu.evaluation.alignment import align_turns

SPAN = {"slot": "a", "start": 0, "end": 3}


@pytest.mark.parametrize(
    ("label", "canonical", "predicted", "is_correct"),
    [
        ("$20", "20", "20", True),
        ("$20", None, "$20", True),
        ("20.50", "20.5", "20.5", True),
        ("21", "20", "20", False),
        ("020", "20", "20", False),
        ("$20", "20", "30", False),
        (["twenty", "20"], "20", "20", True),
        (["$20", "5"], "20", ["5", "20"], True),
        (["20", "5"], "20", ["20"], False),
    ],
)
def test_values_compare_in_canonical_form(label, canonical, predicted, is_correct):
    gold = {"role": "user", "content": "$20 and 5", "slots": [SPAN], "values": {"a": label}}
    result = gold | {"slots": [SPAN | {"canonical": canonical}], "values": {"a": predicted}}
    [turn] = align_turns({"messages": [gold]}, {"messages": [result]})
    assert (turn.gold["values"] == turn.predicted["values"]) == is_correct
