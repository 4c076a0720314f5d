import json
import random
import tracemalloc
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hf_mtslu import InputError, topical_metrics
from hf_mtslu.analysis.sketches import DistinctCounter, FrequentItems
from hf_mtslu.evaluation.intervals import get_resample_weights


def make_messages(topics):
    """ "aa ab" is an exchange on a, then one whose reply is on b. "?" is no topic."""
    return [
        {"role": ("user", "assistant")[index % 2], "content": f"line {index}", "topic": None if topic == "?" else topic}
        for index, topic in enumerate(topics.replace(" ", ""))
    ]


def make_messages_with_texts(*texts):
    return [message | {"content": text} for message, text in zip(make_messages("a" * len(texts)), texts, strict=True)]


@pytest.mark.parametrize(
    ("topics", "depth", "breadth"),
    [
        ("aa aa bb", 1.5, 2),
        ("aa ab aa", 1, 1),
        ("aa ?a aa aa", 1.5, 1),
        ("aa ?? aa", 1, 1),
        ("ab ba", 0, 0),
        ("a", 0, 0),
    ],
)
def test_depth_and_breadth(topics, depth, breadth):
    for conversations_input in (
        make_messages(topics),
        [make_messages(topics)],
        {"messages": make_messages(topics)},
        iter([{"messages": make_messages(topics)}]),
    ):
        result = topical_metrics(conversations_input)
        assert (result["depth"], result["breadth"]) == (depth, breadth)


@given(st.lists(st.lists(st.text("ab?", min_size=2, max_size=2), max_size=8), max_size=6), st.integers(1, 3))
def test_sub_conversations_match_reference_definition(conversations, min_length):
    runs = [
        (pair[0], length)
        for exchanges in conversations
        for pair, run in groupby(exchanges)
        if pair in ("aa", "bb") and (length := len(list(run))) >= min_length
    ]
    result = topical_metrics([make_messages("".join(exchanges)) for exchanges in conversations], min_length=min_length)
    assert result["depth"] == pytest.approx(sum(length for _, length in runs) / max(1, len(runs)))
    assert (result["breadth"], result["sub_conversations"]) == (len(dict(runs)), len(runs))
    json.dumps(result, allow_nan=False)


def test_greetings_tools_and_consecutive_messages_do_not_break_an_exchange():
    user, bot = {"role": "customer", "topic": "a"}, {"role": "agent", "topic": "a"}
    call = [{"role": "assistant", "content": None, "tool_calls": [{}]}, {"role": "tool", "content": "1"}]
    result = topical_metrics([[bot | {"topic": "hello"}, user, user, *call, bot, bot, user, bot]])
    assert (result["depth"], result["exchanges"], result["off_topic"]) == (2, 2, 0)


def test_off_topic_is_counted_under_the_users_topic():
    result = topical_metrics([make_messages("aa ab a? bb")])
    assert result["off_topic"] == pytest.approx(1 / 3)
    assert [(row["share"], row["off_topic"]) for row in result["topics"].values()] == [(0.5, 0.5), (3 / 8, 0)]
    assert result["unknown"]["share"] == 1 / 8


def test_out_of_scope_counts_as_unknown_and_warns(caplog):
    messages = make_messages("aa aa aa")
    result = topical_metrics([[*messages[:2], *(message | {"out_of_scope": True} for message in messages[2:])]])
    assert (result["depth"], result["unknown"]["messages"]) == (1, 4)
    assert "does not fit these logs" in caplog.text
    assert "mtslu train" in result["warnings"][0]
    assert topical_metrics([messages])["warnings"] == []


@pytest.mark.parametrize(
    ("texts", "user", "bot"),
    [
        (["Cancel my order", "Sorry, what?", "cancel my order, please!", "Sorry - what?"], 0.5, 0.5),
        (["agent", "Try the app", "AGENT", "One moment"], 0.5, 0),
        (["我要退货", "请再说一遍", "我要退货！", "请再说一遍。"], 0.5, 0.5),
        (["yes please", "At noon?", "Yes, please", "Booked"], 0, 0),
        (["book a table for us at 7", "Full", "book a table for us at 8", "Done"], 0, 0),
        (["", "", "", ""], 0, 0),
    ],
)
def test_repeats(texts, user, bot):
    result = topical_metrics([make_messages_with_texts(*texts)])
    assert (result["user_repeats"], result["bot_repeats"]) == (user, bot)


def test_loops_and_off_topic_replies_rank_worst():
    logs = [{"id": index, "messages": make_messages("aa aa bb")} for index in range(100)]
    logs[40]["messages"] = make_messages_with_texts(*["Where is my parcel?", "I can help with parcels."] * 5)
    logs[70]["messages"] = make_messages("aa ac bb")
    worst = topical_metrics(logs)["worst"]
    assert [(entry["id"], entry["first"]["message"]) for entry in worst] == [(40, 2), (70, 3)]
    assert topical_metrics([logs[40]])["depth"] == 5


