import re
from pathlib import Path

from data_helpers import get_slot_texts, read_conversations, write_file

from hf_mtslu.cli.main import main
from hf_mtslu.remote_code.messages import read_messages

DOCS = Path(__file__).parents[2] / "docs"
PAGES = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("rasa.md", "data.md"))
BLOCKS = dict(re.findall(r"```(\w*)\n(.*?)```", PAGES, re.DOTALL))


def test_documented_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = read_conversations(write_file(tmp_path / "calls.csv", BLOCKS["csv"]))
    lines = read_conversations(write_file(tmp_path / "a.jsonl", BLOCKS["json"]))
    assert get_slot_texts(table[0]["messages"][2]) == get_slot_texts(lines[0]["messages"][2]) == [("time", "7 pm")]
    parts = read_conversations(write_file(tmp_path / "b.jsonl", BLOCKS["jsonl"]))[0]["messages"]
    assert read_messages(parts) == [("tool", ""), ("assistant", "I cannot do that.")]
    rasa = read_conversations(write_file(tmp_path / "nlu.yml", BLOCKS["yaml"]))
    assert rasa[0]["messages"][0]["values"] == {"city.from": "Oslo", "city": "New York"}
    exec(BLOCKS["python"], {})
    for command in BLOCKS["bash"].splitlines():
        assert main(command.split()[1:]) == 0
    assert read_conversations("review.xlsx") == table
