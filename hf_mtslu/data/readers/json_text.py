"""Reads JSON Lines as a stream, and JSON documents: an array of records, or concatenated indented records."""

import io
import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ..exports import read_export, select_export, unwrap_export
from ..files import format_encoding_error, get_suffix, open_bytes, read_all
from ..read_context import SPLITS, ReadContext, Record, format_value, make_mixed_splits_error, normalize_split_name
from ..shapes import find_record_lists, find_split_lists, has_messages, is_message, unwrap_records
from ..tables.header import has_grouping_column
from ..tables.objects import read_object_table

MAX_LINE_CHARACTERS = 1 << 26
# orjson's serialization limit, so that every record that is read can be written.
MAX_NESTING = 254

_LONE_SURROGATE_ERROR = "has half of a character, such as a cut emoji (\\ud83d)"
# Python and pandas write a missing value as NaN.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None)
_LIST_KEY = re.compile(rb'"([A-Za-z]{3,11})"\s{0,8}:\s{0,8}\[')
_SPLIT_SEARCH_BYTES = 1 << 18
_WHITESPACE = re.compile(r"[ \t\r\n]*")


def read(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    return _read_records(parse_json_records(stream, path, context.encoding), path, context)


def find_splits(path: Path) -> list[str]:
    """Returns the splits of a JSON document such as `{"train": [...], "test": [...]}`."""
    with open_bytes(path) as stream:
        head = stream.read(_SPLIT_SEARCH_BYTES).replace(b"\0", b"")
    if not any(normalize_split_name(key.decode()) for key in _LIST_KEY.findall(head)):
        return []
    with open_bytes(path) as stream, closing(parse_json_records(stream, path, None)) as records:
        document = next(records, ("", None))[1]
    key_paths = set(find_split_lists(document))
    # The column mapping is not known yet, so several such names suffice. A single one may be an unrelated key.
    if len(key_paths) == 1:
        key_paths &= find_record_lists(document, {}).keys()
    names = {normalize_split_name(key_path[-1]) for key_path in key_paths}
    return [split for split in SPLITS if split in names]


def read_split(stream: Any, path: Path, context: ReadContext, split: str) -> Iterator[Record]:
    """Reads one of the splits that `find_splits` returned."""
    for location, document in parse_json_records(stream, path, context.encoding):
        split_lists = find_split_lists(document)
        if not split_lists:
            yield location, document if isinstance(document, InputError) else InputError("it has no list of a split")
        for key_path in find_record_lists(document, context.columns).keys() - split_lists.keys():
            warning = (
                f"{path}: the list {format_value('.'.join(key_path))} is not named after a split, so it is not read."
            )
            context.warn_once(warning, warning)
        for key_path, items in split_lists.items():
            if normalize_split_name(key_path[-1]) == split:
                records = ((f"{path}, {key_path[-1]} entry {number}", item) for number, item in enumerate(items, 1))
                yield from _read_records(records, path, context)


def _read_records(records: Iterator[Record], path: Path, context: ReadContext) -> Iterator[Record]:
    first = next(records, None)
    if first is None:
        return
    records = chain([first], records)
    if export := select_export(first[1], context):
        yield from read_export(export, records, context)
        return
    if _unwrap_page(first[1], context):
        records = _unwrap_pages(records, path, context)
        records = chain([first := next(records)], records)
    if isinstance(first[1], dict) and not has_messages(first[1], context.columns):
        records = read_object_table(first[1], records, str(path), context)
    yield from records


def _unwrap_page(page: object, context: ReadContext) -> list[Any]:
    return unwrap_export(page) or unwrap_records(page, context.columns)


def _unwrap_pages(pages: Iterator[Record], path: Path, context: ReadContext) -> Iterator[Record]:
    for location, page in pages:
        splits = {str(normalize_split_name(key_path[-1])) for key_path in find_split_lists(page)}
        if len(splits) > 1:
            raise make_mixed_splits_error(path, splits, "a .json file")
        items = _unwrap_page(page, context)
        yield from ((f"{location}, entry {number}", item) for number, item in enumerate(items, 1))
        if not items:
            yield location, page


def parse_json_records(stream: Any, path: Path, encoding: str | None) -> Generator[Record]:
    """Yields the value of each line, or each item of a document's top-level array."""
    encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
    # With surrogateescape, undecodable bytes invalidate only their own line.
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    try:
        yield from _parse_lines(text, path)
    finally:
        # Otherwise the wrapper closes the underlying stream, which may be standard input.
        if not text.closed:
            text.detach()


def _parse_lines(text: io.TextIOWrapper, path: Path) -> Iterator[Record]:
    is_first = True
    for number in count(1):
        line = text.readline(MAX_LINE_CHARACTERS + 1)
        if not line:
            return
        # Files that were joined with `cat` have a byte-order mark on later lines too.
        is_too_long, line = len(line) > MAX_LINE_CHARACTERS, line.lstrip("\ufeff")
        if not line or line.isspace():
            continue
        if is_first and _starts_document(line, path):
            yield from _parse_document("\n" * (number - 1) + line + read_all(text, path), path, text.encoding)
            return
        is_first, location = False, f"{path}, line {number}"
        if not is_too_long:
            yield location, _parse_line(line, text.encoding)
            continue
        yield location, InputError(f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters; split it")
        while line and not line.endswith("\n"):
            line = text.readline(1 << 20)


def _starts_document(line: str, path: Path) -> bool:
    line = line.strip()
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError:
        return line == "{" or line.startswith("[") or get_suffix(path) == ".json"
    return isinstance(value, list) and not _is_conversation(value[:1])


def _is_conversation(items: list[Any]) -> bool:
    """Returns whether an array that starts with `items` holds the messages of a single conversation."""
    return bool(items) and is_message(items[0]) and not has_grouping_column(items[0], {})


def _parse_line(line: str, encoding: str) -> object:
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        record = orjson.loads(line)
        # orjson rounds integers over 64 bits to floats, which would silently change an id.
        if b"e+" not in orjson.dumps(record):
            return record
    try:
        return _check_serializable(_DECODER.decode(line), encoding)
    except json.JSONDecodeError as error:
        return _make_syntax_error(error, line, encoding)
    except (RecursionError, ValueError) as error:
        return InputError(f"it {describe_exceeded_limit(error)}")


def describe_exceeded_limit(error: Exception) -> str:
    """Describes the limit that valid JSON exceeded, given the error from Python's decoder or orjson's encoder."""
    if isinstance(error, RecursionError) or "Recursion" in str(error):
        return f"nests lists and objects deeper than the limit of {MAX_NESTING}; flatten it"
    if isinstance(error, ValueError) or "Integer" in str(error):
        return "has an integer that needs more than 64 bits; put it in quotes"
    return _LONE_SURROGATE_ERROR


def _check_serializable(record: object, encoding: str) -> object:
    try:
        orjson.dumps(record)
    except orjson.JSONEncodeError as error:
        cause = describe_exceeded_limit(error)
        # Undecodable bytes also become lone surrogates.
        return InputError(
            f"it {cause}, or {format_encoding_error(encoding)}" if cause == _LONE_SURROGATE_ERROR else f"it {cause}"
        )
    return record


def _make_syntax_error(error: json.JSONDecodeError, text: str, encoding: str) -> InputError:
    if re.search("[\udc80-\udcff]", text):
        return InputError(format_encoding_error(encoding))
    excerpt = text[max(0, error.pos - 20) : error.pos + 20].strip()
    return InputError(
        f"it is not valid JSON ({error.msg}, at column {error.colno}, near {excerpt!r}); JSON takes double quotes, no "
        "comments and no comma before a closing bracket, and JSON Lines has one whole conversation a line"
    )


def _parse_document(text: str, path: Path, encoding: str) -> Iterator[Record]:
    line, counted_until = 1, 0
    try:
        for number, (position, value) in enumerate(_decode_values(text), 1):
            line, counted_until = line + text.count("\n", counted_until, position), position
            yield f"{path}, line {line}, item {number}", _check_serializable(value, encoding)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {_make_syntax_error(error, text, encoding)}") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}, from line {line}: it {describe_exceeded_limit(error)}") from None


def _decode_values(text: str) -> Iterator[tuple[int, object]]:
    """Yields each top-level value with its offset. Array items are decoded one at a time to limit memory."""
    decode = _DECODER.raw_decode

    def skip_whitespace(position: int) -> int:
        return _WHITESPACE.match(text, position).end()  # type: ignore[union-attr]

    position = skip_whitespace(0)
    while position < len(text):
        first_item_position = skip_whitespace(position + 1)
        if text[position] == "[" and text.startswith("]", first_item_position):
            end = first_item_position + 1
        elif text[position] != "[" or _is_conversation([decode(text, first_item_position)[0]]):
            value, end = decode(text, position)
            yield position, value
        else:
            while text[position] != "]":
                start = skip_whitespace(position + 1)
                value, end = decode(text, start)
                yield start, value
                position = skip_whitespace(end)
                if not text.startswith((",", "]"), position):
                    raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
            end = position + 1
        position = skip_whitespace(end)
