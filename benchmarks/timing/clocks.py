"""Timing and table helpers. All times are CPU seconds."""

import gc
import sys
import time
from collections.abc import Callable
from typing import Any

MTSLU = [sys.executable, "-m", "hf_mtslu"]
_ROUND_COUNT = 10


def time_call(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def time_exchanges(nlu: Any, conversations: list[dict]) -> list[float]:
    """Returns the time of each exchange in a live conversation: a user message and the assistant's before it."""
    times = []
    for conversation in conversations:
        start, chat = time.process_time(), nlu.conversation()
        for message in conversation["messages"]:
            chat.add(message["content"], role=message["role"])
            if message["role"] == "user":
                times.append((end := time.process_time()) - start)
                start = end
    return times


def time_interleaved(timers: dict[str, Callable[[list[Any]], list[float]]], items: list[Any]) -> dict[str, list[float]]:
    """Returns each timer's times for `items`. The timers alternate, so that a drift in machine speed affects all."""
    gc.freeze()  # otherwise each collection would traverse the benchmark's data
    times: dict[str, list[float]] = {name: [] for name in timers}
    for chunk in (items[offset::_ROUND_COUNT] for offset in range(_ROUND_COUNT)):
        for name, timer in timers.items():
            times[name] += timer(chunk)
    gc.unfreeze()
    return times


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"### {title}\n\n| {' | '.join(header)} |\n|---{'|---:' * (len(header) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    print(flush=True)
