"""ChatGPT's `conversations.json`, which stores each chat as a tree with one branch per edit."""

from collections.abc import Iterator

from ...remote_code.messages import Conversation, Message
from ..read_context import ReadContext
from .base import ExportFormat, Item


def _matches(item: Item) -> bool:
    return isinstance(item.get("mapping"), dict) and "messages" not in item


def _parse_conversation(item: Item, context: ReadContext) -> Iterator[Conversation]:
    """Yields the branch that was displayed last."""
    nodes = dict(item["mapping"])
    messages: list[Message] = []
    node_id = item.get("current_node") or next(reversed(nodes), None)
    while node := nodes.pop(node_id, None):
        messages += _parse_message(node["message"]) if node.get("message") else []
        node_id = node.get("parent")
    if edited_count := sum(bool(node.get("message")) for node in nodes.values()):
        context.unused["messages on edited branches"] += edited_count
    metadata = {"id": item.get("conversation_id") or item.get("id")}
    metadata |= {key: item.get(key) for key in ("title", "default_model_slug")}
    yield {key: value for key, value in metadata.items() if value} | {"messages": messages[::-1]}


def _parse_message(message: Item) -> list[Message]:
    parts = message["content"].get("parts") or []
    if not any(parts) or (message.get("metadata") or {}).get("is_visually_hidden_from_conversation"):
        return []
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    role = message["author"]["role"] if message.get("recipient") in (None, "all") else "tool"
    timestamp = {"timestamp": message["create_time"]} if message.get("create_time") else {}
    return [{"role": role, "content": "\n".join(filter(None, texts)), **timestamp}]


FORMAT = ExportFormat("ChatGPT", _matches, _parse_conversation)
