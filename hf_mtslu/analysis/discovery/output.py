"""The output directory, and the schema file in it."""

import json
import re
from collections.abc import Sequence
from hashlib import file_digest
from pathlib import Path

import yaml

from ...remote_code.errors import InputError
from ...saving import replace_atomically
from .descriptions import DiscoveredIntent

SCHEMA_FILE, LABELLED_FILE, REPORT_FILE = "schema.yml", "labelled.jsonl", "report.html"
_CHECKSUM_FILE = ".checksums.json"
_HEADER = """\
# What people want, as `mtslu discover` found it. Edit it freely:
#   rename an intent by changing its name,
#   merge two by moving the examples of one under the other,
#   delete one by deleting its lines.
# Then `mtslu train schema.yml` learns from these examples, and
# `mtslu train schema.yml labelled.jsonl` from all the logs, with your edits.
# `mtslu analyze schema.yml labelled.jsonl` reports on the logs, with your edits.
"""
# Text that would be read as the markup of a slot, such as a link in Markdown.
_MARKUP = re.compile(r"\](?=[({\[])")


def prepare_directory(directory: Path, overwrite: bool) -> None:
    """Creates `directory`. Unless `overwrite` is set, raises `InputError` if it holds edited files."""
    if directory.exists() and not directory.is_dir():
        raise InputError(
            f"{directory} is a file; name a directory for {SCHEMA_FILE}, {LABELLED_FILE} and {REPORT_FILE}"
        )
    directory.mkdir(parents=True, exist_ok=True)
    recorded = (
        (directory / _CHECKSUM_FILE).read_text(errors="replace") if (directory / _CHECKSUM_FILE).is_file() else ""
    )
    for name, checksum in _compute_checksums(directory).items():
        if checksum not in recorded and not overwrite:
            raise InputError(
                f"{directory / name} has been edited, or was not written by discover; "
                "name another directory, or add --overwrite to replace it"
            )


def write_checksums(directory: Path) -> None:
    """Records the files' checksums, so that the next run can detect edits."""
    with replace_atomically(directory / _CHECKSUM_FILE) as temporary_path:
        temporary_path.write_text(json.dumps(_compute_checksums(directory)))


def _compute_checksums(directory: Path) -> dict[str, str]:
    checksums = {}
    for name in (SCHEMA_FILE, LABELLED_FILE):
        if (directory / name).is_file():
            with (directory / name).open("rb") as file:
                checksums[name] = file_digest(file, "sha256").hexdigest()
    return checksums


def format_schema(intents: Sequence[DiscoveredIntent]) -> str:
    lines = [_HEADER, "intents:" if intents else "intents: {}"]
    for intent in intents:
        lines += [
            f"  {_format_scalar(intent.name)}:",
            f"    # {intent.messages:,} messages: {', '.join(intent.keywords)}",
        ]
        lines += [f"    description: {_format_scalar(intent.description)}"] if intent.description else []
        lines += [f"    topic: {_format_scalar(intent.topic)}"] if intent.topic else []
        lines += [
            "    examples:",
            *(f"      - {_format_scalar(_MARKUP.sub('] ', text))}" for text in intent.examples),
            "",
        ]
    return "\n".join(lines).rstrip() + "\n"


def _format_scalar(text: str) -> str:
    return yaml.safe_dump([text], allow_unicode=True, width=1 << 30).removeprefix("- ").rstrip("\n")
