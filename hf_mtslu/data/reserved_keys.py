"""Renames log keys that collide with the keys of a model's result."""

from ..remote_code.messages import Message

_TRACKER_KEYS = ("task", "missing", "confirmation")


def prefix_reserved_key(key: str) -> str:
    """Returns the name under which a log's reserved `key` passes through."""
    return f"log_{key}"


def rename_reserved_keys(message: Message) -> Message:
    """Prefixes a log's `task`, `missing` or `confirmation`. A model's result has both of the first two."""
    if {"task", "missing"} <= message.keys() or message.keys().isdisjoint(_TRACKER_KEYS):
        return message
    return {prefix_reserved_key(key) if key in _TRACKER_KEYS else key: value for key, value in message.items()}
