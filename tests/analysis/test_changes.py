import random
from collections import Counter

import pytest

from hf_mtslu import InputError, topical_metrics
from hf_mtslu.analysis.changes import TOTAL, find_changes


def make_conversation(topic, timestamp=None, **keys):
    return {"messages": [{"role": "user", "content": "Hi", "topic": topic, "timestamp": timestamp}], **keys}


def make_counts(total, **features):
    return Counter({TOTAL: total} | {("topics", name): count for name, count in features.items()})


def summarize_changes(changes):
    return {change["name"]: (change["change"], change["first"], change["last"]) for change in changes}


def test_step_spike_and_new_label_are_located():
    series = {"step": [90, 90, 30, 30], "spike": [20, 70, 20, 20], "new": [0, 0, 2, 60], "flat": [50, 55, 45, 52]}
    months = {
        name: make_counts(200, **{key: counts[index] for key, counts in series.items()})
        for index, name in enumerate("abcd")
    }
    assert summarize_changes(find_changes(months, is_ordered=True)) == {
        "step": ("fell", "c", "d"),
        "spike": ("rose", "b", "b"),
        "new": ("new", "c", "d"),
    }


def test_random_variation_and_small_drift_are_not_changes():
    rng = random.Random(0)

    def sample_month():
        return make_counts(300, **Counter(rng.choices("abcdefgh", k=300)))

    assert sum(bool(find_changes({name: sample_month() for name in "123456"}, is_ordered=True)) for _ in range(60)) <= 3
    assert find_changes({"1": make_counts(10**6, a=500_000), "2": make_counts(10**6, a=510_000)}, is_ordered=True) == []


def test_p_value_is_fishers_exact_test():
    """Of the ways to pick ten of twenty, one has them all in the second group."""
    [change] = find_changes({"1": make_counts(10, a=0), "2": make_counts(10, a=10)}, is_ordered=True)
    assert change["p"] == pytest.approx(2 / 184_756)


@pytest.mark.parametrize(
    ("by", "names"),
    [("day", ["2026-12-28", "2027-01-04"]), ("week", ["2026-W53", "2027-W01"]), ("month", ["2026-12", "2027-01"])],
)
def test_periods_come_from_timestamps(by, names):
    logs = (
        [make_conversation("tax", 1799064000)] * 20
        + [make_conversation("rent", "2026-12-28T23:30:00-05:00")] * 20
        + [make_conversation("rent")]
    )
    result = topical_metrics(logs, by=by)
    assert list(result["groups"]) == [*names, "(none)"] and list(result["timeline"]["periods"]) == names
    assert [list(result["groups"][name]["topics"]) for name in names] == [["rent"], ["tax"]]
    assert summarize_changes(result["changes"]) == {
        "tax": ("new", names[1], names[1]),
        "rent": ("fell", names[1], names[1]),
    }
    assert result["timeline"]["undated"] == 1


def test_default_period_follows_conversation_count():
    def choose_period(daily_count):
        days = [f"2027-{sample_month:02}-{day:02}" for sample_month in (3, 4, 5) for day in range(1, 29)]
        return topical_metrics([make_conversation("tax", day) for day in days] * daily_count)["timeline"]["period"]

    assert (choose_period(1), choose_period(5)) == ("month", "week")
    assert "timeline" not in topical_metrics([make_conversation("tax", 12.5)])
    with pytest.raises(InputError, match="no conversation has a timestamp"):
        topical_metrics([make_conversation("tax")], by="month")


def test_versions_are_ordered_and_bot_names_are_not():
    logs = [make_conversation("tax", version="1.10", bot="ada")] * 20 + [
        make_conversation("rent", version="1.9", bot="bo")
    ] * 20
    assert summarize_changes(topical_metrics(logs, by="version")["changes"])["tax"] == ("new", "1.10", "1.10")
    assert summarize_changes(topical_metrics(logs, by="bot")["changes"])["tax"] == ("higher", "ada", "ada")
