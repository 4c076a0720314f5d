"""Fits the weights of `hf_mtslu.analysis.dialogue_acts` on public corpora.

    python -m benchmarks.train_dialogue_acts CORPORA

It reads no conversation of SGD-16, and only the even-numbered ones of Taskmaster, so the others can measure it.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from hf_mtslu.analysis.dialogue_acts import ACTS, BIAS_FEATURE, WEIGHTS_PATH, extract_features

CREDIT = (
    "# Fitted on SGD (CC BY-SA 4.0), Taskmaster (CC BY 4.0), MultiDoGO (CDLA-Permissive-1.0), STAR (MIT), "
    "HWU64 (CC BY 4.0) and model-written lines."
)
SGD16_SERVICES = {
    *("Banks_1", "Buses_2", "Calendar_1", "Events_2", "Flights_1", "Homes_1", "Hotels_3", "Media_1", "Movies_1"),
    *("Music_2", "RentalCars_1", "Restaurants_1", "RideSharing_2", "Services_3", "Travel_1", "Weather_1"),
}
NON_REQUEST_INTENTS = {"contentonly", "confirmation", "rejection", "openinggreeting", "thankyou", "closinggreeting"}
# Model-written closings in the style of chat, which the corpora lack.
CHAT_CLOSINGS = [
    "thx",
    "ty",
    "tysm",
    "thnx",
    "cheers",
    "ta",
    "cya",
    "see ya",
    "bye bye",
    "byee",
    "gn",
    "good night",
    "ttyl",
    "gotta go",
    "i have to go",
    "i need to go",
    "got it",
    "will do",
    "all set",
    "all good",
    "that worked",
    "that helped",
    "that did it",
    "sorted",
    "take care",
    "likewise",
    "you as well",
    "have a good one",
    "nice chatting with you",
    "nice talking to you",
    "was this helpful",
    "did that answer your question",
    "how would you rate us",
]
CHAT_CLOSING_REPEATS = 40
MAX_EXAMPLES_PER_CORPUS = 25_000
MIN_FEATURE_COUNT = 8
# A feature must occur in this many domains, so that the weights hold few domain terms.
MIN_DOMAIN_COUNT = 5
L1_PENALTY = 1 / 0.7


class Example(NamedTuple):
    text: str
    domain: str
    closing: bool | None
    request: bool | None


def read_conversations(path: Path, step: int = 1) -> Iterator[list[dict]]:
    with path.open(encoding="utf-8") as lines:
        yield from (json.loads(line)["messages"] for line in islice(lines, 0, None, step))


def read_sgd(path: Path) -> Iterator[Example]:
    for messages in read_conversations(path, step=2):
        services = {frame["service"].removeprefix("sgd-") for message in messages for frame in message["frames"]}
        for message in () if services <= SGD16_SERVICES else messages:
            acts = {act for frame in message["frames"] for act, *_ in frame.get("acts", ())}
            is_request = "INFORM_INTENT" in acts
            is_closing = "GOODBYE" in acts or acts in ({"REQ_MORE"}, {"THANK_YOU"}, {"NEGATE", "THANK_YOU"})
            domain = message["frames"][0]["service"].partition("_")[0]
            yield Example(message["content"], domain, is_closing, is_request if message["role"] == "user" else None)


def read_taskmaster(path: Path) -> Iterator[Example]:
    """Labels by position: the last message closes, and those of the first half do not."""
    for messages in read_conversations(path, step=2):
        for index, message in enumerate(messages):
            if index == len(messages) - 1 or (index < len(messages) / 2 and index % 3 == 0):
                yield Example(message["content"], path.stem, index == len(messages) - 1, None)


def read_star(path: Path) -> Iterator[Example]:
    """The first user message that is longer than a greeting is a request, and the next two are not."""
    for messages in read_conversations(path):
        user_messages = [message for message in messages if message["role"] == "user"]
        start = next((index for index, message in enumerate(user_messages) if message["content"].count(" ") > 3), 0)
        for index, message in enumerate(user_messages[start : start + 3]):
            yield Example(message["content"], message.get("topic") or "star", None if index else False, not index)


def read_multidogo(path: Path) -> Iterator[Example]:
    for messages in read_conversations(path):
        for message in messages:
            if (intent := message.get("intent")) not in (None, "outofdomain"):
                is_closing = None if intent == "rejection" else intent in ("thankyou", "closinggreeting")
                yield Example(message["content"], path.stem, is_closing, intent not in NON_REQUEST_INTENTS)


def read_hwu(path: Path) -> Iterator[Example]:
    for [message] in read_conversations(path, step=3):
        if not message["intent"].startswith("general"):
            yield Example(message["content"], message["intent"].partition("_")[0], False, True)


def load_examples(corpora: Path) -> list[Example]:
    tracking, pretraining = corpora / "tracking" / "pretraining", corpora / "pretraining"
    sources = [
        list(read_sgd(tracking / "sgd.jsonl")),
        [example for name in ("tm1", "tm2") for example in read_taskmaster(tracking / f"{name}.jsonl")],
        [example for path in sorted(pretraining.glob("multidogo-*.jsonl")) for example in read_multidogo(path)],
        list(read_star(pretraining / "star.jsonl")),
        list(read_hwu(pretraining / "hwu.jsonl")),
    ]
    rng = random.Random(0)
    examples = [
        example for source in sources for example in rng.sample(source, min(len(source), MAX_EXAMPLES_PER_CORPUS))
    ]
    return examples + [
        Example(text, f"chat {index}", True, False) for text in CHAT_CLOSINGS for index in range(CHAT_CLOSING_REPEATS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    examples = load_examples(parser.parse_args().corpora)
    feature_sets = [extract_features(example.text) for example in examples]
    counts, domains = Counter(), defaultdict(set)
    for example, features in zip(examples, feature_sets, strict=True):
        counts.update(features)
        for feature in features:
            domains[feature].add(example.domain)
    kept = {name for name in counts if counts[name] >= MIN_FEATURE_COUNT and len(domains[name]) >= MIN_DOMAIN_COUNT}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(dict.fromkeys(features & kept, 1) for features in feature_sets)
    lines = [CREDIT]
    for act in ACTS:
        rows = [row for row, example in enumerate(examples) if getattr(example, act) is not None]
        model = LogisticRegression(
            alpha=L1_PENALTY, l1_ratio=1, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0
        )
        model.fit(matrix[rows], [getattr(examples[row], act) for row in rows])
        weights = zip(vectorizer.feature_names_, model.coef_[0].round(2), strict=True)
        lines += [f"{act}\t{feature}\t{weight}" for feature, weight in weights if weight or feature == BIAS_FEATURE]
    WEIGHTS_PATH.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
