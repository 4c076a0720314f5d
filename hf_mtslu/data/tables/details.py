"""The `mtslu_details` cell, which stores what the visible cells cannot, so that a table round-trips.

It contains no message text, so text that is deleted from the visible cells is gone from the file. Tables of version 0.2
store more in it, and are still supported.
"""

import zlib
from collections import Counter
from contextlib import suppress
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ...remote_code.label_config import SCOPE
from ...remote_code.messages import GUESS_CHECK, ROLE_NAMES, Conversation, Message, get_message_text
from ..labels import find_stale_values, get_slot_texts
from .cells import LABEL_COLUMNS, SPAN_COLUMNS, format_cell, format_label
from .header import COLUMNS, DETAILS_COLUMN, MESSAGE_KEY_PREFIX

# Model outputs that have no column.
MODEL_OUTPUT_KEYS = ("scores", "out_of_scope_score", "attention", "top_k", "state_sources", GUESS_CHECK)
# Columns of names and flags, whose exact form may be stored in the details.
NAME_COLUMNS = ("role", "intent", "topic", "act", SCOPE)
_SPAN_IDENTITY_KEYS = ("slot", "start", "end")


def format_column_name(prefix: str, key: str) -> str:
    is_plain = key.isprintable() and key == key.strip() and key[:1] not in ("", '"')
    return prefix + (key if is_plain else orjson.dumps(key).decode())


def _parse_column_name(column: str) -> str:
    key = column.partition(": ")[2]
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(key) if key.startswith('"') else key
    return key


def format_message_cell(key: str, value: Any, text: str) -> str:
    """Returns the cell that `convert` writes for one key of a message."""
    if key in LABEL_COLUMNS:
        return format_label(key, value, text)
    if key == "role":
        return ROLE_NAMES[value.strip().lower()]
    return get_message_text({"content": value}) if key == "content" else format_cell(value)


