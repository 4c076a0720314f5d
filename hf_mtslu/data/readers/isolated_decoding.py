"""Runs a decoder of `binary_decoders` in a child process with a memory limit."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from ...remote_code.errors import InputError
from .. import binary_decoders
from ..files import MAX_FILE_BYTES

# A file may decode to MAX_EXPANSION_RATIO times its size, within MIN_DECODED_LIMIT_BYTES and MAX_FILE_BYTES.
MAX_EXPANSION_RATIO = 2000
MIN_DECODED_LIMIT_BYTES = 64 << 20
# Ordinary compression of a large file, such as a Hub shard, may exceed MAX_FILE_BYTES.
ORDINARY_EXPANSION_RATIO = 20
# What Python, Rust and the operating system report when an allocation fails.
_ALLOCATION_FAILURES = ("MemoryError", "memory allocation", "PyObject pointer is null", "Cannot allocate")


def decode_in_subprocess(data: bytes, format_name: str, path: Path, encoding: str | None) -> Iterator[Any]:
    """Yields the decoded rows of `data`, whose `format_name` is "Parquet" or "XLS"."""
    import subprocess
    import tempfile

    limit = min(MAX_FILE_BYTES, max(MIN_DECODED_LIMIT_BYTES, MAX_EXPANSION_RATIO * len(data)))
    limit = max(limit, ORDINARY_EXPANSION_RATIO * len(data))
    command = [sys.executable, "-P", "-m", binary_decoders.__name__, format_name, str(limit), encoding or ""]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "RUST_BACKTRACE": "0"}
    with tempfile.TemporaryFile() as output:
        process = subprocess.run(command, input=data, stdout=output, stderr=subprocess.PIPE, env=environment)
        del data
        if process.returncode:
            raise _make_error(process.returncode, process.stderr.decode(errors="replace"), format_name, path, limit)
        output.seek(0)
        yield from map(orjson.loads, output)


def _make_error(exit_status: int, stderr: str, format_name: str, path: Path, limit: int) -> InputError:
    if exit_status == binary_decoders.EXIT_INVALID_VALUE:
        return InputError(f"{path}: {stderr.strip()}")
    if exit_status == binary_decoders.EXIT_OVER_LIMIT or any(text in stderr for text in _ALLOCATION_FAILURES):
        fix = (
            "delete any stray cell (Ctrl+End finds it), or save it as CSV" if format_name == "XLS" else "use JSON Lines"
        )
        return InputError(f"{path} unpacks to more than the limit of {limit >> 20:,} MiB for a file of its size; {fix}")
    cause = stderr.strip().rpartition("\n")[2][:200] or f"exit status {exit_status}"
    return InputError(f"{path} cannot be read as {format_name} ({cause}); save or download it again")
