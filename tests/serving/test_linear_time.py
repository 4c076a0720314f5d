"""The functions that apply a regular expression to unbounded input take linear time on repetitive text."""

import re
import time
import timeit

import pytest

from hf_mtslu.evaluation import alignment, case_masking
from hf_mtslu.labeling import state_values
from hf_mtslu.labeling.llm import response_parser, value_validator
from hf_mtslu.labeling.llm.prompt import Segment
from hf_mtslu.remote_code.domain_schema import SlotSpec
from hf_mtslu.serving import questions, scheduler

FUNCTIONS = {
    "state length": lambda text: scheduler._measure_state(text.encode()),
    "question": lambda text: questions._generate_question(text, SlotSpec(description=text)),
    "number": alignment._normalize_number,
    "masked words": case_masking._WORD_PATTERN.findall,
    "names": state_values._has_name_or_number,
    "entries": lambda text: response_parser.extract_entries(text, Segment({}, {})),
    "span": lambda text: response_parser._find_span("7 a", text, []),
    "value": lambda text: [re.fullmatch(pattern, text) for pattern in value_validator._CANONICAL_PATTERNS.values()],
}
# Each text is a prefix, a repeated unit and a suffix that makes a match fail late.
TEXTS = [
    *(("", unit, ".!") for unit in ("7", "a", " ", "{ ", "7 ", "[a", '"state" ')),
    *((prefix, unit, "!") for prefix, unit in [("P", "7"), ("PT", "7H"), ('"state"', " "), ("{", " "), ("[", "a")]),
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_eight_times_the_input_takes_far_less_than_64_times_as_long(name):
    def measure_seconds(text):
        return min(timeit.repeat(lambda: FUNCTIONS[name](text), timer=time.process_time, number=1, repeat=2))

    for prefix, unit, suffix in TEXTS:
        short, long = (measure_seconds(prefix + unit * count + suffix) for count in (2_000, 16_000))
        assert long < 24 * short + 0.02, (prefix, unit)
