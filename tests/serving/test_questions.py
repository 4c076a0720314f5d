import pytest

from hf_mtslu.remote_code.domain_schema import BOOLEAN_CHOICES, DomainSchema, SlotSpec
from hf_mtslu.serving.questions import list_questions


@pytest.mark.parametrize(
    ("name", "spec", "expected"),
    [
        ("city", SlotSpec(ask=["In {region}?", "Which city?"]), "Which city?"),
        ("partySize", SlotSpec(), "What is the party size?"),
        ("to", SlotSpec(description="The city and state, e.g. Austin, TX."), "What is the city and state?"),
        ("to", SlotSpec(description="Specifies the user's address (street first)"), "What is your address?"),
        ("to", SlotSpec(description="Where to deliver the order."), "Can you tell me where to deliver the order?"),
        ("to", SlotSpec(description="Who is it for?"), "Who is it for?"),
        ("order_id", SlotSpec(description="word " * 30), "What is the order id?"),
        (
            "method",
            SlotSpec(choices={"pickup": [], "home_delivery": []}),
            "What is the method: pickup or home delivery?",
        ),
        ("toppings", SlotSpec(multiple=True), "Which toppings?"),
        ("gift_wrap", SlotSpec(choices=BOOLEAN_CHOICES, json_type="boolean"), "Gift wrap: yes or no?"),
    ],
)
def test_a_question_is_declared_or_generated(name, spec, expected):
    assert list_questions(DomainSchema(slots={name: spec}), None, name) == [expected]


def test_a_field_of_an_item_has_its_question():
    domain = DomainSchema(slots={"pizzas": SlotSpec(items={"size": SlotSpec(ask=["What size?"]), "kind": SlotSpec()})})
    assert [list_questions(domain, None, f"pizzas.{field}") for field in ("size", "kind")] == [
        ["What size?"],
        ["What is the kind?"],
    ]
