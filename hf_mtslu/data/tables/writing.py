"""Writes conversations as an editable table that round-trips."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ...remote_code.messages import Conversation, Message, get_message_text, get_role
from ..labellers import mark_result_for_table
from .cells import (
    LABEL_COLUMNS,
    OPTIONAL_LABEL_COLUMNS,
    PRIMARY_LABEL_COLUMNS,
    SPAN_COLUMNS,
    UNKNOWN_CELL,
    escape_formula,
    format_cell,
    parse_label,
)
from .details import (
    MODEL_OUTPUT_KEYS,
    NAME_COLUMNS,
    compute_slot_checksums,
    format_column_name,
    format_message_cell,
    split_span,
)
from .header import (
    COLUMNS,
    CONFIDENCE_COLUMN,
    CONVERSATION_KEY_PREFIX,
    DETAILS_COLUMN,
    MESSAGE_KEY_PREFIX,
    resolve_column_names,
)

type ColumnChoices = Mapping[str, Sequence[str]]

_XLSX_MAX_ROWS, _XLSX_MAX_COLUMNS, _XLSX_MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_REQUIRED_COLUMNS = ("conversation", "role", "content", "intent", "slots")


def write_table(conversations: Iterable[Conversation], path: Path, suffix: str, choices: ColumnChoices) -> None:
    header, rows = _build_table(conversations, choices)
    if suffix == ".xlsx":
        _write_xlsx(header, rows, path, choices)
        return
    # Without a byte-order mark, Excel decodes UTF-8 as a Windows code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        writer.writerow(map(escape_formula, header))
        writer.writerows(map(escape_formula, row) for row in rows)


def _build_table(
    conversations: Iterable[Conversation], extra_keys: Iterable[str]
) -> tuple[list[str], Iterator[list[str]]]:
    """Returns the header and rows. Conversations are sorted by ascending confidence, with unscored ones last."""
    entries: list[tuple[float, str, bytes]] = []
    message_keys = dict.fromkeys(extra_keys)
    conversation_keys: dict[str, None] = {}
    used_keys: set[str] = set()
    for number, conversation in enumerate(conversations, 1):
        key = " ".join(format_cell(conversation.get("id")).split()) or str(number)
        while key in used_keys:
            key += f" ({number})"
        used_keys.add(key)
        conversation = conversation | {"messages": list(map(mark_result_for_table, conversation["messages"]))}
        scores = [score for score in map(_get_confidence, conversation["messages"]) if score is not None]
        entries.append((min(scores, default=float("inf")), key, orjson.dumps(conversation)))
        conversation_keys |= dict.fromkeys(_get_metadata(conversation, key))
        for message in conversation["messages"]:
            message_keys |= dict.fromkeys(message)
    entries.sort(key=lambda item: item[0])
    header = [column for column in COLUMNS if column in message_keys or column in _REQUIRED_COLUMNS]
    columns = {
        key: key if _is_safe_column_name(key) else format_column_name(MESSAGE_KEY_PREFIX, key) for key in message_keys
    }
    header += [column for key, column in columns.items() if column not in COLUMNS and key not in MODEL_OUTPUT_KEYS]
    header += [format_column_name(CONVERSATION_KEY_PREFIX, key) for key in conversation_keys]
    header += [CONFIDENCE_COLUMN] * (bool(entries) and entries[0][0] != float("inf")) + [DETAILS_COLUMN]
    rows = (row for _, key, packed in entries for row in _format_rows(orjson.loads(packed), key, columns))
    return header, ([row.get(column, "") for column in header] for row in rows)


def _get_metadata(conversation: Conversation, key: str) -> dict[str, Any]:
    """Returns the conversation keys that need a column: all except an id that the `conversation` cell shows."""
    conversation_id = conversation.get("id")
    is_id_visible = type(conversation_id) in (str, int) and str(conversation_id) == key
    return {
        name: value
        for name, value in conversation.items()
        if name != "messages" and not (name == "id" and is_id_visible)
    }


def _is_safe_column_name(key: str) -> bool:
    """Returns whether a column named `key` is read back under that key."""
    if key in COLUMNS:
        return key != "conversation"
    try:
        is_reserved = key in (CONFIDENCE_COLUMN, DETAILS_COLUMN) or key.startswith(
            (CONVERSATION_KEY_PREFIX, MESSAGE_KEY_PREFIX)
        )
        return not is_reserved and key.isprintable() and resolve_column_names([*COLUMNS, key], {}) == [*COLUMNS, key]
    except InputError:
        return False


def _get_confidence(message: Message) -> float | None:
    scores = message.get("scores")
    candidates = [*scores.values()] if isinstance(scores, dict) else []
    candidates += [span.get("score") for span in message.get("slots", [])]
    return min((score for score in candidates if isinstance(score, int | float)), default=None)


def _format_rows(conversation: Conversation, key: str, columns: dict[str, str]) -> Iterator[dict[str, str]]:
    """Yields one row per message. The conversation's keys are in the first row."""
    metadata = _get_metadata(conversation, key)
    extra_cells = {format_column_name(CONVERSATION_KEY_PREFIX, name): value for name, value in metadata.items()}
    details: dict[str, Any] = {} if "id" in conversation else {"conversation": {}}
    json_columns = ["conversation"] * ("id" not in metadata and type(conversation.get("id")) is int)
    if not conversation["messages"]:
        details["no message"] = True
    for message in conversation["messages"] or [{"role": "user", "content": ""}]:
        text, confidence = get_message_text(message), _get_confidence(message)
        cells, stored = _format_cells(message, text)
        extra_cells |= {
            columns[name]: value for name, value in message.items() if name not in cells and name not in stored
        }
        for column, value in extra_cells.items():
            is_text = isinstance(value, str) and value != ""
            cells[column] = value if is_text else orjson.dumps(value).decode()
            json_columns += [] if is_text else [column]
        fields = {
            "message": stored,
            "json": json_columns,
            "checks": compute_slot_checksums(message, text) if "values" in message else None,
        }
        details |= {name: value for name, value in fields.items() if value or (name == "checks" and value is not None)}
        cells[CONFIDENCE_COLUMN] = "" if confidence is None else f"{confidence:.3f}"
        cells[DETAILS_COLUMN] = _format_details(details, key)
        yield cells | {"conversation": key}
        extra_cells, details, json_columns = {}, {}, []


