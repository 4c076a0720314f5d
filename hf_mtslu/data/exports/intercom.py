"""Conversation objects of Intercom's REST API."""

from collections.abc import Iterator

from ...remote_code.messages import Conversation, Message
from ..read_context import ReadContext
from .base import (
    ExportFormat,
    Item,
    convert_html_to_text,
    create_conversation,
    create_message,
    parse_timestamp,
    select_role,
)

# The opening message is `source` since API version 2.0, and `conversation_message` before it.
_OPENING_KEYS = ("source", "conversation_message")
_CONTACT_TYPES = ("user", "lead", "contact", "visitor")


def _matches(item: Item) -> bool:
    has_opening = any(isinstance(item.get(key), dict) for key in _OPENING_KEYS)
    return isinstance(item.get("conversation_parts"), dict | list) or (
        has_opening and item.get("type") == "conversation"
    )


def _parse_conversation(item: Item, context: ReadContext) -> Iterator[Conversation]:
    opening = next(filter(None, map(item.get, _OPENING_KEYS)), None)
    parts = [opening | {"created_at": opening.get("created_at") or item.get("created_at")}] if opening else []
    parts += _get_replies(item, context)
    messages = [_parse_part(part, context) for part in parts if part.get("body") or part.get("attachments")]
    context.unused["events with no text"] += len(parts) - len(messages)
    subject = {"subject": convert_html_to_text(opening["subject"])} if opening and opening.get("subject") else {}
    yield create_conversation(item | subject, messages, (*_OPENING_KEYS, "conversation_parts", "type"))


def _get_replies(item: Item, context: ReadContext) -> list[Item]:
    container = item.get("conversation_parts")
    if isinstance(container, list):
        return container
    replies = (container or {}).get("conversation_parts") or []
    if container is None or int(container.get("total_count") or 0) > len(replies):
        context.warn_once(
            "Intercom parts",
            f"Intercom conversation {item.get('id')} lacks some or all of its replies. The list and search endpoints "
            "return only the opening message; retrieve each conversation by its id.",
        )
    return replies


def _parse_part(part: Item, context: ReadContext) -> Message:
    author = part.get("author") or {}
    default_role = "user" if author.get("type") in _CONTACT_TYPES else "assistant"
    role = select_role((author.get("id"), author.get("name"), author.get("type")), default_role, context)
    # Customers never see notes, whose types include "note_and_reopen".
    is_note = str(part.get("part_type")).startswith("note")
    return create_message(
        "system" if is_note else role,
        convert_html_to_text(part.get("body") or ""),
        parse_timestamp(part.get("created_at")),
        id=part.get("id"),
        speaker=author.get("name") or author.get("id"),
        speaker_type=author.get("type"),
    )


FORMAT = ExportFormat("Intercom", _matches, _parse_conversation)
