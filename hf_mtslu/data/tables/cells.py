"""Parses and formats the label notation of table cells."""

import re
from collections.abc import Sequence
from datetime import date, time
from typing import Any

import orjson

from ...remote_code.errors import InputError
from ..read_context import format_value

# A row's number in its file, and its cells. Cells are strings, except in extra columns of JSON and Parquet.
type Row = tuple[int, Sequence[Any]]

UNKNOWN_CELL, EMPTY_LABEL_CELL = "?", "[]"
# Label columns, by notation.
SPAN_COLUMNS = ("slots", "keywords")
MAPPING_COLUMNS = ("values", "dialogue_state")
LIST_COLUMNS = ("requests", "unresolved")
LABEL_COLUMNS = ("intent", "topic", "act", *SPAN_COLUMNS, *MAPPING_COLUMNS, *LIST_COLUMNS)
# If a row has a primary label, an empty optional label cell means "none", and "unknown" needs `UNKNOWN_CELL`.
OPTIONAL_LABEL_COLUMNS, PRIMARY_LABEL_COLUMNS = (*SPAN_COLUMNS, "values", "requests"), ("intent", "dialogue_state")
_REJECTED_PREFIX, _LIST_SUFFIX = "!", "[]"

_JSON_START = re.compile(r'\[\s*[\]{"]|\{\s*["}]')
_PAIR_SEPARATOR = re.compile(r"(;|\r?\n)")
_OFFSETS = re.compile(r"(.+)@([0-9]{1,9})(?:-([0-9]{1,9}))?", re.DOTALL)
# Spreadsheets evaluate cells with these prefixes, and XlsxWriter treats <r> as markup. An apostrophe prevents both.
_FORMULA = re.compile(r"'*(\s*[=+\-@\t\r]|<r>)")


