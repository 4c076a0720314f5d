"""Reads rows that are dicts: from Parquet, a `Dataset`, a log with one message per line, or a nested list."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.messages import Conversation, Message, get_message_text, get_role
from ..exports import read_export, select_export
from ..read_context import ReadContext, Record, format_value
from ..shapes import flatten_row, has_messages
from .cells import Row
from .header import COLUMNS, count_known_columns, has_grouping_column, match_columns, normalize_name
from .layout import RowError, TableLayout
from .rows import read_data_rows


def read_rows(rows: Iterator[dict[str, Any]], name: str, context: ReadContext) -> Iterator[Record]:
    """Reads rows with identical keys, as conversations if they contain messages and otherwise as messages."""
    first = next(rows, None)
    if first is None:
        return
    numbered = enumerate(chain([first], rows), 1)
    if export := select_export(first, context):
        yield from read_export(export, ((f"{name}, row {number}", row) for number, row in numbered), context)
    elif has_messages(first, context.columns):
        for number, row in numbered:
            yield f"{name}, row {number}", {key: value for key, value in row.items() if value is not None}
    elif flatten_row(first, context.columns).keys() == first.keys():
        yield from read_data_rows(
            list(first), ((number, list(row.values())) for number, row in numbered), name, context
        )
    else:
        yield from read_data_rows(*_tabulate([flatten_row(row, context.columns) for _, row in numbered]), name, context)


def read_object_table(
    first: dict[str, Any], records: Iterator[Record], name: str, context: ReadContext
) -> Iterator[Record]:
    """Reads JSON objects with a text key as table rows. Bare messages also need a conversation id."""
    keys = flatten_row(first, context.columns)
    is_bare = len(keys) == 1 or "role" in keys
    if not count_known_columns(keys, context.columns) or (
        is_bare and not (context.columns or has_grouping_column(keys, {}))
    ):
        yield from records
        return
    rows = []
    for location, record in records:
        if isinstance(record, dict) and not isinstance(record.get("messages"), list):
            rows.append(flatten_row(record, context.columns))
        elif isinstance(record, dict | InputError):
            yield location, record
        else:
            yield location, InputError(f"{format_value(record)} is not a message object")
    yield from read_data_rows(*_tabulate(rows), name, context)


def _tabulate(rows: list[dict[str, Any]]) -> tuple[list[str], Iterator[Row]]:
    header = list(dict.fromkeys(key for row in rows for key in row))
    return header, enumerate(([row.get(key) for key in header] for row in rows), 1)


def has_nonstandard_keys(messages: Sequence[Any], columns: dict[str, str]) -> bool:
    """Returns whether the text or speaker of `messages` is under a mapped key, or one that no chat API uses."""
    first = messages[0]
    if not isinstance(first, dict):
        return False
    if columns and not set(map(normalize_name, columns)).isdisjoint(map(normalize_name, flatten_row(first, columns))):
        return True
    try:
        if "role" not in first:
            get_role(first)
        get_message_text(first)
    except InputError:
        # A message with only standard keys is malformed, and is reported as such.
        is_malformed_standard = all(key in COLUMNS and not isinstance(value, dict) for key, value in first.items())
        is_sharegpt = "from" in first and "value" in first
        return not (is_malformed_standard or is_sharegpt) and all(isinstance(message, dict) for message in messages)
    return False


def read_nested_messages(conversation: Conversation, context: ReadContext) -> list[Message]:
    """Reads the messages of `conversation` as the rows of a table."""
    if not all(isinstance(message, dict) for message in conversation["messages"]):
        raise InputError("its messages must all be objects")
    # A ticket states its customer's id once, outside the messages.
    keys, matches = list(conversation), match_columns(conversation, context.columns)
    participant_ids = {
        keys[index]: conversation[keys[index]]
        for kind in ("is_user", "is_assistant")
        for _, index in matches.get(kind, [])
    }
    header, numbered = _tabulate(
        [participant_ids | flatten_row(message, context.columns) for message in conversation["messages"]]
    )
    rows = list(numbered)
    layout = context.layout_cache.get(tuple(header)) or TableLayout(
        header, context, (cells for _, cells in rows), is_nested=True
    )
    text_rows = [row for row in rows if layout.has_text(row[1])]
    context.unused.update(["events with no text"] * (len(rows) - len(text_rows)))
    if tuple(header) not in context.layout_cache:
        layout.fit([text_rows], "The data")
        if layout.role_resolver.has_role_source and len(context.layout_cache) < 1000:
            context.layout_cache[tuple(header)] = layout
    try:
        messages = layout.build_conversation("", text_rows)["messages"]
    except RowError as error:
        raise InputError(f"message {error.row_number}: {error}") from None
    return (
        [{key: value for key, value in message.items() if key not in participant_ids} for message in messages]
        if participant_ids
        else messages
    )
