"""The readers' regular expressions run in linear time on repetitive input."""

import inspect
import re
import time
from importlib import import_module

import pytest

MODULE_NAMES = [
    *("conversations", "files", "locating", "shapes", "exports.opentelemetry", "exports.slack"),
    *(f"readers.{name}" for name in ("captions", "json_text", "whatsapp", "workbook_limits")),
    *(f"tables.{name}" for name in ("cells", "header", "ordering", "speakers")),
]
PREFIXES = ["", "<v ", "<c ", "/", "[{", "0:00:00"]
REPEATED = [" ", "\n", " \n", "1", "A", "A_", "<", "<v ", "<c ", "{\\", "{", "'", "a@1", "|", 't="s" ', "é", '"abc"']
LENGTH, GROWTH = 1000, 8
# A linear pattern takes GROWTH times as long, and a quadratic one GROWTH squared.
MAX_RATIO, NOISE_SECONDS = 24, 0.002


def collect_patterns():
    """Yields each pattern, and whether it is used for searching and not only for anchored matching."""
    for module_name in MODULE_NAMES:
        module = import_module(f"hf_mtslu.data.{module_name}")
        for name, pattern in vars(module).items():
            if isinstance(pattern, re.Pattern):
                methods = set(re.findall(rf"\b{name}\.(\w+)", inspect.getsource(module)))
                yield pytest.param(pattern, not methods <= {"match", "fullmatch"}, id=f"{module_name}.{name}")


def measure_seconds(pattern, is_searched, text):
    text = text.encode() if isinstance(pattern.pattern, bytes) else text
    start = time.thread_time()
    pattern.findall(text) if is_searched else pattern.fullmatch(text)
    return time.thread_time() - start


def is_linear(pattern, is_searched, prefix, repeated):
    short_text, long_text = (
        prefix + repeated * (length // len(repeated)) + "\0" for length in (LENGTH, GROWTH * LENGTH)
    )
    return any(
        measure_seconds(pattern, is_searched, long_text)
        < MAX_RATIO * measure_seconds(pattern, is_searched, short_text) + NOISE_SECONDS
        for _ in range(3)
    )


@pytest.mark.parametrize(("pattern", "is_searched"), list(collect_patterns()))
def test_pattern_grows_linearly(pattern, is_searched):
    inputs = [(prefix, repeated) for prefix in PREFIXES for repeated in REPEATED]
    assert [pair for pair in inputs if not is_linear(pattern, is_searched, *pair)] == []


def test_quadratic_pattern_is_detected():
    assert not is_linear(re.compile(r" +x"), True, "", " ")
