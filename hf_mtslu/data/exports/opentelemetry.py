"""OpenTelemetry spans and log records with GenAI attributes, as OTLP JSON or from an SDK's console exporter."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..read_context import ReadContext
from .base import ExportFormat, Item, parse_timestamp
from .traces import Span, Turn, decode_json, merge_spans, parse_turns

# The nested lists of OTLP JSON, for each signal.
_SIGNAL_KEYS = (("resourceSpans", "scopeSpans", "spans"), ("resourceLogs", "scopeLogs", "logRecords"))
_SESSION_ATTRIBUTES = ("gen_ai.conversation.id", "session.id")
# Conventions before 1.37 use `gen_ai.prompt` and `gen_ai.completion`, or one event per message.
_PAYLOAD_ATTRIBUTES = {
    "user": ("gen_ai.input.messages", "gen_ai.prompt"),
    "assistant": ("gen_ai.output.messages", "gen_ai.completion"),
}
_INDEXED_ATTRIBUTE = re.compile(r"(gen_ai\.(?:prompt|completion))\.(\d{1,6})\.(role|content)")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")


def _matches(item: Item) -> bool:
    if any(isinstance(item.get(keys[0]), list) for keys in _SIGNAL_KEYS):
        return True
    span_context = item.get("context")
    has_ids = {"traceId", "spanId"} <= item.keys() or (isinstance(span_context, dict) and "span_id" in span_context)
    return has_ids and isinstance(item.get("attributes"), dict | list) and "messages" not in item


def _parse_spans(item: Item, context: ReadContext) -> Iterator[Span]:
    if "attributes" in item:
        yield _parse_span(item)
    for resource_key, scope_key, record_key in _SIGNAL_KEYS:
        for resource in item.get(resource_key) or ():
            for scope in resource.get(scope_key) or ():
                yield from map(_parse_span, scope.get(record_key) or ())


def _parse_span(record: Item) -> Span:
    attributes = _decode_attributes(record.get("attributes"))
    inputs, outputs = _parse_messages(record, attributes)
    if not (inputs or outputs):
        for event in record.get("events") or ():
            event_inputs, event_outputs = _parse_messages(event, _decode_attributes(event.get("attributes")))
            inputs += event_inputs
            outputs += event_outputs
    span_context = record.get("context") or {}
    start_time = record.get("startTimeUnixNano") or record.get("start_time") or record.get("timeUnixNano")
    # A log record outside a trace has no ids.
    trace_id = str(record.get("traceId") or span_context.get("trace_id") or start_time)
    return Span(
        trace_id=trace_id,
        id=str(record.get("spanId") or span_context.get("span_id") or ""),
        parent_id=str(record.get("parentSpanId") or record.get("parent_id") or "") or None,
        session_id=str(next(filter(None, map(attributes.get, _SESSION_ATTRIBUTES)), "")),
        start_time=parse_timestamp(start_time),
        end_time=parse_timestamp(record.get("endTimeUnixNano") or record.get("end_time")),
        inputs=inputs,
        outputs=outputs,
    )


def _parse_messages(record: Item, attributes: Item) -> tuple[list[Turn], list[Turn]]:
    """Returns the input and output turns of a span, a span event or a log record."""
    name = str(record.get("eventName") or attributes.get("event.name") or record.get("name"))
    if (match := _MESSAGE_EVENT.fullmatch(name)) or name == "gen_ai.choice":
        body = decode_json(_decode_value(record.get("body")) or attributes.get("gen_ai.event.content") or attributes)
        if match:
            return parse_turns({"content": body.get("content"), "role": match[1]}, "user"), []
        return [], parse_turns({"role": "assistant", **decode_json(body.get("message") or {})}, "assistant")
    indexed: defaultdict[str, defaultdict[int, Item]] = defaultdict(lambda: defaultdict(dict))
    for match in filter(None, map(_INDEXED_ATTRIBUTE.fullmatch, attributes)):
        indexed[match[1]][int(match[2])][match[3]] = attributes[match[0]]
    turns = {}
    for role, (key, legacy_key) in _PAYLOAD_ATTRIBUTES.items():
        messages = [{"role": role} | message for _, message in sorted(indexed[legacy_key].items())]
        turns[role] = parse_turns(attributes.get(key) or attributes.get(legacy_key) or messages, role)
    return turns["user"], turns["assistant"]


def _decode_attributes(attributes: Any) -> Item:
    if isinstance(attributes, dict):
        return attributes
    return {attribute["key"]: _decode_value(attribute.get("value")) for attribute in attributes or ()}


def _decode_value(value: Any) -> Any:
    """Converts OTLP's `AnyValue`, such as `{"stringValue": "a"}`, to a plain value."""
    if not value:
        return None
    value_type, content = next(iter(value.items()))
    if value_type == "arrayValue":
        return list(map(_decode_value, content.get("values") or ()))
    return _decode_attributes(content.get("values")) if value_type == "kvlistValue" else content


FORMAT = ExportFormat("OpenTelemetry", _matches, _parse_spans, merge_spans)
