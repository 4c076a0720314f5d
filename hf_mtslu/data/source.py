"""`open_data`: opens any supported DATA as splits of validated conversations."""

import codecs
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..remote_code.domain_schema import DomainSchema
from ..remote_code.errors import InputError
from ..remote_code.messages import ROLE_NAMES, Conversation
from .conversations import validate_conversation
from .locating import locate_data
from .memory import open_in_memory
from .read_context import SPLITS, Origin, ReadContext, Reader, Record, format_value, normalize_split_name
from .readers.json_documents import is_schema_value
from .readers.project import read_mapping
from .readers.tool_definitions import convert_tools, find_tool_list

logger = logging.getLogger(__name__)


class RecordError(InputError):
    """One record is invalid, and the records after it can still be read."""


@dataclass
class Source(Origin):
    """Splits of conversations that are read lazily.

    Attributes:
        declarations: The schema that the data declares. It is filled when the train split is read.
        unused: For each split that was read, the counts of what had no counterpart in a conversation.
    """

    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    declarations: DomainSchema = field(default_factory=DomainSchema, repr=False)
    unused: dict[str, Counter[str]] = field(default_factory=dict, repr=False)

    @property
    def splits(self) -> list[str]:
        return [split for split in SPLITS if split in self.readers]

    @property
    def lookups(self) -> dict[str, list[str]]:
        """The known values of each slot that has a lookup table."""
        return {name: slot.lookups for name, slot in self.declarations.slots.items() if slot.lookups}

    def choose_split(self, split: str | None = None) -> str:
        """Returns the canonical name of `split`. The default is test, or else validation, or else train."""
        chosen = self._resolve_split(split) if split else self.splits[-1]
        if self.splits != ["train"]:
            logger.info("Reading the %s split of %s.", chosen, self.name)
        return chosen

    def read(
        self, split: str, *, labels: bool = True, on_invalid: Callable[[InputError], object] | None = None
    ) -> Iterator[Conversation]:
        """Yields the conversations of `split`. An invalid record raises, or is passed to `on_invalid` and skipped."""
        split = self._resolve_split(split)
        context = ReadContext(self.encoding, self.columns, self.roles, labels)
        if split == "train":
            context.declare = self._merge_declarations
        self.unused[split] = context.unused
        for location, record in self.readers[split](context):
            try:
                if isinstance(record, InputError):
                    raise record
                conversation = validate_conversation(record, context)
            except InputError as error:
                if isinstance(record, dict) and record.get("id") is not None:
                    location = f"{location}, conversation {format_value(record['id'])}"
                record_error = RecordError(f"{location}: {error}")
                if on_invalid is None:
                    raise record_error from None
                on_invalid(record_error)
            else:
                yield conversation

    def _merge_declarations(self, declarations: DomainSchema) -> None:
        self.declarations = self.declarations.merged(declarations)

    def _resolve_split(self, split: str) -> str:
        split = normalize_split_name(split) or split
        if split not in self.readers:
            raise InputError(f"{self.name} has no {format_value(split)} split; it has {', '.join(self.splits)}")
        return split


def open_data(
    data: Any,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
) -> Source:
    """Opens a file, a directory, `-`, a corpus name, a Hub dataset, or conversations, tools or a schema in memory.

    `encoding` names the text encoding of files. `columns` maps a table's headers, or the keys of nested messages, to
    ours, as in `{"Said": "content"}`. `roles` maps speakers to ours, as in `{"Patient": "user"}`, where `"*"` stands
    for all the others.
    """
    source = data if isinstance(data, Source) else Source(**vars(_find_origin(data)))
    if not (encoding or columns or roles):
        return source
    return replace(
        source,
        encoding=_normalize_encoding(encoding) if encoding else source.encoding,
        columns={**source.columns, **(columns or {})},
        roles={**source.roles, **_normalize_roles(roles or {})},
    )


def _find_origin(data: Any) -> Origin:
    if isinstance(data, Origin):
        return data
    if isinstance(data, str | os.PathLike):
        return locate_data(os.fspath(data))
    return (
        Origin("a schema in memory", {"train": create_schema_reader(data)})
        if is_schema_value(data)
        else open_in_memory(data)
    )


def create_schema_reader(source: Any) -> Reader:
    """Returns a reader of tool definitions, or of a dict in the form of a schema file."""
    tools = find_tool_list(source)
    if tools is None and isinstance(source, Mapping):
        return partial(read_mapping, source)
    if tools is None and not isinstance(source, list | tuple):
        raise InputError(f"expected a path, a dict or a list of tools as the schema, got {type(source).__name__}")
    schema = convert_tools(list(source) if tools is None else tools, "the tool list", DomainSchema())

    def read_tools(context: ReadContext) -> Iterator[Record]:
        context.declare(schema)
        return iter(())

    return read_tools


def _normalize_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError, ValueError:
        raise InputError(f"the encoding {format_value(encoding)} is unknown; try utf-8, cp1252 or utf-16") from None
    return codecs.lookup(encoding).name


def _normalize_roles(roles: Mapping[str, str]) -> dict[str, str]:
    normalized = {}
    for speaker, role in roles.items():
        if str(role).lower() not in ROLE_NAMES:
            raise InputError(
                f"{format_value(speaker)} is mapped to {format_value(role)}, which is not user, "
                "assistant, system or tool; "
                "the file's name comes first, as in --role Patient=user"
            )
        normalized[str(speaker).strip().lower()] = ROLE_NAMES[role.lower()]
    return normalized
