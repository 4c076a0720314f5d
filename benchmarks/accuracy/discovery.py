"""Runs `mtslu discover` on corpora with their labels hidden, and scores what it finds against them.

    python -m benchmarks.accuracy.discovery CORPORA calls/banking.jsonl small/banking77-10/test.jsonl

With `--million`, it times a million distinct messages made from the files, and scores them too.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

# MultiDoGO's labels for messages that state no request.
NON_REQUEST_INTENTS = {
    "openinggreeting",
    "closinggreeting",
    "contentonly",
    "confirmation",
    "rejection",
    "thankyou",
    "outofdomain",
}
OPENINGS = ["", "", "Hi, ", "Hello. ", "Good morning, ", "Excuse me, ", "Quick question: ", "Hey, "]


def read_conversations(path: Path) -> Iterator[list[dict]]:
    with path.open(encoding="utf-8") as lines:
        yield from (json.loads(line)["messages"] for line in lines)


def get_request_intent(message: dict) -> str | None:
    """The intent that a user's message states. SGD's intent lasts for many turns, and its act tells which states it."""
    stated = "INFORM_INTENT" in message.get("act", "INFORM_INTENT") and message.get("intent") not in NON_REQUEST_INTENTS
    return message.get("intent") if stated else None


def hide_labels(conversations: Iterable[list[dict]], path: Path) -> list[str | None]:
    """Writes the bare logs, and returns each user message's true intent."""
    true_intents = []
    with path.open("w", encoding="utf-8") as file:
        for messages in conversations:
            true_intents += [get_request_intent(message) for message in messages if message["role"] == "user"]
            bare = [{"role": message["role"], "content": message["content"]} for message in messages]
            print(json.dumps({"messages": bare}), file=file)
    return true_intents


def generate_million_messages(conversations: list[list[dict]]) -> Iterator[list[dict]]:
    """Each message is made unlike all others by an opening, a doubled word and a reference."""
    random = Random(0)
    for number, [message] in zip(range(1_000_000), cycle(conversations)):
        words = message["content"].split()
        words.insert(index := random.randrange(len(words)), words[index])
        reference = "".join(chr(65 + number // 26**digit % 26) for digit in range(5))
        yield [message | {"content": f"{random.choice(OPENINGS)}{' '.join(words)} (ref {reference})"}]


def time_command(command: list[str | Path]) -> str:
    """The CPU time, wall time and peak memory of a whole command."""
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    seconds = usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} CPU s, {time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def format_scores(true_intents: list[str | None], predicted: list[str | None]) -> str:
    """Accuracy is over all true requests, after the best one-to-one match: a missed request is wrong."""
    both = [(intent, group) for intent, group in zip(true_intents, predicted, strict=True) if intent and group]
    true, groups = (np.unique(column, return_inverse=True)[1] for column in zip(*both, strict=True))
    table = contingency_matrix(true, groups)
    correct_count, stated = table[linear_sum_assignment(table, maximize=True)].sum(), sum(map(bool, true_intents))
    return (
        f"{len(set(predicted) - {None})} groups for {len(set(true_intents) - {None})} intents; "
        f"accuracy {100 * correct_count / stated:.1f}; "
        f"of requests, precision {100 * len(both) / sum(map(bool, predicted)):.1f} "
        f"and recall {100 * len(both) / stated:.1f}; "
        f"on those found, accuracy {100 * correct_count / len(both):.1f} "
        f"and NMI {100 * normalized_mutual_info_score(true, groups):.1f}"
    )


def measure_command(conversations: Iterable[list[dict]], command: list[str | Path]) -> str:
    """Of a `command` that takes the logs and `--output`, and writes `labelled.jsonl` there."""
    with tempfile.TemporaryDirectory() as directory:
        true_intents = hide_labels(conversations, Path(directory, "logs.jsonl"))
        cost = time_command([*command, Path(directory, "logs.jsonl"), "--output", Path(directory, "found")])
        labelled = read_conversations(Path(directory, "found", "labelled.jsonl"))
        predicted = [
            message.get("intent") for messages in labelled for message in messages if message["role"] == "user"
        ]
    return f"{format_scores(true_intents, predicted)}; {cost}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("files", nargs="+", help="JSON Lines files under CORPORA")
    parser.add_argument("--million", action="store_true")
    parser.add_argument("--orders", type=int, default=0, help="run on this many random orders of the conversations")
    parser.add_argument("--bertopic", metavar="PYTHON", help="also run BERTopic, with the Python that has it")
    arguments, options = parser.parse_known_args()
    systems = {"discover": [sys.executable, "-m", "hf_mtslu", "discover", *options]}
    if arguments.bertopic:
        systems["BERTopic"] = [arguments.bertopic, "-m", "benchmarks.peers.bertopic_groups"]
    for file in arguments.files:
        conversations = list(read_conversations(arguments.corpora / file))
        for system, command in systems.items():
            orders = [Random(seed).sample(conversations, len(conversations)) for seed in range(arguments.orders)] or [
                conversations
            ]
            for logs in orders:
                scores = measure_command(generate_million_messages(logs) if arguments.million else logs, command)
                print(f"{file}, {system}: {scores}", flush=True)


if __name__ == "__main__":
    main()
