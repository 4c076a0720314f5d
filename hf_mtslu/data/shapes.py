"""Locates the messages in a record, and distinguishes conversations from table rows."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson

from ..remote_code.errors import InputError
from ..remote_code.messages import ROLE_NAMES, SYSTEM_ACTION_KEYS, Conversation
from .chat_payloads import extract_request, is_system_prompt_key, is_tool_item, to_messages
from .read_context import format_value, normalize_split_name
from .tables.header import COLUMNS, has_grouping_column, match_columns, normalize_name, parse_column_mapping

# The last two are used by ShareGPT files and Hub datasets.
MESSAGE_KEYS = ("messages", "conversations", "conversation")
# The keys of OpenAI's Responses API and of TRL datasets.
_REQUEST_RESPONSE_KEYS = (("input", "output"), ("prompt", "completion"))
_LIST_OF_OBJECTS = re.compile(r"""\s*(\[\s*)?\{\s*["']""")
_SERIALIZED_MESSAGES = re.compile(r"""\s*\[\s*\{[^{}]{0,300}["'](role|content|text|from|speaker|sender)["']\s*:""")
_MESSAGE_FIELD_KEYS = frozenset(["role", "type", "text", "content", "body", "parts"])
_MAX_DEPTH = 3
# A conversation may start with several events that have no text.
_SAMPLE_ITEM_COUNT = 20
_MAX_PYTHON_CHARACTERS = 1 << 22
_PAGINATION_KEYS = frozenset(
    [
        "next",
        "nextpage",
        "nextcursor",
        "cursor",
        "hasmore",
        "count",
        "total",
        "totalcount",
        "meta",
        "pages",
        "pagination",
    ]
)

# The lists in a record, by their path of keys.
type Lists = dict[tuple[str, ...], list[Any]]


def extract_conversation(record: dict[str, Any], columns: dict[str, str]) -> Conversation | None:
    """Returns `record` with its messages under "messages", or None if it has none. Messages are not modified."""
    if "messages" in record and not columns and not isinstance(record["messages"], str | dict):
        return record
    mapped_keys = [key for key, meaning in parse_column_mapping(columns).items() if meaning == "messages"]
    lists = dict(_find_lists(record, ()))
    if mapped_paths := [path for path in lists if normalize_name(".".join(path)) in mapped_keys]:
        return _move_to_messages(record, mapped_paths[0], lists[mapped_paths[0]], columns)
    for key in MESSAGE_KEYS:
        if (key,) in lists:
            return _move_to_messages(record, (key,), lists[key,], columns)
    return _extract_exchange(record, columns) or _infer_conversation(record, lists, columns)


def _extract_exchange(record: dict[str, Any], columns: dict[str, str]) -> Conversation | None:
    """Converts a record that holds a chat API's request, its response or both."""
    if conversation := extract_request(record):
        return _move_to_messages(conversation, ("messages",), conversation["messages"], columns)
    for request_key, response_key in _REQUEST_RESPONSE_KEYS:
        request, response = record.get(request_key), record.get(response_key)
        is_tool_call = isinstance(response, list) and any(map(is_tool_item, response))
        if is_tool_call or _are_messages(request, columns) or _are_messages(response, columns):
            messages = [*to_messages(request, "user"), *to_messages(response, "assistant")]
            return _move_to_messages(_remove_path(record, (response_key,)), (request_key,), messages, columns)
    return None


def _infer_conversation(record: dict[str, Any], lists: Lists, columns: dict[str, str]) -> Conversation | None:
    """Selects the list that holds the messages: one with speakers if possible, and otherwise the longest."""
    matches = match_columns(record, columns)
    if "content" in matches and "role" in matches:
        return record if "messages" in record and not columns else None
    # In a record that has text itself, a list without speakers holds attachments or buttons.
    is_row = "content" in matches and (list(record)[matches["content"][0][1]],) not in lists
    candidate_paths = [path for path, items in lists.items() if _are_messages(items, columns, with_speakers=is_row)]
    if candidate_paths:
        path = max(
            candidate_paths,
            key=lambda path: (_are_messages(lists[path], columns, with_speakers=True), len(lists[path])),
        )
        return _move_to_messages(record, path, lists[path], columns)
    for key, cell in record.items():
        if (
            isinstance(cell, str)
            and _SERIALIZED_MESSAGES.match(cell)
            and (str(key),) not in lists
            and not is_system_prompt_key(key)
        ):
            raise InputError(
                f"{format_value(key)} holds messages that are not valid JSON; "
                "a spreadsheet cuts a cell at 32,767 characters"
            )
    return record if "messages" in record and "content" not in matches else None


def has_messages(record: dict[str, Any], columns: dict[str, str]) -> bool:
    try:
        return extract_conversation(record, columns) is not None
    except InputError:
        return True


def is_message(record: object) -> bool:
    """Returns whether `record` is a single message with a speaker."""
    if not isinstance(record, dict) or "messages" in record or has_messages(record, {}):
        return False
    return "role" in record or "from" in record or _are_messages([record], {}, with_speakers=True)


def unwrap_records(record: object, columns: dict[str, str]) -> list[Any]:
    """Returns the conversations or rows of an envelope such as `{"data": [...], "next": null}`, or an empty list."""
    return [item for items in find_record_lists(record, columns).values() for item in items]


def find_record_lists(record: object, columns: dict[str, str]) -> Lists:
    """Returns the lists of an envelope that hold conversations, or else the first that holds table rows."""
    if not isinstance(record, dict) or _extract_exchange(record, columns):
        return {}
    lists = {path: items for path, items in _find_lists(record, ()) if items}
    conversation_lists = {path: items for path, items in lists.items() if _are_conversations(items, path, columns)}
    is_page = not _PAGINATION_KEYS.isdisjoint(map(normalize_name, record)) and not match_columns(record, columns)
    row_lists = {path: items for path, items in lists.items() if _are_rows(items, path, is_page, columns)}
    has_splits = any(normalize_split_name(path[-1]) for path in row_lists)
    return conversation_lists or (row_lists if has_splits else dict(islice(row_lists.items(), 1)))


def find_split_lists(record: object) -> Lists:
    """Returns the non-empty lists of records that are named after a split."""
    if not isinstance(record, dict) or "messages" in record:
        return {}
    lists = _find_lists(record, ())
    return {
        path: items
        for path, items in lists
        if normalize_split_name(path[-1]) and items and isinstance(items[0], dict | list)
    }


def _are_conversations(items: list[Any], path: tuple[str, ...], columns: dict[str, str]) -> bool:
    if isinstance(items[0], list):
        return bool(normalize_split_name(path[-1])) and _are_messages(items[0], columns, with_speakers=True)
    has_nested_messages = isinstance(items[0], dict) and has_messages(items[0], columns)
    return has_nested_messages and not _are_messages(items, columns, with_speakers=True)


def _are_rows(items: list[Any], path: tuple[str, ...], is_page: bool, columns: dict[str, str]) -> bool:
    """Returns whether `items` are messages of several conversations."""
    if not (isinstance(items[0], dict) and _are_messages(items, columns)):
        return False
    if normalize_split_name(path[-1]):
        return True
    # In an API page without speakers, a bare `id` identifies a ticket or a post.
    if not has_grouping_column(items[0], columns) and not (
        is_page and not _are_messages(items, columns, with_speakers=True)
    ):
        return False
    id_keys = [list(items[0])[index] for _, index in match_columns(items[0], columns).get("conversation", [])[:1]]
    return any(isinstance(item, dict) and item.get(key) != items[0][key] for key in id_keys for item in items)


def flatten_row(row: dict[str, Any], columns: dict[str, str], depth: int = 0) -> dict[str, Any]:
    """Flattens `{"author": {"role": ...}}` to `author.role` for objects that may hold the text or the speaker."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict) and value and depth < _MAX_DEPTH and _should_flatten(str(key), value, columns):
            flat |= flatten_row(
                {f"{key}.{name}": nested_value for name, nested_value in value.items()}, columns, depth + 1
            )
        else:
            flat[str(key)] = value
    return flat


def _should_flatten(key: str, value: dict[str, Any], columns: dict[str, str]) -> bool:
    meanings = match_columns([key], columns).keys()
    if meanings & {"role", "content"} or any(
        normalize_name(name).startswith(normalize_name(key)) for name in columns if "." in name
    ):
        return True
    # A slot may be called "type" or "text".
    is_keyed_by_slot = key == "state_sources" or not meanings.isdisjoint((*COLUMNS, *SYSTEM_ACTION_KEYS))
    return not (is_keyed_by_slot or is_system_prompt_key(key) or _MESSAGE_FIELD_KEYS.isdisjoint(value))


def _find_lists(record: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, value in record.items():
        if is_system_prompt_key(key):
            continue
        value = _parse_serialized_cell(value) if isinstance(value, str) and _LIST_OF_OBJECTS.match(value) else value
        if isinstance(value, list | tuple):
            yield (*path, str(key)), list(value)
        elif isinstance(value, dict) and len(path) < _MAX_DEPTH:
            yield from _find_lists(value, (*path, str(key)))
        elif value == "[]":
            yield (*path, str(key)), []


def _parse_serialized_cell(cell: str) -> object:
    """Parses a cell that holds JSON, or the Python literal that pandas writes for a list. Returns None on failure."""
    try:
        value = orjson.loads(cell)
    except orjson.JSONDecodeError:
        value = None
    try:
        if value is None and len(cell) < _MAX_PYTHON_CHARACTERS:
            with warnings.catch_warnings(action="ignore"):
                # NumPy omits the commas between array items.
                value = ast.literal_eval(cell.strip().replace("}\n {", "}, {"))
        return orjson.loads(orjson.dumps([[value]]))[0][0]
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        return None


def _are_messages(items: object, columns: dict[str, str], *, with_speakers: bool = False) -> bool:
    for item in islice(items, _SAMPLE_ITEM_COUNT) if isinstance(items, list) else ():
        row = flatten_row(item, columns) if isinstance(item, dict) else {}
        meanings = match_columns(row, columns).keys()
        has_speaker = bool(meanings & {"role", "reply", "is_user", "is_assistant"}) or any(
            isinstance(value, str) and value[:20].lower() in ROLE_NAMES for value in row.values()
        )
        has_text = "content" in meanings or ("role" in meanings and ("parts" in row or "value" in row))
        if has_text and (has_speaker or not with_speakers):
            return True
    return False


def _move_to_messages(
    record: dict[str, Any], path: tuple[str, ...], messages: list[Any], columns: dict[str, str]
) -> Conversation:
    metadata = _remove_path(record, path)
    id_columns = match_columns(metadata, columns).get("conversation", [])
    conversation_id = list(metadata.values())[id_columns[0][1]] if id_columns else None
    if isinstance(conversation_id, float) and conversation_id.is_integer():  # pandas converts integers to floats
        conversation_id = int(conversation_id)
    id_field = (
        {"id": conversation_id}
        if isinstance(conversation_id, str | int) and ("id" not in metadata or not id_columns[0][0])
        else {}
    )
    return {**id_field, **metadata, **id_field, "messages": messages}


def _remove_path(record: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    child = record.get(path[0])
    pruned_child = _remove_path(child, path[1:]) if path[1:] and isinstance(child, dict) else {}
    return {
        key: pruned_child if key == path[0] else value
        for key, value in record.items()
        if key != path[0] or pruned_child
    }
