"""Reads Parquet. A row is a conversation if a column holds messages, and otherwise a message."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..files import read_all
from ..read_context import ReadContext, Record
from ..tables.objects import read_rows
from .isolated_decoding import decode_in_subprocess


def read(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    rows = decode_in_subprocess(read_all(stream, path), "Parquet", path, context.encoding)
    return read_rows(rows, str(path), context)
