"""Decides whether a column such as `done` or `requests` holds dialogue keys or unrelated log data."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.messages import REQUESTS, STATE, SYSTEM_ACTION_KEYS
from ..labels import BOOLEAN_STRINGS
from ..read_context import ReadContext, format_value
from ..reserved_keys import prefix_reserved_key
from .cells import EMPTY_LABEL_CELL, Row, format_cell, parse_label
from .header import EXPLICIT_RANK

_NAME_FORMAT, _VALUE_FORMAT = "names of slots, such as city; time", "values, such as city=Oslo; time=19:00"
_EXPECTED_FORMATS = {
    "asks": _NAME_FORMAT,
    "offers": _VALUE_FORMAT,
    "sets": _VALUE_FORMAT,
    "done": "a mark on just the messages that end a task",
    REQUESTS: _NAME_FORMAT,
    STATE: _VALUE_FORMAT,
}


def parse_program_key(key: str, cell: Any) -> Any:
    """Parses a program key's cell, or returns None if it is empty. The model validates slot names and values."""
    text = format_cell(cell).strip()
    if not text:
        return None
    if key == "done":
        if text.lower() not in BOOLEAN_STRINGS:
            raise InputError(
                f"the done cell {format_value(text)} cannot be read; write true or false, or leave it empty"
            )
        return BOOLEAN_STRINGS[text.lower()]
    return parse_label(key, text, "")


def _matches_format(key: str, cell: Any) -> bool:
    try:
        value = (
            parse_program_key(key, cell)
            if key in SYSTEM_ACTION_KEYS
            else parse_label(key, format_cell(cell).strip(), "")
        )
    except InputError:
        return False
    if value is None or key == "done":
        return True
    items = value if isinstance(value, list) else [value]
    if _EXPECTED_FORMATS[key] == _VALUE_FORMAT:
        return all(isinstance(item, dict) for item in items)
    return all(isinstance(name, str) and name[:1].isalpha() and name[-1] not in ".?!" for name in items)


class ReservedColumnResolver:
    """A reserved column has its standard meaning if `--column` says so or half of its cells have that format."""

    def __init__(self, matches: dict[str, list[tuple[int, int]]]) -> None:
        self._columns = {key: matches[key][0] for key in _EXPECTED_FORMATS if key in matches}
        self._vote_counts: Counter[str] = Counter()

    def observe_row(self, cells: Sequence[Any]) -> None:
        for key, (_, index) in self._columns.items():
            if format_cell(cells[index]).strip() not in ("", EMPTY_LABEL_CELL):
                self._vote_counts[key] += 1 if _matches_format(key, cells[index]) else -1

    def resolve_names(
        self, sample: list[list[Row]], header: list[str], table_name: str, context: ReadContext
    ) -> dict[int, str]:
        """Returns the key of each reserved column, by column index."""
        for rows in sample:
            for _, cells in rows:
                self.observe_row(cells)
        names = {}
        for key, (rank, index) in self._columns.items():
            names[index], source_name = key, header[index].strip()
            if rank != EXPLICIT_RANK and (
                self._vote_counts[key] < 0 or (key == "done" and _is_status_column(sample, index))
            ):
                names[index] = prefix_reserved_key(key) if source_name == key else source_name
                context.warn_once(
                    f"{key} in {table_name}",
                    f"{table_name} has a column {format_value(source_name)} "
                    f"that does not hold {_EXPECTED_FORMATS[key]}, "
                    f"so it is passed through as {format_value(names[index])}. "
                    f'To read it as {key}, give --column "{source_name}={key}".',
                )
        return names


def _is_status_column(sample: list[list[Row]], index: int) -> bool:
    """Detects a ticket status. A task cannot end on a conversation's first row, or on two consecutive rows."""
    flags = ([BOOLEAN_STRINGS.get(format_cell(cells[index]).strip().lower()) for _, cells in rows] for rows in sample)
    return any(
        earlier and later for conversation_flags in flags for earlier, later in pairwise([True, *conversation_flags])
    )
