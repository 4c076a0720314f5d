"""Converts table rows to conversations: finds the header and groups the rows."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

import orjson

from ...remote_code.errors import InputError
from ...remote_code.messages import LABELS
from ..exports import read_export, select_export
from ..read_context import ReadContext, Record, format_value
from ..shapes import has_messages
from .cells import Row, format_cell, is_empty_row
from .header import DETAILS_COLUMN, HEADER_SEARCH_ROW_COUNT, count_known_columns, find_missing_columns
from .layout import RowError, TableLayout
from .ordering import find_thread_roots, normalize_id

logger = logging.getLogger(__name__)

# The sample from which the roles of unrecognized columns are inferred.
_SAMPLE_CONVERSATIONS, _SAMPLE_ROWS = 500, 200
_ID_SUFFIXES = ("id", "number", "ref", "key")

# Serialized rows by conversation id, or by row number if there is no id. Conversations may be interleaved, so all rows
# are held until the end of the file.
type Groups = dict[str | int, bytearray]


def read_table(rows: Iterable[Row], name: str, context: ReadContext) -> Iterator[Record]:
    """Finds the header below any title rows, and reads the rows after it."""
    rows = iter(rows)
    first_rows = list(islice((row for row in rows if not is_empty_row(row[1])), HEADER_SEARCH_ROW_COUNT))
    if not first_rows:
        raise InputError(f"{name} is empty")
    header_index = _find_header_index([cells for _, cells in first_rows], context.columns)
    context.unused.update(["rows above the header"] * header_index)
    header, body = first_rows[header_index][1], chain(first_rows[header_index + 1 :], rows)
    sample = [dict(zip(header, cells, strict=False)) for _, cells in first_rows[header_index + 1 : header_index + 4]]
    export = select_export(sample[0], context) if sample and DETAILS_COLUMN not in header else None
    if not export and (DETAILS_COLUMN in header or not any(has_messages(row, context.columns) for row in sample)):
        yield from read_data_rows(header, body, name, context)
        return
    rows_by_name = (
        (f"{name}, row {number}", dict(zip(map(str.strip, header), cells, strict=False)))
        for number, cells in body
        if not is_empty_row(cells) and cells != header
    )
    if export:
        yield from read_export(export, rows_by_name, context)
        return
    for location, row in rows_by_name:
        yield location, {key: cell for key, cell in row.items() if cell != ""}


def _find_header_index(first_rows: list[Sequence[str]], columns: dict[str, str]) -> int:
    widths = [sum(bool(format_cell(cell).strip()) for cell in cells) for cells in first_rows]
    # If no header is recognized, the error quotes the first row with more than one cell.
    first_wide = next((index for index, width in enumerate(widths) if width > 1), 0)
    scores = [count_known_columns(cells, columns) for cells in first_rows]
    best = scores.index(max(scores))
    # A single known name such as "text" below an equally wide row is a value under an unknown header.
    return (
        best
        if scores[best] > 1 or (scores[best] and not (best > first_wide and widths[first_wide] >= widths[best] > 1))
        else first_wide
    )


def read_data_rows(header: Sequence[str], rows: Iterable[Row], name: str, context: ReadContext) -> Iterator[Record]:
    rows = iter(rows)
    try:
        layout = TableLayout(header, context, (cells for _, cells in rows))
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
    for missing in find_missing_columns(layout.header, context.columns):
        logger.warning("%s has no column %s to map; it has %s.", name, format_value(missing), layout.header_preview)
    groups, row_count = _group_rows(rows, list(header), layout, context)
    id_count = sum(isinstance(group, str) for group in groups)
    if not id_count and layout.sorter.link_indices:
        groups = _group_by_thread(groups, *layout.sorter.link_indices)
    elif row_count == len(groups) and 0 < id_count <= row_count / 2:
        logger.info("%s gives each conversation's id once, so a row with none continues the one above.", name)
        groups = _fill_down_ids(groups)
    sample = [_unpack_rows(packed)[:_SAMPLE_ROWS] for packed in islice(groups.values(), _SAMPLE_CONVERSATIONS)]
    has_single_row_groups = row_count == len(groups) and (row_count > 1 or "conversation" not in layout.names)
    if has_single_row_groups and not (layout.is_round_trip and "conversation" in layout.names):
        _warn_missing_conversation_column(name, layout, groups)
    layout.fit(sample, name)
    for group in list(groups):
        key, group_rows = group if isinstance(group, str) else "", _unpack_rows(groups.pop(group))
        try:
            yield f"{name}, row {group_rows[0][0]}", layout.build_conversation(key, group_rows)
        except RowError as error:
            yield f"{name}, row {error.row_number}" + (f", conversation {format_value(key)}" if key else ""), error


def _group_rows(
    rows: Iterable[Row], header: list[str], layout: TableLayout, context: ReadContext
) -> tuple[Groups, int]:
    key_index = layout.names.index("conversation") if "conversation" in layout.names else None
    groups: Groups = {}
    row_count = 0
    for number, cells in rows:
        if is_empty_row(cells):
            continue
        # In a single-column table, such a row may be a message.
        if len(cells) > 1 and cells == header:
            context.unused["repeated header rows"] += 1
            continue
        cells = [*cells, *[""] * (len(header) - len(cells))]
        layout.observe_row(cells)
        key = "" if key_index is None else format_cell(cells[key_index]).strip()
        groups.setdefault(key or number, bytearray()).extend(orjson.dumps([*cells, number]) + b",")
        row_count += 1
    return groups, row_count


def _unpack_rows(packed: bytearray) -> list[Row]:
    return [(cells.pop(), cells) for cells in orjson.loads(b"[" + packed[:-1] + b"]")]


def _fill_down_ids(rows: Groups) -> Groups:
    """Appends each row without an id to the preceding conversation, as merged cells imply."""
    groups: Groups = {}
    current: str | int = 0
    for key, packed in rows.items():
        current = key if isinstance(key, str) else current
        groups.setdefault(current, bytearray()).extend(packed)
    return groups


def _group_by_thread(rows: Groups, id_index: int, parent_index: int) -> Groups:
    """Groups replies with their parents. The id of a thread's first message becomes the conversation id."""
    links = [
        (normalize_id(cells[id_index]), normalize_id(cells[parent_index]))
        for row in rows.values()
        for _, cells in _unpack_rows(row)
    ]
    root_ids = find_thread_roots({message_id: parent_id for message_id, parent_id in links if message_id})
    groups: Groups = {}
    for number, (message_id, parent_id) in zip(list(rows), links, strict=True):
        groups.setdefault(root_ids.get(message_id or parent_id, parent_id) or number, bytearray()).extend(
            rows.pop(number)
        )
    return groups