def test_top_keywords_exclude_slot_values():
    def make_message(role, text, **labels):
        starts = [text.index(word) for word in text.split()]
        keywords = [
            {"start": offset, "end": offset + len(word)} for offset, word in zip(starts, text.split(), strict=True)
        ]
        return {"role": role, "content": text, "topic": "a", "keywords": keywords, **labels}

    request = make_message(
        "user", "Jazz Ann Lee two", slots=[{"slot": "name", "start": 5, "end": 12}], values={"n": "two"}
    )
    result = topical_metrics(
        [[request, make_message("assistant", "Birdland")], [make_message("user", "jazz 555-0100 a@b.no It's")]]
    )
    assert result["topics"]["a"]["keywords"] == [{"keyword": "jazz", "count": 2}]
    assert result["keyword_coverage"] == 8


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 5)), max_size=4), st.integers(0, 9))
def test_keyword_is_hidden_only_if_a_slot_overlaps_it(spans, start):
    slots = [{"slot": "a", "start": offset, "end": offset + size} for offset, size in spans]
    keywords = [{"start": start, "end": start + 2}]
    message = {"role": "user", "content": "bcfgjklpqrvwxz", "topic": "a", "slots": slots, "keywords": keywords}
    overlaps = any(offset < start + 2 and start < offset + size for offset, size in spans)
    assert bool(topical_metrics([message], mask=False)["topics"]["a"]["keywords"]) != overlaps


def test_keyword_counts_stay_bounded():
    distinct, frequent = DistinctCounter(2000), FrequentItems(100)
    for index in range(30_000):
        distinct.add_items({f"order{index}"})
        frequent.add_item("jazz" if index % 10 == 0 else f"order{index}")
    assert len(distinct.items) <= 2000 and len(frequent.counts) <= 100
    assert distinct.estimate_count() == pytest.approx(30_000, rel=0.1)
    assert frequent.counts.most_common(1) == [("jazz", 3000)]


def test_groups_have_separate_intervals():
    rng = random.Random(0)
    logs = [
        {"meta": {"bot": bot}, "messages": make_messages("aa" * rng.randint(min_length, min_length + 2))}
        for bot, min_length in [("old", 1), ("new", 3)] * 40
    ]
    groups = topical_metrics([*logs, {"messages": make_messages("aa")}], by="meta.bot")["groups"]
    old, new = (groups[bot]["intervals"]["depth"] for bot in ("old", "new"))
    assert old[0] < groups["old"]["depth"] < old[1] < new[0]
    assert (groups["(none)"]["conversations"], groups["(none)"]["intervals"]) == (1, {})


def test_rating_correlations_equal_scipys():
    rng = random.Random(0)
    depths = [rng.randint(1, 5) for _ in range(60)]
    ratings = [depth + rng.randint(0, 4) for depth in depths]
    logs = [
        {"stars": str(stars), "messages": make_messages("aa" * depth)}
        for depth, stars in zip(depths, ratings, strict=True)
    ]
    correlations = topical_metrics([*logs, {"stars": "N/A", "messages": make_messages("aa")}], rating="stars")["rating"]
    assert correlations["rated"] == 60
    assert correlations["by_conversation"]["depth"]["spearman"] == pytest.approx(stats.spearmanr(depths, ratings)[0])
    assert correlations["by_conversation"]["length"]["pearson"] == pytest.approx(stats.pearsonr(depths, ratings)[0])
    assert correlations["by_conversation"]["bot_repeats"] is None


@pytest.mark.parametrize(
    ("logs", "options", "error_pattern"),
    [
        (
            [{"version": 1, "messages": make_messages("aa")}],
            {"by": "bot"},
            "no conversation has the key 'bot'.*version",
        ),
        ([make_messages("aa")], {"rating": "stars"}, "no conversation has a number under 'stars'"),
        ([{"id": index, "messages": []} for index in range(600)], {"by": "id"}, "over 500 values"),
        ([make_messages("aa")], {"min_length": 0}, "1 or more"),
        (["hello"], {}, "conversation 1 must be a list of messages"),
        ([[{"role": "user", "topic": ["a"]}]], {}, 'conversation 1: message 1: "topic" must be one name'),
    ],
)
def test_invalid_input_is_rejected(logs, options, error_pattern):
    with pytest.raises(InputError, match=error_pattern):
        topical_metrics(logs, **options)


@pytest.mark.slow
def test_memory_is_bounded():
    def measure_peak_memory(conversations):
        get_resample_weights.cache_clear()
        tracemalloc.start()
        topical_metrics({"id": index, "messages": make_messages("aa ab bb")} for index in range(conversations))
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak_bytes

    baseline_bytes = measure_peak_memory(2500)
    assert measure_peak_memory(20_000) < baseline_bytes + 500_000