def format_cell(value: object) -> str:
    """Returns a typed spreadsheet or Parquet cell as displayed text."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else orjson.dumps(value).decode() if isinstance(value, list | dict) else str(value)


def is_empty_row(cells: Sequence[Any]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else cell is not None for cell in cells)


def escape_formula(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def parse_label(column: str, cell: str, text: str) -> Any:
    """Parses a non-empty label cell. Returns None if the label is unknown."""
    if cell == UNKNOWN_CELL:
        return None
    if cell == EMPTY_LABEL_CELL and column != "topic":
        return {} if column in (*MAPPING_COLUMNS, "sets") else []
    if _JSON_START.match(cell):
        try:
            return orjson.loads(cell)
        except orjson.JSONDecodeError as error:
            raise InputError(f"the {column} cell {format_value(cell)} is not valid JSON ({error.msg})") from None
    if column == "topic":
        return cell
    if column in ("intent", "act", "asks"):
        return _split_items(cell) if ";" in cell else cell
    if column in LIST_COLUMNS:
        return _split_items(cell)
    if column == "keywords":
        return [_locate_span(value, text, "") for value in _split_items(cell)]
    pairs = _parse_pairs(cell, column)
    if column == "slots":
        return [_parse_slot(name, value, text) for name, value in pairs]
    return _collect_values(pairs, column, cell)


def _collect_values(pairs: list[tuple[str, str]], column: str, cell: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name.endswith(_LIST_SUFFIX) and isinstance(
            items := values.setdefault(name.removesuffix(_LIST_SUFFIX), []), list
        ):
            items.append(value)
        elif values.setdefault(name.removesuffix(_LIST_SUFFIX), value) != value:
            raise InputError(
                f"the {column} cell {format_value(cell)} sets one name twice; keep one, "
                "or write a list as dish[]=a; dish[]=b"
            )
    return values


def _parse_slot(name: str, value: str, text: str) -> dict[str, Any]:
    span = {"slot": name.removeprefix(_REJECTED_PREFIX).strip(), **_locate_span(value, text, f"{name}=")}
    return span | {"rejected": True} if name.startswith(_REJECTED_PREFIX) else span


def _split_items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]


def _parse_pairs(cell: str, column: str) -> list[tuple[str, str]]:
    groups: list[list[str]] = []
    for part in _PAIR_SEPARATOR.split(cell.rstrip("; ")):
        # A semicolon that no `name=` follows is part of the value.
        if "=" in part or not groups:
            groups.append([part])
        else:
            groups[-1].append(part)
    pairs = []
    for group in groups:
        name, _, value = "".join(group).partition("=")
        name, value = name.strip(), value.rstrip("; \r\n").strip()
        if not (name and value):
            raise InputError(f"the {column} cell {format_value(cell)} cannot be read; write it as city=Oslo; time=7 pm")
        pairs.append((name, value))
    return pairs


def _locate_span(value: str, text: str, prefix: str) -> dict[str, int]:
    offset_match = _OFFSETS.fullmatch(value)
    if offset_match:
        span_text, start = offset_match[1], int(offset_match[2])
        if text.startswith(span_text, start) and int(offset_match[3] or start + len(span_text)) == start + len(
            span_text
        ):
            return {"start": start, "end": start + len(span_text)}
    starts = _find_occurrences(value, text)
    # Lower case lengthens the Turkish İ, which would shift the offsets.
    if (
        not starts
        and "İ" not in value + text
        and len(caseless_starts := _find_occurrences(value.lower(), text.lower())) == 1
    ):
        starts = caseless_starts
    if len(starts) == 1:
        return {"start": starts[0], "end": starts[0] + len(value)}
    problem = "is in the text more than once"
    if not starts and offset_match and (starts := _find_occurrences(offset_match[1], text)):
        value, problem = offset_match[1], f"is not at offset {offset_match[2]}"
    if starts:
        suggestions = " or ".join(f"{prefix}{value[:60]}@{start}" for start in starts)
        raise InputError(f"{format_value(value)} {problem}; give its offset, counting from 0, as in {suggestions}")
    raise InputError(
        f"{format_value(value)} is not in the text {format_value(text)}; copy it verbatim, "
        "with its offset if necessary, as in "
        f"{prefix}Oslo@16, and put a canonical form in the values column"
    )


def _find_occurrences(value: str, text: str) -> list[int]:
    """Returns up to three offsets of `value`. Whole-word matches take precedence, so "2" does not match in "12"."""
    whole_word_starts: list[int] = []
    subword_starts: list[int] = []
    start = text.find(value)
    while start >= 0 and len(whole_word_starts) < 3:
        splits_word = is_inside_word(text, start) or is_inside_word(text, start + len(value))
        (subword_starts if splits_word else whole_word_starts).append(start)
        start = text.find(value, start + 1)
    return whole_word_starts or subword_starts[:3]


def is_inside_word(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    # Chinese and Japanese, which start at U+2E80, have no spaces: each character counts as a word.
    return len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and max(pair) < "\u2e80"))


def format_label(column: str, label: Any, text: str) -> str:
    """Formats `label` in the plain notation if that round-trips, and otherwise as JSON."""
    if label is None or not label:
        return "" if label is None else EMPTY_LABEL_CELL
    if column in SPAN_COLUMNS:
        cell = "; ".join(_format_span(span, text) for span in label)
    elif column in MAPPING_COLUMNS:
        cell = "; ".join(_format_value_pair(name, value) for name, value in label.items())
    elif isinstance(label, list):
        cell = "; ".join(label)
        label = label[0] if len(label) == 1 and ";" not in cell and column not in LIST_COLUMNS else label
    else:
        cell = label
    try:
        if isinstance(label, str) or parse_label(column, cell.strip(), text) == label:
            return cell
    except InputError:
        pass
    return orjson.dumps(label).decode()


def _format_span(span: dict[str, Any], text: str) -> str:
    value = text[span["start"] : span["end"]]
    offset = "" if _find_occurrences(value, text) == [span["start"]] else f"@{span['start']}"
    mark = _REJECTED_PREFIX if span.get("rejected") else ""
    return f"{mark}{span['slot']}={value}{offset}" if "slot" in span else value + offset


def _format_value_pair(name: str, value: str | list[str]) -> str:
    return "; ".join(f"{name}{_LIST_SUFFIX}={item}" for item in value) if isinstance(value, list) else f"{name}={value}"
