"""Loads a `DomainSchema` and its example lines from any schema source, with no training dependency."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ..remote_code.domain_schema import DomainSchema
from ..remote_code.errors import InputError
from .annotations import AnnotatedConversation, Conversations
from .directories import list_project_files
from .files import get_suffix, open_bytes
from .read_context import ReadContext, Record
from .readers import project
from .readers.bot_exports import is_bot_export
from .readers.json_documents import SUPPORTED_FORMATS
from .readers.schema_documents import read_bot_export
from .source import Source, create_schema_reader

_SCHEMA_SUFFIXES = (*project.YAML_SUFFIXES, ".json", ".zip")


def is_schema_source(path: str | os.PathLike[str]) -> bool:
    """Returns whether `path` is a local schema, as opposed to a checkpoint directory or a Hub id."""
    path = _expand_path(path)
    if not path.is_dir():
        return path.is_file() or get_suffix(path) in _SCHEMA_SUFFIXES
    return not (path / "config.json").exists() and (is_bot_export(path) or bool(list_project_files(path)))


def load_schema(source: Any) -> tuple[DomainSchema, Conversations]:
    """Returns the declarations of `source`, and its example lines as conversations of one message.

    Args:
        source: A path, a dict in the form of a schema file, or tools: a list of JSON definitions, typed functions or
            Pydantic models, one of those, or a request with the key `tools`.

    Raises:
        InputError: If `source` is malformed or declares nothing.
    """
    if isinstance(source, DomainSchema):
        return source, []
    is_path = isinstance(source, str | os.PathLike)
    name = os.fspath(source) if is_path else "the schema"
    data = Source(
        name, {"train": partial(_read_path, _expand_path(source)) if is_path else create_schema_reader(source)}
    )
    examples = [AnnotatedConversation.from_dict(item) for item in data.read("train") if len(item["messages"]) == 1]
    schema = data.declarations
    if not (schema.intents or schema.slots or schema.topics):
        raise InputError(f"{name} declares no intent, slot or topic; give {SUPPORTED_FORMATS}")
    return schema, examples


def _expand_path(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser() if os.fspath(path).startswith("~/") else Path(path)


def _read_path(path: Path, context: ReadContext) -> Iterator[Record]:
    if is_bot_export(path):
        yield from read_bot_export(path, context)
    elif path.is_dir():
        yield from project.read_project_files(list_project_files(path), context)
    else:
        with open_bytes(path) as stream:
            if get_suffix(path) in (".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".zip"):
                raise InputError(f"{path} is not a schema; give {SUPPORTED_FORMATS}")
            yield from project.read(stream, path, context)
