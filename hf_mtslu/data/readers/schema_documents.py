"""Recognizes and reads the files that hold a schema and have no extension of their own: JSON files and bot exports."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...remote_code.domain_schema import DomainSchema
from ...remote_code.errors import InputError
from ..files import get_suffix
from ..read_context import ReadContext, Record
from . import dialogflow, lex, project
from .bot_exports import DIALOGFLOW_ES, is_bot_export, open_export
from .json_documents import holds_schema, is_rasa_json, is_schema_json


def is_schema_document(path: Path, head: bytes) -> bool:
    """Returns whether `read_schema_document` reads the file `path`, whose first bytes are `head`."""
    if get_suffix(path) == ".zip":
        return path.is_file() and is_bot_export(path)
    if not path.is_file():
        return is_rasa_json(head) or holds_schema(head)
    return is_schema_json(path) if get_suffix(path) in (".json", ".txt", "") else is_rasa_json(head)


def read_schema_document(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    """Yields the example lines of a JSON schema or a zipped export, and passes its declarations to `context`."""
    return read_bot_export(path, context) if get_suffix(path) == ".zip" else project.read(stream, path, context)


def read_bot_export(path: Path, context: ReadContext) -> Iterator[Record]:
    """Reads a zip archive or a directory for which `is_bot_export` is true."""
    schema = DomainSchema()
    with open_export(path) as (format_name, files):
        read_files = dialogflow.read_agent if format_name == DIALOGFLOW_ES else lex.read_bot
        records = list(read_files(files, schema, context.unused))
    if not schema.intents:
        raise InputError(f"{path} is {format_name} with no intents; export the whole bot")
    context.declare(schema)
    yield from records
