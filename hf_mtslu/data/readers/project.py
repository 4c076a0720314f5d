"""Reads the files that form one project: schema files, tool definitions, and Rasa's data, domain and configuration."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import orjson

from ...remote_code.domain_schema import DomainSchema
from ...remote_code.errors import InputError
from ..files import decode_text, get_suffix, open_text, read_all
from ..read_context import ReadContext, Record, format_suggestion
from .examples import quote_examples
from .json_documents import (
    SUPPORTED_FORMATS,
    is_schema_json,
    make_unsupported_error,
    name_unsupported_format,
)
from .rasa import JSON_KEY, RasaDataReader
from .rasa_domain import read_domain
from .schema_file import TOP_KEYS, SchemaFileReader
from .slot_specs import SLOT_KEYS, TYPE_NAMES
from .tool_definitions import convert_tools, find_tool_list
from .yaml_text import Node, build_node, parse_documents

logger = logging.getLogger(__name__)

YAML_SUFFIXES = (".yml", ".yaml")
_TRAINING_KEYS = ("nlu", "stories", "rules", "flows", JSON_KEY)
_DOMAIN_KEYS = ("version", "entities", "responses", "forms", "actions", "session_config")
_CONFIG_KEYS = ("pipeline", "policies", "recipe", "assistant_id")
_RASA_SLOT_KEYS = ("mappings", "influence_conversation", "initial_value", "auto_fill")
_RASA_INTENT_KEYS = ("use_entities", "ignore_entities")
# The keys and types that a slot can have in a schema file and not in a Rasa domain.
_SCHEMA_SLOT_KEYS = [key for key in SLOT_KEYS if key not in ("type", "description")]
_SCHEMA_TYPES = [name for name in TYPE_NAMES if name != "text"]


@dataclass
class _Project:
    """Parsed files. `tool_files` maps the name of each file of tool definitions to its tools."""

    documents: list[Node] = field(default_factory=list)
    tool_files: dict[str, list[Any]] = field(default_factory=dict)

    def add_file(self, text: str, path: Path) -> Self:
        try:
            value = None if get_suffix(path) in YAML_SUFFIXES else orjson.loads(text)
        except orjson.JSONDecodeError as error:
            if get_suffix(path) == ".json":
                raise InputError(f"{path}, line {error.lineno}: it is not valid JSON ({error.msg})") from None
            value = None
        if format_name := name_unsupported_format(value):
            raise make_unsupported_error(path, format_name)
        if (tools := find_tool_list(value)) is not None:
            self.tool_files[str(path)] = tools
            return self
        # JSON is YAML, except that it may be indented with tabs.
        text = text.replace("\t", " ") if value else quote_examples(text)
        self.documents += [document for document in parse_documents(text, path) if isinstance(document.value, dict)]
        return self


def is_project_file(path: Path) -> bool:
    """Returns whether `path` is read together with the other files of a project."""
    return path.is_file() and is_schema_json(path) if get_suffix(path) == ".json" else get_suffix(path) in YAML_SUFFIXES


def read(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    """Reads a project that consists of one file."""
    project = _Project().add_file(decode_text(read_all(stream, path), path, context.encoding).read(), path)
    if not (project.tool_files or any(_classify_documents(project.documents))):
        raise InputError(
            f'{path} has no "intents", "slots" or "topics" as a schema has, and no "nlu" as Rasa data has; '
            f"give conversations, or {SUPPORTED_FORMATS}"
        )
    return _read_project(project, _Project(), context)


def read_project_files(
    paths: Sequence[Path], context: ReadContext, schema_paths: Sequence[Path] = ()
) -> Iterator[Record]:
    """Reads the examples of `paths`, under the declarations of both `paths` and `schema_paths`."""
    project, base = _Project(), _Project()
    for target, files in ((project, paths), (base, schema_paths)):
        for path in files:
            target.add_file(open_text(path, context.encoding).read(), path)
    recognized = {id(document) for documents in _classify_documents(project.documents) for document in documents}
    if skipped := [Path(document.path).name for document in project.documents if id(document) not in recognized]:
        logger.warning("Neither a schema nor Rasa data, and not read: %s.", ", ".join(skipped))
    return _read_project(project, base, context)


def read_mapping(mapping: Any, context: ReadContext) -> Iterator[Record]:
    """Reads Python data in the form of a schema file."""
    document = build_node(mapping, "the schema")
    if not _is_rasa(document):
        document.as_mapping(TOP_KEYS)
    return _read_project(_Project([document]), _Project(), context)


def _read_project(project: _Project, base: _Project, context: ReadContext) -> Iterator[Record]:
    if base.documents:
        # What goes unused in `base` belongs to another split.
        _interpret_project(base, base_unused := Counter[str]())
        context.unused.subtract(base_unused)
    merged = _Project([*base.documents, *project.documents], base.tool_files | project.tool_files)
    records, schema = _interpret_project(merged, context.unused)
    context.declare(schema)
    document_ids = set(map(id, project.documents))
    yield from (record for document, record in records if id(document) in document_ids)


def _interpret_project(project: _Project, unused: Counter[str]) -> tuple[list[tuple[Node, Record]], DomainSchema]:
    schema_documents, rasa_documents = _classify_documents(project.documents)
    for document in schema_documents:
        has_rasa_keys = any(key in document for key in (*_TRAINING_KEYS, "version"))
        document.as_mapping([*TOP_KEYS, *_TRAINING_KEYS, "version"] if has_rasa_keys else TOP_KEYS)
    schema_ids = set(map(id, schema_documents))
    domain = read_domain([document for document in rasa_documents if id(document) not in schema_ids], unused)
    rasa_reader = RasaDataReader(rasa_documents, domain, unused)
    for name, tools in project.tool_files.items():
        convert_tools(tools, name, rasa_reader.schema)
    schema_reader = SchemaFileReader(schema_documents, rasa_reader.schema, unused)
    return rasa_reader.records + schema_reader.records, schema_reader.schema


def _classify_documents(documents: list[Node]) -> tuple[list[Node], list[Node]]:
    """Returns the schema documents and the Rasa documents. A schema with Rasa's `nlu` section is in both lists."""
    has_rasa = any(map(_is_rasa, documents))
    schema_documents, rasa_documents = [], []
    for document in documents:
        # A part of a split domain may have only `intents` or `slots`, so its path identifies it.
        path = Path(document.path)
        is_domain_path = path.stem.startswith("domain") or "domain" in path.parts[-4:-1]
        is_rasa = _is_rasa(document) or (has_rasa and is_domain_path and not _has_schema_syntax(document))
        rasa_documents += [document] * is_rasa
        schema_documents += [document] * (_has_schema_syntax(document) if is_rasa else _has_schema_keys(document))
    return schema_documents, rasa_documents


