"""Langfuse traces and observations: the UI's downloads, the public API and blob storage exports."""

from collections.abc import Iterator

from ..read_context import ReadContext
from ..tables.header import normalize_name
from .base import ExportFormat, Item, parse_timestamp
from .traces import Span, decode_json, merge_spans, parse_turns

# Field names are normalized, because the API uses camelCase and blob storage uses snake_case.
_TRACE_FIELDS = frozenset(
    ["id", "timestamp", "name", "input", "output", "sessionid", "userid", "metadata", "tags", "version", "environment"]
)
_DISTINCTIVE_TRACE_FIELDS = frozenset(["htmlpath", "bookmarked", "observations", "release", "totalcost"])
_OBSERVATION_TYPES = (
    *("GENERATION", "SPAN", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL"),
)


def _normalize_fields(item: Item) -> Item:
    return {normalize_name(str(key)): value for key, value in item.items()}


def _matches(item: Item) -> bool:
    fields = _normalize_fields(item)
    if "traceid" in fields and fields.get("type") in _OBSERVATION_TYPES:
        return True
    if not {"id", "timestamp"} <= fields.keys() or "messages" in fields:
        return False
    if "observations" in fields and "sessionid" in fields:
        return True
    has_only_trace_fields = "sessionId" in item and fields.keys() <= _TRACE_FIELDS
    return "input" in fields and (has_only_trace_fields or not _DISTINCTIVE_TRACE_FIELDS.isdisjoint(fields))


def _parse_spans(item: Item, context: ReadContext) -> Iterator[Span]:
    fields = _normalize_fields(item)
    is_trace = fields.get("type") not in _OBSERVATION_TYPES
    yield _parse_span(fields, str(fields["id"] if is_trace else fields["traceid"]), is_trace=is_trace)
    # The list endpoint has only the ids of the observations.
    observations = decode_json(fields.get("observations")) or ()
    for observation in observations:
        if isinstance(observation, dict):
            yield _parse_span(_normalize_fields(observation), str(fields["id"]), is_trace=False)


def _parse_span(fields: Item, trace_id: str, *, is_trace: bool) -> Span:
    """The trace is the root span, with an empty id."""
    parent_id = str(fields.get("parentobservationid") or "")
    is_outermost_step = not parent_id and fields.get("type") in ("SPAN", "AGENT", "CHAIN")
    is_exchange = is_trace or is_outermost_step or fields.get("type") == "GENERATION"
    metadata = {"user_id": fields.get("userid"), "tags": decode_json(fields.get("tags"))}
    return Span(
        trace_id=trace_id,
        id="" if is_trace else str(fields["id"]),
        parent_id=None if is_trace else parent_id,
        session_id=str(fields.get("sessionid") or ""),
        start_time=parse_timestamp(fields.get("timestamp" if is_trace else "starttime")),
        end_time=parse_timestamp(fields.get("endtime")),
        inputs=parse_turns(fields.get("input"), "user") if is_exchange else [],
        outputs=parse_turns(fields.get("output"), "assistant") if is_exchange else [],
        metadata={key: value for key, value in metadata.items() if value},
    )


FORMAT = ExportFormat("Langfuse", _matches, _parse_spans, merge_spans)
