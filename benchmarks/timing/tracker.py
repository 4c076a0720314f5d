"""The pretrained tracker's CPU time for a live exchange, and from a schema to the first answer of a new process.

python -m benchmarks.timing.tracker CORPORA_DIRECTORY
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, quantiles

import hf_mtslu
from benchmarks.accuracy.schema_only import load_service
from benchmarks.peers.published import PublishedMiniLm
from benchmarks.timing.clocks import MTSLU, time_exchanges, time_interleaved

FIRST_ANSWER = "import sys, hf_mtslu; hf_mtslu.load(sys.argv[1])('A hotel in Oslo'); assert 'torch' not in sys.modules"
LONG_MESSAGE_COUNT = 600


def time_process(*command: object) -> float:
    """Returns the CPU seconds of a child process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def print_exchange_times(directory: Path, peer: PublishedMiniLm) -> None:
    nlu = hf_mtslu.from_schema(load_service(directory, has_examples=True))
    conversations = list(map(json.loads, (directory / "test.jsonl").read_bytes().splitlines()))
    timers = {"tracker": lambda part: time_exchanges(nlu, part), "peer": lambda part: time_exchanges(peer, part)}
    times = time_interleaved(timers, conversations)
    means = {name: mean(seconds) for name, seconds in times.items()}
    p99 = {name: quantiles(seconds, n=100)[-1] for name, seconds in times.items()}
    messages = [message for conversation in conversations for message in conversation["messages"]]
    long_times = time_exchanges(nlu, [{"messages": messages[:LONG_MESSAGE_COUNT]}])
    third = len(long_times) // 3
    print(
        f"{directory.name}: {1000 * means['tracker']:.1f} ms an exchange, {means['peer'] / means['tracker']:.2f} times "
        f"the peer's speed ({p99['peer'] / p99['tracker']:.2f} at p99). In one conversation of {LONG_MESSAGE_COUNT} "
        f"messages, the last third takes {mean(long_times[-third:]) / mean(long_times[:third]):.2f} times the first."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora_directory", type=Path)
    services, peer = parser.parse_args().corpora_directory / "tracking" / "schema-only", PublishedMiniLm()
    for name in ("sgd-Hotels_4", "multiwoz-train"):
        print_exchange_times(services / name, peer)
    schema = services / "sgd-Hotels_4" / "schema.yml"
    first_answer = time_process(sys.executable, "-c", FIRST_ANSWER, schema)
    print(f"From the schema to the first answer: {first_answer:.2f} s")
    for preset in ("tracker", "few-shot"):
        with tempfile.TemporaryDirectory() as directory:
            seconds = time_process(*MTSLU, "train", schema, "--preset", preset, "--output", Path(directory, "model"))
        print(f"mtslu train --preset {preset}: {seconds / first_answer:.0f} times as long")


if __name__ == "__main__":
    main()