def _is_rasa(document: Node) -> bool:
    if any(key in document for key in (*_TRAINING_KEYS, *_DOMAIN_KEYS, *_CONFIG_KEYS)):
        return True
    intents = document["intents"].value
    listed = [item.value for item in intents if isinstance(item.value, dict)] if isinstance(intents, list) else []
    return any(key in slot for slot in _list_slots(document) for key in _RASA_SLOT_KEYS) or any(
        key in intent for item in listed for intent in item.values() for key in _RASA_INTENT_KEYS
    )


def _has_schema_keys(document: Node) -> bool:
    keys = list(document.as_mapping())
    return keys == ["language"] or any(format_suggestion(key, ("intents", "slots", "topics")) for key in keys)


def _has_schema_syntax(document: Node) -> bool:
    """Returns whether `intents`, `slots` or `topics` has a form that is not valid in a Rasa domain."""
    if "topics" in document or (isinstance(document["intents"].value, dict) and document["intents"]):
        return True
    return any(
        any(key in slot for key in _SCHEMA_SLOT_KEYS) or slot.unwrap("type").value in _SCHEMA_TYPES
        for slot in _list_slots(document)
    )


def _list_slots(document: Node) -> list[Node]:
    slots = document["slots"].value
    return list(slots.values()) if isinstance(slots, dict) else []
