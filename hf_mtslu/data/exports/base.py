"""The interface of a product's export format, and helpers that the formats share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from html.parser import HTMLParser
from typing import Any

from ...remote_code.entity_timestamps import parse_required_timestamp
from ...remote_code.messages import Conversation, Message
from ..read_context import ReadContext
from ..tables.speakers import resolve_role

type Item = dict[str, Any]

_BLOCK_TAGS = frozenset(
    ["p", "div", "br", "li", "tr", "td", "th", "pre", "blockquote", "hr", *(f"h{n}" for n in "123456")]
)
_INVISIBLE_TAGS = frozenset(["script", "style", "title"])


@dataclass(frozen=True)
class ExportFormat:
    """A JSON export of one product."""

    name: str
    # Whether an object is a record of this format.
    matches: Callable[[Item], bool]
    # Converts one record to conversations, or to entries for `merge`.
    parse: Callable[[Item, ReadContext], Iterable[Any]]
    # Joins the entries of all files of a split, for formats that spread a conversation over several records.
    merge: Callable[[list[Any], ReadContext], Iterable[Conversation]] | None = None


def parse_timestamp(value: object) -> datetime | None:
    """Parses a Unix time or ISO text. These exports write UTC where they omit the offset."""
    if value is None or value == "":
        return None
    timestamp = datetime.fromisoformat(parse_required_timestamp(value).isoformat())
    return timestamp if timestamp.tzinfo else timestamp.replace(tzinfo=UTC)


def create_message(role: str, text: str, timestamp: datetime | None, **fields: object) -> Message:
    """Returns a message without the `fields` that are None."""
    fields = {"timestamp": timestamp and timestamp.isoformat(), **fields}
    return {"role": role, "content": text, **{key: value for key, value in fields.items() if value is not None}}


def create_conversation(item: Item, messages: list[Message], consumed_keys: Sequence[str]) -> Conversation:
    """Returns a conversation that keeps all keys of `item` except `consumed_keys`."""
    return {key: value for key, value in item.items() if key not in consumed_keys} | {"messages": messages}


def select_role(identifiers: Iterable[object], default_role: str, context: ReadContext) -> str:
    """Returns the role that `--role` gives to one of a speaker's `identifiers` or to "*", or else `default_role`."""
    names = (str(identifier).strip().lower() for identifier in identifiers if identifier is not None)
    return next(filter(None, map(context.roles.get, names)), None) or resolve_role("", context.roles) or default_role


class _TextExtractor(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.fragments: list[str] = []
        self._is_visible = True

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_visible &= tag not in _INVISIBLE_TAGS
        self.fragments += ["\n"] * (tag in _BLOCK_TAGS)

    def handle_endtag(self, tag: str) -> None:
        self._is_visible |= tag in _INVISIBLE_TAGS
        self.fragments += ["\n"] * (tag in _BLOCK_TAGS)

    def handle_data(self, data: str) -> None:
        self.fragments += [data] * self._is_visible


def convert_html_to_text(markup: str) -> str:
    """Returns the visible text of `markup`, with one line per block element."""
    extractor = _TextExtractor()
    extractor.feed(markup)
    extractor.close()
    lines = (" ".join(line.split()) for line in "".join(extractor.fragments).split("\n"))
    return "\n".join(filter(None, lines))
