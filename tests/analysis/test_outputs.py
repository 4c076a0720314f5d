import csv
import json

import pytest

from hf_mtslu import InputError, analyze
from hf_mtslu.cli.main import main

DETAILS = ("kari.nord", "4000 0566", "15550134999")


def make_complaint(month, topic="=cmd()"):
    texts = [f"{'so ' * 64}kari.nord@example.org, card 4000 0566 5566 5556", "I don't understand."] * 3
    messages = [
        {"role": ("user", "bot")[index % 2], "content": text, "topic": topic} for index, text in enumerate(texts)
    ]
    return {
        "id": "+15550134999",
        "timestamp": f"2027-0{month}-01",
        "user": "kari.nord@example.org",
        "messages": messages,
    }


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("options", [[], ["--no-mask"]])
def test_personal_data_is_masked_in_terminal_html_and_csv(write_lines, tmp_path, capsys, options):
    outputs = ["--report", str(tmp_path / "page.html"), "--csv", str(tmp_path / "tables")]
    assert main(["analyze", write_lines("log.jsonl", [make_complaint(1)]), "--by", "user", *outputs, *options]) == 0
    file_texts = [path.read_text(encoding="utf-8") for path in [tmp_path / "page.html", *tmp_path.glob("tables/*")]]
    all_output = capsys.readouterr().out + "".join(file_texts)
    assert [detail in all_output for detail in DETAILS] == [bool(options)] * 3


def test_report_sections_are_ordered_and_duplicates_collapse(tmp_path):
    analyze([make_complaint(1, "gas")] * 15 + [make_complaint(2, "water")] * 15, report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    parts = ["What people want", "How that moved", "<polyline", "100.0% in 2027-02", "Where it fails", "Depth and"]
    assert sorted(parts, key=page.index) == parts
    assert page.count("comes 3 times in a row") == page.count("and 29 the same") == 1


def test_csv_has_plain_numbers_and_no_formulas(tmp_path):
    for _ in range(2):
        analyze([make_complaint(1), make_complaint(2, "gas")], by="month", csv=tmp_path)
    assert [(row["topic"], row["conversation_share"]) for row in read_rows(tmp_path / "topics.csv")] == [
        ("'=cmd()", "0.5"),
        ("gas", "0.5"),
    ]
    gas = [
        (row["period"], row["conversations"]) for row in read_rows(tmp_path / "timeline.csv") if row["name"] == "gas"
    ]
    assert gas == [("2027-01", "0"), ("2027-02", "1")]


def test_csv_output_does_not_replace_other_files(tmp_path):
    (tmp_path / "topics.csv").write_text("topic,content\ngas,My boiler\n")
    with pytest.raises(InputError, match="name another directory"):
        analyze([make_complaint(1)], csv=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["topics.csv"]


def test_multiple_inputs_and_invalid_records(write_lines, capsys):
    files = [
        write_lines("a/log.jsonl", [make_complaint(1)]),
        write_lines("b/log.jsonl", [{"messages": 7}, make_complaint(2)]),
    ]
    assert main(["analyze", *files]) == 1
    capsys.readouterr()
    assert main(["analyze", *files, "--by", "file", "--skip-invalid", "--json"]) == 0
    output = capsys.readouterr()
    result = json.loads(output.out)
    assert (result["conversations"], result["skipped"], output.err.count("skipped")) == (2, 1, 1)
    assert list(result["groups"]) == [entry["file"] for entry in result["worst"]] == ["log.jsonl", "log.jsonl (2)"]


def test_frequent_names_addresses_and_phone_ids_are_masked(tmp_path):
    texts = ["I moved to 8 Tarnwick Lane, born 09/02/1975", "Sorry Orsolya Brandvik, I don't understand."]
    messages = [
        {"role": "user", "content": texts[0], "topic": "move", "keywords": [{"start": 13, "end": 21}]},
        {"role": "assistant", "content": texts[1]},
    ]
    logs = [{"id": f"55501{number:02}", "messages": messages} for number in range(30)]
    analyze(logs, report=tmp_path / "page.html", csv=tmp_path)
    output = "".join(path.read_text(encoding="utf-8") for path in tmp_path.iterdir()).lower()
    assert "i moved to [address], born [date]" in output
    assert [detail for detail in ("tarnwick", "1975", "orsolya", "brandvik", "55501") if detail in output] == []
