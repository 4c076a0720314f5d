"""Validates a parsed record and normalizes it to a conversation."""

import re
from collections.abc import Sequence
from typing import Any

from ..remote_code.errors import InputError
from ..remote_code.messages import Conversation, Message, normalize_role, read_messages
from .chat_payloads import is_tool_item, mark_tool_items
from .labels import validate_labels
from .read_context import ReadContext, format_value
from .reserved_keys import rename_reserved_keys
from .shapes import extract_conversation
from .tables.objects import has_nonstandard_keys, read_nested_messages
from .tables.speakers import resolve_role

_NON_WORD_CHARACTERS = re.compile(r"\W+")
_EXAMPLE = '{"messages": [{"role": "user", "content": "Hello"}]}'


def validate_conversation(record: object, context: ReadContext) -> Conversation:
    """Returns `record` as a validated conversation. The record may belong to the caller and is never mutated."""
    conversation = _require_conversation(record, context.columns)
    messages, turns = _normalize_messages(conversation, context)
    context.conversation_count += 1
    context.message_count += len(messages)
    if not context.labels:
        return {**conversation, "messages": list(map(rename_reserved_keys, messages))}
    validated: list[Message] = []
    try:
        for message, (_, text) in zip(messages, turns, strict=True):
            validated.append(validate_labels(message, text))
    except InputError as error:
        raise InputError(f"message {len(validated) + 1}: {error}") from None
    return {**conversation, "messages": validated}


def normalize_for_comparison(text: str) -> str:
    """Returns `text` without case, whitespace or punctuation, as a key for duplicate detection."""
    return _NON_WORD_CHARACTERS.sub("", text.lower())


def _require_conversation(record: object, columns: dict[str, str]) -> Conversation:
    if isinstance(record, list | tuple):
        return {"messages": record}
    if not isinstance(record, dict):
        raise InputError(f"expected a conversation such as {_EXAMPLE}, got {format_value(record)}")
    conversation = extract_conversation(record, columns)
    if conversation is None:
        keys = ", ".join(map(format_value, list(record)[:8])) or "no keys"
        raise InputError(
            f'it has no "messages" (it has {keys}); write a conversation as {_EXAMPLE}, or name the key that holds '
            "them with --column KEY=messages; if each line is a message, name its text with --column KEY=content"
        )
    return conversation


def _normalize_messages(
    conversation: Conversation, context: ReadContext
) -> tuple[list[Message], list[tuple[str, str]]]:
    """Returns the conversation's messages, and the role and text of each."""
    messages = conversation["messages"]
    is_filled = isinstance(messages, list | tuple) and bool(messages)
    if is_filled and is_tool_item(messages[0]) and _has_items_without_role(messages):
        messages = mark_tool_items(list(messages))
    if is_filled and has_nonstandard_keys(messages, context.columns):
        messages = read_nested_messages({**conversation, "messages": messages}, context)
    elif is_filled and context.roles:
        messages = [_map_role(message, context.roles) for message in messages]
    try:
        turns = read_messages(messages)
    except InputError:
        # Searching for unknown items only after a failure keeps the common case fast.
        if not (is_filled and _has_items_without_role(messages)):
            raise
        turns = read_messages(messages := mark_tool_items(list(messages)))
    return list(map(normalize_role, messages)), turns


def _has_items_without_role(messages: Sequence[Any]) -> bool:
    """Detects a list in which chat messages alternate with typed items, as OpenAI's Responses API stores them."""
    items = [message for message in messages if not (isinstance(message, dict) and "role" in message)]
    return 0 < len(items) < len(messages) and all(
        is_tool_item(item) and "body" not in item and not isinstance(item.get("content"), str) for item in items
    )


def _map_role(message: Any, roles: dict[str, str]) -> Any:
    key = next((key for key in ("role", "from") if key in message), None) if isinstance(message, dict) else None
    role = resolve_role(str(message[key]), roles) if key else None
    return message if role is None else {**message, key: role}
