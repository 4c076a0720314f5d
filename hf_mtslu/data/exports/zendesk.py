"""Zendesk Support tickets and ticket comments, from the API or the JSON export."""

import html
from collections.abc import Iterator
from typing import Any

from ...remote_code.messages import Conversation, Message
from ..read_context import ReadContext
from ..tables.header import match_columns
from .base import (
    ExportFormat,
    Item,
    convert_html_to_text,
    create_conversation,
    create_message,
    parse_timestamp,
    select_role,
)

# Keys that distinguish a Zendesk comment from any other object with `author_id` and `body`.
_COMMENT_KEYS = ("public", "html_body", "plain_body", "audit_id")


def _matches(item: Item) -> bool:
    comments = item.get("comments")
    first_comment = comments[0] if isinstance(comments, list) and comments and isinstance(comments[0], dict) else {}
    if "author_id" in first_comment and any(key in first_comment for key in _COMMENT_KEYS):
        return True
    has_requester = "requester_id" in item or isinstance(item.get("requester"), dict)
    # A row that has other text beside the ticket's description is a message of a flat export.
    has_only_description = "description" in item and "content" not in match_columns(item, {})
    return has_requester and "messages" not in item and (has_only_description or "author_id" in first_comment)


def _parse_ticket(item: Item, context: ReadContext) -> Iterator[Conversation]:
    # A script that calls both endpoints stores {"ticket": ..., "comments": ...}.
    ticket = item | (item.get("ticket") or {})
    requester_id = ticket.get("requester_id") or (ticket.get("requester") or {}).get("id")
    # The description repeats the first comment.
    comments = ticket.get("comments") or [
        {"author_id": requester_id, "body": ticket["description"], "created_at": ticket.get("created_at")}
    ]
    # The comments endpoint does not name the requester, who normally writes the first comment.
    customer_ids = {comments[0].get("author_id") if requester_id is None else requester_id}
    if users := [user for user in ticket.get("users") or () if user.get("role")]:
        customer_ids -= {user["id"] for user in users if requester_id is None}
        customer_ids |= {user["id"] for user in users if user["role"] == "end-user"}
    messages = [_parse_comment(comment, customer_ids, context) for comment in comments]
    yield create_conversation(ticket, messages, ("ticket", "comments", "description", "users"))


def _parse_comment(comment: Item, customer_ids: set[Any], context: ReadContext) -> Message:
    author_id = comment.get("author_id")
    role = select_role([author_id], "user" if author_id in customer_ids else "assistant", context)
    # `plain_body` has no tags, but keeps entities such as &nbsp;.
    text = html.unescape(comment.get("plain_body") or "").replace("\xa0", " ") or comment.get("body")
    return create_message(
        "system" if comment.get("public") is False else role,
        text or convert_html_to_text(comment.get("html_body") or ""),
        parse_timestamp(comment.get("created_at")),
        id=comment.get("id"),
        speaker=author_id,
    )


FORMAT = ExportFormat("Zendesk", _matches, _parse_ticket)