def _format_details(details: dict[str, Any], key: str) -> str:
    try:
        return orjson.dumps([details]).decode()[1:-1] if details else ""
    except orjson.JSONEncodeError:
        raise InputError(f"the scores of conversation {key!r} nest too deeply for a table; write .jsonl") from None


def _format_cells(message: Message, text: str) -> tuple[dict[str, str], Message]:
    """Returns the cells for a message's text and labels, and the keys to store in the details."""
    cells = (
        {} if message.keys().isdisjoint(PRIMARY_LABEL_COLUMNS) else dict.fromkeys(OPTIONAL_LABEL_COLUMNS, UNKNOWN_CELL)
    )
    cells |= {"role": get_role(message), "content": text}
    stored: Message = {"content": None} if message.get("content") is None and not text else {}
    for key, value in message.items():
        if key in MODEL_OUTPUT_KEYS:
            stored[key] = value
        elif key in SPAN_COLUMNS and value:
            visible, hidden = zip(*map(split_span, value), strict=True)
            cells[key] = format_message_cell(key, list(visible), text)
            stored |= {key: list(filter(None, hidden))} if any(hidden) else {}
        elif key in NAME_COLUMNS or key in LABEL_COLUMNS:
            cells[key] = format_message_cell(key, value, text)
            stored |= {key: value} if key in NAME_COLUMNS and not _is_round_trip(key, cells[key], value, text) else {}
    return cells, stored


def _is_round_trip(key: str, cell: str, value: Any, text: str) -> bool:
    try:
        return bool(cell and (parse_label(key, cell.strip(), text) if key in LABEL_COLUMNS else cell) == value)
    except InputError:
        return False


def _write_xlsx(header: list[str], rows: Iterable[list[str]], path: Path, choices: ColumnChoices) -> None:
    import tempfile
    import traceback

    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError, FileSizeError

    # The archive is built in memory, because one whose write failed raises again when it is garbage-collected.
    buffer = io.BytesIO()
    with tempfile.TemporaryDirectory() as temporary_directory:
        book = Workbook(buffer, {"constant_memory": True, "tmpdir": temporary_directory})
        sheet = book.add_worksheet("conversations")
        try:
            _fill_sheet(book, sheet, header, rows)
            if choices:
                _add_drop_down_lists(book, sheet, header, choices)
            book.close()
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # so that the archive is collected before its buffer
            raise error.args[0] from None
        except FileSizeError:
            raise InputError("the table is too large for XLSX; write .csv or .jsonl") from None
        finally:
            for worksheet in book.worksheets():
                with suppress(OSError):
                    worksheet.row_data_fh.close()
    path.write_bytes(buffer.getbuffer())


def _fill_sheet(book: Any, sheet: Any, header: list[str], rows: Iterable[list[str]]) -> None:
    # The text format also stops later input from being converted to numbers or dates.
    text_format, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for index, column in enumerate(header):
        sheet.set_column(
            index, index, 70 if column == "content" else 30 if column in LABEL_COLUMNS else 16, text_format
        )
        _write_cell(sheet, 0, index, column, bold)
    for number, cells in enumerate(rows, 1):
        if number >= _XLSX_MAX_ROWS or len(cells) > _XLSX_MAX_COLUMNS or max(map(len, cells)) >= _XLSX_MAX_CHARACTERS:
            raise InputError(
                f"conversation {cells[0]!r} exceeds the XLSX limit of {_XLSX_MAX_ROWS:,} rows or "
                f"{_XLSX_MAX_CHARACTERS:,} characters per cell; write .csv or .jsonl"
            )
        for index, cell in enumerate(cells):
            if cell:
                _write_cell(sheet, number, index, cell, text_format)


def _add_drop_down_lists(book: Any, sheet: Any, header: list[str], choices: ColumnChoices) -> None:
    """Adds drop-down lists. Their items are on a hidden sheet, because an inline list is limited to 255 characters."""
    choice_sheet, last = book.add_worksheet("choices"), 0
    choice_sheet.hide()
    # A warning and not an error, so that a new label or several labels can be entered.
    rule = {"validate": "list", "error_type": "warning", "error_message": "This is not in the list. Keep it?"}
    for column, items in choices.items():
        first = last + 1
        for last, item in enumerate(items, first):
            _write_cell(choice_sheet, last - 1, 0, item, None)
        if items:
            column_index = header.index(column)
            sheet.data_validation(
                1, column_index, sheet.dim_rowmax, column_index, rule | {"source": f"=choices!$A${first}:$A${last}"}
            )
    sheet.autofilter(0, 0, sheet.dim_rowmax, len(header) - 1)


def _write_cell(sheet: Any, row: int, column: int, cell: str, style: Any) -> None:
    # Text cells are never evaluated, but the reader strips an apostrophe, since the sheet may originate from CSV.
    sheet.write_string(row, column, escape_formula(cell) if cell.startswith(("'", "<r>")) else cell, style)
