"""Writes splits atomically: a failure leaves every output file unchanged."""

import os
import sys
from collections.abc import Iterable, Mapping
from compression import gzip, zstd
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from ..remote_code.errors import InputError
from ..remote_code.messages import Conversation
from ..saving import replace_atomically
from .files import get_suffix
from .tables.writing import ColumnChoices, write_table

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonl.gz", ".jsonl.zst")


def get_output_paths(output: Path, splits: list[str]) -> dict[str, Path]:
    """Returns `out.jsonl` for one split, `out.SPLIT.jsonl` for several, and `out/SPLIT.jsonl` for a directory."""
    if len(splits) == 1 and (output.is_char_device() or output.is_fifo()):
        return {splits[0]: output}
    if output.is_dir() or not output.suffix:
        return {split: output / f"{split}.jsonl" for split in splits}
    suffix = next(
        (suffix for suffix in (*_JSON_LINES_SUFFIXES, *_TABLE_SUFFIXES) if output.name.lower().endswith(suffix)), None
    )
    if suffix is None:
        suffixes = ", ".join(_JSON_LINES_SUFFIXES + _TABLE_SUFFIXES)
        raise InputError(f"cannot write {output.name}; end it in one of {suffixes}, or name a directory")
    if len(splits) == 1:
        return {splits[0]: output}
    return {split: output.with_name(f"{output.name[: -len(suffix)]}.{split}{suffix}") for split in splits}


def check_output(output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> Path:
    """Returns the path that `output` names. Raises if its format is unsupported or it is one of `inputs`."""
    if os.fspath(output) == "-":
        raise InputError("name a file for --output, such as labelled.jsonl or labelled.xlsx")
    path = get_output_paths(Path(output).expanduser(), ["train"])["train"]
    for data in inputs:
        check_not_input(os.fspath(data), [path])
    return path


def check_not_input(data: str, outputs: list[Path]) -> None:
    """Raises if one of `outputs` is `data` or lies inside it."""
    for output in filter(Path.is_file, outputs):
        if _is_input(output, data):
            raise InputError(f"{output} is part of the input, and would be overwritten; choose another --output")


def _is_input(output: Path, data: str) -> bool:
    # A corpus name is not a path, and standard input may have no file descriptor.
    with suppress(OSError, ValueError, RuntimeError):
        if data == "-":
            return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
        path = Path(data).expanduser()
        return output.samefile(path) or output.resolve().is_relative_to(path.resolve())
    return False


def write_splits(splits: Mapping[Path, Iterable[Conversation]], choices: ColumnChoices | None = None) -> list[Path]:
    """Replaces the files after all are written, and returns their paths. An empty split replaces nothing.

    `choices` holds the items of a workbook's drop-down lists, by column.
    """
    written = []
    with ExitStack() as stack:
        for path, conversations in splits.items():
            iterator = iter(conversations)
            if (first := next(iterator, None)) is None:
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                _write_file(
                    chain([first], iterator), stack.enter_context(replace_atomically(path)), path, choices or {}
                )
            except BrokenPipeError:
                raise
            except OSError as error:
                raise OSError(error.errno, error.strerror or str(error), str(path)) from None
            written.append(path)
    if not written:
        raise InputError(f"there are no valid conversations to write, so {next(iter(splits))} was left as it is")
    return written


def _write_file(
    conversations: Iterable[Conversation], temporary_path: Path, final_path: Path, choices: ColumnChoices
) -> None:
    if get_suffix(final_path) in _TABLE_SUFFIXES:
        write_table(conversations, temporary_path, get_suffix(final_path), choices)
        return
    with ExitStack() as stack:
        file: Any = stack.enter_context(temporary_path.open("wb"))
        if final_path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile(final_path.name, "wb", 6, file))
        elif final_path.suffix.lower() == ".zst":
            file = stack.enter_context(zstd.ZstdFile(file, "wb"))
        file.writelines(map(serialize_line, conversations))


def serialize_line(conversation: Conversation) -> bytes:
    return orjson.dumps(conversation, option=orjson.OPT_APPEND_NEWLINE)


def serialize_lines(conversations: Iterable[Conversation]) -> bytes:
    return b"".join(map(serialize_line, conversations))
