"""Extracts messages from the request and response bodies of chat APIs: OpenAI, Anthropic, Gemini and Bedrock."""

from typing import Any

from ..remote_code.messages import ROLE_NAMES, Conversation
from .tables.header import normalize_name

_SYSTEM_PROMPT_KEYS = frozenset(
    ["system", "systeminstruction", "systeminstructions", "systemprompt", "systemmessage", "instructions"]
)
# Where batch files and request logs nest the two bodies.
_REQUEST_KEYS = ("body", "params", "request", "modelInput")
_RESPONSE_KEYS = ("response", "result", "modelOutput")
# The keys of a response body that lead to its message. `body` is OpenAI's batch wrapper.
_OUTPUT_KEYS = ("body", "output", "message")


def is_system_prompt_key(key: object) -> bool:
    return normalize_name(str(key)) in _SYSTEM_PROMPT_KEYS


def extract_request(record: dict[str, Any]) -> Conversation | None:
    """Converts a Gemini request, or a batch line with a nested request, and appends its response if there is one.

    A system prompt outside the messages stays a key of the conversation.
    """
    for key in (None, *_REQUEST_KEYS):
        request = record if key is None else record.get(key)
        if not isinstance(request, dict) or not (found := find_request_messages(request, is_nested=key is not None)):
            continue
        messages_key, messages = found
        parameters = {name: value for name, value in request.items() if name != messages_key}
        metadata = parameters if key is None else record | {key: parameters}
        for response_key in _RESPONSE_KEYS:
            if replies := find_response_messages(metadata.get(response_key)):
                messages += replies
                del metadata[response_key]
        id_field = {"id": record["custom_id"]} if record.get("custom_id") else {}
        return {**id_field, **metadata, "messages": messages}
    return None


def find_request_messages(request: dict[str, Any], *, is_nested: bool = True) -> tuple[str, list[Any]] | None:
    """Returns the key that holds a request's messages, and the messages."""
    contents = request.get("contents")
    items: list[Any] = contents if isinstance(contents, list) else [contents]
    if items and all(isinstance(item, dict) and "parts" in item for item in items):
        # Gemini's role is optional and defaults to the user.
        return "contents", [item | {"role": item.get("role") or "user"} for item in items]
    if isinstance(contents, str) and any(map(is_system_prompt_key, request)):
        return "contents", to_messages(contents, "user")
    if not is_nested:
        return None
    if isinstance(request.get("messages"), list):
        return "messages", list(request["messages"])
    if isinstance(request.get("input"), str | list) and ("model" in request or "instructions" in request):
        return "input", to_messages(request["input"], "user")
    return None


def find_response_messages(response: object) -> list[Any]:
    """Returns the messages of a response body. Of several alternative completions, the first is used."""
    if not isinstance(response, dict):
        return []
    for list_key, message_key in (("choices", "message"), ("candidates", "content")):
        if isinstance(choices := response.get(list_key), list) and choices and isinstance(choices[0], dict):
            message = choices[0].get(message_key)
            return (
                [{"role": "assistant", "content": message.get("parts")} | message] if isinstance(message, dict) else []
            )
    if "role" in response:
        return [response]
    if isinstance(response.get("output"), list):
        return to_messages(response["output"], "assistant")
    return next(filter(None, (find_response_messages(response.get(key)) for key in _OUTPUT_KEYS)), [])


def to_messages(value: object, role: str) -> list[Any]:
    """Converts one side of an exchange, which is either a list of items or the content of one `role` message."""
    if isinstance(value, list):
        return mark_tool_items(value)
    return [{"role": role, "content": value}] if value else []


def is_tool_item(item: object) -> bool:
    """Returns whether `item` is a typed item without a speaker or plain text, as in OpenAI's Responses API."""
    if not isinstance(item, dict) or not isinstance(item_type := item.get("type"), str):
        return False
    has_speaker = item.get("role") is not None or "from" in item or item_type == "message"
    return not (has_speaker or isinstance(item.get("text"), str) or _is_speaker_type(item_type))


def mark_tool_items(items: list[Any]) -> list[Any]:
    """Gives the role "tool" to every item that `is_tool_item` accepts, whatever its type."""
    return [_convert_tool_item(item) if is_tool_item(item) else item for item in items]


def _is_speaker_type(item_type: str) -> bool:
    return ROLE_NAMES.get(item_type.lower(), "tool") != "tool"


def _convert_tool_item(item: dict[str, Any]) -> dict[str, Any]:
    content = item.get("content")
    if content is None or isinstance(content, str):
        return item | {"role": "tool", "content": content}
    return item | {"role": "tool", "content": None, "item_content": content}
