import pytest

from hf_mtslu import InputError, analyze

TABLE = """conversation,role,content,topic,channel,event,stars,timestamp
a,user,Hi,gas,Web,,10,2027-02-28T23:00:00
a,user,opened,gas,,click,,
a,bot,Hello,gas,,,,
b,user,Hi,water,phone,,2,2027-03-31T09:00:00
b,bot,Hello,water,,,,
c,user,Hi,power,app,,,2027-04-01T09:00:00
"""


@pytest.fixture
def table_path(tmp_path):
    (tmp_path / "log.csv").write_text(TABLE)
    return tmp_path / "log.csv"


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("channel=web", {"gas": 3}),
        (["channel=web", "channel = app"], {"gas": 3, "power": 1}),
        ("channel!=web", {"water": 2, "power": 1}),
        ("event!=click", {"gas": 2, "water": 2, "power": 1}),
        ("stars<3", {"water": 2}),
        ("timestamp=2027-03", {"water": 2}),
        (["timestamp>2027-02", "timestamp<=2027-03-31"], {"water": 2}),
        ("topic=power", {"power": 1}),
    ],
)
def test_conditions_select_messages(table_path, where, expected):
    assert {name: row["messages"] for name, row in analyze(table_path, where=where)["topics"].items()} == expected


def test_label_condition_applies_to_predictions(spotter):
    logs = [[{"role": "user", "content": text, "intent": "Other"}] for text in ("some jazz", "rain")]
    assert list(analyze(logs, spotter, where="intent=Play")["topics"]) == ["Music"]


@pytest.mark.parametrize(
    ("where", "error_pattern"),
    [
        ("chanel=web", "no conversation has the key 'chanel'.*channel"),
        ("chanel!=web", "no conversation has the key 'chanel'"),
        ("channel=fax", "no message .* that meets the conditions"),
        ("channel", "write a condition as"),
        ("timestamp>March", "such as 2027-03-01"),
    ],
)
def test_invalid_conditions_are_rejected(table_path, where, error_pattern):
    with pytest.raises(InputError, match=error_pattern):
        analyze(table_path, where=where)
