"""`evaluate` masks personal data in its report and its examples, unless told not to."""

import pytest

from hf_mtslu import evaluate
from hf_mtslu.cli.main import main

PHONE_ID = "+1 202 555 0188"
DETAILS = ["Priyanka", "Vandersloot", "Larkspur", "sunshine", "1961", "555 0188", "9f3kq77"]


def build_conversation(texts, spans, state, **labels):
    """The last of `texts` gets the labels. `spans` maps slots to phrases in it."""
    text = texts[-1]
    slots = [
        {"slot": slot, "start": text.index(phrase), "end": text.index(phrase) + len(phrase)}
        for slot, phrase in spans.items()
    ]
    messages = [{"role": "user", "content": text} for text in texts]
    messages[-1] |= {"slots": slots, "dialogue_state": state, "values": state, **labels}
    return {"id": PHONE_ID, "messages": messages}


TEXTS = [
    "my password is sunshine and I was born on 4 May 1961",
    "I am Priyanka Vandersloot, send the parcel to 81 Larkspur Avenue, see https://example.com/t?token=9f3kq77",
]
STATE = {"secret": "sunshine", "born": "1961-05-04", "who": "Priyanka Vandersloot", "item": "parcel"}
GOLD = build_conversation(TEXTS, {"who": "Priyanka Vandersloot", "street": "Larkspur"}, STATE, intent="send")
ATTENTION = [{"message": 0, "weight": 1.0}]
PREDICTED = build_conversation(TEXTS, {"who": "Vanders", "item": "parcel"}, {}, intent="track", attention=ATTENTION)


@pytest.mark.parametrize("output_format", [[], ["--json"]])
@pytest.mark.parametrize("is_masked", [True, False])
def test_personal_data_is_masked_by_default(write_lines, tmp_path, capsys, is_masked, output_format):
    files = write_lines("gold.jsonl", [GOLD]), "--predictions", write_lines("predicted.jsonl", [PREDICTED])
    options = [*output_format, "--report", str(tmp_path / "report.html"), *([] if is_masked else ["--no-mask"])]
    assert main(["evaluate", *files, *options]) == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    output = page + capsys.readouterr().out
    assert [detail for detail in DETAILS if detail in output] == ([] if is_masked else DETAILS)
    assert ("Vanders" in output) != is_masked
    assert "send the" in page and "item = parcel" in page


def test_a_date_from_a_relative_expression_stays_readable(tmp_path):
    gold, predicted = (
        [build_conversation(["a table for next Friday"], {}, {"day": day})] for day in ("2027-03-12", "2027-03-05")
    )
    evaluate(data=gold, predictions=predicted, report=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "day = 2027-03-12" in page and "day = 2027-03-05" in page


def test_a_contact_in_the_file_name_is_masked(write_lines, tmp_path):
    data = write_lines("chat with ana@example.com.jsonl", [GOLD])
    scores = evaluate(data=data, predictions=[PREDICTED], report=tmp_path / "report.html")
    assert "ana@" not in scores["data"] + (tmp_path / "report.html").read_text(encoding="utf-8")
