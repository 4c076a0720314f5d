"""The false-positive rates of `mtslu analyze`, the changes that it detects, and how its metrics follow human ratings.

python -m benchmarks.accuracy.analysis headline CORPORA/sgd16/test.jsonl
python -m benchmarks.accuracy.analysis changes sgd16
python -m benchmarks.accuracy.analysis ratings conture dstc9
"""

import argparse
import random
from collections import Counter
from datetime import date
from itertools import islice
from pathlib import Path

import orjson

import hf_mtslu
from hf_mtslu.analysis.analyze import analyze
from hf_mtslu.analysis.changes import TOTAL, Timeline
from hf_mtslu.analysis.failure_signals import CONVERSATION_SIGNALS
from hf_mtslu.analysis.tables import METRIC_TITLES
from hf_mtslu.data.source import open_data


def read_conversations(data, split=None):
    source = open_data(data)
    return list(source.read(source.choose_split(split)))


def measure_failure_rate(data, model):
    """Reports the failure rates of unmodified conversations. Odd rows were not used to fit the dialogue acts."""
    with Path(data).open("rb") as lines:
        result = hf_mtslu.topical_metrics(map(orjson.loads, islice(lines, 1, None, 2)))
    rates = ", ".join(f"{name} {result[name]:.1%}" for name in ("failing", *CONVERSATION_SIGNALS))
    print(f"{data}: {result['conversations']:,} conversations, {rates}")


def measure_change_detection(data, model):
    """Deals the conversations at random into six months of 500, with and without a rise of one topic."""
    topic_sets = [
        {("topics", message["topic"]) for message in item["messages"] if message.get("topic")}
        for item in read_conversations(data)
    ]
    sizes, rng, trials = Counter(feature for features in topic_sets for feature in features), random.Random(0), 200
    for factor in (1, 1.5, 2):
        hits = 0
        for _ in range(trials):
            timeline, risen = Timeline(), rng.choice(sorted(sizes))
            share = sizes[risen] / len(topic_sets)
            weight = factor * (1 - share) / (1 - factor * share)
            for month in range(1, 7):
                weights = [weight if month > 4 and risen in features else 1 for features in topic_sets]
                for features in rng.choices(topic_sets, weights, k=500):
                    timeline.add_conversation(date(2027, month, 1), [TOTAL, *features])
            found = timeline.compute_result("month")["changes"]
            hits += any(factor == 1 or (change["name"], change["change"]) == (risen[1], "rose") for change in found)
        print(f"A topic's share is {factor} times as large in the last two months: reported in {hits / trials:.1%}")


def measure_rating_correlations(data, model):
    conversations = read_conversations(data)
    by = "bot" if any("bot" in conversation for conversation in conversations) else None
    if by:  # the other half of DSTC9 was read while the phrases were written
        conversations = conversations[1::2]
    result = analyze(conversations, model, by=by, rating="rating")
    found = result["rating"]
    print(f"{Path(data).name}: {found['rated']:,} rated conversations; {result['out_of_scope']:.0%} out of scope")
    for level in ("by_conversation", "by_group"):
        for name, figures in found.get(level, {}).items():
            if figures:
                low, high = figures["interval"]
                print(f"  {level:16}{METRIC_TITLES[name]:25}{figures['spearman']:+.2f} ({low:+.2f} to {high:+.2f})")
    all_ratings = [conversation.get("rating") for conversation in conversations]
    for title, values in (
        ("all", all_ratings),
        ("the 20 worst", [all_ratings[entry["number"] - 1] for entry in result["worst"]]),
    ):
        known = [rating for rating in values if rating is not None]
        print(f"  mean rating of {title}: {sum(known) / len(known):.2f}")


if __name__ == "__main__":
    parts = {
        "changes": measure_change_detection,
        "ratings": measure_rating_correlations,
        "headline": measure_failure_rate,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", nargs="+", help="corpus names, or local copies")
    parser.add_argument("--model", default="chat")
    arguments = parser.parse_args()
    for data in arguments.data:
        parts[arguments.part](data, arguments.model)
