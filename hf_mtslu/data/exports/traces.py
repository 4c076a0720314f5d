"""Reconstructs conversations from the spans of LLM traces, whose inputs repeat the history of earlier spans."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ...remote_code.messages import ROLE_NAMES, Conversation, Message, read_message
from ..chat_payloads import find_request_messages, find_response_messages, is_tool_item, mark_tool_items
from ..read_context import ReadContext
from ..tables.header import match_columns
from .base import create_message

_EARLIEST_TIME = datetime.min.replace(tzinfo=UTC)

# A role and a text.
type Turn = tuple[str, str]


@dataclass
class Span:
    """One operation of a trace. `inputs` and `outputs` are empty unless it may be an exchange with the user."""

    trace_id: str
    id: str
    parent_id: str | None
    session_id: str | None
    start_time: datetime | None
    end_time: datetime | None
    inputs: list[Turn]
    outputs: list[Turn]
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def has_user_input(self) -> bool:
        return any(role == "user" and text for role, text in self.inputs)


def decode_json(value: Any) -> Any:
    """Decodes a string that holds a JSON string, array or object. Some exports encode a payload twice."""
    with suppress(orjson.JSONDecodeError):
        while isinstance(value, str) and value.startswith(('"', "[", "{")):
            value = orjson.loads(value)
    return value


def parse_turns(payload: object, role: str) -> list[Turn]:
    """Returns the turns in a span's input (`role` is "user") or output (`role` is "assistant"), if it has any."""
    payload = decode_json(payload)
    if isinstance(payload, str):
        return [(role, payload)] if payload.strip() else []
    if isinstance(payload, list):
        return [turn for item in payload for turn in _parse_item(item, role)]
    if not isinstance(payload, dict):
        return []
    if _get_role(payload):
        return _parse_item(payload, role)
    if request := find_request_messages(payload):
        turns = parse_turns(request[1], role)
        # A graph's output is its whole state, including the input.
        first_new = max((index + 1 for index, turn in enumerate(turns) if turn[0] == "user"), default=0)
        return turns if role == "user" else turns[first_new:]
    if role != "user" and (messages := find_response_messages(payload)):
        return parse_turns(messages, role)
    return _parse_arguments(payload, role)


def _parse_arguments(arguments: dict[str, Any], role: str) -> list[Turn]:
    """Finds the text among the arguments or results of a traced function, such as `{"question": "..."}`."""
    if "kwargs" in arguments:
        positional = arguments.get("args") or []
        return parse_turns(arguments["kwargs"], role) or (
            parse_turns(positional[0], role) if len(positional) == 1 else []
        )
    matches, values = match_columns(arguments, {}), list(arguments.values())
    candidates = (matches.get("reply", []) if role != "user" else []) + matches.get("content", [])
    return parse_turns(values[candidates[0][1]], role) if candidates else []


def _get_role(message: dict[str, Any]) -> str | None:
    """LangChain stores the role under `type`."""
    return ROLE_NAMES.get(str(message.get("role") or message.get("type")).lower())


def _parse_item(item: object, default_role: str) -> list[Turn]:
    if not isinstance(item, dict):
        return parse_turns(item, default_role)
    if is_tool_item(item) and not _get_role(item):
        return [read_message(mark_tool_items([item])[0])]
    if not (role := _get_role(item)):
        return [(default_role, item["text"])] if isinstance(item.get("text"), str) else []
    content = item.get("content")
    if content is None and isinstance(item.get("parts"), list):
        content = list(map(_convert_part, item["parts"]))
    if isinstance(content, dict):  # a tool's result or structured output
        content = orjson.dumps(content).decode()
    try:
        return [read_message({**item, "role": role, "content": content})]
    except InputError:
        if role == "user":
            raise
        return [(role, orjson.dumps(content).decode())]


def _convert_part(part: Any) -> Any:
    """Converts an OpenTelemetry message part, which has its text under `content`, to a chat API part."""
    part_type = part.get("type") if isinstance(part, dict) else None
    if part_type == "tool_call_response":
        return {"type": "tool_result"}
    return {"text": part["content"]} if part_type == "text" and "content" in part else part


