"""Explicit readers for the JSON exports of help desks, chat tools and tracing tools. Add a format to `_FORMATS`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ...remote_code.errors import InputError
from ..read_context import ReadContext, Record, format_value
from ..tables.header import parse_column_mapping
from . import chatgpt, intercom, langfuse, opentelemetry, rasa_tracker, slack, zendesk
from .base import ExportFormat

_FORMATS = tuple(module.FORMAT for module in (chatgpt, intercom, zendesk, slack, rasa_tracker, opentelemetry, langfuse))
_MAX_ENVELOPE_DEPTH = 2


def detect_export(value: object) -> ExportFormat | None:
    """Returns the format of a record, of a list of records, or of an API page that holds such a list."""
    return next((export for export in _FORMATS if _find_items(value, export)), None)


def select_export(value: object, context: ReadContext) -> ExportFormat | None:
    """Like `detect_export`, but returns None if `--column` selects other text or messages than the format does."""
    export = detect_export(value)
    if export is None or not context.columns:
        return export
    if {"content", "messages"}.intersection(parse_column_mapping(context.columns).values()):
        return None
    context.warn_once(export.name, f"The data is read as a {export.name} export, so --column is not applied to it.")
    return export


def unwrap_export(value: object) -> list[Any]:
    """Returns the records of an export's API page, for reading them with a `--column` mapping."""
    export = detect_export(value)
    return _find_items(value, export) if export and isinstance(value, dict) and not export.matches(value) else []


def _find_items(value: Any, export: ExportFormat, depth: int = 0) -> list[Any]:
    if isinstance(value, list):
        return value if value and isinstance(value[0], dict) and export.matches(value[0]) else []
    if not isinstance(value, dict) or _is_annotated(value):
        return []
    if export.matches(value):
        return [value]
    children = value.values() if depth < _MAX_ENVELOPE_DEPTH else ()
    return [item for child in children for item in _find_items(child, export, depth + 1)]


def _is_annotated(record: dict[str, Any]) -> bool:
    """Detects a record that someone has labelled or converted. It may still hold the keys of the original export."""
    messages = record.get("messages")
    has_roles = isinstance(messages, list) and any(isinstance(item, dict) and "role" in item for item in messages[:1])
    return has_roles or "role" in record or isinstance(record.get("intent"), str)


def read_export(export: ExportFormat, records: Iterable[Record], context: ReadContext) -> Iterator[Record]:
    """Yields the conversations of `records`. Those of a format with `merge` are held for `flush_exports`."""
    for location, value in records:
        items = _find_items(value, export)
        if isinstance(value, InputError):
            yield location, value
        elif not items and not (isinstance(value, dict) and [] in value.values()):  # the last page may be empty
            yield location, InputError(f"expected a {export.name} record like the first one, got {format_value(value)}")
        for number, item in enumerate(items, 1):
            item_location = f"{location}, entry {number}" if len(items) > 1 else location
            try:
                entries = _parse_item(export, item, context)
            except InputError as error:
                yield item_location, error
                continue
            if export.merge:
                context.pending_exports.setdefault(export, (location, []))[1].extend(entries)
            else:
                yield from ((item_location, conversation) for conversation in entries)


def _parse_item(export: ExportFormat, item: Any, context: ReadContext) -> list[Any]:
    try:
        return list(export.parse(item, context))
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else str(error)[:100]
        raise InputError(f"it is not a valid {export.name} record ({cause}); export it again") from None


def flush_exports(context: ReadContext) -> Iterator[Record]:
    """Yields the conversations that `read_export` has held back. Call it after the last file of a split."""
    while context.pending_exports:
        export, (location, entries) = context.pending_exports.popitem()
        location = location.partition(", line ")[0]
        yield from ((location, conversation) for conversation in export.merge(entries, context))


def convert_if_export(records: Iterable[Record], context: ReadContext) -> Iterator[Record]:
    """Converts `records` if the first one belongs to an export, and otherwise yields them unchanged."""
    iterator = iter(records)
    if (first := next(iterator, None)) is None:
        return
    export = select_export(first[1], context)
    yield from read_export(export, chain([first], iterator), context) if export else chain([first], iterator)
