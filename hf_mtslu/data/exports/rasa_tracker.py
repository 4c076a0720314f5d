"""Rasa trackers from the HTTP API or a tracker store, and the single events of an event broker."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ...remote_code.messages import LABELLED_BY, Conversation, Message
from ..labellers import MODEL
from ..read_context import ReadContext, format_value
from .base import ExportFormat, Item, create_message, parse_timestamp

# A sender id, and a message or None for the start of a session.
type _Event = tuple[str, Message | None]

_ROLES = {"user": "user", "bot": "assistant", "agent": "assistant"}
_FIRST_EVENT_TYPES = ("action", "session_started", "user", "bot", "slot", "restart", "stack")


def _matches(item: Item) -> bool:
    if "sender_id" not in item:
        return False
    if isinstance(events := item.get("events"), list):
        return all(isinstance(event, dict) and event.get("event") in _FIRST_EVENT_TYPES for event in events[:1])
    is_broker_event = item.get("event") in _FIRST_EVENT_TYPES and isinstance(item.get("timestamp"), float)
    return is_broker_event or (item.get("type_name") in _FIRST_EVENT_TYPES and "data" in item)


def _parse_events(item: Item, context: ReadContext) -> Iterator[_Event]:
    if "events" in item:
        events = item["events"]
    elif "type_name" in item:  # a row of the SQL tracker store
        events = [orjson.loads(item["data"]) if isinstance(item["data"], str) else item["data"]]
    else:
        events = [item]
    sender_id = str(item["sender_id"])
    for event in events:
        if event["event"] in _ROLES:
            yield sender_id, _parse_message(event)
        elif event["event"] == "session_started":
            yield sender_id, None
        elif event.get("text"):
            raise InputError(
                f'an event of the unknown type {format_value(event["event"])} has text; expected "user" or "bot"'
            )
        else:
            context.unused["events with no text"] += 1


def _parse_message(event: Item) -> Message:
    text, timestamp = event.get("text") or "", parse_timestamp(event.get("timestamp"))
    if _ROLES[event["event"]] == "assistant":
        return create_message("assistant", text, timestamp, action=(event.get("metadata") or {}).get("utter_action"))
    parse_data = event.get("parse_data") or {}
    intent = parse_data.get("intent") or {}
    labels: dict[str, Any] = {}
    if intent.get("name"):
        # The labels are the bot's predictions, so they are not trusted like a person's.
        labels = {"intent": intent["name"], "intent_confidence": intent.get("confidence"), LABELLED_BY: MODEL}
        labels["slots"] = _parse_entities(parse_data.get("entities") or [], text)
    return create_message("user", text, timestamp, id=event.get("message_id"), **labels)


def _parse_entities(entities: list[Item], text: str) -> list[dict[str, Any]]:
    """Returns the entities that have a span. Two extractors may report the same one."""
    spans = dict.fromkeys(
        (".".join(filter(None, (entity["entity"], entity.get("role")))), entity["start"], entity["end"])
        for entity in entities
        if not text.startswith("/") and 0 <= (entity.get("start") or 0) < (entity.get("end") or 0) <= len(text)
    )
    return [{"slot": slot, "start": start, "end": end} for slot, start, end in spans]


def _merge_sessions(events: list[_Event], context: ReadContext) -> Iterator[Conversation]:
    """Each session is a conversation. A sender's later sessions have the ids "SENDER (2)" and so on."""
    sessions_by_sender: defaultdict[str, list[list[Message]]] = defaultdict(lambda: [[]])
    for sender_id, message in events:
        if message is None:
            sessions_by_sender[sender_id].append([])
        else:
            sessions_by_sender[sender_id][-1].append(message)
    for sender_id, sessions in sessions_by_sender.items():
        for number, messages in enumerate(filter(None, sessions), 1):
            conversation_id = sender_id if number == 1 else f"{sender_id} ({number})"
            yield {"id": conversation_id, "sender_id": sender_id, "messages": messages}


FORMAT = ExportFormat("Rasa tracker", _matches, _parse_events, _merge_sessions)
