"""Formats results for a terminal."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ..remote_code.messages import REQUESTS, STATE, Message
from ..terminal import escape_control_characters


def format_result(result: Message) -> str:
    """Returns the result's labels on one line. Rejected and unresolved values are marked."""
    if result.get("out_of_scope"):
        score = result.get("out_of_scope_score")
        return "out of scope" if score is None else f"out of scope ({score:.2f})"
    parts = [format_class_label(result, head) for head in ("intent", "topic", "act") if result.get(head) is not None]
    parts += _format_slots(result)
    if result.get(REQUESTS):
        parts.append("asks about " + ", ".join(result[REQUESTS]))
    if result.get("keywords") and "slots" not in result:
        parts.append("keywords " + ", ".join(keyword["value"] for keyword in result["keywords"]))
    return escape_control_characters("; ".join(parts))


def format_class_label(result: Message, head: str) -> str:
    """Returns the result's intent, topic or act, with its score if it has one."""
    score = result.get("scores", {}).get(head)
    return f"{head} {format_value(result[head], ', ')}" + ("" if score is None else f" ({score:.2f})")


def format_value(value: Any, separator: str = " + ") -> str:
    """Returns a slot's value as text. It may be a list, and its items may be records."""
    if isinstance(value, list):
        return separator.join(map(format_value, value))
    return f"({format_values(value)})" if isinstance(value, dict) else str(value)


def format_values(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{slot}={format_value(value)}" for slot, value in values.items())


def format_state(result: Message) -> str:
    """Returns the task, the dialogue state and the missing slots on one line, omitting those that are empty."""
    parts = {"task": result["task"], "state": format_values(result[STATE]), "missing": ", ".join(result["missing"])}
    return escape_control_characters("; ".join(f"{name} {text}" for name, text in parts.items() if text))


def format_tool_call(call: Mapping[str, Any]) -> str:
    arguments = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in call["arguments"].items())
    return escape_control_characters(f"{call['name']}({', '.join(arguments)})")


def _format_slots(result: Message) -> Iterator[str]:
    """Yields each span with its value, and then the values that no span accounts for."""
    values, suffixes = result.get("values", {}), dict.fromkeys(result.get("unresolved", ()), " (unresolved)")
    displayed = set()
    for span in result.get("slots", ()):
        slot, text = span["slot"], span["value"]
        value = format_value(span.get("canonical", values.get(slot)) or text)
        value_with_unit = f"{value} {span['currency']}" if span.get("currency") else value
        suffix = " (rejected)" if span.get("rejected") else suffixes.get(slot, "")
        yield f'{slot}="{text}"' + (f" -> {value_with_unit}" if value_with_unit != text else "") + suffix
        if not span.get("rejected"):
            displayed |= {(slot, value), (slot, text)}
    for slot, value in values.items():
        items = list(map(format_value, value)) if isinstance(value, list) else [format_value(value)]
        is_marked = slot in suffixes and any(name == slot for name, _ in displayed)
        if not (is_marked or displayed.issuperset((slot, item) for item in items)):
            yield f"{slot}={', '.join(items)}{suffixes.get(slot, '')}"
