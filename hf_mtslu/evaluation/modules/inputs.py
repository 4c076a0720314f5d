"""Normalizes the inputs of a metric to conversations."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from typing import Any

from ...data.source import open_data
from ...remote_code.errors import InputError
from ...remote_code.messages import Conversation


def normalize_conversations(data: Any) -> Iterator[Conversation]:
    """Yields dicts with "messages" from `data`: a path, a dataset, one conversation or an iterable of them."""
    if isinstance(data, str | PathLike) or (isinstance(data, Mapping) and "messages" not in data):
        source = open_data(data)
        data = source.read(source.choose_split())
    if not isinstance(data, Iterable):
        raise InputError(f"expected a list of conversations, got {type(data).__name__}")
    items = iter([data] if isinstance(data, Mapping) else data)
    head = list(islice(items, 1))
    is_single_conversation = head and isinstance(head[0], Mapping) and "role" in head[0] and "messages" not in head[0]
    for number, item in enumerate([[*head, *items]] if is_single_conversation else chain(head, items), 1):
        conversation = item if isinstance(item, dict) else {"messages": item}
        if not isinstance(conversation.get("messages"), list | tuple):
            raise InputError(f'conversation {number:,} must be a list of messages, or a dict with one under "messages"')
        yield conversation
