"""Maps the columns of one table to message keys, and converts rows to messages."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.label_config import SCOPE
from ...remote_code.messages import SYSTEM_ACTION_KEYS, Conversation, Message, get_message_text, get_role
from ..labels import find_stale_values, validate_labels
from ..read_context import ReadContext, format_value
from .cells import (
    EMPTY_LABEL_CELL,
    LABEL_COLUMNS,
    MAPPING_COLUMNS,
    OPTIONAL_LABEL_COLUMNS,
    PRIMARY_LABEL_COLUMNS,
    SPAN_COLUMNS,
    UNKNOWN_CELL,
    Row,
    format_cell,
    is_empty_row,
    parse_label,
    unescape_formula,
)
from .details import RowDetails
from .header import (
    COLUMNS,
    CONFIDENCE_COLUMN,
    CONVERSATION_KEY_PREFIX,
    DETAILS_COLUMN,
    EXPLICIT_RANK,
    MESSAGE_KEY_PREFIX,
    match_columns,
    resolve_column_names,
)
from .ordering import RowSorter
from .reserved_columns import ReservedColumnResolver, parse_program_key
from .speakers import RoleResolver

_SUGGESTION_ROW_COUNT = 200


class RowError(InputError):
    """An invalid row, which invalidates its conversation."""

    row_number = 0


class NoContentColumnError(InputError):
    """No column holds the text, so the file may not be a table."""


class TableLayout:
    """Column roles of a table. Pass every row to `observe_row`, then a sample of conversations to `fit`."""

    def __init__(
        self, header: Sequence[str], context: ReadContext, rows: Iterable[Sequence[Any]], *, is_nested: bool = False
    ) -> None:
        """`rows` is consumed only to suggest a text column when `header` has none."""
        self.context, self.is_round_trip = context, DETAILS_COLUMN in header
        self.header = list(map(unescape_formula, header)) if self.is_round_trip else list(header)
        self.names = resolve_column_names(self.header, context.columns)
        if is_nested and "conversation" in self.names:
            # In a nested message, `id` identifies the message and not the conversation.
            id_index = self.names.index("conversation")
            self.names[id_index] = self.header[id_index]
        self.header_preview = ", ".join(map(format_value, self.header[:12]))
        if "content" not in self.names:
            option = f"--column {shlex.quote(_suggest_content_column(self.header, rows) + '=content')}"
            if is_nested:
                raise InputError(
                    f'its messages have no "content" (their keys are {self.header_preview}); '
                    f"name the key that holds the text, as in {option}"
                )
            raise NoContentColumnError(
                f"no column holds the text (the columns are {self.header_preview}); "
                f'add a header that calls it "content", or name it, as in {option}'
            )
        # In a table that `convert` wrote, all other columns are message keys, whatever their names.
        matches = {} if self.is_round_trip else match_columns(self.header, context.columns)
        reply_indices = (
            index for rank, index in matches.get("reply", []) if rank == EXPLICIT_RANK or "role" not in self.names
        )
        self.reply_index = next(reply_indices, None)
        extra_columns = (
            (index, name) for index, name in enumerate(self.names) if name not in COLUMNS and index != self.reply_index
        )
        self.extra_columns = {} if self.is_round_trip else dict(extra_columns)
        self.role_resolver = RoleResolver(
            self.names, self.extra_columns, matches, context, has_replies=self.reply_index is not None
        )
        self.sorter = RowSorter(self.names, self.extra_columns, matches, reorder=not self.is_round_trip)
        self._reserved_columns = ReservedColumnResolver(matches)
        self._prefixed_columns = [
            name for name in self.names if name.startswith((CONVERSATION_KEY_PREFIX, MESSAGE_KEY_PREFIX))
        ]
        # An empty cell means "no label" only if its column has a filled cell.
        self._empty_label_columns = {
            self.names.index(column): column for column in OPTIONAL_LABEL_COLUMNS if column in self.names
        }
        self._used_label_columns: list[str] = []

    def has_text(self, cells: Sequence[Any]) -> bool:
        return any(
            cells[index] is not None for index in (self.names.index("content"), self.reply_index) if index is not None
        )

    def observe_row(self, cells: Sequence[Any]) -> None:
        for index in [index for index in self._empty_label_columns if format_cell(cells[index]).strip()]:
            self._used_label_columns.append(self._empty_label_columns.pop(index))
        self.sorter.observe_row(cells)
        self._reserved_columns.observe_row(cells)

    def fit(self, sample: list[list[Row]], name: str) -> None:
        for index, column in self._reserved_columns.resolve_names(sample, self.header, name, self.context).items():
            self.names[index] = column
        self.sorter.fit(sample)
        self.role_resolver.fit([[cells for _, cells in rows] for rows in sample], name)

    def build_conversation(self, conversation_id: str, rows: list[Row]) -> Conversation:
        conversation: Conversation = (
            {"id": unescape_formula(conversation_id) if self.is_round_trip else conversation_id}
            if conversation_id
            else {}
        )
        messages: list[Message] = []
        for (number, cells), timestamp in self.sorter.sort_rows(rows):
            try:
                row = self._name_cells(cells, conversation_id, timestamp)
                if self.is_round_trip:
                    details = RowDetails(row, self._prefixed_columns)
                    conversation = details.restore_conversation(conversation)
                    messages += [self._restore_message(row, cells, details)] if details.has_message else []
                else:
                    messages += self._parse_exchange(row, cells)
            except InputError as cause:
                error = RowError(str(cause))
                error.row_number = number
                raise error from None
        return {**conversation, "messages": messages}

    def _name_cells(self, cells: Sequence[Any], conversation_id: str, timestamp: object) -> dict[str, Any]:
        if len(cells) > len(self.names) and not is_empty_row(cells[len(self.names) :]):
            raise InputError(
                f"it has {len(cells)} cells, and the header has {len(self.names)}; "
                "put a cell that holds the delimiter in double quotes"
            )
        if self.is_round_trip:
            cells = [
                cell if type(cell) is str and cell[:1] != "'" else unescape_formula(format_cell(cell)) for cell in cells
            ]
        row = dict(zip(self.names, cells, strict=False))
        if "conversation" in row and not conversation_id:
            raise InputError("its conversation cell is empty; give every row its conversation's id")
        if timestamp is not None:
            row["timestamp"] = timestamp
        if self.is_round_trip:
            row.pop(CONFIDENCE_COLUMN, None)
        return row

    def _parse_exchange(self, row: dict[str, Any], cells: Sequence[Any]) -> list[Message]:
        """Returns the row's message, followed by the reply if the row has one."""
        reply = "" if self.reply_index is None else format_cell(row.pop(self.names[self.reply_index]))
        parsed_keys = {key: parse_program_key(key, row.pop(key)) for key in SYSTEM_ACTION_KEYS if key in row}
        program_keys = {key: value for key, value in parsed_keys.items() if value is not None}
        message = self._parse_message(row, cells, {})
        if "values" in message and find_stale_values(message, message["content"], predicted=CONFIDENCE_COLUMN in row):
            del message["values"]
            self.context.unused["values cells that disagree with the slots"] += 1
        if not reply.strip():
            return [message | program_keys] if program_keys else [message]
        answer = {"role": "assistant", "content": reply} | {key: message[key] for key in message.keys() & {"timestamp"}}
        answer |= program_keys
        return [message, answer] if message["content"].strip() else [answer]

    def _restore_message(self, row: dict[str, Any], cells: Sequence[Any], details: RowDetails) -> Message:
        stored_keys = details.get_unedited_keys()
        message = details.restore_spans(self._parse_message(row, cells, stored_keys), self.context.unused) | stored_keys
        # These keys were written as JSON, so a string value was retyped or re-saved.
        for key in SYSTEM_ACTION_KEYS:
            if isinstance(message.get(key), str):
                with suppress(InputError):
                    message[key] = parse_program_key(key, message[key])
        return message

    def _parse_message(self, row: dict[str, Any], cells: Sequence[Any], stored_keys: Message) -> Message:
        message = _create_message(self.role_resolver.get_role(cells), row["content"])
        text = message["content"]
        keys_to_validate = ["timestamp", SCOPE]
        for column, cell in row.items():
            if column in stored_keys:
                message[column] = stored_keys[column]
            elif column not in LABEL_COLUMNS:
                if cell is not None and cell != "" and column not in ("conversation", "role", "content"):
                    message[column] = cell
            elif self.context.labels or column not in (*SPAN_COLUMNS, *MAPPING_COLUMNS):
                cell = format_cell(cell).strip()
                if cell and (label := parse_label(column, cell, text)) is not None:
                    message[column] = label
                    keys_to_validate += [column] * (cell[0] in "[{" and cell != EMPTY_LABEL_CELL)
                elif not cell and column in self._used_label_columns and _is_labelled(row):
                    message[column] = {} if column == "values" else []
        if not self.context.labels:
            return message
        # Validated here so that errors name the row. Labels in plain notation are valid by construction.
        labels = {key: message[key] for key in keys_to_validate if key in message}
        return message | validate_labels(labels, text) if labels else message


def _suggest_content_column(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Returns the column whose distinct cells have the most letters and spaces, or a placeholder."""
    cells = {
        pair for row in islice(rows, _SUGGESTION_ROW_COUNT) for pair in zip(header, map(_get_text, row), strict=False)
    }
    scores: Counter[str] = Counter()
    known_names = {header[index] for matches in match_columns(header, {}).values() for _, index in matches}
    for name, text in sorted(pair for pair in cells if pair[0] not in known_names):
        scores[name.strip()] += sum(character.isalpha() or character == " " for character in text)
    return next((name for name, score in scores.most_common(1) if score and name.isprintable() and name), "NAME")


def _get_text(cell: object) -> str:
    return cell[:200] if isinstance(cell, str) else ""


def _is_labelled(row: dict[str, Any]) -> bool:
    return any(format_cell(row.get(column)).strip() not in ("", UNKNOWN_CELL) for column in PRIMARY_LABEL_COLUMNS)


def _create_message(role: str, content: object) -> Message:
    if isinstance(content, list):
        with suppress(InputError):
            parts = {"role": role, "content": content}
            return {"role": get_role(parts), "content": get_message_text(parts)}
    return {"role": role, "content": format_cell(content)}
