"""Protects the labels that a person entered in a file from being overwritten."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..remote_code.errors import InputError
from ..remote_code.messages import Conversation, get_message_text
from .files import open_bytes
from .labellers import PERSON, has_labels, serialize_labels
from .source import open_data
from .tables.header import DETAILS_COLUMN

# An unreadable file that starts with one of these holds conversations, perhaps with a typo in a correction.
_SIGNATURES = (b"PK\x03\x04", DETAILS_COLUMN.encode(), b'"messages"')
_HEAD_BYTES = 1 << 16


def protect_corrections(path: Path, conversations: Iterable[Conversation]) -> Iterator[Conversation]:
    """Yields `conversations`, and then raises if `path` has a person's label that they do not contain."""
    endangered = _read_label_hashes(path) if path.is_file() and path.stat().st_size else set()
    for conversation in conversations:
        if endangered:
            endangered.difference_update(_hash_person_labels(conversation))
        yield conversation
    if endangered:
        raise _make_error(
            path, f"has labels that a person gave, on {len(endangered):,} messages, which the input lacks"
        )


def _read_label_hashes(path: Path) -> set[int]:
    try:
        return {key for conversation in open_data(path).read("train") for key in _hash_person_labels(conversation)}
    except InputError:
        with open_bytes(path) as stream:
            head = stream.read(_HEAD_BYTES).replace(b"\0", b"")
        if any(signature in head for signature in _SIGNATURES):
            raise _make_error(path, "may hold corrections but cannot be read") from None
        return set()


def _hash_person_labels(conversation: Conversation) -> Iterator[int]:
    for message in conversation["messages"]:
        if has_labels(message, PERSON):
            yield hash((get_message_text(message), serialize_labels(message)))


def _make_error(path: Path, reason: str) -> InputError:
    return InputError(f"{path} {reason}, and would be replaced; choose another --output, or add --overwrite")
