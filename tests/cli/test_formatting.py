import pytest

from hf_mtslu.cli.formatting import format_result


def build_span(slot, value, canonical, **fields):
    return {"slot": slot, "value": value, "canonical": canonical, **fields}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (
            {
                "slots": [build_span("time", "7 pm", "19:00", rejected=True), build_span("time", "8 pm", "20:00")],
                "values": {"time": "20:00"},
            },
            'time="7 pm" -> 19:00 (rejected); time="8 pm" -> 20:00',
        ),
        (
            {"slots": [build_span("time", "before 5", None)], "values": {"time": "before 5"}, "unresolved": ["time"]},
            'time="before 5" (unresolved)',
        ),
        (
            {"slots": [build_span("seat", "aisle", "aisle", rejected=True)], "values": {"seat": "window"}},
            'seat="aisle" (rejected); seat=window',
        ),
        (
            {
                "slots": [build_span("add", "figs", "fig"), build_span("add", "tea", "tea")],
                "values": {"add": ["fig", "tea"]},
            },
            'add="figs" -> fig; add="tea"',
        ),
        ({"slots": [build_span("fee", "€5", "5", currency="EUR")], "values": {"fee": "5"}}, 'fee="€5" -> 5 EUR'),
        ({"values": {"add": ["fig", "tea"], "size": "2"}, "unresolved": ["size"]}, "add=fig, tea; size=2 (unresolved)"),
        ({"slots": [build_span("size", "both", None)], "values": {"size": "2"}}, 'size="both"; size=2'),
        ({"intent": "pay", "scores": {"intent": 0.9, "out_of_scope": 0.1}}, "intent pay (0.90)"),
        ({"intent": "pay", "out_of_scope": True, "out_of_scope_score": 0.8}, "out of scope (0.80)"),
    ],
)
def test_rejected_and_unresolved_values_are_marked(result, expected):
    assert format_result(result) == expected
