"""Reads IOB tags: CoNLL files, the format of Chen et al., and the `seq.in` directories of ATIS and SNIPS."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.messages import Message
from ..files import decode_text, open_text, read_all, rewind_text
from ..read_context import ReadContext, Record, format_value, try_parse

_WORD = re.compile(r"\S+")
_TAG = re.compile(r"O|[BIESLU]-.+")
_COMMENT = re.compile(r"#\s*([\w.-]+)\s*[:=]\s*(.*)")
# Matches several words and their tags, or one word, its tag and the flag that starts a conversation.
_SENTENCE_LINE = re.compile(r" *(?:BOS .*EOS\b|[^\s#]+ +\S[^\t]*\t *\S+ +\S|\S+\t\S+\t[01]\s*$)")
_DETECTION_LINE_COUNT = 50
_CHEN_EXAMPLE = "BOS to Oslo EOS<tab>O O B-city O<tab>1"


def convert_tags_to_spans(words: Sequence[tuple[int, int]], tags: Sequence[str]) -> list[dict[str, Any]]:
    """Returns the slot spans for word offsets and tags. `I-` with no `B-`, or a tag with no prefix, starts a span."""
    if len(words) != len(tags):
        raise InputError(f"it has {len(words)} words but {len(tags)} tags; give each word one tag")
    spans: list[dict[str, Any]] = []
    open_slot = None
    for (start, end), tag in zip(words, tags, strict=True):
        prefix, slot = (tag[0], tag[2:]) if tag[:2] in ("B-", "I-", "E-", "L-", "S-", "U-") else ("I", tag)
        if slot == open_slot and prefix in "IEL":
            spans[-1]["end"] = end
        elif tag != "O":
            spans.append({"slot": slot, "start": start, "end": end})
        open_slot = slot if tag != "O" and prefix in "BI" else None
    return spans


def split_labels(joined: str, separator: str) -> str | list[str]:
    """Returns the labels in `joined` as a list, or as a string if there is only one."""
    names = [name.strip() for name in joined.split(separator) if name.strip()]
    return names if len(names) > 1 else joined.strip()


def _build_message(text: str, tags: list[str] | None, intent: str) -> Message:
    message: Message = {"role": "user", "content": text}
    if intent:
        message["intent"] = split_labels(intent, "#")
    if tags is not None:
        message["slots"] = convert_tags_to_spans([word.span() for word in _WORD.finditer(text)], tags)
    return message


def read(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    text = decode_text(read_all(stream, path), path, context.encoding)
    has_sentences = any(map(_SENTENCE_LINE.match, islice(text, _DETECTION_LINE_COUNT)))
    return (_read_chen if has_sentences else _read_conll)(rewind_text(text), path)


def _read_conll(text: Iterable[str], path: Path) -> Iterator[Record]:
    """Reads a word and its tag from each line. An empty line ends a message."""
    for is_blank, lines in groupby(enumerate(map(str.strip, text), 1), lambda line: not line[1]):
        block = [] if is_blank else [line for line in lines if not line[1].startswith("-DOCSTART-")]
        words = [(number, line.split()) for number, line in block if not _COMMENT.match(line)]
        metadata = {match[1].lower(): match[2] for _, line in block if (match := _COMMENT.match(line))}
        if words:
            yield try_parse(f"{path}, line {words[0][0]}", _parse_conll_message, words, metadata.get("intent", ""))


def _parse_conll_message(words: list[tuple[int, list[str]]], intent: str) -> list[Message]:
    column_count = max(2, len(words[0][1]))
    for number, fields in words:
        if len(fields) != column_count:
            raise InputError(f"line {number} must have one word and its tag, as in Oslo<tab>B-city, like the others")
    columns = [list(column) for column in zip(*(fields for _, fields in words), strict=True)]
    if column_count > 2 and columns[0] == [str(number + 1) for number in range(len(words))]:
        del columns[0]
    # The tags are the last column, except in the MIT corpora, where they are the first.
    is_tag_column = [all(map(_TAG.fullmatch, column)) for column in columns]
    tokens, tags = (columns[-1], columns[0]) if is_tag_column == [True, False] else (columns[0], columns[-1])
    return [_build_message(" ".join(tokens), tags, intent)]


def _read_chen(text: Iterable[str], path: Path) -> Iterator[Record]:
    """An invalid line invalidates its whole conversation, because the later turns would lack their context."""
    lines: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text, 1):
        fields = [field.strip() for field in line.strip().split("\t")]
        if fields == [""]:
            continue
        if lines and fields[2:] != ["0"]:
            yield _parse_chen_conversation(lines, path)
            lines = []
        lines.append((number, fields))
    if lines:
        yield _parse_chen_conversation(lines, path)


def _parse_chen_conversation(lines: list[tuple[int, list[str]]], path: Path) -> Record:
    messages = []
    for number, fields in lines:
        location, message = try_parse(f"{path}, line {number}", _parse_chen_message, fields)
        if isinstance(message, InputError):
            return location, message
        messages.append(message)
    return f"{path}, line {lines[0][0]}", {"messages": messages}


def _parse_chen_message(fields: list[str]) -> Message:
    if len(fields) < 2 or fields[2:] not in ([], ["0"], ["1"]):
        raise InputError(
            f"expected words, tags and an optional 1 or 0, as in {_CHEN_EXAMPLE}; got {format_value(fields[-1])}"
        )
    text, tags, intent = fields[0], fields[1].split(), ""
    words = text.split()
    if words[0] == "BOS" and words[-1] == "EOS":
        text = text[3:-3].strip()
        if len(tags) != len(words):
            raise InputError(f"it has {len(words)} words but {len(tags)} tags; BOS and EOS take a tag too")
        # In the ATIS files of the same code, the tag of EOS is the intent.
        tags, intent = tags[1:-1], "" if tags[-1] == "O" else tags[-1]
    return _build_message(text, tags, intent)


def read_seq(path: Path, context: ReadContext) -> Iterator[Record]:
    """Reads `seq.in` with its sibling files `seq.out` and `label`. If one is missing, that label is unknown."""
    paths = [file for file in (path, path.with_name("seq.out"), path.with_name("label")) if file.exists()]
    files = {file.name: open_text(file, context.encoding).read().rstrip().split("\n") for file in paths}
    if len({len(lines) for lines in files.values()}) > 1:
        counts = ", ".join(f"{name} has {len(lines):,}" for name, lines in files.items())
        raise InputError(f"{path.parent}: the files must have equally many lines, but {counts}")
    rows = zip_longest(files["seq.in"], files.get("seq.out", []), files.get("label", []))
    for number, (text, tags, intent) in enumerate(rows, 1):
        if f"{text}{tags or ''}{intent or ''}".strip():
            yield try_parse(f"{path}, line {number}", _parse_seq_line, text, tags, intent or "")


def _parse_seq_line(text: str, tags: str | None, intent: str) -> list[Message]:
    return [_build_message(text.strip(), None if tags is None else tags.split(), intent.strip())]
