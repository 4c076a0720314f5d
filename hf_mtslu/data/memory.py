"""Reads conversations from Python objects: lists, iterators, a `DataFrame`, a `Dataset` or a `DatasetDict`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ..remote_code.errors import InputError
from .arrow_values import check_sets_struct, decode_bytes, has_sets_struct
from .exports import convert_if_export, detect_export, flush_exports
from .features import convert_arrow_value
from .read_context import Origin, ReadContext, Reader, Record, format_value, normalize_split_name
from .shapes import has_messages, is_message
from .tables.objects import read_rows

_ORIGIN_NAME = "conversations in memory"


def open_in_memory(data: Any) -> Origin:
    has_splits = isinstance(data, Mapping) and all(normalize_split_name(str(key)) for key in data)
    if not isinstance(data, Mapping) or (
        not has_splits and (has_messages(dict(data), {}) or detect_export(dict(data)))
    ):
        return Origin(_ORIGIN_NAME, {"train": _create_reader(data, "the data")})
    splits = {normalize_split_name(str(key)): key for key in data}
    if None in splits or not data or len(splits) < len(data):
        keys = ", ".join(map(format_value, list(data)[:8])) or "no keys"
        raise InputError(f'expected "messages", or the splits train, validation and test, but the dict has {keys}')
    return Origin(
        _ORIGIN_NAME, {str(split): _create_reader(data[key], f"the {key} split") for split, key in splits.items()}
    )


def _create_reader(data: Any, name: str) -> Reader:
    if hasattr(data, "features") and hasattr(data, "with_format"):
        return partial(_read_dataset, data.with_format(None), name)
    if hasattr(data, "columns") and hasattr(data, "notna"):
        return partial(_read_data_frame, data, name)
    if not isinstance(data, Iterable) or isinstance(data, str | bytes):
        raise InputError(f"expected a path, a corpus name or a list of conversations, got {type(data).__name__}")
    # Iterators are materialized, because training reads a split more than once.
    records = [dict(data)] if isinstance(data, Mapping) else list(data)
    return partial(_read_records, [records] if records and is_message(records[0]) else records, name)


def _read_records(records: Iterable[object], name: str, context: ReadContext) -> Iterator[Record]:
    yield from convert_if_export(
        ((f"{name}, item {number}", record) for number, record in enumerate(records, 1)), context
    )
    yield from flush_exports(context)


def _read_dataset(dataset: Any, name: str, context: ReadContext) -> Iterator[Record]:
    features = dataset.features.to_dict() if dataset.features else {}
    has_structs, has_bytes = has_sets_struct(features), "binary" in str(features)

    def convert_row(row: dict[str, Any]) -> dict[str, Any]:
        if has_structs:
            check_sets_struct(row, "")
        row = decode_bytes(row, "", context.encoding) if has_bytes else row
        return {key: convert_arrow_value(cell, features.get(key), False, key) for key, cell in row.items()}

    yield from read_rows(map(convert_row, dataset), name, context)
    yield from flush_exports(context)


def _read_data_frame(frame: Any, name: str, context: ReadContext) -> Iterator[Record]:
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    rows = (
        {
            str(key): convert_arrow_value(decode_bytes(cell, key, context.encoding), None, False, key)
            for key, cell in row.items()
        }
        for row in records
    )
    yield from read_rows(rows, name, context)
    yield from flush_exports(context)
