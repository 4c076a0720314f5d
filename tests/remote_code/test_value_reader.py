import json
import pickle
import re
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import pytest
from test_value_forms import DATES, NUMBERS, TIMES, WEDNESDAY, list_cases

import hf_mtslu
from hf_mtslu.remote_code.errors import InputError
from hf_mtslu.remote_code.values_reader import ValueNormalizer

RULES = {"slots": {kind: {"type": kind} for kind in ("date", "time", "number")}, "synonyms": {"nyc": "New York"}}
READER = ValueNormalizer(RULES)


@pytest.mark.parametrize(
    "timestamp",
    [
        "2027-03-01",
        "20270301",
        " 2027-03-01 12:00 ",
        "2027-03-01T12:00:00.123456789Z",
        "2027-03-01 12:00:00 UTC",
        "2027-03-01T23:30:00-08:00",
        "2027-03-01T00:30:00+13:00",
        1803902400,
        1803902400.5,
        1803902400000,
        "1803902400",
        1803902400 * 10**9,
        "March 1, 2027 7:00 PM",
        "2027/03/01",
        np.int64(1803902400),
        date(2027, 3, 1),
        datetime(2027, 3, 1, 23, tzinfo=timezone(timedelta(hours=-8))),
    ],
)
def test_tomorrow_counts_from_the_local_date_of_the_timestamp(timestamp):
    assert READER.normalize_or_keep("date", "tomorrow", timestamp) == "2027-03-02"


@pytest.mark.parametrize("timestamp", [None, "", float("nan")])
def test_relative_dates_are_unresolved_without_a_timestamp(timestamp):
    for text in ("tomorrow", "the 11th", "March 3rd", "next Friday"):
        assert READER.normalize_or_keep("date", text, timestamp) == text
    assert READER.normalize_or_keep("date", "March 3rd 2027", timestamp) == "2027-03-03"


@pytest.mark.parametrize("timestamp", ["last week", "3/4/2027", 12.5, 20270301, True, 10**400, float("inf"), [], {}])
def test_an_invalid_timestamp_is_an_error_only_where_it_is_needed(timestamp):
    with pytest.raises(InputError, match=r"timestamp.*2027-03-01T12:00:00"):
        READER.normalize_or_keep("date", "tomorrow", timestamp)
    assert READER.normalize_or_keep("date", "2027-03-04", timestamp) == "2027-03-04"
    assert READER.normalize_or_keep("date", "February 30", timestamp) == "February 30"
    assert READER.normalize_or_keep("time", "7 pm", timestamp) == "19:00"


def test_a_used_reader_pickles():
    assert READER.normalize_or_keep("date", "tomorrow", "2027-03-01") == "2027-03-02"
    assert pickle.loads(pickle.dumps(READER)).normalize_or_keep("date", "tomorrow", "2030-01-01") == "2030-01-02"


def run_isolated(code):
    """Runs `code` in a process that can import only the standard library and `remote_code`."""
    package_directory = str(Path(hf_mtslu.__file__).parent)
    prelude = f"import sys, json; sys.path.append({package_directory!r})\n"
    prelude += "from remote_code.values_reader import ValueNormalizer\n"
    prelude += f"reader = ValueNormalizer({RULES!r})\n"
    return subprocess.run(
        [sys.executable, "-I", "-S", "-c", prelude + code], capture_output=True, text=True, check=True
    )


def test_common_forms_need_only_the_standard_library():
    tables = {"date": DATES, "time": TIMES, "number": NUMBERS}
    examples = [(kind, text, value) for kind, table in tables.items() for text, value in list_cases(table)]
    process = run_isolated(
        f"print(json.dumps([reader.normalize_or_keep(kind, text, {WEDNESDAY!r}) for kind, text, _ in {examples!a}]))"
    )
    assert json.loads(process.stdout) == [value for _, _, value in examples]
    assert process.stderr == ""


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([], "the top level must be an object"),
        ({"slot": {}}, "the key 'slot' is unknown"),
        ({"slots": []}, "the key 'slots' must be an object"),
        ({"slots": {"a": "date"}}, "the key 'slots.a' must be an object"),
        ({"slots": {"a": {"type": "day"}}}, "the key 'slots.a.type' must be one of 'date', "),
        ({"slots": {"a": {"style": {"hours": [7, 25]}}}}, "the key 'slots.a.style.hours.1' must be one of"),
        ({"slots": {"a": {"style": {"order": ["day"]}}}}, "the key 'slots.a.style.order' must be one of"),
        ({"slots": {"a": {"borrows": ["b"]}}}, "the key 'slots.b' is missing"),
        ({"slots": {"a": {"synonyms": {"x": None}}}}, "the key 'slots.a.synonyms.x' must be a string or an integer"),
        ({"synonyms": {"x": 1}}, "the key 'synonyms.x' must be a string"),
        ({"locale": {"language": "es"}}, "the key 'locale.words' is missing"),
        ({"declarations": {"slots": {"a": {"pattern": "("}}}}, "the 'pattern' of the slot 'a' is not a regular"),
        (
            {"declarations": {"slots": {"a": {"items": {"b": {"min": "1"}}}}}},
            "the key 'declarations.slots.a.items.b.min' must be a number",
        ),
    ],
)
def test_invalid_rules_are_refused_with_the_key(rules, expected):
    with pytest.raises(InputError, match=re.escape(f"values.json is damaged: {expected}")):
        ValueNormalizer(rules)
