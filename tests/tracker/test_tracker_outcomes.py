from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mtslu.remote_code.tracker_outcomes import Expectation, SlotOutcome, apply_expectation

PROBABILITIES = st.floats(0.001, 0.999)


@given(st.lists(PROBABILITIES, min_size=1, max_size=4), PROBABILITIES)
def test_an_expectation_gives_the_marginals_of_the_joint_distribution(shares, odds):
    distributions = {
        str(index): [SlotOutcome("set", share), SlotOutcome("keep", 1 - share)] for index, share in enumerate(shares)
    }
    actual = apply_expectation(distributions, Expectation(lambda _, outcome: outcome.kind == "set", odds))
    joint = {
        outcomes: prod(item.probability for item in outcomes)
        * (1 if "set" in [item.kind for item in outcomes] else odds)
        for outcomes in product(*distributions.values())
    }
    for index, outcomes in enumerate(actual.values()):
        expected = sum(weight for key, weight in joint.items() if key[index].kind == "set") / sum(joint.values())
        assert [item.probability for item in outcomes] == pytest.approx([expected, 1 - expected])
