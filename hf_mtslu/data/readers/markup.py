"""Parses the entity markup of an example line, in the notations of Rasa."""

import json
import re
from collections import Counter
from typing import Any, NamedTuple

import orjson

from ...remote_code.errors import InputError
from ..read_context import format_value

_MARKUP = re.compile(
    r"\[(?P<text>[^\[\]]+)\]"
    r"(?:\((?P<short>[^()]+)\)|(?P<json>\{[^{}]*\}|\[\s*\{[^{}]*\}(?:\s*,\s*\{[^{}]*\})*\s*\])|(?P<broken>[({]))"
)
_NOTATIONS = '[Oslo](city) or [Oslo]{"entity": "city", "role": "from"}'


class MarkedEntity(NamedTuple):
    name: str
    slot: str
    start: int
    end: int
    value: str | None


def parse_markup(example: str, unused: Counter[str]) -> tuple[str, list[MarkedEntity]]:
    """Returns the plain text of `example` and its entities. An entity with a role is the slot `entity.role`."""
    parts, entities, length, position = [], [], 0, 0
    for match in _MARKUP.finditer(example):
        parts += [example[position : match.start()], match["text"]]
        start = length + len(parts[-2])
        length, position = start + len(parts[-1]), match.end()
        entities += [build_entity(fields, start, length, unused) for fields in _parse_annotations(match)]
    return "".join([*parts, example[position:]]), entities


def build_entity(fields: dict[str, Any], start: int, end: int, unused: Counter[str]) -> MarkedEntity:
    """Builds an entity from Rasa's keys `entity`, `role`, `group` and `value`."""
    name, value = fields["entity"].strip(), fields.get("value")
    if "group" in fields:
        unused["entity groups"] += 1
    slot = f"{name}.{fields['role']}" if fields.get("role") else name
    return MarkedEntity(name, slot, start, end, value if value is None or isinstance(value, str) else json.dumps(value))


def _parse_annotations(match: re.Match[str]) -> list[dict[str, Any]]:
    if match["short"]:
        name, _, value = match["short"].partition(":")
        return [{"entity": name, "value": value.strip() or None}]
    try:
        parsed = orjson.loads(match["json"] or "")
    except ValueError:
        parsed = {}
    annotations = parsed if isinstance(parsed, list) else [parsed]
    if not all(isinstance(fields.get("entity"), str) for fields in annotations):
        raise InputError(f"the entity {format_value(match[0])} cannot be read; write {_NOTATIONS}")
    return annotations