def merge_spans(spans: list[Span], context: ReadContext) -> Iterator[Conversation]:
    """Yields one conversation per session. A trace without a session id is a conversation."""
    traces: defaultdict[str, dict[str, Span]] = defaultdict(dict)
    for span in spans:
        existing = traces[span.trace_id].setdefault(span.id, span)
        # Older OpenTelemetry conventions log each message of a span as a separate record.
        if (existing.inputs, existing.outputs) != (span.inputs, span.outputs):
            existing.inputs += span.inputs
            existing.outputs += span.outputs
        existing.session_id = existing.session_id or span.session_id
    sessions: defaultdict[str, list[list[Span]]] = defaultdict(list)
    for trace_id, trace in traces.items():
        if exchanges := _select_exchanges(trace):
            session_id = next((span.session_id for span in trace.values() if span.session_id), trace_id)
            sessions[session_id].append(exchanges)
        else:
            context.unused["traces with no messages"] += 1
    for session_id, session in sessions.items():
        session.sort(key=lambda exchanges: _get_start_time(exchanges[0]))
        metadata = {
            key: value for span in traces[session[0][0].trace_id].values() for key, value in span.metadata.items()
        }
        yield {"id": session_id, **metadata, "messages": _join_exchanges(session)}


def _get_start_time(span: Span) -> datetime:
    return span.start_time or _EARLIEST_TIME


def _select_exchanges(trace: dict[str, Span]) -> list[Span]:
    """Returns the outermost spans that have messages. The spans below them are internal steps, such as a router."""
    children: defaultdict[str | None, list[Span]] = defaultdict(list)
    for span in trace.values():
        children[span.parent_id if span.parent_id in trace else None].append(span)
    exchanges: list[Span] = []
    # Each entry also has the ancestor whose output is missing, if there is one.
    roots = sorted(children[None], key=_get_start_time)
    stack: list[tuple[Span, Span | None]] = [(span, None) for span in reversed(roots)]
    while stack:
        span, ancestor = stack.pop()
        if ancestor is not None:
            ancestor.outputs = span.outputs or ancestor.outputs
        elif span.has_user_input or (span.outputs and not children[span.id]):
            exchanges.append(span)
            if span.outputs:
                continue
            ancestor = span
        stack += [(child, ancestor) for child in sorted(children[span.id], key=_get_start_time)[::-1]]
    return sorted(exchanges, key=_get_start_time)


def _join_exchanges(session: Iterable[list[Span]]) -> list[Message]:
    messages: list[Message] = []
    user_texts: list[str] = []
    for exchanges in session:
        for index, span in enumerate(exchanges):
            start = _find_new_input(span.inputs, user_texts, is_same_trace=index > 0) if messages else 0
            inputs = span.inputs[start:]
            # Replies in the repeated history are already present, unless the earlier output was not recorded.
            known_roles = ("system",) if start == 0 or messages[-1]["role"] == "user" else ("system", "assistant")
            while messages and inputs and inputs[0][0] in (*known_roles, "tool"):
                inputs = inputs[1:]
            user_texts += [text for role, text in inputs if role == "user"]
            # Only the last input was sent at the start of the span. The times of earlier ones are unknown.
            for number, (role, text) in enumerate(inputs, 1):
                messages.append(create_message(role, text, span.start_time if number == len(inputs) else None))
            messages += [create_message(role, text, span.end_time or span.start_time) for role, text in span.outputs]
    return messages


def _find_new_input(inputs: list[Turn], known_texts: list[str], *, is_same_trace: bool) -> int:
    """Returns the index after the last user turn of `inputs` that repeats the end of `known_texts`.

    Only user turns are compared, because applications edit replies and system prompts between calls.
    """
    indices = [index for index, (role, _) in enumerate(inputs) if role == "user"]
    texts = [inputs[index][1] for index in indices]
    # A new trace that ends with a user turn adds that turn, even if the user repeated themselves.
    has_new_turn = not is_same_trace and bool(inputs) and inputs[-1][0] == "user"
    for count in range(min(len(texts) - has_new_turn, len(known_texts)), 0, -1):
        if (
            texts[count - 1] == known_texts[-1]
            and texts[0] == known_texts[-count]
            and texts[:count] == known_texts[-count:]
        ):
            return indices[count - 1] + 1
    return 0
