"""`mtslu serve` on loopback, under clients that each keep one connection and carry their own state.

    python -m benchmarks.timing.server

It needs the `serve` extra, and psutil.
"""

import argparse
import asyncio
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

import orjson
import psutil

import hf_mtslu
from benchmarks.timing.clocks import MTSLU, print_table
from hf_mtslu.data.source import open_data

CLIENT_COUNT = 32
_REQUEST_HEAD = b"POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
_CONTENT_LENGTH = re.compile(rb"content-length: (\d+)")


class Client:
    """Bare HTTP, since a client library would take more CPU than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.latencies: list[float] = []

    async def post(self, path: bytes, request: dict) -> dict:
        start, body = time.perf_counter(), orjson.dumps(request)
        self.writer.write(_REQUEST_HEAD % (path, len(body)) + body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        response = await self.reader.readexactly(int(_CONTENT_LENGTH.findall(head)[0]))
        self.latencies.append(time.perf_counter() - start)
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"the server refused a request: {response!r}")
        return orjson.loads(response)

    async def send_turns(self, conversation: dict) -> list[dict]:
        results, state = [], None
        for message in conversation["messages"]:
            response = await self.post(b"/turn", {"message": message, "state": state})
            results.append(response["result"])
            state = response["state"]
        return results


class Server:
    def __init__(self, process: psutil.Process, port: int) -> None:
        self.process, self.port = process, port

    async def send_conversations(self, conversations: list[dict]) -> tuple[list, list[float]]:
        """Returns each conversation's results, and each request's latency."""
        queue, results = enumerate(conversations), [None] * len(conversations)

        async def run_client(client: Client) -> None:
            for index, conversation in queue:
                results[index] = await client.send_turns(conversation)
            client.writer.close()

        clients = [Client(*await asyncio.open_connection("127.0.0.1", self.port)) for _ in range(CLIENT_COUNT)]
        await asyncio.gather(*map(run_client, clients))
        return results, [latency for client in clients for latency in client.latencies]


@contextmanager
def run_server(model: str | Path) -> Iterator[Server]:
    command = [*MTSLU, "serve", "--model", model, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            banner = process.stderr.readline()
            port = re.search(r"http://127\.0\.0\.1:(\d+)", banner) or sys.exit(banner)
            yield Server(process, int(port[1]))
        finally:
            process.terminate()


def predict_live(nlu, conversations: list[dict]) -> list[list[dict]]:
    return [list(map(nlu.conversation().add, conversation["messages"])) for conversation in conversations]


def under_load(conversations: list[dict], seconds: float) -> dict[str, str]:
    """Replays `conversations` for `seconds`, and compares each result with the starter's in this process."""
    timestamped = [
        {"messages": [message | {"timestamp": "2027-03-01T12:00:00"} for message in conversation["messages"]]}
        for conversation in conversations
    ]
    expected = list(chain(*predict_live(hf_mtslu.load("assistant"), timestamped)))
    latencies, mismatch_count = [], 0
    with run_server("assistant") as server:
        asyncio.run(server.send_conversations(timestamped))
        memory, start = server.process.memory_info().rss, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            results, round_latencies = asyncio.run(server.send_conversations(timestamped))
            latencies += round_latencies
            mismatch_count += sum(
                result != expected_result for result, expected_result in zip(chain(*results), expected, strict=True)
            )
        final_memory = server.process.memory_info().rss
    percentiles = statistics.quantiles(latencies, n=100)
    return {
        "Turns a second": f"{len(latencies) / elapsed:,.0f}",
        "Wrong results": f"{mismatch_count:,} of {len(latencies):,}",
        "Latency, p50 and p99": f"{percentiles[49] * 1e3:.1f} ms, {percentiles[98] * 1e3:.1f} ms",
        "The server's memory, at the start and the end": f"{memory / 1e6:.0f} MB, {final_memory / 1e6:.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", default="sgd16", help="DATA with a test split to play (default: sgd16)")
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    metrics = under_load(list(islice(open_data(arguments.data).read("test"), 500)), arguments.seconds)
    header = [f"{CLIENT_COUNT} clients, {arguments.seconds:g} s", ""]
    print_table("One server under load", header, [list(row) for row in metrics.items()])


if __name__ == "__main__":
    main()
