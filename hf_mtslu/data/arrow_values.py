"""Handles the Arrow values that JSON cannot represent directly: bytes, and structs whose nulls are ambiguous."""

from base64 import b64encode
from typing import Any
from uuid import UUID

from ..remote_code.errors import InputError
from .files import format_encoding_error
from .read_context import format_value
from .tables.header import match_columns

_UUID_BYTES = 16


def decode_bytes(value: Any, key: str, encoding: str | None = None) -> Any:
    """Replaces all bytes in `value` with text, a UUID or, for binary data such as audio, Base64."""
    if isinstance(value, dict):
        return {name: decode_bytes(item, name, encoding) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(decode_bytes(item, key, encoding) for item in value)
    if not isinstance(value, bytes):
        return value
    try:
        text = value.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = None
    if text is not None and (len(value) != _UUID_BYTES or (text.isascii() and text.isprintable())):
        return text
    if "content" not in match_columns([key], {}):
        return str(UUID(bytes=value)) if len(value) == _UUID_BYTES else b64encode(value).decode()
    if text is None:
        raise InputError(
            f"column {format_value(key)} holds {format_value(value)}: {format_encoding_error(encoding or 'utf-8')}"
        )
    return text


def check_sets_struct(value: Any, key: str) -> None:
    """Rejects a `sets` struct that has a null among several fields.

    A null in `sets` clears a slot, but Arrow also pads a struct with nulls for the keys of other rows.
    """
    if key == "sets" and isinstance(value, dict) and len(value) > 1 and None in value.values():
        null_key = next(name for name, item in value.items() if item is None)
        raise InputError(
            f'"sets" is stored as a struct, so its null for {format_value(null_key)} '
            "may clear that slot or be padding; "
            "use JSON Lines, or build the dataset with hf_mtslu.load_dialogues, which stores it as JSON"
        )
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else ((key, item) for item in value):
            check_sets_struct(item, name)


def has_sets_struct(feature: Any) -> bool:
    """Returns whether the result of `Features.to_dict()` describes `sets` as a struct at any depth."""
    if isinstance(feature, dict):
        is_struct = isinstance(feature.get("sets"), dict) and "_type" not in feature["sets"]
        return is_struct or any(map(has_sets_struct, feature.values()))
    return isinstance(feature, list) and any(map(has_sets_struct, feature))