def split_span(span: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the span's fields for its cell and for the details. `value` and `canonical` are derived from the text."""
    visible, hidden = {}, {"value": None} if "value" in span else {}
    for key, field in span.items():
        if key in _SPAN_IDENTITY_KEYS or (key == "rejected" and field is True):
            visible[key] = field
        elif key not in ("value", "canonical"):
            (hidden if key in ("score", "currency", "rejected") else visible)[key] = field
    return visible, {key: span[key] for key in _SPAN_IDENTITY_KEYS if key in span} | hidden if hidden else {}


def compute_slot_checksums(message: Message, text: str) -> dict[str, list[str]]:
    """Returns checksums of each slot's spans and value. One byte each is too short to reveal the text."""

    def compute_checksum(value: object) -> str:
        return "" if value is None else f"{zlib.crc32(orjson.dumps(value)) & 0xFF:02x}"

    offsets: dict[str, str] = {}
    for span in message.get("slots", ()):
        if not span.get("rejected"):
            offsets[span["slot"]] = offsets.get(span["slot"], "") + f"{span['start']}-{span['end']} "
    slot_texts, values = get_slot_texts(message, text), message.get("values", {})
    return {
        name: [offsets.get(name, "") + compute_checksum(slot_texts.get(name)), compute_checksum(values.get(name))]
        for name in slot_texts | values
    }


def _make_corruption_error() -> InputError:
    return InputError(f"its {DETAILS_COLUMN} cell was changed and cannot be read; empty it")


class RowDetails:
    """Removes the details cell from `row`, along with the columns that it describes."""

    def __init__(self, row: dict[str, Any], prefixed_columns: list[str]) -> None:
        cell = row.pop(DETAILS_COLUMN, "")
        try:
            self._stored = orjson.loads(cell) if cell.strip() else {}
            orjson.dumps([self._stored])
            if self._stored != {} and not all(
                isinstance(self._stored.get(key, {}), dict) for key in ("conversation", "message", "checks")
            ):
                raise _make_corruption_error()
            self._json_columns = set(self._stored.get("json", ()))
        except ValueError, TypeError, AttributeError:
            raise _make_corruption_error() from None
        self._row, self.has_message = row, not self._stored.get("no message")
        self._conversation_keys: dict[str, Any] = {}
        self._message_keys: dict[str, Any] = {}
        for column in prefixed_columns:
            if cell := row.pop(column):
                keys = self._message_keys if column.startswith(MESSAGE_KEY_PREFIX) else self._conversation_keys
                keys[_parse_column_name(column)] = self._decode_cell(column, cell)
        for column in self._json_columns.intersection(row).difference(["conversation", "role", "content"]):
            if cell := row.pop(column):
                self._message_keys[column] = self._decode_cell(column, cell)

    def _decode_cell(self, column: str, cell: str) -> Any:
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            if column in self._json_columns:
                orjson.dumps([value := orjson.loads(cell)])
                return value
        return cell

    def restore_conversation(self, previous: Conversation) -> Conversation:
        """Returns the conversation keys in `previous`, updated with those of this row."""
        conversation = dict(self._stored.get("conversation", previous))
        if "conversation" in self._json_columns and "id" in conversation:
            conversation["id"] = self._decode_cell("conversation", conversation["id"])
        return conversation | self._conversation_keys

    def get_unedited_keys(self) -> Message:
        """Returns the stored message keys whose visible cells have not been edited."""
        unedited = {}
        for key, value in self._stored.get("message", {}).items():
            try:
                if key in SPAN_COLUMNS or (key in COLUMNS and key not in self._row):
                    continue
                if key not in self._row or format_message_cell(key, value, self._row["content"]) == self._row[key]:
                    unedited[key] = value
            except InputError, LookupError, TypeError, AttributeError, ValueError:
                raise _make_corruption_error() from None
        return unedited | self._message_keys

    def restore_spans(self, message: Message, unused: Counter[str]) -> Message:
        """Restores the scores of unchanged spans, and removes values that a span correction made stale."""
        text, stored = message["content"], self._stored.get("message", {})
        try:
            for key in message.keys() & stored.keys() & set(SPAN_COLUMNS):
                stored_spans = {tuple(map(span.get, _SPAN_IDENTITY_KEYS)): span for span in stored[key]}
                message[key] = [
                    _merge_span(span, stored_spans.get(tuple(map(span.get, _SPAN_IDENTITY_KEYS)), {}), text)
                    for span in message[key]
                ]
            if "values" in message and self._drop_stale_values(message, text):
                unused["values that a corrected slot made stale"] += 1
        except LookupError, TypeError, AttributeError, ValueError:
            raise _make_corruption_error() from None
        return message

    def _drop_stale_values(self, message: Message, text: str) -> bool:
        stored, values = self._stored.get("checks"), message["values"]
        if stored is None and (spans := self._stored.get("message", {}).get("slots")):
            # Version 0.2 stored only the spans, so values are assumed to be unedited.
            stored = compute_slot_checksums({"slots": spans, "values": values}, text)
        edited: set[str] = set()
        if stored is None or "slots" not in message:
            stale = find_stale_values(message, text, predicted="scores" in self._stored.get("message", {}))
        elif stored == (current := compute_slot_checksums(message, text)):
            return False
        else:
            checksums = {name: (stored.get(name, ["", ""]), current.get(name, ["", ""])) for name in stored | current}
            edited = {name for name, (old, new) in checksums.items() if old[1] != new[1]}
            slot_texts = {
                name: [span_text.casefold() for span_text in texts]
                for name, texts in get_slot_texts(message, text).items()
            }
            stale = {
                name
                for name, (old, new) in checksums.items()
                if old[0] != new[0]
                and name not in edited
                and slot_texts.get(name) != [str(values.get(name)).casefold()]
            }
        if "unresolved" in message:
            message["unresolved"] = [name for name in message["unresolved"] if name not in stale | edited]
        if stale and edited:
            message["values"] = {name: value for name, value in values.items() if name not in stale}
        elif stale:
            # The values become unknown; a partial cell would state that the corrected slot sets nothing.
            del message["values"]
            message.pop("unresolved", None)
        return bool(stale)


def _merge_span(span: dict[str, Any], stored_span: dict[str, Any], text: str) -> dict[str, Any]:
    value = {"value": text[span["start"] : span["end"]]} if "value" in stored_span else {}
    return stored_span | span | value