def _warn_missing_conversation_column(name: str, layout: TableLayout, groups: Groups) -> None:
    # Topic examples are single turns by design.
    if {"role", *LABELS}.intersection(layout.names) == {"topic"}:
        return
    problem = "has a new conversation on every row" if "conversation" in layout.names else "has no conversation column"
    column = _suggest_conversation_column(layout, groups)
    fix = (
        f'If {format_value(column)} says which rows belong together, give --column "{column}=conversation".'
        if column
        else "If the rows belong together, add a conversation id column, or name it with --column NAME=conversation."
    )
    unit = "a single turn" if layout.reply_index is None else "one exchange"
    logger.warning("%s %s, so each row is %s and context is lost. %s", name, problem, unit, fix)


def _suggest_conversation_column(layout: TableLayout, groups: Groups) -> str | None:
    """Returns a column that is filled in every row and forms several groups, by an id-like name or in adjacent rows."""
    rows = [_unpack_rows(packed)[0][1] for packed in islice(groups.values(), _SAMPLE_CONVERSATIONS)]
    candidates = []
    for index, name in layout.extra_columns.items():
        values = [format_cell(cells[index]).strip() for cells in rows]
        group_count, has_id_name = len(set(values)), name.lower().endswith(_ID_SUFFIXES)
        if all(values) and 1 < group_count < len(values) and (has_id_name or group_count == len(list(groupby(values)))):
            candidates.append((has_id_name, group_count, name, index))
    for *_, name, index in sorted(candidates, reverse=True)[:1]:
        if all(format_cell(_unpack_rows(packed)[0][1][index]).strip() for packed in groups.values()):
            return name
    return None
