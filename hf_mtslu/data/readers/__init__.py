"""Selects the reader for a file. Readers import their third-party libraries lazily."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ..exports import flush_exports, slack
from ..files import get_base_name, get_suffix, open_bytes
from ..read_context import ReadContext, Reader, Record
from ..tables.header import match_columns
from ..tables.layout import NoContentColumnError
from . import captions, delimited, iob, json_text, parquet, project, spreadsheet, whatsapp
from .schema_documents import is_schema_document, read_schema_document

logger = logging.getLogger(__name__)

type Format = Callable[[Any, Path, ReadContext], Iterator[Record]]

READERS_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], json_text.read),
    **dict.fromkeys(project.YAML_SUFFIXES, project.read),
    **dict.fromkeys([".csv", ".tsv", ".tab"], delimited.read),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], spreadsheet.read),
    ".parquet": parquet.read,
    **dict.fromkeys([".iob", ".iob2", ".bio", ".conll"], iob.read),
    **dict.fromkeys([".vtt", ".srt"], captions.read),
}
_MAGIC: dict[bytes, Format] = {
    b"PK\x03\x04": spreadsheet.read,
    b"\xd0\xcf\x11\xe0": spreadsheet.read,
    b"PAR1": parquet.read,
}
_TAGGED_WORDS = rb"\W{0,3}(?:#[^\n]*+\n)*(?:(?:\S++[ \t])+(?:O|[BI]-\S++)(?>\s*\n)){2}"
_TEXT_SIGNATURES: dict[bytes, Format] = {
    # Excludes chat lines such as "[12:00] Ann: hello".
    rb"""\W{0,3}\s*(\{|\[\s*([\[\]{"']|$))""": json_text.read,
    rb"\W{0,3}BOS\s": iob.read,
    _TAGGED_WORDS: iob.read,
    rb"\W{0,3}(WEBVTT|\d+\s+[\d:,]+ +--> )": captions.read,
    rb"(?s)(\W{0,3}|.*\n)(nlu|stories|intents|slots|topics):\s": project.read,
}
# Unsupported formats. Some programs save them with the extension of a table.
_UNSUPPORTED_SIGNATURES = {
    rb"%PDF-": "a PDF file",
    rb"SQLite format 3": "an SQLite database",
    rb"ARROW1|\xff\xff\xff\xff": "an Arrow file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\{\\rtf": "an RTF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"(?s)RIFF.{4}WAVE|ID3[\x02-\x04]|OggS\0|fLaC|\0\0\0.ftyp": "a recording",
    rb"(?s)BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|.{257}ustar": "an archive",
    rb"(?i)\W{0,3}\s*<(\?xml|!doctype|html|table)": "HTML or XML",
    rb"version https://git-lfs": "a Git LFS pointer, without its data",
}
_SUPPORTED_FORMATS = "JSON Lines, JSON, CSV, TSV, XLSX, ODS, Parquet, YAML, WebVTT, SRT, WhatsApp text and IOB tags"
_HEAD_BYTES = 4096


def create_file_readers(path: Path) -> dict[str, Reader]:
    """Returns a reader for each split of one file. JSON documents and workbooks may hold several."""
    readers: dict[str, Format] = {}
    if get_suffix(path) == ".json":
        readers = {split: partial(json_text.read_split, split=split) for split in json_text.find_splits(path)}
    elif get_suffix(path) in (".xlsx", ".xlsm"):
        splits = spreadsheet.find_splits(path)
        readers = {split: partial(spreadsheet.read, split=split, default_split=splits[0]) for split in splits}
    return {split: partial(_read_split, path, read) for split, read in readers.items()} or {
        "train": partial(read_files, [path])
    }


def find_export_files(directory: Path) -> list[Path]:
    """Returns the files of a Slack workspace export, or of a directory that holds only WhatsApp exports."""
    files = sorted(path for path in directory.iterdir() if path.is_file())
    if any(get_suffix(path) in READERS_BY_SUFFIX for path in files):
        return slack.find_export_files(directory)
    text_files = [path for path in files if get_suffix(path) == ".txt"]
    return text_files if any(whatsapp.matches(_read_head(path)) for path in text_files) else []


def read_files(paths: Sequence[Path], read_context: ReadContext, context: Sequence[Path] = ()) -> Iterator[Record]:
    """Yields the records of `paths`. The declarations in the YAML files of `context` apply to them."""
    project_files = list(filter(project.is_project_file, paths)) if len(paths) > 1 or context else []
    if project_files:
        yield from project.read_project_files(project_files, read_context, context)
    log_files: list[Path] = []
    record_count = 0
    for path in paths:
        if path.name == "seq.in":
            yield from iob.read_seq(path, read_context)
        elif path not in project_files:
            records = _read_file(path, read_context, log_files)
            for record in _name_after_file(records, path) if len(paths) > 1 else records:
                record_count += 1
                yield record
    for record in flush_exports(read_context):
        record_count += 1
        yield record
    if log_files and not project_files:
        _check_message_count(log_files, record_count, read_context)


def _check_message_count(paths: list[Path], record_count: int, read_context: ReadContext) -> None:
    """Raises if the files had no record, or only valid conversations without messages."""
    if read_context.message_count or record_count != read_context.conversation_count:
        return
    name = paths[0] if len(paths) == 1 else paths[0].parent
    skipped = ", ".join(f"{description}: {count:,}" for description, count in read_context.unused.items() if count)
    raise InputError(
        f"{name} has no messages{f' (skipped {skipped})' if skipped else ''}; "
        "check that the export includes their text, or name its key with --column NAME=content"
    )


def _read_split(path: Path, read: Format, read_context: ReadContext) -> Iterator[Record]:
    with open_bytes(path) as stream:
        yield from read(stream, path, read_context)
    yield from flush_exports(read_context)


def _read_head(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(_HEAD_BYTES)


def _read_file(path: Path, read_context: ReadContext, log_files: list[Path]) -> Iterator[Record]:
    """Yields the file's records, and appends `path` to `log_files` unless it is a schema."""
    with open_bytes(path) as stream:
        if not (head := stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]):
            logger.warning("%s is empty.", path)
            log_files.append(path)
            return
        read = _detect_format(path, head)
        if read not in (project.read, read_schema_document):
            log_files.append(path)
        yield from read(stream, path, read_context)


def _name_after_file(records: Iterator[Record], path: Path) -> Iterator[Record]:
    """Gives the only conversation of a JSON file the file's name as its id, unless it has one."""
    first_records = list(islice(records, 2 if get_suffix(path) == ".json" else 0))
    if len(first_records) == 1:
        location, record = first_records[0]
        record = {"messages": record} if isinstance(record, list) else record
        if isinstance(record, dict) and "conversation" not in match_columns(record, {}):
            first_records = [(location, {"id": path.name[: len(get_base_name(path).stem)], **record})]
    return chain(first_records, records)


def _detect_format(path: Path, head: bytes) -> Format:
    """Selects a reader by signature or extension. Standard input and `.txt` files have only the signature."""
    if is_schema_document(path, head):
        return read_schema_document
    if get_suffix(path) == ".zip":
        raise InputError(
            f"{path} is a zip archive, but no ConvLab corpus or bot export; unpack it, and give the directory or a file"
        )
    if get_suffix(path) in (".doc", ".docx", ".odt", ".pptx", ".msg", ".numbers", ".xlsb"):
        raise _make_unsupported_error(path, f"a {get_suffix(path)} document")
    for signature, description in _UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, head):
            raise _make_unsupported_error(path, description)
    if get_suffix(path) == ".tsv" and re.match(_TAGGED_WORDS, head):
        return iob.read
    if get_suffix(path) not in READERS_BY_SUFFIX and whatsapp.matches(head.replace(b"\0", b"")):
        return whatsapp.read
    reader = _MAGIC.get(head[:4]) or READERS_BY_SUFFIX.get(get_suffix(path))
    if reader:
        return reader
    head = head.replace(b"\0", b"")
    return next((read for signature, read in _TEXT_SIGNATURES.items() if re.match(signature, head)), _read_unknown)


def _read_unknown(stream: Any, path: Path, read_context: ReadContext) -> Iterator[Record]:
    """Reads a file of unknown format as a table, if it has a header."""
    try:
        yield from delimited.read(stream, path, read_context)
    except NoContentColumnError:
        raise InputError(
            f"{path} is in none of the formats that are read: {_SUPPORTED_FORMATS}. "
            "If it is a table, name the column that holds the text with --column NAME=content"
        ) from None


def _make_unsupported_error(path: Path, description: str) -> InputError:
    return InputError(f"{path} is {description}, which is not read; the formats are {_SUPPORTED_FORMATS}")
