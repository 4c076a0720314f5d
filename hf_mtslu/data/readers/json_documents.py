"""Recognizes the JSON files that hold a schema or a bot, as opposed to conversations."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ..files import open_bytes
from .rasa import JSON_KEY
from .schema_file import TOP_KEYS
from .tool_definitions import find_tool_list, is_tool_definition
from .yaml_text import MAX_CHARACTERS

SUPPORTED_FORMATS = "a schema file, tool definitions, a Rasa project, a Dialogflow ES agent or an Amazon Lex V2 bot"

_HEAD_BYTES = 4096
_RASA_JSON = re.compile(rb'\W{0,3}\s*\{\s*"%b"' % JSON_KEY.encode())
# An object, or an array that may hold tools. Other files are not parsed.
_CANDIDATE = re.compile(rb'(?s)\W{0,3}\s*(?:\{|\[.*"(?:name|description|function\w*)"\s*:)')
# The keys, at the top level or one level below it, that identify each unsupported format.
_UNSUPPORTED_FORMATS = {
    ("interactionModel",): "an Alexa interaction model",
    ("luis_schema_version",): "a LUIS app",
    ("projectFileVersion", "assets"): "an Azure conversational language understanding project",
    ("dialog_nodes",): "an IBM Watson Assistant skill",
    ("intents", "counterexamples"): "an IBM Watson Assistant skill",
    ("workspace.actions",): "an IBM Watson Assistant skill",
    ("metadata.importType", "resource"): "an Amazon Lex V1 export",
    ("displayName", "defaultLanguageCode"): "a Dialogflow CX agent",
    ("userSays",): "a single Dialogflow ES intent",
    ("project", "diagrams"): "a Voiceflow project",
}


def is_rasa_json(head: bytes) -> bool:
    return bool(_RASA_JSON.match(head.replace(b"\0", b"")))


def is_schema_json(path: Path) -> bool:
    """Returns whether the regular file `path` holds Rasa data, a schema, tool definitions or another format's bot."""
    status = path.stat()
    return _is_schema_json(path.absolute(), (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=4096)
def _is_schema_json(path: Path, version: tuple[int, int]) -> bool:
    """`version` is only part of the cache key."""
    with open_bytes(path) as stream:
        data = stream.read(_HEAD_BYTES)
        if is_rasa_json(data) or not _CANDIDATE.match(data.replace(b"\0", b"")):
            return is_rasa_json(data)
        data += stream.read(MAX_CHARACTERS)
    return holds_schema(data)


def holds_schema(data: bytes) -> bool:
    """Returns whether `data` is one whole JSON document with a schema, tool definitions or another format's bot."""
    value = parse_json(data)
    return bool(name_unsupported_format(value)) or is_schema_value(value)


def is_schema_value(value: Any) -> bool:
    """Returns whether Python data is a schema or tool definitions, as opposed to conversations."""
    if isinstance(value, dict):
        if value.keys() - {"language"} and value.keys() <= set(TOP_KEYS):
            return True
        # A request or a log entry that lists its tools is a conversation.
        if value.keys() & {"messages", "contents", "input", "conversations"}:
            return False
    return any(map(is_tool_definition, find_tool_list(value) or ()))


def parse_json(data: bytes | str) -> Any:
    """Returns the JSON document in `data`, or None if it is not one."""
    with suppress(ValueError):
        return orjson.loads(data if isinstance(data, str) else data.decode(json.detect_encoding(data)))
    return None


def name_unsupported_format(value: Any) -> str | None:
    """Returns the name of the unsupported bot format of the JSON document `value`, if it has one."""
    if not isinstance(value, dict) or "messages" in value:
        return None
    paths = {*value, *(f"{key}.{inner}" for key, item in value.items() if isinstance(item, dict) for inner in item)}
    if name := next((name for keys, name in _UNSUPPORTED_FORMATS.items() if paths.issuperset(keys)), None):
        return name
    intents = value.get("intents")
    if isinstance(intents, dict):
        has_utterances = any(isinstance(intent, dict) and "utterances" in intent for intent in intents.values())
        return "a Snips dataset" if has_utterances and "entities" in value else None
    records = [intent for intent in intents if isinstance(intent, dict)] if isinstance(intents, list) else []
    has_examples = any(len(record) > 1 and list in map(type, record.values()) for record in records)
    return "a bot in an unknown format" if has_examples else None


def make_unsupported_error(path: Path, format_name: str) -> InputError:
    return InputError(f"{path} is {format_name}, which is unsupported; give {SUPPORTED_FORMATS}")
