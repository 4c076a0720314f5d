"""The CPU time of tokenizing and resolving a message grows linearly with its length."""

import gc
import time
from random import Random

import pytest
from test_value_resolving import SLOTS, create_resolver

from hf_mtslu.remote_code.domain_schema import SlotSpec

FRAGMENTS = ["7", "a", "A", "é", "٧", " ", ".", ",", "-", "/", ":", "@", "'", "$", "one ", "Ann ", "or ", "at ", "dot "]
SHORT_LENGTH, SIZE_RATIO = 600, 8
MAX_TIME_RATIO = 3 * SIZE_RATIO  # quadratic growth gives up to 64


def generate_units():
    random = Random(0)
    return [*FRAGMENTS[:5], *("".join(random.choices(FRAGMENTS, k=random.randint(2, 4))) for _ in range(15))]


@pytest.fixture(scope="module")
def resolve():
    return create_resolver(SLOTS | {"person": SlotSpec("name")})


def measure_cpu_time(function, argument):
    gc.disable()
    try:
        start = time.thread_time()
        function(argument)
        return time.thread_time() - start
    finally:
        gc.enable()


@pytest.mark.parametrize("template", ["{}!", "x[{}](dish)y"])
@pytest.mark.parametrize("unit", generate_units())
def test_time_grows_linearly(resolve, template, unit):
    lengths = SHORT_LENGTH, SHORT_LENGTH * SIZE_RATIO
    short_text, long_text = (template.format(unit * (length // len(unit))) for length in lengths)
    resolve(template.format(unit))
    short_time = measure_cpu_time(resolve, short_text)
    assert any(measure_cpu_time(resolve, long_text) < MAX_TIME_RATIO * short_time for _ in range(3))
