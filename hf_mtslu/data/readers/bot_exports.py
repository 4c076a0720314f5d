"""Opens the export of a bot platform, as a zip archive or a directory, within size limits."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...remote_code.errors import InputError
from ..read_context import wrap_parse_errors
from .json_documents import make_unsupported_error, name_unsupported_format, parse_json
from .yaml_text import Node, build_node

MAX_FILE_COUNT = 20_000
MAX_TOTAL_BYTES = 100 << 20
MAX_VALUE_COUNT = 2_000_000
DIALOGFLOW_ES, LEX_V2 = "a Dialogflow ES agent", "an Amazon Lex V2 bot"

# For each format, a pattern that matches the names of its files, one on each line. The first match decides.
_LAYOUTS = {
    "a Dialogflow CX agent": r"^((?:.*/)?)flows/[^/\n]+/[^/\n]+\.json$",
    DIALOGFLOW_ES: r"^((?:.*/)?)agent\.json$",
    LEX_V2: r"^((?:.*/)?)BotLocales/[^/\n]+/(?:BotLocale\.json|Intents/.*)$",
    "a Botpress bot": r"^((?:.*/)?)bot\.config\.json$",
    "a Wit.ai app": r"^((?:.*/)?)utterances/utterances-\d+\.json$",
}
# The paths that identify an unpacked export.
_DIRECTORY_MARKERS = ("agent.json", "BotLocales", "*/BotLocales", "bot.config.json", "utterances/utterances-1.json")


@dataclass
class ExportFiles:
    """The JSON files of an export. `names` are relative to `prefix`, with `/` as the separator."""

    path: Path
    names: set[str]
    read_bytes: Callable[[str], bytes]
    prefix: str = ""
    value_count: int = 0

    def list_names(self, pattern: str) -> list[str]:
        return sorted(filter(re.compile(pattern).fullmatch, self.names))

    def load(self, name: str) -> Node:
        """Parses the file `name`. A file that does not exist is an empty node."""
        location = f"{self.path}/{self.prefix}{name}"
        if name not in self.names:
            return Node("", location, 0)
        data = self.read_bytes(self.prefix + name)
        self.value_count += data.count(b",") + data.count(b"[") + data.count(b"{")
        if self.value_count > MAX_VALUE_COUNT:
            raise InputError(f"{self.path} is over the limit of {MAX_VALUE_COUNT:,} JSON values; export a smaller bot")
        if (value := parse_json(data)) is None:
            raise InputError(f"{location} is not valid JSON; export the bot again")
        return build_node(value, location)


@contextmanager
def open_export(path: Path) -> Iterator[tuple[str | None, ExportFiles]]:
    """Yields the name of the format, or None if it is not a bot, and the files of a zip archive or a directory."""
    import zipfile

    if path.is_dir():
        paths = list(islice((file for file in path.rglob("*.json") if file.is_file()), MAX_FILE_COUNT + 1))
        sizes = {file.relative_to(path).as_posix(): file.stat().st_size for file in paths}
        yield _identify_export(path, sizes, lambda name: (path / name).read_bytes())
        return
    with wrap_parse_errors(path, "a zip archive"):
        archive = zipfile.ZipFile(path)
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}

    def read_member(name: str) -> bytes:
        # `zipfile` bounds the output of one read only for these two methods.
        if members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path} uses a compression method other than deflate; unpack it, and give the directory")
        with wrap_parse_errors(path, "a zip archive"), archive.open(members[name]) as stream:
            return stream.read(members[name].file_size)

    with archive:
        yield _identify_export(path, {name: member.file_size for name, member in members.items()}, read_member)


def _identify_export(
    path: Path, sizes: dict[str, int], read_bytes: Callable[[str], bytes]
) -> tuple[str | None, ExportFiles]:
    names = sorted(name for name in sizes if name.endswith(".json") and not re.search(r"(^|/)(\.|__MACOSX/)", name))
    listing = "\n".join(names)
    layouts = ((name, match[1]) for name, layout in _LAYOUTS.items() if (match := re.search(layout, listing, re.M)))
    format_name, prefix = next(layouts, (None, ""))
    files = ExportFiles(
        path, {name.removeprefix(prefix) for name in names if name.startswith(prefix)}, read_bytes, prefix
    )
    is_too_large = len(sizes) > MAX_FILE_COUNT or sum(sizes[name] for name in names) > MAX_TOTAL_BYTES
    if format_name and is_too_large:
        raise InputError(
            f"{path} is over the limit of {MAX_FILE_COUNT:,} files or {MAX_TOTAL_BYTES >> 20} MiB of JSON; "
            "export a smaller bot"
        )
    if format_name == DIALOGFLOW_ES or (format_name is None and len(names) == 1 and not is_too_large):
        document = parse_json(read_bytes(f"{prefix}agent.json" if format_name else names[0]))
        format_name = name_unsupported_format(document) or format_name
    if format_name not in (None, DIALOGFLOW_ES, LEX_V2):
        raise make_unsupported_error(path, str(format_name))
    return format_name, files


def is_bot_export(path: Path) -> bool:
    """Returns whether a zip archive or a directory is a supported export, and raises if it is an unsupported one."""
    import zipfile

    if path.is_dir():
        children = [child for child in path.iterdir() if not child.name.startswith((".", "__MACOSX"))]
        root = children[0] if len(children) == 1 and children[0].is_dir() else path
        has_marker = any(any(directory.glob(marker)) for directory in (path, root) for marker in _DIRECTORY_MARKERS)
        # A directory of logs may have an `agent.json` too.
        is_lone_agent = (root / "agent.json").exists() and not any(
            (root / name).is_dir() for name in ("intents", "flows")
        )
        if not has_marker or is_lone_agent:
            return False
    elif not zipfile.is_zipfile(path):
        return False
    with open_export(path) as (format_name, _):
        return format_name is not None
